#include "gateway/system_hooks.h"

#include "shard/moderation/unicode.h"

#include <sodium.h>

static Key new_token(void *context) {
    (void)context;
    Key token;
    randombytes_buf(token.bytes, sizeof token.bytes);
    return token;
}

static Key digest(Key secret) {
    Key out;
    crypto_generichash(out.bytes, sizeof out.bytes, secret.bytes, sizeof secret.bytes, NULL, 0);
    return out;
}

GatewayHooks gateway_system_hooks(void) {
    return (GatewayHooks){.new_token = new_token,
                          .digest = digest,
                          .clean_name = name_clean,
                          .normalize_code = code_normalize};
}

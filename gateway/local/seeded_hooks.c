#include "gateway/local/seeded_hooks.h"

static Key new_token(void *rng) {
    Key token;
    for (size_t i = 0; i < sizeof token.bytes; i++)
        token.bytes[i] = (uint8_t)rng_next(rng);
    return token;
}

/* It hides nothing, but a key that is used in its digest's place still fails. */
static Key digest(Key secret) {
    secret.bytes[sizeof secret.bytes - 1] ^= 0xff;
    return secret;
}

static void clean_name(char name[NAME_CAPACITY]) {
    for (; *name; name++)
        *name = (unsigned char)*name < ' ' ? ' ' : *name;
}

GatewayHooks seeded_hooks(Rng *rng) {
    return (GatewayHooks){rng, new_token, digest, .clean_name = clean_name};
}

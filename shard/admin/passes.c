#include "shard/admin/passes.h"

#include <sodium.h>
#include <strings.h>

static Key digest_of(const char *digits) {
    Key digest;
    crypto_generichash(digest.bytes, sizeof digest.bytes, (const uint8_t *)digits, strlen(digits),
                       NULL, 0);
    return digest;
}

/* Digests are compared, so the time that it takes tells nothing of a pass. */
Caller passes_identify(const Secret *secret, const Moderation *moderation,
                       const char *authorization) {
    static const char scheme[] = "Bearer ";
    if (secret_admits(secret, authorization))
        return (Caller){CALLER_HOST, HOST_NAME};
    Caller caller = {CALLER_UNKNOWN, ""};
    if (strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return caller;
    Key digest = digest_of(authorization + strlen(scheme));
    LIST_EACH (moderator, &moderation->moderators) {
        if (key_equal(moderator->pass, digest)) {
            caller.role = CALLER_MODERATOR;
            text_copy(caller.name, sizeof caller.name, moderator->name);
        }
    }
    return caller;
}

static const Moderator *moderator_named(const Moderation *moderation, const char *name) {
    LIST_EACH (moderator, &moderation->moderators) {
        if (strcasecmp(moderator->name, name) == 0)
            return moderator;
    }
    return NULL;
}

const char *passes_grant(Moderation *moderation, const char *name, ModeratorPass *pass) {
    if (strcasecmp(name, HOST_NAME) == 0)
        return "That name stands for you in the audit log. Choose another.";
    if (moderator_named(moderation, name))
        return "A moderator has that name already. To replace the pass, revoke it first.";
    if (moderation->moderators.count == MODERATORS_MAX)
        return "The list of moderators is full.";
    uint8_t random[PROOF_BYTES];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(pass->digits, sizeof pass->digits, random, sizeof random);
    Moderator moderator = {.pass = digest_of(pass->digits), .unix_s = moderation->unix_s};
    text_copy(moderator.name, sizeof moderator.name, name);
    *LIST_PUSH(&moderation->moderators) = moderator;
    moderation->edition++;
    return NULL;
}

bool passes_revoke(Moderation *moderation, const char *name) {
    const Moderator *moderator = moderator_named(moderation, name);
    if (!moderator)
        return false;
    LIST_REMOVE(&moderation->moderators, (size_t)(moderator - moderation->moderators.items));
    moderation->edition++;
    return true;
}

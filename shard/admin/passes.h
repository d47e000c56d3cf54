/* passes.h: who a request is from. The host's pass comes from the cluster's secret. A moderator's
 * is random, and only its digest is kept. */
#pragma once

#include "common/cluster/secret.h"
#include "shard/moderation/moderation.h"

#define HOST_NAME "host"

typedef enum { CALLER_UNKNOWN, CALLER_MODERATOR, CALLER_HOST } CallerRole;

typedef struct {
    CallerRole role;
    char name[NAME_CAPACITY];
} Caller;

Caller passes_identify(const Secret *secret, const Moderation *moderation,
                       const char *authorization);

typedef struct {
    char digits[2 * PROOF_BYTES + 1];
} ModeratorPass;

/* Null, or else why not. Names that differ only in the case of ASCII letters are the same. */
const char *passes_grant(Moderation *moderation, const char *name, ModeratorPass *pass);
/* False if no moderator has that name. */
bool passes_revoke(Moderation *moderation, const char *name);

/* gateway_types.h: a gateway's configuration and counts, which its sessions use too. */
#pragma once

#include "common/cluster/mesh.h"
#include "proto/cluster/public_info.h"
#include "shard/moderation/moderation.h"

enum {
    WATCHERS_DEFAULT = 1000, /* on one gateway */
    HELLO_WAIT_S = 10,       /* from a connection's opening to its hello */
    WELCOME_WAIT_S = 30,     /* and to its welcome, when the lead is away */
    SKIPPED_MAX_S = 60,      /* of a socket being backed up, before its reader is given up */
};

/* What a core cannot do with libc alone. */
typedef struct {
    void *context;
    Key (*new_token)(void *context);
    Key (*digest)(Key secret);
    /* Rewrites a player's bytes in place as short, visible, plain UTF-8, which may be empty. */
    void (*clean_name)(char name[NAME_CAPACITY]);
    NormalCode (*normalize_code)(const char *code); /* without it, a watcher's must be exact */
} GatewayHooks;

typedef struct {
    MeshConfig mesh;
    GatewayHooks hooks;
    uint32_t watchers_most; /* 0 lets none in */
    bool untimed; /* the clock does not tell when messages came, so arrivals are not reported */

    /* For measuring; all may be left zero. */
    uint64_t (*clock_ns)(void); /* times the house dogs' thinking */
    bool house_snapshots;       /* build and count each house dog's bytes, as if it had a socket */
    float house_leash_m;        /* keep house dogs within this of the goal */
} GatewayConfig;

/* Totals since the gateway started. */
typedef struct {
    uint64_t ai_ns;
    uint64_t snapshots, snapshot_bytes; /* without WebSocket framing */
    uint64_t skipped;                   /* snapshots that a slow reader was not sent */
    uint64_t repairs;                   /* chunks that had to be asked for afresh */
    uint64_t farewells[FAREWELL_REASON_COUNT];
    uint32_t players, watchers; /* connected now */
} GatewayCounts;

/* Small and reused, so a shell can index an array by it. It is free again once the core has
 * emitted EFFECT_PLAYER_CLOSE for it or has been told that it closed; empty the outbox before
 * opening another. */
typedef uint32_t ConnectionId;

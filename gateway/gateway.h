/* gateway.h: the core of a gateway: seats, feeds and house dogs.
 * It keeps nothing that matters. A shell drives it through its mesh, whose outbox also carries
 * what is to be sent to players, and tells it what the players' connections do. After any of
 * these calls the shell polls the mesh, at the latest when the event loop next comes round. */
#pragma once

#include "common/mesh.h"

/* What a core cannot do with libc alone. */
typedef struct {
    void *context;
    Key (*new_token)(void *context);
    Key (*digest)(Key secret);
    /* Rewrites a player's bytes in place as short, visible, plain UTF-8, which may be empty. */
    void (*clean_name)(char name[NAME_CAPACITY]);
} GatewayHooks;

typedef struct {
    MeshConfig mesh;
    GatewayHooks hooks;
} GatewayConfig;

/* Small and reused, so a shell can index an array by it. It is free again once the core has
 * posted POST_PLAYER_CLOSE for it or has been told that it closed; empty the outbox before
 * opening another. */
typedef uint32_t ConnectionId;

typedef struct Gateway Gateway;

Gateway *gateway_create(const GatewayConfig *config);
void gateway_destroy(Gateway *gateway);
Mesh *gateway_mesh(Gateway *gateway);

/* Whether snapshots are flowing, so that a player who came now could play. */
bool gateway_ready(const Gateway *gateway);

ConnectionId gateway_opened(Gateway *gateway, Micros now);
/* At most CLIENT_MESSAGE_MAX bytes. */
void gateway_message(Gateway *gateway, ConnectionId id, Span message);
/* While a connection's output is backed up, it is sent no snapshots. */
void gateway_backed_up(Gateway *gateway, ConnectionId id, bool backed_up);
void gateway_closed(Gateway *gateway, ConnectionId id);

/* Tells every player to resume elsewhere, and then posts POST_EXIT. */
void gateway_drain(Gateway *gateway);

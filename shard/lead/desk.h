/* desk.h: who holds each seat, and the inputs that wait for a frame.
 * Gateways' requests gather here and take effect when the next frame closes. None of this is in
 * the ledger, so it stands still while the lead replays. */
#pragma once

#include "common/mesh.h"
#include "proto/house.h"
#include "shard/lead/supply.h"
#include "shard/lead/warden.h"

typedef struct {
    uint32_t max_players;
    uint32_t house_dogs;
    uint32_t grace_ticks; /* how long a seat outlives its connection */
    float house_within_m; /* if not 0, house dogs start no farther than this from the fold */
    HouseRules house;
} DeskRules;

typedef struct {
    uint32_t players, bots, house_dogs; /* connected; bots are players too */
} Headcount;

typedef struct Desk Desk;

Desk *desk_create(DeskRules rules, Mesh *mesh, const Layout *layout, Supply *supply,
                  Warden *warden);
void desk_destroy(Desk *desk);

void desk_add_gateway(Desk *desk, NodeId gateway);
void desk_remove_gateway(Desk *desk, NodeId gateway);
/* Oldest first. */
const NodeIds *desk_gateways(const Desk *desk);

/* False if the requests are malformed. */
bool desk_receive(Desk *desk, NodeId gateway, Wire *requests);

/* Puts leaves, steps and joins into the frame that follows the ledger's tick. A valley that is
 * `overloaded` takes no new player. */
void desk_fill(Desk *desk, const Ledger *ledger, Frame *frame, bool overloaded);
/* Tells the gateways, once that frame is safe in the journal and before it is applied. */
void desk_answer(Desk *desk);

/* Takes a player's seat away in the next frame. */
void desk_expel(Desk *desk, Seat seat, Farewell why);

typedef struct {
    NodeId gateway; /* 0 while the seat waits for its player */
    Subnet address; /* none if nobody has held it since the lead started */
} Holder;
Holder desk_holder(Desk *desk, Seat seat);

/* Players' and bots' seats as of the last frame, with those that wait for a connection. */
uint32_t desk_seats_taken(const Desk *desk);
uint64_t desk_refusals(const Desk *desk, FarewellReason reason);

/* At one gateway, or for 0, at all. */
Headcount desk_headcount(const Desk *desk, NodeId gateway);

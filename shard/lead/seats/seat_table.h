/* seat_table.h: who holds each seat, and what the gateways are told of that.
 * Gateways' requests gather here and take effect when the next frame closes. None of this is in
 * the ledger, so it stands still while the lead replays. */
#pragma once

#include "common/cluster/mesh.h"
#include "common/state/ledger.h"
#include "proto/base/seat_set.h"
#include "shard/lead/seats/seat_index.h"
#include "shard/lead/seats/seat_queues.h"
#include "shard/lead/seats/waiting_line.h"
#include "shard/moderation/moderation.h"

typedef struct {
    uint32_t max_players;
    uint32_t house_dogs;
    uint32_t grace_ticks; /* how long a seat outlives its connection */
    float house_within_m; /* if not 0, house dogs start no farther than this from a goal */
    HouseRules house;
    uint32_t idle_ticks; /* after which a seat gives way in a full valley; 0 for never */
    bool one_seat;       /* for each identity */
} SeatTableRules;

typedef struct {
    uint32_t players, bots, house_dogs; /* connected; bots are players too */
} Headcount;

enum { JOINS_PER_FRAME = 256 };

typedef struct {
    NodeId gateway; /* 0 while nobody holds it */
    Kind kind;
    bool leaving;
    uint32_t ticket;
    Subnet address; /* of its latest holder */
    Key token;      /* that its latest holder came back with, which may not be the ledger's */
    Tick held_since;
    bool closed; /* its gateway has said that the connection is gone */
    uint32_t unheld_ticks;
} SeatState;

typedef struct {
    NodeId gateway;
    JoinRequest request;
} WaitingJoin;

typedef struct {
    NodeId gateway;
    JoinReply reply;
} PendingReply;

typedef struct {
    NodeId gateway;
    JoinRefusal refusal;
} PendingRefusal;

typedef struct {
    SeatTableRules rules;
    Mesh *mesh;
    void *game_state;
    Moderation *moderation;
    const Ledger *ledger;
    Frame *frame; /* the one being filled, which follows the ledger's tick */

    NodeIds gateways;                   /* oldest first */
    Headcount headcounts[GATEWAYS_MAX]; /* beside those */
    size_t introduced;                  /* how many of them have had every seat's name */
    LIST(SeatState) seats;              /* by seat */
    SeatQueues queues;
    LIST(WaitingJoin) joins;
    WaitingLine line;
    SeatRequests requests;
    uint64_t refusals[FAREWELL_REASON_COUNT];

    /* So that neither a frame nor a join has to look at every seat. They start from the ledger. */
    bool indexed;
    SeatSet vacant, unheld, house;
    SeatIndex by_token, by_identity, by_address; /* the token is the ledger's */

    /* Of the latest frame. */
    uint32_t players, house_dogs; /* seats taken, held or not */
    IdleSeats idle;
    LIST(PendingReply) pending_replies;
    LIST(PendingRefusal) pending_refusals;
    SeatReplies replies;
} SeatTable;

static inline SeatState *seat_state(SeatTable *table, Seat seat) {
    return LIST_AT(&table->seats, seat);
}

/* The queue is asked first, so that a tick need not read the state of a seat in play. */
static inline bool seat_is_idle(const SeatTable *table, const InputQueue *queue) {
    if (table->rules.idle_ticks == 0 || queue->activity.idle_ticks < table->rules.idle_ticks)
        return false;
    const SeatState *state = &table->seats.items[queue->seat];
    return !state->leaving && state->kind != KIND_HOUSE;
}

static inline void queue_reply(SeatTable *table, NodeId gateway, JoinReply reply) {
    *LIST_PUSH(&table->pending_replies) = (PendingReply){gateway, reply};
}

void seat_table_free(SeatTable *table);

/* Counts a seat that the ledger has, or that the frame gives out. Nobody holds it yet. */
void seat_table_add(SeatTable *table, const Join *join);
/* Gives a seat to the state's gateway, in place of any holder that it has, with an empty queue. */
void seat_table_hold(SeatTable *table, Seat seat, SeatState state);

void seat_table_remove_gateway(SeatTable *table, NodeId gateway);
void seat_table_disconnect(SeatTable *table, NodeId gateway, const Disconnect *disconnect);
/* Takes a player's seat away in the next frame. */
void seat_table_expel(SeatTable *table, Seat seat, Farewell why);

/* Likewise, for the longest idle of the seats that are listed. False if none is idle. */
bool seat_table_expel_idle(SeatTable *table);

/* Puts into the frame the seats that are given up. */
void seat_table_expire(SeatTable *table);
/* Tells the gateways, once the frame is safe in the journal and before it is applied. */
void seat_table_reply(SeatTable *table);

/* At one gateway, or for 0, at all. */
Headcount seat_table_headcount(const SeatTable *table, NodeId gateway);

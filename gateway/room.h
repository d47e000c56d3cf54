/* room.h: a whole cluster in one process: the real cores, wired together in memory.
 * Its clock is made up and moves only when told, messages arrive at once and in a fixed order, and
 * cost is counted work, so a seed always repeats. */
#pragma once

#include "gateway/gateway.h"
#include "shard/node.h"

/* Hears what gateways say to the connections opened with room_connect. Neither may call into the
 * Room: note what came, and answer after the tick. */
typedef struct {
    void *context;
    void (*message)(void *context, unsigned gateway, ConnectionId id, Span message);
    void (*closed)(void *context, unsigned gateway, ConnectionId id);
} RoomListener;

typedef struct {
    LeadConfig lead;
    unsigned shards, gateways; /* to start with; at least one shard, which is the lead */
    Simd simd;
    float margin_cut_m;
    uint64_t (*clock_ns)(void); /* optional, for stopwatches */
    bool house_snapshots;
    RoomListener listener;
} RoomConfig;

typedef struct Room Room;

/* Returns with every process linked, before the first tick. */
Room *room_create(const RoomConfig *config);
void room_destroy(Room *room);

/* Moves the clock on by one tick's time, and runs until nothing is left to do. */
void room_tick(Room *room);
Micros room_now(const Room *room);

/* Shards and gateways are each numbered from 0 in the order that they were started. */
unsigned room_add_shard(Room *room);
unsigned room_add_gateway(Room *room);
/* As SIGKILL would. Not for the lead. */
void room_kill_shard(Room *room, unsigned shard);
void room_kill_gateway(Room *room, unsigned gateway);

/* Null once it has exited or been killed. */
Node *room_node(Room *room, unsigned shard);
Gateway *room_gateway(Room *room, unsigned gateway);
Lead *room_lead(Room *room);

/* A player's connection. What is sent takes effect in the next room_tick. */
ConnectionId room_connect(Room *room, unsigned gateway);
ConnectionId room_connect_from(Room *room, unsigned gateway, const char *address);
void room_send(Room *room, unsigned gateway, ConnectionId id, Span message);
void room_disconnect(Room *room, unsigned gateway, ConnectionId id);

/* The valley's hash, between ticks. */
uint64_t room_hash(Room *room);

/* By the config's clock: all that the gateways have spent, brains included. */
uint64_t room_gateway_ns(const Room *room);

/* protocol_adapter.h: how one player talks to each kind of server. In all of them it sends one
 * input a tick, shortly before the tick, and is timed as the load test's bots are. */
#pragma once

#include "gateway/transport/websocket.h"
#include "loadtest/swarm/bot.h"

/* What all the players count. */
typedef struct {
    Counters counters;
    uint64_t bytes_down, bytes_up, messages_up; /* without WebSocket framing */
    size_t input_bytes;                         /* for the plain protocol to send */
    DecodeCache decode_cache;
} PeerCounts;

typedef struct {
    PeerCounts *counts;
    WebSocket *socket;
    Bot bot; /* other protocols use only its timing */
    uint32_t inputs, inputs_allowed;
    Micros acts_at;
} CrowdPlayer;

typedef struct {
    const char *name;
    void (*opened)(CrowdPlayer *player);                             /* optional */
    bool (*received)(CrowdPlayer *player, Span message, Micros now); /* false if it cannot go on */
    Micros (*act)(CrowdPlayer *player, Micros now); /* at `acts_at`; returns the next */
} ProtocolAdapter;

/* "hirsel", "plain" or "colyseus"; otherwise null. */
const ProtocolAdapter *protocol_adapter_named(const char *name);

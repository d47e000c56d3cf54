/* swarm_member.h: a bot's connection: when it dials, where, and what it does when that ends. */
#pragma once

#include "gateway/transport/websocket.h"
#include "loadtest/swarm/bot.h"
#include "loadtest/swarm/delay_line.h"
#include "loadtest/swarm/flood.h"

enum { GATEWAYS_SHARED_MAX = 1024 }; /* restarts included; the bots of any more decode alone */

/* The decoding that the bots of one gateway process share. */
typedef struct {
    uint64_t gateway_id;
    DecodeCache decode_cache;
} SharedDecoding;

/* What all members share. */
typedef struct {
    uv_loop_t loop;
    ReadBatcher *read_batcher; /* reads the members */
    const SwarmPlan *plan;
    const World *world; /* if bots ask for a place */
    const Url *urls;
    size_t url_count;
    SharedDecoding shared[GATEWAYS_SHARED_MAX]; /* those not yet taken have the id 0 */
    Counters counters;
    Waits fresh;       /* since they were last added to the counters and the timeline */
    Counters flooding; /* what the flooders count, which is no part of the figures */
    bool stalling;     /* the stallers' time has come */
    bool stopping;     /* connect only to give a seat up */
} SwarmContext;

typedef enum { MEMBER_ROLE_PLAYER, MEMBER_ROLE_STALLER, MEMBER_ROLE_FLOODER } MemberRole;

typedef enum {
    MEMBER_AWAY,    /* by its own choice; it dials at `wake_at` */
    MEMBER_WAITING, /* to try again at `wake_at` */
    MEMBER_JOINING,
    MEMBER_PLAYING, /* in churn, until `wake_at` */
    MEMBER_STALLED, /* it reads nothing until `wake_at` */
    MEMBER_DONE,
} MemberState;

typedef struct {
    MemberRole role;
    MemberState state;
    Micros wake_at;
    SwarmContext *context;
    WebSocket *socket;
    Micros *acts_at;    /* for its next input, or delayed message */
    DelayLine up, down; /* on a slow network */
    bool opened;
    size_t target;
    unsigned failures;      /* in a row */
    unsigned churn_actions; /* so far, which picks its next */
    Flood flood;
    Rng rng;
    Bot bot;
} SwarmMember;

/* The member must not move afterwards. It keeps `*acts_at` up to date, which lies apart from it so
 * that all of those can be scanned quickly. */
void member_init(SwarmMember *member, SwarmContext *context, uint32_t index, MemberRole role,
                 Micros join_at, Micros *acts_at);

/* Call once `*acts_at` has come. */
void member_act(SwarmMember *member, Micros now);

/* Call once `wake_at` has come. */
void member_wake(SwarmMember *member, Micros now);

/* A staller or flooder that has a seat does what it came for. Call it often. */
void member_misbehave(SwarmMember *member, Micros now);

typedef enum { HEALTH_UNKNOWN, HEALTH_SERVED, HEALTH_LOST } MemberHealth;

/* Whether a player that has had a seat still has it, with a snapshot since `since`. */
MemberHealth member_health(const SwarmMember *member, Micros since);

/* Gives its seat up, first resuming it if need be. The context must be stopping. */
void member_stop(SwarmMember *member, Micros now);

/* Drops whatever connection is left. */
void member_abandon(SwarmMember *member);

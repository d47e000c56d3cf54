/* seating.h: what passes between a gateway and the lead.
 * When its link comes up a gateway is sent CLUSTER_WORLD (a World), then SeatReplies with every
 * seat's name. CLUSTER_STANDINGS (a Leaderboard) comes every two seconds for today and for the last
 * day, and for all time whenever that changes, as CLUSTER_ANNOUNCEMENT does. All that the lead says
 * of a tick arrives before that tick's feed from the lead's own shard. */
#pragma once

#include "proto/player/player.h"

/* Asks for the seat that `resume` opens; or for one that waits for `identity`, which `resume`, or
 * `token` if that is blank, will then open too; or for a new one that `token` will open. The keys
 * are digests. */
typedef struct {
    uint32_t ticket; /* chosen by the gateway; not 0 */
    Kind kind;       /* a player or a bot */
    Tick as_of;      /* the last that the gateway has published */
    Key resume, token, identity;
    Seat seat; /* that the connection had, if it is asking again */
    bool has_near;
    Vec near;
    char name[NAME_CAPACITY];
    char code[CODE_CAPACITY];
    char address[PLAYER_ADDRESS_CAPACITY];
    uint32_t seats_most; /* that the address may have, for each gateway; 0 for no limit */
} JoinRequest;

/* The connection has gone. It counts only while the seat is still held under that ticket. */
typedef struct {
    Seat seat;
    uint32_t ticket;
    bool for_good; /* or else the seat is kept for its grace period */
} Disconnect;

/* The lead ignores inputs that it already has, and a run that leaves a hole, overflows its queue,
 * or comes from a gateway that does not hold the seat. */
typedef struct {
    Seat seat;
    uint16_t count;
    uint32_t first; /* its number */
} SeatRun;

typedef struct {
    LIST(JoinRequest) joins;
    LIST(Disconnect) disconnects;
    LIST(SeatRun) runs;
    LIST(Input) inputs; /* of each run in turn */
} SeatRequests;
void seat_requests_wire(Wire *wire, SeatRequests *requests);
void seat_requests_free(SeatRequests *requests);

typedef enum {
    REPLY_SEATED, /* in a new seat; or, with ticket 0, a house dog is this gateway's to drive */
    REPLY_RESUMED,
    REPLY_EVICTED,   /* the seat was resumed under another ticket, or the house dog has gone */
    REPLY_OVERTAKEN, /* the seat's holder got it after the request's `as_of`, and keeps it */
    REPLY_KIND_COUNT,
} JoinReplyKind;

/* On seating, the lead's queue is empty and `applied` is the avatar's as of `tick`. Feeds of
 * earlier ticks may show the seat's last tenant. */
typedef struct {
    JoinReplyKind kind;
    uint32_t ticket;
    Seat seat;
    uint32_t applied;
    Tick tick;
} JoinReply;

/* A request is refused, or the seat that it got is taken away. */
typedef struct {
    uint32_t ticket;
    Farewell farewell;
    uint32_t place; /* in the line for a full valley; or 0 */
} JoinRefusal;

/* SKILL_MIXED is not one bot's skill: it gives out the others in turn. */
typedef enum { SKILL_SHARP, SKILL_FAIR, SKILL_EASY, SKILL_MIXED, SKILL_COUNT } Skill;

/* What a host chooses about the house dogs. */
typedef struct {
    Skill skill;
    uint32_t raiders_percent;
} HouseRules;

/* To be applied in this order. */
typedef struct {
    HouseRules house;
    SeatNames names;   /* of seats that were taken */
    SeatNames renamed; /* of seats that clients may know by another name */
    LIST(JoinReply) replies;
    LIST(JoinRefusal) refusals;
} SeatReplies;
void seat_replies_wire(Wire *wire, SeatReplies *replies);
void seat_replies_free(SeatReplies *replies);

/* From a gateway, every second. */
typedef struct {
    uint32_t cpu_us_per_s;
    uint32_t watchers;
    bool leaving; /* it has been told to stop, so its going is no accident */
} GatewayLoad;
void gateway_load_wire(Wire *wire, GatewayLoad *load);

/* Something that the lead knows of and players see from afar, such as a group of entities. */
typedef struct {
    uint32_t id;
    Vec place;
    uint16_t count, radius_m; /* the count stops at 65,535 */
    Seat owner;
    uint16_t traits[2]; /* the game's */
} Summary;

/* A player who has several is sent the first of those that have got furthest. */
typedef struct {
    Seat seat;
    Alert alert;
} SeatAlert;

typedef struct {
    Seat seat;
    uint32_t score;
    Arrival arrival; /* the tardiest since the last update */
} SeatUpdate;

/* After each census. Summaries are in order of id, and seats in order of seat. A gateway that is
 * not the only one gets those of the chunks and seats that it watches. */
typedef struct {
    Tick tick;
    Day day;
    uint32_t avatars; /* in the whole valley */
    LIST(Summary) summaries;
    LIST(SeatAlert) alerts;
    LIST(SeatUpdate) seats;
    Span overview, small_map; /* messages for players, once a second; otherwise empty */
} WorldUpdate;
void world_update_wire(Wire *wire, WorldUpdate *update);
void world_update_free(WorldUpdate *update);

/* Where the player in one seat stands. */
typedef struct {
    Seat seat;
    uint8_t tenancy;
    uint8_t row; /* in the table, or STANDINGS_MAX */
    bool assisted;
    uint32_t rank, score;
} SeatRank;

/* A table, and all that a gateway needs to fill in each reader's own part of it. */
typedef struct {
    RankedTable table;
    bool just_ended;      /* the last day's, sent in the tick that ends it */
    LIST(SeatRank) seats; /* of those watched who have scored, in order of seat */
} Leaderboard;
void leaderboard_wire(Wire *wire, Leaderboard *board);

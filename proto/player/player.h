/* player.h: the messages between a gateway and a client, as docs/protocol.md describes them.
 * Each is one binary WebSocket message: a type byte, then the fields. A client skips message
 * types that it does not know, and bytes after the fields that it knows, so both can be added. */
#pragma once

#include "proto/base/chunks.h"
#include "proto/player/input.h"

#define PLAYER_SUBPROTOCOL "hirsel.v1"

enum {
    CLIENT_MESSAGE_MAX = 512,
    CLIENT_MESSAGES_PER_S = 100,
    CLIENT_BURST_MAX = 500,
    INPUT_CREDIT_MAX = 8, /* the steps that an avatar can save up while its inputs are late */
    SNAPSHOTS_UNACKED_MAX = 15,
    VIEW_WIDTH_M = 128,
    VIEW_HEIGHT_M = 72,
    VIEW_MAX_M = 320,
    VIEW_ENTITIES_MAX = 1200,
    WHO_MAX = 128,
    OVERVIEW_BYTES_MAX = 24000,
    SMALL_MAP_BYTES_MAX = 1800,
    CROWD_EXTRAS_MAX = 32,
    STANDINGS_MAX = 10,
    CODE_CAPACITY = 33,
    ANNOUNCEMENT_CAPACITY = 241,
};

typedef enum {
    CLIENT_HELLO = 1,
    CLIENT_INPUTS,
    CLIENT_VIEW,
    CLIENT_WHO,
    CLIENT_GOODBYE, /* gives the seat up at once; it has no fields */
    CLIENT_FRIEND,  /* a seat to be shown wherever it is, or none; only after a SERVER_CROWD */
} ClientType;

typedef enum {
    SERVER_WELCOME = 1,
    SERVER_SNAPSHOT,
    SERVER_FAREWELL,
    SERVER_NAMES,
    SERVER_STANDINGS,
    SERVER_OVERVIEW,
    SERVER_PAUSED,   /* the valley has stopped, until the next snapshot; it has no fields */
    SERVER_ALL_TIME, /* a Standings whose day is 0 and whose seats are none */
    SERVER_ANNOUNCEMENT,
    SERVER_RANKED_TABLE,
    SERVER_CROWD,
    SERVER_ARRIVAL,
    SERVER_DAY_RULES,
    SERVER_SMALL_MAP, /* two MapDots: a sample of the valley, and what the reader owns */
} ServerType;

/* Starts a message with its type byte. */
Wire message_start(Wire wire, unsigned type);

/* Reads the type byte; 0 if there is none. */
unsigned message_type(Wire *wire);

typedef struct {
    Kind kind;
    Key token;    /* from an earlier welcome, to resume that seat; or blank */
    Key identity; /* a secret that the client makes once and keeps; or blank */
    bool has_near;
    Vec near; /* where a new avatar should start, instead of somewhere quiet */
    char name[NAME_CAPACITY];
    char code[CODE_CAPACITY]; /* the valley's join code; or empty */
} Hello;
void hello_wire(Wire *wire, Hello *hello);

typedef struct {
    uint8_t snapshots_seen; /* on this connection, counting round from 0 to 255 */
    InputRun run;           /* may be empty */
} Inputs;
void inputs_wire(Wire *wire, Inputs *inputs);

/* An input reached the lead this long before the frame of that tick was due to close. */
typedef struct {
    uint32_t input; /* 0 for none */
    Tick tick;
    uint8_t early_ms;
} Arrival;
void arrival_wire(Wire *wire, Arrival *arrival);

enum {
    WANT_STANDINGS = 1,
    WANT_OVERVIEW = 2,
    WANT_ALL_TIME = 4,
    WANT_RANKS = 8, /* every table comes as a RankedTable, and the last day's comes to latecomers */
    WANT_SMALL_MAP = 16, /* whenever the overview is not wanted */
    WANTS_ALL = 31,
};

typedef struct {
    uint16_t width_m, height_m;
    uint8_t wants;
    bool has_centre; /* otherwise the view follows the avatar */
    Vec centre;
} View;
void view_wire(Wire *wire, View *view);

typedef LIST(Seat) Seats;
void who_wire(Wire *wire, Seats *seats);

/* Followed by the World. It may come again at any time, and then everything starts afresh. */
typedef struct {
    Seat seat; /* none for a watcher */
    Key token;
    bool resumed;
    uint32_t applied; /* the next input to send is the one after this */
    char name[NAME_CAPACITY];
} Welcome;
void welcome_wire(Wire *wire, Welcome *welcome);

/* Everything that an avatar's next step depends on. */
typedef struct {
    Vec place, velocity;
} Motion;
void motion_wire(Wire *wire, Motion *motion);

/* A warning that a rival is taking something of the player's. */
typedef struct {
    uint32_t subject; /* the id of a summary */
    Vec place;
    Seat rival;
    uint8_t progress;
} Alert;
void alert_wire(Wire *wire, Alert *alert);

/* Between days a valley may be held: it has avatars, but no entities and no scores. */
typedef enum { DAY_PLAYING, DAY_HELD, DAY_COUNTDOWN, DAY_PHASE_COUNT } DayPhase;
const char *day_phase_name(DayPhase phase);

typedef struct {
    uint32_t number; /* between days, the last that was played */
    Tick ends_at;    /* of the day or the countdown; 0 while held */
    DayPhase phase;
} Day;
void day_wire(Wire *wire, Day *day);

static inline bool day_equal(Day a, Day b) {
    return a.number == b.number && a.ends_at == b.ends_at && a.phase == b.phase;
}

/* What a game tells every shard in a tick, and every player with that tick's snapshot: whatever
 * belongs to the whole valley and not to a place in it. The bytes are the game's. */
enum { BULLETIN_MAX = 256 };
void bulletin_wire(Wire *wire, Span *bulletin);

/* Followed by chunk records to the end of the message. */
typedef struct {
    Tick tick;
    bool has_avatar, has_score, has_day, has_alert; /* score and day come when they change */
    uint32_t applied;
    Motion avatar;
    uint32_t score;
    Day day;
    Alert alert;
    Span bulletin;
} Snapshot;
void snapshot_wire(Wire *wire, Snapshot *snapshot);

typedef struct {
    ChunkId chunk;
    uint32_t more; /* avatars that its picture leaves out */
} CrowdCount;
typedef LIST(CrowdCount) CrowdCounts;

/* Starts a SERVER_CROWD, which belongs to the next snapshot. There are no counts if it `repeats`
 * the last ones. Full records follow to the end of the message, of tracks that the snapshot lacks.
 */
void crowd_counts_wire(Wire *wire, CrowdCounts *counts, bool *repeats);

typedef enum {
    FAREWELL_BAD_MESSAGE,
    FAREWELL_FULL,
    FAREWELL_REPLACED,
    FAREWELL_RESTARTING,
    FAREWELL_TOO_SLOW,
    FAREWELL_WATCHERS,
    FAREWELL_TOO_FAST,
    FAREWELL_NO_HELLO,
    FAREWELL_BUSY,
    FAREWELL_CODE_NEEDED,
    FAREWELL_CODE_WRONG,
    FAREWELL_GUESSING,
    FAREWELL_KICKED,
    FAREWELL_BANNED,
    FAREWELL_ADDRESS_SEATS,
    FAREWELL_IDLE,
    FAREWELL_ONE_SEAT,
    FAREWELL_REASON_COUNT,
} FarewellReason;

/* One word, such as "too_slow", for logs and counters. */
const char *farewell_name(unsigned reason);

/* The last message on a connection that the gateway ends. */
typedef struct {
    uint8_t reason;
    char text[120];
} Farewell;
void farewell_wire(Wire *wire, Farewell *farewell);

/* FAREWELL_FULL may be followed by the player's place in line, as a varint. They keep it by asking
 * again after this long. */
static inline uint32_t farewell_retry_s(uint32_t place) {
    return MIN(2 + place / 20, 15);
}

/* For one who is kicked or banned, in the host's words if there are any. */
Farewell farewell_from_host(FarewellReason reason, const char *words);

typedef struct {
    Seat seat;
    uint8_t tenancy;
    Kind kind;
    char name[NAME_CAPACITY];
} SeatName;

typedef LIST(SeatName) SeatNames;
void names_wire(Wire *wire, SeatNames *names);

typedef struct {
    SeatName who;
    uint32_t score;
} Standing;

typedef struct {
    uint32_t day;
    bool final; /* the day has ended */
    uint32_t avatars;
    uint8_t count;
    Standing best[STANDINGS_MAX];
} Standings;
void standings_wire(Wire *wire, Standings *standings);

/* What becomes of a score that the autopilot helped to make. It is always tagged as assisted. */
typedef enum {
    AUTOPILOT_ON,     /* it is ranked */
    AUTOPILOT_MARKED, /* it is not */
    AUTOPILOT_OFF,    /* likewise, and the page does not offer the autopilot */
    AUTOPILOT_COUNT,
} Autopilot;
const char *autopilot_name(Autopilot autopilot);

typedef struct {
    Autopilot autopilot;
    uint32_t starts_unix_s; /* of a day that the host has scheduled; or 0 */
    bool recorded;          /* every day is, as it ends */
} DayRules;
void day_rules_wire(Wire *wire, DayRules *rules);

enum { OWN_ROW = STANDINGS_MAX };

typedef enum { PERIOD_TODAY, PERIOD_LAST_DAY, PERIOD_ALL_TIME, PERIOD_COUNT } Period;

/* Standings with their ranks, and with the reader's own, however far down that is. */
typedef struct {
    Period period;
    Standings standings;
    uint32_t ranks[STANDINGS_MAX];
    uint32_t scorers, leaders;    /* how many have a rank, and how many share the first */
    uint32_t own_rank, own_score; /* 0 for a reader who has not scored */
    uint8_t unranked;             /* rows that follow the standings' count, and have no rank */
    uint32_t assisted;            /* a bit for each row, and for OWN_ROW */
} RankedTable;
void ranked_table_wire(Wire *wire, RankedTable *table);

/* The host's words to everyone. They stand until the next, and an empty text takes them down. */
typedef struct {
    uint32_t number; /* tells a repeat from the same one again */
    char text[ANNOUNCEMENT_CAPACITY];
    bool day_paused; /* it is left off the message unless it is true */
} Announcement;
void announcement_wire(Wire *wire, Announcement *announcement);

/* Places are in whole metres. */
typedef struct {
    uint32_t id;
    uint16_t x, y, count;
    Seat owner;
} SummaryDot;

typedef struct {
    Seat seat;
    uint16_t x, y;
} AvatarDot;

typedef struct {
    Tick tick;
    LIST(SummaryDot) summaries;
    LIST(AvatarDot) avatars;
} Overview;
void overview_wire(Wire *wire, Overview *overview);
void overview_free(Overview *overview);

/* A place is one of 256 steps across the valley. The count stops at 255, and is 0 for an avatar. */
typedef struct {
    uint8_t x, y, count;
} MapDot;
typedef LIST(MapDot) MapDots;
void map_dots_wire(Wire *wire, MapDots *dots);
MapDot map_dot(int side, Vec place, unsigned count);
Vec map_dot_place(int side, MapDot dot);

/* From 0 to 1: a sample of that share or more has this id in it. Ids in a row are spread evenly,
 * by steps of the square root of 2. Games spread seats by the golden ratio, so a sample taken by
 * that would all stand together. */
static inline float crowd_turn(uint32_t id) {
    return (float)(id * 0x6A09E667u >> 8) * 0x1p-24f;
}

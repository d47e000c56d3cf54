/* game.h: all that the engine asks of a game.
 * The engine knows seats, inputs, ticks, chunks, avatars, days and scores. It knows that a game has
 * entities, but not what they are. A game is five tables of functions, kept apart so that a browser
 * links only those that it runs. docs/writing-a-game.md says how to make one.
 *
 * Whatever a function here leaves in a ledger, a region or a wire must depend only on its arguments
 * and on the frames so far: never on the map, the clock, or the order in which shards answer.
 * A function that reads a wire reports bad bytes by failing the wire. */
#pragma once

#include "common/text/error.h"
#include "proto/base/hash.h"
#include "proto/cluster/frame.h"
#include "proto/cluster/map.h"
#include "proto/cluster/seating.h"
#include "proto/codec/tracks.h"

#include <stdio.h>

typedef struct Ledger Ledger;           /* common/state/ledger.h */
typedef struct Region Region;           /* common/state/region.h */
typedef struct Observation Observation; /* common/state/observation.h */
struct json_t;

/* A game's place in common/games/list.c. */
typedef uint8_t GameId;

/* Room for a struct of the game's own, inside one of the engine's. It starts zeroed. */
#define GAME_STORAGE(size)                                                                         \
    union {                                                                                        \
        max_align_t alignment;                                                                     \
        uint8_t bytes[size];                                                                       \
    }

/* A valley as its host describes it. The settings hold no pointers, so it may be copied. */
typedef struct {
    GameId id;
    GAME_STORAGE(4096) settings;
} GameConfig;

/* A valley as every process and player is told it. The lead makes it from a config and a seed. */
typedef struct {
    GameId game;
    uint16_t side;       /* chunks along each edge of the square that holds it */
    float ghost_reach_m; /* from an avatar to any entity that reacts to it; under CHUNK_M */
    bool indivisible;    /* entities have no such reach, so one shard must hold all of it */
    bool grabbing;       /* players lift entities, which the bench and the swarm then count */
    void *layout;        /* the game's: the ground, and the rules of play on it */
} World;

/* What servers and clients share. */
typedef struct {
    /* Reading fills in the whole World, and allocates the layout if it is null. The first two
     * bytes of a world or a config must not both be 255. */
    void (*wire_world)(Wire *wire, World *world);
    void (*free_layout)(void *layout); /* null in a game that has no layout */
    /* One input's step. Clients predict with it. It stays on the map, and moves under a chunk. */
    void (*move)(const World *world, Motion *motion, Input input);
} GameRules;

/* One of `count` equal parts of the ground, each in one piece; or all of it, if count is below 2.
 */
typedef struct {
    uint8_t index, count;
} GroundShare;

/* Where a new avatar should start. */
typedef struct {
    const Vec *near;   /* what its player asked for, or null */
    float within_m;    /* if not 0, of the goal */
    bool is_person;    /* and not a bot or a house player */
    GroundShare share; /* its gateway's, which mirrors less if its players start together */
} Placement;

typedef struct {
    /* What a checkpoint holds. A run can go on under a new config if its ground is the same. */
    void (*wire_config)(Wire *wire, GameConfig *config);
    bool (*same_ground)(const GameConfig *stored, const GameConfig *wanted);
    void (*make_world)(const GameConfig *config, uint32_t seed, World *world);
    void (*wire_state)(Wire *wire, Ledger *ledger); /* its game_state */
    void (*free_state)(Ledger *ledger);             /* may be null */
    /* Reads what a shard saved of a chunk, and returns those entities' part of its hash. */
    uint64_t (*check_entities)(Wire *wire, size_t count, const World *world, ChunkId chunk);

    /* The rest are given what this returns. It holds nothing that outlasts a tick, since a
     * recovery restores only the ledger. The config and the world outlive it. */
    void *(*create)(const GameConfig *config, const World *world, uint32_t seed);
    void (*destroy)(void *lead);

    /* While the frame after the ledger's tick is filled. A replay calls neither. */
    Vec (*place_avatar)(void *lead, const Ledger *ledger, const Frame *frame, Placement placement);
    void (*add_spawns)(void *lead, const Ledger *ledger, Frame *frame); /* during a day */

    /* A tick. The ledger has taken the frame. `to_shards` is the bulletin, which players get too.
     * Count each entity that leaves play in the ledger's `home`. Read seats' places only in
     * end_tick: other shards' censuses may still be on their way when a report comes. */
    void (*begin_tick)(void *lead, Ledger *ledger, const Frame *frame, Wire *to_shards);
    void (*read_report)(void *lead, Ledger *ledger, Wire *report);
    void (*end_tick)(void *lead, Ledger *ledger); /* after the last report; may be null */

    /* A second exchange within each census tick. All three are null in a game that needs none. */
    void (*read_census)(void *lead, Slot from, Wire *census);
    void (*decide_census)(void *lead, Ledger *ledger);
    void (*write_verdict)(void *lead, Slot to, Wire *verdict);

    /* Adds summaries, in order of id, and alerts. */
    void (*summarize)(const Ledger *ledger, WorldUpdate *update);
} GameLead;

typedef struct {
    /* The rest are given what this returns: the region's entities, at first none. */
    void *(*create)(Region *region);
    void (*destroy)(void *entities);

    /* A tick, in this order. Entities see avatars as they were last tick: region_nearby_avatars.
     * The frame's steps include those avatars', and may leave out the rest. */
    void (*step)(void *entities, const Frame *frame, Span from_lead);
    void (*act)(const World *world, Avatar *avatar, Input input, Tick tick); /* may be null */
    /* Sorts them by their new places. The region has its new map, if the map changes. */
    void (*route)(void *entities);
    void (*write_border)(void *entities, Slot to, Wire *border);
    void (*read_border)(void *entities, Wire *border);
    void (*write_census)(void *entities, Wire *census); /* these two are null if the lead's are */
    void (*read_verdict)(void *entities, Wire *verdict);
    void (*write_report)(void *entities, Wire *report);

    /* A chunk's entities, between ticks. Tracks are drawn in order of id. */
    size_t (*count)(const void *entities, ChunkId chunk);
    void (*draw)(const void *entities, ChunkId chunk, Tick tick, Tracks *tracks);
    void (*save)(const void *entities, ChunkId chunk, Wire *wire);
    /* Keeps those that stand in the region, and ghosts of those that stand near it. */
    void (*restore)(void *entities, size_t count, Wire *wire);
    /* A sum over entities, so that the shards' shares add up alike under any map. */
    uint64_t (*hash)(const void *entities);
} GameShard;

typedef struct {
    uint32_t seed;
    Skill skill;   /* not SKILL_MIXED */
    bool raider;   /* it goes after other players */
    float leash_m; /* if not 0, it stays within this of the goal */
} BotConfig;

/* House dogs and the swarm's bots. */
typedef struct {
    void *(*create)(BotConfig config);
    void (*destroy)(void *bot);
    /* Called once a snapshot. The input is meant for every step until the next. */
    Input (*think)(void *bot, const Observation *observation);

    /* The swarm measures how near the goal its bots are, and can start them all there. */
    Vec (*goal_near)(const World *world, Vec place);
    Vec (*place_near_goal)(const World *world, Rng *rng);
    bool (*is_lifted)(const Track *entity); /* needed only in a world with grabbing */
} GameBots;

typedef struct {
    const char *game; /* for scripts: the game's name, or that of a variant of it */
    char name[NAME_CAPACITY];
    float size_m;
    char goals[32]; /* how many there are and what they are called, for the log */
    uint32_t room;  /* the players that it suits, if more ground would suit more; or 0 */
} ValleyInfo;

/* How wide a valley with `room` at `size_m` should be for that many players; 0 if it will do. */
uint32_t size_m_for_players(float size_m, uint32_t room, uint32_t players);

/* A count of the game's own, which `status` and `bench` show beside the engine's. */
typedef struct {
    const char *key; /* in their JSON */
    uint64_t (*read)(const Ledger *ledger);
} GameFigure;
enum { GAME_FIGURES_MAX = 8 };

/* Something worth seeing. A recording marks the largest few of each kind. */
typedef struct {
    Tick from;        /* when to start watching */
    Seat seat, other; /* whose it is, and who else is named; either may be none */
    uint8_t kind;     /* the game's, from 0. A player is taken to their own of the lowest kind */
    uint32_t size;
    char text[64]; /* makes a sentence between those two players' names */
} GameMoment;
typedef LIST(GameMoment) GameMoments;

/* For hosts' commands and pages. Browsers do not link it, so it needs a file of its own. */
typedef struct {
    const char *name; /* as a valley file gives it */
    /* What hosts call them, in the plural. `entities` is null in a game that keeps none loose to be
     * brought home: --sheep is then refused, and no report counts or expects any. */
    const char *avatars, *entities;
    const GameFigure *figures; /* up to one with no key; may be null */
    const char *valleys;       /* the folder of its built-in valleys, with the last slash */
    void (*print_built_in)(const char *name, FILE *out); /* with every key, for a host to edit */
    /* Reads a valley file, whose [valley] may hold `game`. `name` stands for it in errors. */
    bool (*load)(const char *name, Span text, GameConfig *config, Error *error);
    /* Applies --size and --sheep, where they are not 0. Null, or why it cannot then be played. */
    const char *(*adjust)(GameConfig *config, uint32_t size_m, uint32_t keep_loose);
    ValleyInfo (*describe)(const GameConfig *config);
    /* Logs a warning if so many would spoil the game. */
    void (*check_room)(const GameConfig *config, uint32_t max_players);
    /* Adds the ground to the JSON object of the admin port's /map. */
    void (*describe_ground)(const World *world, const Ledger *ledger, struct json_t *map);
    /* Writes the ground as a whole SVG, with common/text/svg.h. */
    void (*draw)(const World *world, const char *title, FILE *out);
    /* After each tick of a day that is being recorded, up to its `last`. It may keep what it likes
     * in `memory`, which starts empty. It may be null. */
    void (*find_moments)(const Ledger *ledger, bool last, Bytes *memory, GameMoments *found);
} GameTools;

/* By GameId. */
extern const unsigned game_count;
extern const GameRules *const game_rules[];
extern const GameLead *const game_leads[];
extern const GameShard *const game_shards[];
extern const GameBots *const game_bots[];
extern const GameTools *const game_tools[];

#define FIGURES_EACH(figure, game)                                                                 \
    for (const GameFigure *figure = game_tools[game]->figures; figure && figure->key; figure++)

/* Each starts with its game's id, unless that is 0. */
void game_config_wire(Wire *wire, GameConfig *config);
void world_wire(Wire *wire, World *world);

/* Whether those bytes start with the id of a game that this build lacks. */
bool game_is_unknown(Span config_or_world);

/* Leaves it zeroed, which is also how one starts. */
void world_free(World *world);

static inline size_t world_chunk_count(const World *world) {
    return (size_t)world->side * world->side;
}

static inline void world_move(const World *world, Motion *motion, Input input) {
    game_rules[world->game]->move(world, motion, input);
}

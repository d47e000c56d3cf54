/* lead.c: the sheep game's part of the lead. */
#include "common/games/sheep/census/flock_merge.h"
#include "common/games/sheep/sim/sheep.h"
#include "common/games/sheep/spawn/arrival.h"
#include "common/games/sheep/spawn/spawner.h"
#include "common/games/sheep/tables.h"

typedef struct {
    const Layout *layout;
    Terrain *terrain;
    SpawnPoints spawn_points;
    Arrivals arrivals;
    FlockMerge *merge;
} SheepLead;

static void wire_config(Wire *wire, GameConfig *config) {
    valley_wire(wire, valley_of(config));
}

/* The supply of sheep may differ. */
static uint64_t ground_hash(Valley valley) {
    valley.supply = (SupplyRules){0};
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    valley_wire(&wire, &valley);
    uint64_t hash = hash_span(span_of(&bytes));
    LIST_FREE(&bytes);
    return hash;
}

static uint32_t rules_hash(SheepRules rules) {
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    sheep_rules_wire(&wire, &rules);
    uint32_t hash = (uint32_t)hash_span(span_of(&bytes));
    LIST_FREE(&bytes);
    return hash;
}

/* Whether the only change to a built-in field's sheep is an upgrade's, which must not end a day. */
static bool were_retuned(SheepRules stored, SheepRules wanted) {
    static const struct {
        uint32_t released, now;
    } RETUNED[] = {
        {0x9f09871b, 0x7145c1b3}, /* fjord */
        {0x609b6e02, 0xb8b25ce0}, /* get-out */
        {0xef64e456, 0x75c8e639}, /* collie-open and collie-obstacles */
        {0x88300bac, 0x0c7451cc}, /* collie-awkward */
        {0x8fc378d6, 0x6f3376f4}, /* collie-farm */
    };
    for (size_t i = 0; i < COUNT_OF(RETUNED); i++)
        if (rules_hash(stored) == RETUNED[i].released && rules_hash(wanted) == RETUNED[i].now)
            return true;
    return false;
}

static bool same_ground(const GameConfig *stored, const GameConfig *wanted) {
    Valley valley = *valley_of(wanted);
    if (were_retuned(valley_of(stored)->sheep, valley.sheep))
        valley.sheep = valley_of(stored)->sheep;
    return ground_hash(*valley_of(stored)) == ground_hash(valley);
}

static void make_world(const GameConfig *config, uint32_t seed, World *world) {
    Layout *layout = NEW(Layout, 1);
    valley_lay_out(valley_of(config), seed, layout);
    *world = layout_world(layout);
}

static void wire_state(Wire *wire, Ledger *ledger) {
    flocks_wire(wire, flocks_of(ledger));
}

static void free_state(Ledger *ledger) {
    LIST_FREE(&flocks_of(ledger)->all);
}

static uint64_t check_entities(Wire *wire, size_t count, const World *world, ChunkId chunk) {
    uint64_t hash = 0;
    for (Sheep sheep; count > 0 && sheep_read(wire, world->side, &sheep); count--) {
        wire_check(wire, chunk_at(world->side, (Vec){sheep.x, sheep.y}) == chunk);
        hash += sheep_hash(&sheep);
    }
    return hash;
}

static void *create(const GameConfig *config, const World *world, uint32_t seed) {
    const Valley *valley = valley_of(config);
    SheepLead *lead = NEW(SheepLead, 1);
    lead->layout = layout_of(world);
    lead->terrain = terrain_create(lead->layout);
    lead->spawn_points = (SpawnPoints){&valley->supply, lead->layout, lead->terrain, .seed = seed};
    lead->merge = flock_merge_create(lead->layout, lead->terrain, &valley->marks);
    return lead;
}

static void destroy(void *state) {
    SheepLead *lead = state;
    flock_merge_destroy(lead->merge);
    arrivals_free(&lead->arrivals);
    spawn_points_free(&lead->spawn_points);
    terrain_destroy(lead->terrain);
    free(lead);
}

static Vec place_avatar(void *state, const Ledger *ledger, const Frame *frame,
                        Placement placement) {
    SheepLead *lead = state;
    return placement.near ? arrival_place(&lead->arrivals, lead->layout, ledger, *placement.near)
                          : spawner_place_dog(&lead->spawn_points, ledger, frame, placement);
}

static void add_spawns(void *state, const Ledger *ledger, Frame *frame) {
    spawner_add_flocks(&((SheepLead *)state)->spawn_points, ledger, frame);
}

static void begin_tick(void *state, Ledger *ledger, const Frame *frame, Wire *to_shards) {
    (void)to_shards;
    Flocks *flocks = flocks_of(ledger);
    if (frame->dawn)
        flocks->all.count = 0;
    for (size_t i = 0; frame->paused && i < flocks->all.count; i++)
        flocks->all.items[i].parted_at++;
    if (frame->leaves.count > 0)
        flocks_forget(flocks, &frame->leaves);
    LIST_EACH (join, &frame->joins)
        if (join->kind != KIND_PLAYER) /* a person need not wait for a first flock */
            seat_note_busy(ledger, join->seat);
    LIST_EACH (spawn, &frame->spawns)
        seat_note_busy(ledger, spawn->seat);
    if (frame->tick % TICKS_PER_CENSUS == 0)
        flock_merge_begin(((SheepLead *)state)->merge);
}

/* The mark of each sheep that came home. */
static void read_report(void *state, Ledger *ledger, Wire *report) {
    (void)state;
    for (size_t left = wire_count(report, 0, ENTITIES_MAX); left > 0; left--) {
        Seat mark = SEAT_NONE;
        seat_wire(report, &mark);
        ledger->home++;
        ledger_add_score(ledger, mark, 1);
    }
}

static void read_census(void *state, Slot from, Wire *census) {
    wire_check(census, flock_merge_read(((SheepLead *)state)->merge, from, census));
}

static void decide_census(void *state, Ledger *ledger) {
    flock_merge_decide(((SheepLead *)state)->merge, ledger);
}

static void write_verdict(void *state, Slot to, Wire *verdict) {
    flock_merge_write_verdict(((SheepLead *)state)->merge, to, verdict);
}

static uint8_t ring_fullness(const Flock *flock) {
    uint32_t ring =
        flock->ring_full_ticks ? flock->ring_ticks * RING_FULL / flock->ring_full_ticks : 0;
    return (uint8_t)MIN(ring, RING_FULL);
}

/* A dog is alerted to any ring that would take its sheep. */
static void summarize(const Ledger *ledger, WorldUpdate *update) {
    LIST_EACH (flock, &flocks_of(ledger)->all) {
        uint8_t ring = ring_fullness(flock);
        *LIST_PUSH(&update->summaries) = (Summary){.id = flock->id,
                                                   .place = flock->centre,
                                                   .count = (uint16_t)MIN(flock->count, UINT16_MAX),
                                                   .radius_m = (uint16_t)(flock->radius_m + 1),
                                                   .owner = flock->owner,
                                                   .traits = {flock->taker, ring}};
        if (flock->robbed != SEAT_NONE)
            *LIST_PUSH(&update->alerts) =
                (SeatAlert){flock->robbed, {flock->id, flock->centre, flock->taker, ring}};
    }
}

const GameLead sheep_game_lead = {
    .wire_config = wire_config,
    .same_ground = same_ground,
    .make_world = make_world,
    .wire_state = wire_state,
    .free_state = free_state,
    .check_entities = check_entities,
    .create = create,
    .destroy = destroy,
    .place_avatar = place_avatar,
    .add_spawns = add_spawns,
    .begin_tick = begin_tick,
    .read_report = read_report,
    .read_census = read_census,
    .decide_census = decide_census,
    .write_verdict = write_verdict,
    .summarize = summarize,
};

/* lead.c: Piano Movers' part of the lead, which moves the load and goes from level to level. */
#include "common/games/piano/play/chalk.h"
#include "common/games/piano/play/points.h"
#include "common/games/piano/tables.h"
#include "common/games/piano/world/site.h"

enum {
    READY_TICKS = 4 * TICKS_PER_S,
    CHEER_TICKS = 5 * TICKS_PER_S,
    CHOOSY_DRAFTS = 6, /* after these, any that can be solved will do */
    PAR_GRAIN_S = 5,
};
#define OWN_LENGTH_S 12.0f /* that a load takes to go that far, if everyone agrees */
#define PAR_SLOWNESS 1.75f
#define LEAST_TURNING 0.5f /* that makes a generated level worth playing */

typedef struct {
    LevelId id;
    Planner planner;
} Plan;

typedef struct {
    const Course *course;
    uint32_t seed;
    Pulls pulls; /* this tick's */
    /* Of this level and the next, by the parity of their numbers. They outlast a tick, but only to
     * save work: after a recovery, what the ledger says of them is worked out again. */
    Plan plans[2];
} PianoLead;

static void wire_config(Wire *wire, GameConfig *config) {
    Course *course = course_of(config);
    course_wire(wire, course);
    for (unsigned i = 0; !wire->failed && i < course->level_count; i++)
        wire_check(wire, planner_size(&course->levels[i], PLANNER_STEP_M) <= PLANNER_POSES_MAX);
}

static bool same_ground(const GameConfig *stored, const GameConfig *wanted) {
    const Course *a = course_of(stored), *b = course_of(wanted);
    return a->silent == b->silent &&
           memcmp((const char *)a->levels, (const char *)b->levels, sizeof a->levels) == 0;
}

static void make_world(const GameConfig *config, uint32_t seed, World *world) {
    (void)seed;
    Course *course = NEW(Course, 1);
    *course = *course_of(config);
    *world = (World){.side = SITE_SIDE, .layout = course};
}

static void wire_state(Wire *wire, Ledger *ledger) {
    PianoState *state = piano_state(ledger);
    round_wire(wire, &state->round);
    wire_u32(wire, &state->phase_at);
    level_id_wire(wire, &state->coming);
    wire_u32(wire, &state->slices);
    wire_bool(wire, &state->proved);
    wire_u32(wire, &state->cell);
    wire_u16(wire, &state->start_cost);
    wire_u16(wire, &state->best_cost);
    wire_u16(wire, &state->marked_cost);
    wire_u16(wire, &state->hint_ends_at_cost);
    wire_u32(wire, &state->chalked_at);
}

static uint64_t check_entities(Wire *wire, size_t count, const World *world, ChunkId chunk) {
    (void)world, (void)chunk;
    wire_check(wire, count == 0);
    return 0;
}

static void *create(const GameConfig *config, const World *world, uint32_t seed) {
    (void)world;
    PianoLead *lead = NEW(PianoLead, 1);
    lead->course = course_of(config);
    lead->seed = seed;
    return lead;
}

static void destroy(void *state) {
    PianoLead *lead = state;
    for (size_t i = 0; i < COUNT_OF(lead->plans); i++)
        planner_free(&lead->plans[i].planner);
    LIST_FREE(&lead->pulls);
    free(lead);
}

/* In a ring round the load. */
static Vec place_avatar(void *state, const Ledger *ledger, const Frame *frame,
                        Placement placement) {
    const PianoLead *lead = state;
    Site site = {0};
    site_set(&site, lead->course, &piano_state(ledger)->round);
    Rng rng = rng_for(lead->seed, frame->tick, (uint32_t)frame->joins.count);
    Vec heading = vec_bearing(rng_between(&rng, 0, TURN));
    Vec middle = ledger->tick ? site.round.pose.place : site.level.start.place;
    Vec place = vec_along(middle, heading, site.load.radius_m * rng_between(&rng, 1, 1.3f));
    return site_confine(placement.near ? *placement.near : site_to_valley(&site, place));
}

static void add_spawns(void *lead, const Ledger *ledger, Frame *frame) {
    (void)lead, (void)ledger, (void)frame;
}

static Planner *planner_for(PianoLead *lead, LevelId id) {
    Plan *plan = &lead->plans[id.number % 2];
    if (!plan->planner.costs || !level_id_equal(plan->id, id)) {
        Level level;
        course_level(lead->course, id, &level);
        planner_start(&plan->planner, &level, PLANNER_STEP_M);
        plan->id = id;
    }
    return &plan->planner;
}

/* It has work to do only in a lead that has just started. */
static const Planner *finished_planner(PianoLead *lead, LevelId id) {
    Planner *planner = planner_for(lead, id);
    planner_run(planner, UINT32_MAX);
    return planner;
}

static void begin_planning(PianoState *state, LevelId id) {
    state->coming = id;
    state->slices = 0;
    state->proved = false;
}

/* One slice a tick. A set level was proved when its file was read. */
static void plan_ahead(PianoLead *lead, PianoState *state) {
    LevelId id = state->coming;
    Planner *planner = planner_for(lead, id);
    if (state->proved) {
        planner_run(planner, planner->slices + 1); /* in case another lead proved it */
        return;
    }
    if (!planner_run(planner, ++state->slices))
        return;
    RouteSummary route = planner_summarize(planner);
    bool worth_playing = route.turning >= LEAST_TURNING || id.draft >= CHOOSY_DRAFTS;
    state->proved = course_has_level(lead->course, id) || (route.cost > 0 && worth_playing);
    if (!state->proved)
        begin_planning(state, (LevelId){id.seed, id.number, (uint8_t)(id.draft + 1)});
}

static void set_phase(Ledger *ledger, RoundPhase phase) {
    piano_state(ledger)->round.phase = phase;
    piano_state(ledger)->phase_at = ledger->tick;
}

static void set_out_level(PianoLead *lead, Ledger *ledger) {
    PianoState *state = piano_state(ledger);
    Round *round = &state->round;
    *round = (Round){.level = state->coming,
                     .crowd = round->crowd,
                     .pose = planner_for(lead, state->coming)->level.start,
                     .led = round->led,
                     .foreman = round->foreman,
                     .volunteers = round->volunteers};
    set_phase(ledger, ROUND_READY);
    LIST_EACH (entry, &ledger->seats)
        entry->game_state &= ~(uint32_t)SEAT_TOOK_PART;
}

static void begin_tick(void *context, Ledger *ledger, const Frame *frame, Wire *bulletin) {
    PianoLead *lead = context;
    PianoState *state = piano_state(ledger);
    if (frame->dawn) {
        Rng rng = rng_for(lead->seed, ledger->day.number, 0);
        begin_planning(state, (LevelId){.seed = rng_next(&rng)});
        set_out_level(lead, ledger);
    }
    if (!lead->course->silent)
        chalk_take_frame(ledger, frame);
    lead->pulls.count = 0;
    round_wire(bulletin, &state->round);
}

static void read_report(void *context, Ledger *ledger, Wire *report) {
    (void)ledger;
    PianoLead *lead = context;
    for (size_t left = wire_count(report, 0, SEATS_MAX); left > 0; left--)
        pull_wire(report, LIST_PUSH(&lead->pulls));
}

/* People lead unless there are as many bots. House movers do not count either way. */
static void count_seats(Ledger *ledger) {
    Round *round = &piano_state(ledger)->round;
    unsigned kinds[KIND_COUNT] = {0};
    round->volunteers = 0;
    LIST_EACH (entry, &ledger->seats) {
        kinds[entry->kind] += entry->taken;
        round->volunteers += (entry->game_state & SEAT_VOLUNTEERS) != 0;
    }
    round->led = kinds[KIND_PLAYER] > kinds[KIND_BOT];
    if (round->phase == ROUND_READY)
        round->crowd = (uint16_t)(kinds[KIND_PLAYER] + kinds[KIND_BOT] + kinds[KIND_HOUSE]);
}

/* Returns whether those who lead are trying to move the load. */
static bool add_up_pulls(const PianoLead *lead, Ledger *ledger) {
    Round *round = &piano_state(ledger)->round;
    PullSum all = {0}, people = {0};
    LIST_EACH (pull, &lead->pulls) {
        SeatEntry *entry = ledger_seat(ledger, pull->seat);
        if (!entry)
            continue;
        entry->game_state |= SEAT_TOOK_PART;
        pull_sum_add(&all, *pull);
        if (entry->kind == KIND_PLAYER)
            pull_sum_add(&people, *pull);
    }
    round->tied = (uint16_t)all.ropes;
    round->pull = pull_sum_mean(all);
    round->lead_pull = pull_sum_mean(people);
    return (round->led ? people : all).ropes > 0 || round->chalked_by == CHALK_FOREMAN;
}

static float full_speed(const Load *load) {
    return 2 * load->radius_m / OWN_LENGTH_S;
}

static void start_moving(PianoLead *lead, Ledger *ledger) {
    PianoState *state = piano_state(ledger);
    LevelId id = state->round.level;
    const Planner *planner = finished_planner(lead, id);
    RouteSummary route = planner_summarize(planner);
    float par_s = PAR_SLOWNESS * route.length_m / full_speed(&planner->load);
    state->round.par_s = (uint16_t)(((unsigned)(par_s / PAR_GRAIN_S) + 1) * PAR_GRAIN_S);
    state->start_cost = state->best_cost = route.cost;
    state->cell = planner_locate(planner, state->round.pose);
    state->marked_cost = 0;
    set_phase(ledger, ROUND_MOVING);
    begin_planning(state, (LevelId){id.seed, (uint16_t)(id.number + 1), 0});
}

static void reward_progress(const PianoLead *lead, Ledger *ledger, uint16_t cost, Twist move) {
    PianoState *state = piano_state(ledger);
    if (cost == 0 || cost >= state->best_cost)
        return;
    float whole = (float)MAX(state->start_cost, state->best_cost);
    points_pay_progress(ledger, &lead->pulls, move, (float)(state->best_cost - cost) / whole);
    state->best_cost = cost;
    state->round.progress = (uint8_t)(UINT8_MAX * (1 - (float)cost / whole));
}

static void deliver(Ledger *ledger) {
    points_pay_delivery(ledger);
    chalk_end_level(ledger);
    piano_state(ledger)->round.progress = UINT8_MAX;
    ledger->spawned++;
    ledger->home++;
    set_phase(ledger, ROUND_DELIVERED);
}

static void move_load(PianoLead *lead, Ledger *ledger, bool trying) {
    PianoState *state = piano_state(ledger);
    Round *round = &state->round;
    const Planner *planner = finished_planner(lead, round->level);
    const Load *load = &planner->load;
    Pose before = round->pose;
    collider_slide(&planner->collider, round, twist_scale(round->pull, full_speed(load) * TICK_S));
    round->ticks++;

    Cell cell = planner_locate(planner, round->pose);
    state->cell = cell == CELL_NONE ? state->cell : cell;
    reward_progress(lead, ledger, planner_cost(planner, state->cell),
                    load_twist(load, before, round->pose));
    if (box_holds(planner->level.exit, load_bounds(load, round->pose)))
        deliver(ledger);
    else if (!lead->course->silent)
        chalk_follow_load(ledger, planner, trying);
}

static void end_tick(void *context, Ledger *ledger) {
    PianoLead *lead = context;
    PianoState *state = piano_state(ledger);
    plan_ahead(lead, state);
    count_seats(ledger);
    bool trying = add_up_pulls(lead, ledger);
    Tick waited = ledger->tick - state->phase_at;
    state->round.scrape_count = 0;
    if (ledger->paused)
        state->phase_at++;
    else if (state->round.phase == ROUND_MOVING)
        move_load(lead, ledger, trying);
    else if (state->round.phase == ROUND_DELIVERED && state->proved && waited >= CHEER_TICKS)
        set_out_level(lead, ledger);
    else if (state->round.phase == ROUND_READY && state->proved && waited >= READY_TICKS &&
             trying && ledger_in_play(ledger))
        start_moving(lead, ledger);
}

/* Players are always shown an alert's rival, however thick the crowd. */
static void summarize(const Ledger *ledger, WorldUpdate *update) {
    Seat foreman = piano_state(ledger)->round.foreman;
    if (foreman != SEAT_NONE)
        *LIST_PUSH(&update->alerts) = (SeatAlert){foreman, {.rival = foreman}};
}

const GameLead piano_game_lead = {
    .wire_config = wire_config,
    .same_ground = same_ground,
    .make_world = make_world,
    .wire_state = wire_state,
    .check_entities = check_entities,
    .create = create,
    .destroy = destroy,
    .place_avatar = place_avatar,
    .add_spawns = add_spawns,
    .begin_tick = begin_tick,
    .read_report = read_report,
    .end_tick = end_tick,
    .summarize = summarize,
};

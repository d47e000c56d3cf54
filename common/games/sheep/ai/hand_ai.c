#include "common/games/sheep/ai/hand_ai.h"

#include "common/games/sheep/world/dog.h"
#include "common/games/sheep/world/toss.h"
#include "common/math/vec.h"

enum {
    CROWD_HANDS = 30, /* in sight, among which it could never find a sheep to itself */
    AIM_TICKS = 4,    /* in which it means to close a gap */
    SWING_TICKS = 8,  /* of winding up */
    CONFIRM_TICKS = 2 * INPUTS_UNACKED_MAX, /* after which a grab has failed */
};
#define GRAB_M 1.0f
#define FIRST_SEARCH_M 40.0f
#define SEARCH_GROWTH 1.4f
#define WHIM_S 1.0f          /* by which hands disagree over the best sheep, */
#define WHIM_S_PER_HAND 0.2f /* and more in a crowd, or all would go for the same one */

typedef struct {
    float speed;
    float fumble; /* the most that a swing is off, as a share of it */
    Tick grab_ticks, rest_ticks;
    float haunt_m; /* from the fold; the gentler leave the nearest sheep to people */
} Touch;

static const Touch TOUCHES[SKILL_MIXED] = {
    [SKILL_SHARP] = {45, 0.10f, 8, 30, 16},
    [SKILL_FAIR] = {32, 0.15f, 14, 75, 26},
    [SKILL_EASY] = {24, 0.22f, 20, 120, 32},
};

/* One thought. */
typedef struct {
    HandAi *hand_ai;
    const AiConfig *config;
    const Observation *observation;
    const HandRules *rules;
    Touch touch;
    Rng rng;
    Vec hand, fold;
    float fold_m;
    size_t hands; /* in sight */
} Thought;

typedef struct {
    uint32_t id;
    Vec place;
    Seat mark;
    unsigned lift;
} SeenSheep;

static void begin(HandAi *hand_ai, HandTask task) {
    hand_ai->task = task;
    hand_ai->since = hand_ai->tick;
}

static bool has_lasted(const HandAi *hand_ai, Tick ticks) {
    return hand_ai->tick - hand_ai->since >= ticks;
}

static Input move_to(const Thought *thought, Vec place, uint8_t buttons) {
    Vec velocity = vec_scale(vec_sub(place, thought->hand), (float)TICKS_PER_S / AIM_TICKS);
    velocity = vec_cap(velocity, thought->touch.speed);
    return dog_aim(vec_scale(velocity, 1 / thought->rules->follow_per_s), buttons);
}

static SeenSheep seen_sheep(Vec corner, const Track *track) {
    return (SeenSheep){track->id, detail_place(corner, track), track->traits[SHEEP_MARK],
                       look_lift(track->traits[SHEEP_LOOK])};
}

/* The sheep that it is after or has in hand, if that is in sight. */
static bool find_sheep(const Thought *thought, SeenSheep *sheep) {
    for (DetailWalk seen = {.observation = thought->observation}; detail_walk_next(&seen);) {
        const Track *track = tracks_find(&seen.detail->entities, thought->hand_ai->sheep);
        if (track) {
            *sheep = seen_sheep(seen.corner, track);
            return true;
        }
    }
    return false;
}

/* Of two hands at one sheep the nearer stays, or both would give way. */
static bool is_under_another_hand(const Thought *thought, Vec place) {
    const Observation *observation = thought->observation;
    float reach_m = MIN(thought->rules->reach_m, vec_distance(thought->hand, place));
    for (DetailWalk seen = {.observation = observation};
         thought->hands < CROWD_HANDS && detail_walk_next(&seen);) {
        Box box = {seen.corner, {seen.corner.x + CHUNK_M, seen.corner.y + CHUNK_M}};
        if (box_distance(box, place) > reach_m)
            continue;
        LIST_EACH (hand, &seen.detail->avatars)
            if (hand->id != observation->seat &&
                vec_distance(detail_place(seen.corner, hand), place) < reach_m)
                return true;
    }
    return false;
}

/* Only a raider takes a sheep that somebody else has brought part of the way. */
static bool is_fair_game(const Thought *thought, SeenSheep sheep) {
    const AiConfig *config = thought->config;
    return sheep.lift == LIFT_NONE &&
           (config->raider || sheep.mark == SEAT_NONE ||
            sheep.mark == thought->observation->seat) &&
           (config->leash_m == 0 || vec_distance(sheep.place, thought->fold) < config->leash_m);
}

static size_t count_hands(const Observation *observation) {
    size_t hands = 0;
    for (DetailWalk seen = {.observation = observation}; detail_walk_next(&seen);)
        hands += seen.detail->avatars.count;
    return hands;
}

/* Where it likes to look. Seeds in a row are a golden angle apart, so hands take different sides.
 */
static Vec haunt_of(const Thought *thought) {
    float turns = (float)(uint32_t)(thought->config->seed * 0x9E3779B9u) * 0x1p-32f;
    return vec_along(thought->fold, vec_bearing(turns * TURN), thought->touch.haunt_m);
}

static bool choose_sheep(const Thought *thought, SeenSheep *best) {
    const Observation *observation = thought->observation;
    float best_s = INFINITY, whim_s = WHIM_S + WHIM_S_PER_HAND * (float)thought->hands;
    Vec haunt = haunt_of(thought);
    for (DetailWalk seen = {.observation = observation}; detail_walk_next(&seen);) {
        LIST_EACH (track, &seen.detail->entities) {
            SeenSheep sheep = seen_sheep(seen.corner, track);
            if (!is_fair_game(thought, sheep))
                continue;
            Rng whim = rng_for(thought->config->seed, 0, sheep.id);
            float cost_s = vec_distance(thought->hand, sheep.place) / thought->touch.speed;
            if (sheep.mark != observation->seat)
                cost_s += vec_distance(sheep.place, haunt) / thought->rules->carry_speed +
                          rng_between(&whim, 0, whim_s);
            bool is_better = cost_s < best_s || (cost_s == best_s && sheep.id < best->id);
            if (is_better && !is_under_another_hand(thought, sheep.place)) {
                best_s = cost_s;
                *best = sheep;
            }
        }
    }
    return best_s < INFINITY;
}

/* Each place that it tries is farther out, until it meets the edge and starts again. */
static void search_from(Thought *thought, float range_m) {
    HandAi *hand_ai = thought->hand_ai;
    float limit_m = layout_of(thought->observation->world)->radius_m - VERGE_M;
    limit_m = thought->config->leash_m > 0 ? MIN(thought->config->leash_m, limit_m) : limit_m;
    Vec outward = vec_unit(vec_sub(thought->hand, thought->fold));
    Vec way = vec_unit(vec_add(outward, vec_bearing(rng_between(&thought->rng, 0, TURN))));
    hand_ai->range_m = MIN(hand_ai->range_m < limit_m ? range_m : FIRST_SEARCH_M, limit_m);
    hand_ai->place = vec_along(thought->fold, way, hand_ai->range_m);
}

static Input search(Thought *thought) {
    HandAi *hand_ai = thought->hand_ai;
    SeenSheep sheep = {0};
    if (has_lasted(hand_ai, TICKS_PER_CENSUS)) {
        begin(hand_ai, choose_sheep(thought, &sheep) ? TASK_FETCH : TASK_SEARCH);
        hand_ai->sheep = sheep.id;
        if (hand_ai->task == TASK_FETCH)
            hand_ai->place = sheep.place;
        else if (hand_ai->range_m == 0 || vec_distance(thought->hand, hand_ai->place) < GRAB_M)
            search_from(thought, MAX(hand_ai->range_m * SEARCH_GROWTH, FIRST_SEARCH_M));
    }
    bool has_somewhere = hand_ai->task == TASK_FETCH || hand_ai->range_m > 0;
    return move_to(thought, has_somewhere ? hand_ai->place : thought->hand, 0);
}

static Input turn_to(HandAi *hand_ai, HandTask task) {
    begin(hand_ai, task);
    hand_ai->range_m = 0;
    return (Input){0};
}

/* Its pause before a grab is counted from when it gets there. */
static Input fetch(Thought *thought) {
    HandAi *hand_ai = thought->hand_ai;
    SeenSheep sheep;
    if (!find_sheep(thought, &sheep) || !is_fair_game(thought, sheep) ||
        is_under_another_hand(thought, sheep.place))
        return turn_to(hand_ai, TASK_SEARCH);
    if (vec_distance(thought->hand, sheep.place) > GRAB_M)
        begin(hand_ai, TASK_FETCH);
    if (!has_lasted(hand_ai, thought->touch.grab_ticks))
        return move_to(thought, sheep.place, 0);
    begin(hand_ai, TASK_LIFT);
    return (Input){.buttons = BUTTON_HOLD | BUTTON_GRAB, .grip.entity = sheep.id};
}

/* From no farther than this, nearly all of its tosses land on the straw. */
static float sure_toss_m(const Thought *thought) {
    const HandRules *rules = thought->rules;
    return (thought->fold_m + rules->scatter * rules->sure_m) /
           (rules->scatter + thought->touch.fumble);
}

static float second_lift_s(Touch touch) {
    return (float)(touch.rest_ticks + TICKS_PER_CENSUS + touch.grab_ticks + SWING_TICKS) * TICK_S;
}

/* It carries the last few metres, and to where it can be sure, unless that would take longer than
 * tossing the sheep part way and lifting it again. */
static bool should_toss(const Thought *thought) {
    float home_m = vec_distance(thought->hand, thought->fold), sure_m = sure_toss_m(thought);
    float carry_speed = thought->rules->carry_speed;
    float winding_m = carry_speed * SWING_TICKS * TICK_S;
    if (thought->hand_ai->habit != HABIT_MIXED)
        return thought->hand_ai->habit == HABIT_TOSS;
    return home_m - winding_m > thought->fold_m &&
           (home_m - winding_m < sure_m ||
            home_m > sure_m + carry_speed * second_lift_s(thought->touch));
}

static Input toss(Thought *thought) {
    float fumble = thought->touch.fumble;
    Vec slip = {1, 0};
    slip.x += rng_between(&thought->rng, -fumble, fumble);
    slip.y += rng_between(&thought->rng, -fumble, fumble);
    Swing meant = toss_swing_for(thought->rules, vec_sub(thought->fold, thought->hand));
    Input input = move_to(thought, thought->fold, BUTTON_SWING);
    input.grip.swing = swing_from(vec_turn(swing_velocity(meant), slip));
    turn_to(thought->hand_ai, TASK_REST);
    return input;
}

/* It sets off without waiting to see whether the grab took. */
static Input bring_home(Thought *thought) {
    HandAi *hand_ai = thought->hand_ai;
    SeenSheep sheep;
    bool seen = find_sheep(thought, &sheep);
    bool holds = seen && sheep.lift == LIFT_HELD && sheep.mark == thought->observation->seat;
    bool may_yet = hand_ai->task == TASK_LIFT && seen && sheep.lift == LIFT_NONE &&
                   !has_lasted(hand_ai, CONFIRM_TICKS);
    if (!holds && !may_yet)
        return turn_to(hand_ai, TASK_SEARCH);
    if (holds && hand_ai->task != TASK_SWING)
        begin(hand_ai, should_toss(thought) ? TASK_SWING : TASK_CARRY);
    if (hand_ai->task == TASK_SWING && has_lasted(hand_ai, SWING_TICKS))
        return toss(thought);
    if (hand_ai->task == TASK_CARRY &&
        vec_distance(thought->hand, thought->fold) < 0.9f * thought->fold_m)
        return turn_to(hand_ai, TASK_REST);
    return move_to(thought, thought->fold, BUTTON_HOLD);
}

static Input act(Thought *thought) {
    HandAi *hand_ai = thought->hand_ai;
    switch (hand_ai->task) {
    case TASK_REST:
        return has_lasted(hand_ai, thought->touch.rest_ticks) ? turn_to(hand_ai, TASK_SEARCH)
                                                              : (Input){0};
    case TASK_SEARCH:
        return search(thought);
    case TASK_FETCH:
        return fetch(thought);
    default:
        return bring_home(thought);
    }
}

Input hand_ai_think(HandAi *hand_ai, const AiConfig *config, const Observation *observation,
                    const char **reason) {
    static const char *const REASONS[] = {
        [TASK_REST] = "watching",          [TASK_SEARCH] = "looking for a sheep",
        [TASK_FETCH] = "fetching a sheep", [TASK_LIFT] = "lifting it",
        [TASK_CARRY] = "carrying it in",   [TASK_SWING] = "tossing it"};
    REQUIRE(config->skill < SKILL_MIXED);
    if (observation->tick < hand_ai->tick)
        *hand_ai = (HandAi){.habit = hand_ai->habit};
    hand_ai->tick = observation->tick;
    Thought thought = {.hand_ai = hand_ai,
                       .config = config,
                       .observation = observation,
                       .rules = &layout_of(observation->world)->hand,
                       .touch = TOUCHES[config->skill],
                       .rng = rng_for(config->seed, observation->tick, 1),
                       .hand = observation->avatar.place,
                       .fold = layout_centre(layout_of(observation->world)),
                       .fold_m = layout_of(observation->world)->rings.items[0].radius_m,
                       .hands = count_hands(observation)};
    Input input = act(&thought);
    *reason = REASONS[hand_ai->task];
    return input;
}

#include "common/brain/picker.h"

#include "common/sim/dog.h"
#include "common/sim/toss.h"
#include "common/sim/vec.h"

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
    Picker *picker;
    const BrainConfig *config;
    const Sight *sight;
    const HandRules *rules;
    Touch touch;
    Dice dice;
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

static void begin(Picker *picker, Task task) {
    picker->task = task;
    picker->since = picker->tick;
}

static bool has_lasted(const Picker *picker, Tick ticks) {
    return picker->tick - picker->since >= ticks;
}

static Input move_to(const Thought *thought, Vec place, uint8_t buttons) {
    Vec velocity = vec_scale(vec_sub(place, thought->hand), (float)TICKS_PER_S / AIM_TICKS);
    velocity = vec_cap(velocity, thought->touch.speed);
    return dog_aim(vec_scale(velocity, 1 / thought->rules->follow_per_s), buttons);
}

static SeenSheep seen_sheep(Vec corner, const Track *track) {
    return (SeenSheep){track->id, animal_place(corner, track), track->traits[SHEEP_MARK],
                       look_lift(track->traits[SHEEP_LOOK])};
}

static int by_id(const void *id, const void *track) {
    return ORDER(*(const uint32_t *)id, ((const Track *)track)->id);
}

/* The sheep that it is after or has in hand, if that is in sight. */
static bool find_sheep(const Thought *thought, SeenSheep *sheep) {
    const Sight *sight = thought->sight;
    for (size_t i = 0; i < sight->chunk_count; i++) {
        const Picture *animals = sight->chunks[i].animals;
        const Track *track = animals && animals->sheep.count
                                 ? bsearch(&thought->picker->sheep, animals->sheep.items,
                                           animals->sheep.count, sizeof *track, by_id)
                                 : NULL;
        if (track) {
            *sheep = seen_sheep(chunk_corner(sight->layout->side, sight->chunks[i].chunk), track);
            return true;
        }
    }
    return false;
}

/* Of two hands at one sheep the nearer stays, or both would give way. */
static bool is_under_another_hand(const Thought *thought, Vec place) {
    const Sight *sight = thought->sight;
    float reach_m = MIN(thought->rules->reach_m, vec_distance(thought->hand, place));
    for (size_t i = 0; thought->hands < CROWD_HANDS && i < sight->chunk_count; i++) {
        Vec corner = chunk_corner(sight->layout->side, sight->chunks[i].chunk);
        Box box = {corner, {corner.x + CHUNK_M, corner.y + CHUNK_M}};
        if (!sight->chunks[i].animals || box_distance(box, place) > reach_m)
            continue;
        LIST_EACH (hand, &sight->chunks[i].animals->dogs)
            if (hand->id != sight->seat &&
                vec_distance(animal_place(corner, hand), place) < reach_m)
                return true;
    }
    return false;
}

/* Only a raider takes a sheep that somebody else has brought part of the way. */
static bool is_fair_game(const Thought *thought, SeenSheep sheep) {
    const BrainConfig *config = thought->config;
    return sheep.lift == LIFT_NONE &&
           (config->raider || sheep.mark == SEAT_NONE || sheep.mark == thought->sight->seat) &&
           (config->leash_m == 0 || vec_distance(sheep.place, thought->fold) < config->leash_m);
}

static size_t count_hands(const Sight *sight) {
    size_t hands = 0;
    for (size_t i = 0; i < sight->chunk_count; i++)
        hands += sight->chunks[i].animals ? sight->chunks[i].animals->dogs.count : 0;
    return hands;
}

/* Where it likes to look. Seeds in a row are a golden angle apart, so hands take different sides.
 */
static Vec haunt_of(const Thought *thought) {
    float turns = (float)(uint32_t)(thought->config->seed * 0x9E3779B9u) * 0x1p-32f;
    return vec_along(thought->fold, vec_bearing(turns * TURN), thought->touch.haunt_m);
}

static bool choose_sheep(const Thought *thought, SeenSheep *best) {
    const Sight *sight = thought->sight;
    float best_s = INFINITY, whim_s = WHIM_S + WHIM_S_PER_HAND * (float)thought->hands;
    Vec haunt = haunt_of(thought);
    for (size_t i = 0; i < sight->chunk_count; i++) {
        if (!sight->chunks[i].animals)
            continue;
        Vec corner = chunk_corner(sight->layout->side, sight->chunks[i].chunk);
        LIST_EACH (track, &sight->chunks[i].animals->sheep) {
            SeenSheep sheep = seen_sheep(corner, track);
            if (!is_fair_game(thought, sheep))
                continue;
            Dice whim = dice_for(thought->config->seed, 0, sheep.id);
            float cost_s = vec_distance(thought->hand, sheep.place) / thought->touch.speed;
            if (sheep.mark != sight->seat)
                cost_s += vec_distance(sheep.place, haunt) / thought->rules->carry_speed +
                          dice_between(&whim, 0, whim_s);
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
    Picker *picker = thought->picker;
    float limit_m = thought->sight->layout->radius_m - VERGE_M;
    limit_m = thought->config->leash_m > 0 ? MIN(thought->config->leash_m, limit_m) : limit_m;
    Vec outward = vec_unit(vec_sub(thought->hand, thought->fold));
    Vec way = vec_unit(vec_add(outward, vec_bearing(dice_between(&thought->dice, 0, TURN))));
    picker->range_m = MIN(picker->range_m < limit_m ? range_m : FIRST_SEARCH_M, limit_m);
    picker->place = vec_along(thought->fold, way, picker->range_m);
}

static Input search(Thought *thought) {
    Picker *picker = thought->picker;
    SeenSheep sheep = {0};
    if (has_lasted(picker, TICKS_PER_CENSUS)) {
        begin(picker, choose_sheep(thought, &sheep) ? TASK_FETCH : TASK_SEARCH);
        picker->sheep = sheep.id;
        if (picker->task == TASK_FETCH)
            picker->place = sheep.place;
        else if (picker->range_m == 0 || vec_distance(thought->hand, picker->place) < GRAB_M)
            search_from(thought, MAX(picker->range_m * SEARCH_GROWTH, FIRST_SEARCH_M));
    }
    bool has_somewhere = picker->task == TASK_FETCH || picker->range_m > 0;
    return move_to(thought, has_somewhere ? picker->place : thought->hand, 0);
}

static Input turn_to(Picker *picker, Task task) {
    begin(picker, task);
    picker->range_m = 0;
    return (Input){0};
}

/* Its pause before a grab is counted from when it gets there. */
static Input fetch(Thought *thought) {
    Picker *picker = thought->picker;
    SeenSheep sheep;
    if (!find_sheep(thought, &sheep) || !is_fair_game(thought, sheep) ||
        is_under_another_hand(thought, sheep.place))
        return turn_to(picker, TASK_SEARCH);
    if (vec_distance(thought->hand, sheep.place) > GRAB_M)
        begin(picker, TASK_FETCH);
    if (!has_lasted(picker, thought->touch.grab_ticks))
        return move_to(thought, sheep.place, 0);
    begin(picker, TASK_LIFT);
    return (Input){.buttons = BUTTON_HOLD | BUTTON_GRAB, .grip.sheep = sheep.id};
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
    if (thought->picker->habit != HABIT_MIXED)
        return thought->picker->habit == HABIT_TOSS;
    return home_m - winding_m > thought->fold_m &&
           (home_m - winding_m < sure_m ||
            home_m > sure_m + carry_speed * second_lift_s(thought->touch));
}

static Input toss(Thought *thought) {
    float fumble = thought->touch.fumble;
    Vec slip = {1, 0};
    slip.x += dice_between(&thought->dice, -fumble, fumble);
    slip.y += dice_between(&thought->dice, -fumble, fumble);
    Swing meant = toss_swing_for(thought->rules, vec_sub(thought->fold, thought->hand));
    Input input = move_to(thought, thought->fold, BUTTON_SWING);
    input.grip.swing = swing_from(vec_turn(swing_velocity(meant), slip));
    turn_to(thought->picker, TASK_REST);
    return input;
}

/* It sets off without waiting to see whether the grab took. */
static Input bring_home(Thought *thought) {
    Picker *picker = thought->picker;
    SeenSheep sheep;
    bool seen = find_sheep(thought, &sheep);
    bool holds = seen && sheep.lift == LIFT_HELD && sheep.mark == thought->sight->seat;
    bool may_yet = picker->task == TASK_LIFT && seen && sheep.lift == LIFT_NONE &&
                   !has_lasted(picker, CONFIRM_TICKS);
    if (!holds && !may_yet)
        return turn_to(picker, TASK_SEARCH);
    if (holds && picker->task != TASK_SWING)
        begin(picker, should_toss(thought) ? TASK_SWING : TASK_CARRY);
    if (picker->task == TASK_SWING && has_lasted(picker, SWING_TICKS))
        return toss(thought);
    if (picker->task == TASK_CARRY &&
        vec_distance(thought->hand, thought->fold) < 0.9f * thought->fold_m)
        return turn_to(picker, TASK_REST);
    return move_to(thought, thought->fold, BUTTON_HOLD);
}

static Input act(Thought *thought) {
    Picker *picker = thought->picker;
    switch (picker->task) {
    case TASK_REST:
        return has_lasted(picker, thought->touch.rest_ticks) ? turn_to(picker, TASK_SEARCH)
                                                             : (Input){0};
    case TASK_SEARCH:
        return search(thought);
    case TASK_FETCH:
        return fetch(thought);
    default:
        return bring_home(thought);
    }
}

Input picker_think(Picker *picker, const BrainConfig *config, const Sight *sight,
                   const char **reason) {
    static const char *const REASONS[] = {
        [TASK_REST] = "watching",          [TASK_SEARCH] = "looking for a sheep",
        [TASK_FETCH] = "fetching a sheep", [TASK_LIFT] = "lifting it",
        [TASK_CARRY] = "carrying it in",   [TASK_SWING] = "tossing it"};
    REQUIRE(config->skill < SKILL_MIXED);
    if (sight->tick < picker->tick)
        *picker = (Picker){.habit = picker->habit};
    picker->tick = sight->tick;
    Thought thought = {.picker = picker,
                       .config = config,
                       .sight = sight,
                       .rules = &sight->layout->hand,
                       .touch = TOUCHES[config->skill],
                       .dice = dice_for(config->seed, sight->tick, 1),
                       .hand = sight->dog.place,
                       .fold = layout_centre(sight->layout),
                       .fold_m = sight->layout->rings.items[0].radius_m,
                       .hands = count_hands(sight)};
    Input input = act(&thought);
    *reason = REASONS[picker->task];
    return input;
}

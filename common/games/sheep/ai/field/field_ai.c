#include "common/games/sheep/ai/field/field_ai.h"

#include "common/games/sheep/ai/field/detour.h"
#include "common/games/sheep/ai/field/stance.h"
#include "common/games/sheep/sim/goal.h"
#include "common/games/sheep/sim/temperament.h"

/* Shares of the flight zone. */
static const float CLOSE_STANDOFF = 0.1f, LOOSE_STANDOFF = 0.33f, WIDE_STANDOFF = 0.45f;
static const float OUTRUN_BERTH = 0.25f;

static const float STANDOFF_LEAST_M = 2;
static const float PRESS_SHARE = 0.8f; /* of the standoff, at a pen's mouth */
static const float MOUTH_M = 3;
static const float FUNNEL_SPREAD = 0.8f; /* metres to the side of a gate, for each metre out */
static const float DOG_CLEARANCE_M = 1.2f, FLOCK_CLEARANCE_M = 1.5f, FLOCK_WIDEST_M = 4;
static const float COMPANY_SPACINGS = 4;
static const float BACK_SHARE = 0.7f; /* of the distance at which a sheep is a straggler */
static const float FETCH_S = 40, FETCH_REST_S = 10;
static const float BALK_S = 1, STARE_SPEED = 1.5f;
static const float STARE_SHARE = 0.5f; /* of an old ewe's zone */
static const float DODGE_M = 1.6f, DODGE_AHEAD_S = 0.4f, DODGE_PER_S = 5;

void field_ai_free(FieldAi *work) {
    sheep_memory_free(&work->memory);
    *work = (FieldAi){0};
}

static Vec run_to(FieldAi *work, const Scene *scene, Vec to, float berth_m) {
    Journey journey = {WALKER_DOG,    scene->dog,          to,     DOG_CLEARANCE_M,
                       work->heading, work->huddle.centre, berth_m};
    Vec next = detour_next(layout_of(scene->observation->world), &journey);
    work->heading = vec_unit(vec_sub(next, scene->dog));
    return next;
}

static Move sprint(const FieldAi *work, const Scene *scene, Vec target, const char *reason) {
    return (Move){vec_scale(work->heading, layout_of(scene->observation->world)->dog.top_speed),
                  target, reason};
}

/* First where the flock was turned out, and then anywhere. */
static Move search(FieldAi *work, const Scene *scene, Rng *rng) {
    const Paddock *paddock = &layout_of(scene->observation->world)->paddock;
    work->huddle = (Huddle){0};
    work->reach_m = 0;
    if (scene_shows(scene, paddock->bounds))
        return (Move){.target = scene->dog, .reason = "rest"};
    if (work->searches == 0 || scene_shows(scene, box_around(work->post, 0))) {
        work->post.x = rng_between(rng, paddock->bounds.low.x, paddock->bounds.high.x);
        work->post.y = rng_between(rng, paddock->bounds.low.y, paddock->bounds.high.y);
        if (work->searches++ == 0)
            work->post = paddock->flock_start;
    }
    run_to(work, scene, work->post, 0);
    return sprint(work, scene, work->post, "search");
}

/* Sends the sheep in hand toward a place, round whatever is in their way. */
static void send_to(FieldAi *work, const Scene *scene, Vec to, Push *push) {
    const Huddle *huddle = &work->huddle;
    Journey journey = {WALKER_SHEEP, huddle->centre, to,
                       MIN(huddle->radius_m, FLOCK_WIDEST_M) + FLOCK_CLEARANCE_M,
                       .heading = work->way};
    Vec next = detour_next(layout_of(scene->observation->world), &journey);
    push->way = vec_unit(vec_sub(next, huddle->centre));
    if (!work->fetches && vec_distance(next, to) > 0)
        push->reason = "go round";
}

/* The farther a flock is off the gate's axis, the farther in front of the gate it is sent. */
static void send_to_pen(FieldAi *work, const Scene *scene, Push *push) {
    const Goal *pen = &layout_of(scene->observation->world)->goal;
    const Huddle *huddle = &work->huddle;
    Vec offset = vec_sub(huddle->centre, pen->place);
    float out_m = vec_dot(offset, pen->facing), wide_m = fabsf(vec_cross(offset, pen->facing));
    float forecourt_m = pen->wing_m + MOUTH_M;
    bool is_in_funnel =
        out_m > -HOME_DEPTH_M && wide_m < pen->gate_m / 2 + FUNNEL_SPREAD * MAX(out_m, 0);
    if (!is_in_funnel || out_m > forecourt_m + MOUTH_M) {
        send_to(work, scene, vec_along(pen->place, pen->facing, 0.7f * forecourt_m), push);
        if (!is_in_funnel && out_m < forecourt_m)
            push->reason = "line up";
        return;
    }
    float lead_m = MIN(wide_m, out_m) - MOUTH_M;
    push->way = vec_unit(vec_sub(vec_along(pen->place, pen->facing, lead_m), huddle->centre));
    push->reason = wide_m > pen->gate_m / 2 ? "line up" : "drive";
    if (out_m < MOUTH_M && wide_m <= pen->gate_m / 2) {
        push->reason = "press";
        push->standoff_m *= PRESS_SHARE;
    }
}

/* The farthest beyond `reach_m` of the flock, leaving alone any that is on her way home already. */
static const KnownSheep *worst_straggler(const SheepMemory *memory, const Scene *scene, Vec centre,
                                         float reach_m) {
    const KnownSheep *worst = NULL;
    float home_m = vec_distance(centre, scene->fold), farthest_m = reach_m;
    LIST_EACH (sheep, &memory->sheep) {
        float out_m = vec_distance(sheep->place, centre);
        if (out_m > farthest_m && !is_within(sheep->place, scene->fold, home_m)) {
            farthest_m = out_m;
            worst = sheep;
        }
    }
    return worst;
}

/* Keeps to one until she is well back, so that two on opposite sides cannot take turns. */
static const KnownSheep *straggler_in_hand(FieldAi *work, const Scene *scene, float reach_m) {
    Tick tick = scene->observation->tick;
    const KnownSheep *sheep =
        work->fetches ? sheep_memory_find(&work->memory, work->straggler) : NULL;
    if (sheep && tick > work->fetch_ends_at)
        work->fetch_again_at = tick + ticks_in(FETCH_REST_S);
    else if (sheep && !is_within(sheep->place, work->flock_centre, BACK_SHARE * reach_m))
        return sheep;
    sheep = tick < work->fetch_again_at || !work->has_lifted
                ? NULL
                : worst_straggler(&work->memory, scene, work->flock_centre, reach_m);
    if (sheep || work->fetches)
        work->drive = (Drive){0};
    work->fetches = sheep != NULL;
    work->straggler = sheep ? sheep->id : 0;
    work->fetch_ends_at = tick + ticks_in(FETCH_S);
    return sheep;
}

static float ewe_zone_m(const Scene *scene) {
    return NATURES[TEMPERAMENT_OLD_EWE].zone *
           layout_of(scene->observation->world)->sheep.flight_zone_m;
}

/* Whether an old ewe is standing her ground within `reach_m` of the dog. */
static bool faces_old_ewe(const SheepMemory *memory, const Scene *scene, float reach_m) {
    LIST_EACH (sheep, &memory->sheep)
        if (sheep->temperament == TEMPERAMENT_OLD_EWE &&
            memory->tick - sheep->stood_from > ticks_in(BALK_S) &&
            is_within(sheep->place, scene->dog, reach_m))
            return true;
    return false;
}

/* The farther round the flock it has to go, the wider it goes. */
static float flanking_berth_m(const FieldAi *work, const Scene *scene, Vec station) {
    const Huddle *huddle = &work->huddle;
    Vec out = vec_sub(station, huddle->centre);
    float alignment = vec_dot(vec_unit(vec_sub(scene->dog, huddle->centre)), vec_unit(out));
    float near_m = vec_length(out),
          wide_m = huddle->radius_m +
                   OUTRUN_BERTH * layout_of(scene->observation->world)->sheep.flight_zone_m;
    return near_m + MAX(wide_m - near_m, 0) * CLAMP(0.5f - alignment, 0, 1);
}

static Move push_on(FieldAi *work, const Scene *scene, Push push) {
    const Huddle *huddle = &work->huddle;
    Drive *drive = &work->drive;
    work->way = push.way;
    /* No standoff is worth holding against a ewe who cannot feel it. */
    if (faces_old_ewe(&work->memory, scene, push.standoff_m + ewe_zone_m(scene)))
        push.standoff_m = MIN(push.standoff_m, STARE_SHARE * ewe_zone_m(scene));
    Vec behind = drive_watch(drive, scene, huddle, push.way);
    Vec station = stance_choose(scene, huddle, behind,
                                MAX(push.standoff_m - drive->lean_m, STANDOFF_LEAST_M));
    if (drive_flanks(drive, scene, huddle, vec_unit(vec_sub(station, huddle->centre)))) {
        run_to(work, scene, station, flanking_berth_m(work, scene, station));
        return sprint(work, scene, station,
                      work->fetches      ? push.reason
                      : work->has_lifted ? "flank"
                                         : "outrun");
    }
    work->has_lifted = true;
    if (vec_distance(run_to(work, scene, station, 0), station) > 0)
        return sprint(work, scene, station, "go round");
    Move move = drive_hold(drive, scene, huddle, push, station);
    if (faces_old_ewe(&work->memory, scene, 0.9f * ewe_zone_m(scene))) {
        move.velocity = vec_cap(move.velocity, STARE_SPEED);
        move.reason = "stare";
    }
    return move;
}

/* Crowding squeezes out any sheep that is loosely tied to the rest. */
static float own_standoff(const FieldAi *work, const Layout *layout) {
    if (layout->sheep.neighbours + 1 < layout->paddock.flock_count)
        return WIDE_STANDOFF;
    LIST_EACH (sheep, &work->memory.sheep)
        if (NATURES[sheep->temperament].cohesion < 1 && work->huddle.count > 1)
            return LOOSE_STANDOFF;
    return CLOSE_STANDOFF;
}

Move field_ai_look(FieldAi *work, Scene *scene, float standoff, Rng *rng) {
    const Layout *layout = layout_of(scene->observation->world);
    const SheepMemory *memory = &work->memory;
    if (memory->sheep.count == 0)
        return search(work, scene, rng);
    float company_m = COMPANY_SPACINGS * layout->sheep.spacing_m;
    float reach_m = MAX(gathered_radius_m(&layout->sheep, memory->sheep.count), company_m);
    work->huddle = sheep_memory_huddle(
        memory, scene, sheep_memory_core(memory, reach_m, work->flock_centre), reach_m);
    work->flock_centre = work->huddle.centre;
    work->reach_m = reach_m;

    const KnownSheep *straggler = straggler_in_hand(work, scene, reach_m);
    if (straggler)
        work->huddle = sheep_memory_huddle(memory, scene, straggler, company_m);

    Push push = {.standoff_m = layout->sheep.flight_zone_m *
                               (standoff > 0 ? standoff : own_standoff(work, layout)),
                 .waits = standoff > 0,
                 .reason = "drive"};
    if (straggler) {
        push.reason = "collect";
        send_to(work, scene, work->flock_centre, &push);
    } else if (layout->goal.kind == GOAL_PEN) {
        send_to_pen(work, scene, &push);
    } else if (memory->sheep.count < layout->paddock.flock_count &&
               is_within(work->flock_centre, scene->fold, layout->goal.radius_m)) {
        return search(work, scene, rng);
    } else {
        send_to(work, scene, scene->fold, &push);
    }
    return push_on(work, scene, push);
}

Vec field_ai_keep_clear(const FieldAi *work, const Scene *scene, Vec velocity) {
    Vec dodge = {0, 0};
    LIST_EACH (sheep, &work->memory.sheep) {
        Vec offset = vec_sub(sheep->place, scene->dog),
            closing = vec_sub(velocity, sheep->velocity);
        closing = drive_manners(closing, vec_unit(offset), vec_length(offset));
        velocity = vec_add(closing, sheep->velocity);
        Vec soon = vec_along(sheep->place, sheep->velocity, DODGE_AHEAD_S);
        Vec away = vec_sub(scene->dog, line_nearest(sheep->place, soon, scene->dog));
        dodge = vec_along(dodge, vec_unit(away), DODGE_PER_S * MAX(DODGE_M - vec_length(away), 0));
    }
    return vec_add(velocity, dodge);
}

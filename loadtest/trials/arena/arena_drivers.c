#include "loadtest/trials/arena/arena_drivers.h"

#include "common/games/sheep/world/dog.h"

enum { THOUGHTS_PER_S = TICKS_PER_S / TICKS_PER_SNAPSHOT };
static const float SLIP_M = 2, RUN_UP_M = 18, STOP_SHORT_M = 4, STANDOFF_M = 5, WALKING_SPEED = 1;

Driving driving_start(uint32_t seed, Skill skill) {
    return (Driving){.ai = ai_create((AiConfig){.seed = seed, .skill = skill}),
                     .rng = rng_for(seed, 0, 1)};
}

void driving_free(Driving *driving) {
    ai_destroy(driving->ai);
    scene_free(&driving->scene);
}

static Input run(const Observation *observation, Vec velocity) {
    return dog_aim(vec_scale(velocity, 1 / layout_of(observation->world)->dog.arrive_per_s), 0);
}

Input driver_careful(void *context, const Observation *observation) {
    return ai_think(((Driving *)context)->ai, observation);
}

Input driver_late(void *context, const Observation *observation) {
    Driving *driving = context;
    Input meant = ai_think(driving->ai, observation);
    if (driving->thoughts % THOUGHTS_PER_S == 0)
        driving->slip = vec_scale(vec_bearing(rng_between(&driving->rng, 0, TURN)), SLIP_M);
    Vec *oldest = &driving->cursors[driving->thoughts % LATE_SNAPSHOTS];
    Vec cursor = driving->thoughts++ < LATE_SNAPSHOTS ? observation->avatar.place : *oldest;
    *oldest = vec_along(observation->avatar.place, (Vec){meant.aim_x, meant.aim_y},
                        1.0f / AIM_UNITS_PER_M);
    return dog_aim(vec_sub(vec_add(cursor, driving->slip), observation->avatar.place),
                   meant.buttons);
}

/* The biggest flock in sight, allowing for distance so that it keeps to one of two alike. */
static bool find_flock(Driving *driving, const Observation *observation, Huddle *huddle) {
    Scene *scene = &driving->scene;
    scene_open(scene, observation);
    scene_survey(scene, box_around(scene->dog, VIEW_MAX_M));
    Pick best = {0};
    LIST_EACH (flock, &scene->flocks)
        pick_offer(&best, flock,
                   (float)flock->count / (vec_distance(flock->place, scene->dog) + 20));
    if (best.flock)
        *huddle = scene_huddle(scene, best.flock);
    return best.flock != NULL;
}

static Vec way_home(Driving *driving, const Huddle *huddle) {
    if (driving->thoughts++ % THOUGHTS_PER_S == 0)
        route_plan(&driving->route, &driving->scene, huddle);
    return route_way(&driving->route, &driving->scene, huddle);
}

Input driver_charging(void *context, const Observation *observation) {
    Driving *driving = context;
    Huddle huddle;
    if (!find_flock(driving, observation, &huddle))
        return (Input){0};
    Push push = {.way = way_home(driving, &huddle), .standoff_m = RUN_UP_M, .waits = true};
    Move line_up = drive_flock(&driving->drive, &driving->scene, &huddle, push);
    Vec toward = vec_unit(vec_sub(huddle.centre, observation->avatar.place));
    float alignment = vec_dot(toward, push.way);
    /* Against the valley's edge there is no room for a run-up. */
    bool has_run_up = huddle.nearest_m > RUN_UP_M / 2 ||
                      vec_distance(dog_confine(layout_of(observation->world), line_up.target),
                                   line_up.target) > 0;
    driving->charging = huddle.nearest_m > 1.5f &&
                        (driving->charging ? alignment > 0 : alignment > 0.95f && has_run_up);
    return run(observation, driving->charging
                                ? vec_scale(toward, layout_of(observation->world)->dog.top_speed)
                                : line_up.velocity);
}

Input driver_approaching(void *context, const Observation *observation) {
    Driving *driving = context;
    Huddle huddle;
    if (!find_flock(driving, observation, &huddle))
        return (Input){0};
    if (huddle.nearest_m < STOP_SHORT_M)
        driving->speed = 0;
    return run(observation, vec_scale(vec_unit(vec_sub(huddle.centre, observation->avatar.place)),
                                      driving->speed));
}

/* The huddle's bellwether, or else the sheep last steered, or else its lowest-numbered other. */
static Vec sheep_to_steer(Driving *driving, const Observation *observation, const Huddle *huddle,
                          bool bell) {
    uint32_t best = UINT32_MAX, chosen = 0;
    Vec found = huddle->centre;
    for (DetailWalk seen = {.observation = observation}; detail_walk_next(&seen);) {
        LIST_EACH (sheep, &seen.detail->entities) {
            Vec place = detail_place(seen.corner, sheep);
            uint32_t rank = sheep->id + 1 == driving->sheep ? 0 : sheep->id + 1;
            if (((sheep->traits[SHEEP_LOOK] & LOOK_BELL) != 0) == bell && rank < best &&
                vec_distance(place, huddle->centre) <= huddle->radius_m + 0.1f) {
                best = rank;
                chosen = sheep->id + 1;
                found = place;
            }
        }
    }
    driving->sheep = chosen;
    return found;
}

Input driver_steering(void *context, const Observation *observation) {
    Driving *driving = context;
    Huddle huddle;
    if (!find_flock(driving, observation, &huddle))
        return (Input){0};
    Push push = {.way = way_home(driving, &huddle), .standoff_m = STANDOFF_M};
    if (driving->steer != STEER_CENTRE)
        push.aside = vec_sub(
            sheep_to_steer(driving, observation, &huddle, driving->steer == STEER_BELLWETHER),
            huddle.centre);
    Move move = drive_flock(&driving->drive, &driving->scene, &huddle, push);
    if (vec_length(driving->drive.velocity) > WALKING_SPEED) {
        driving->walking_thoughts++;
        driving->drift += fabsf(vec_cross(push.way, vec_unit(driving->drive.velocity)));
    }
    return run(observation, move.velocity);
}

Input driver_waiting(void *context, const Observation *observation) {
    (void)context, (void)observation;
    return (Input){0};
}

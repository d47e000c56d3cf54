#include "common/brain/drive.h"

#include "common/brain/route.h"

enum { PATIENCE_LOOKS = 40, STRAYS_MOST = 3 };
static const float TRAFFIC_LOOKOUT_M = 14, QUEUE_GAP_M = 8, QUEUE_STANDOFF_M = 9;
static const float FLANK_FROM_COSINE = 0.62f;  /* 0.9 rad off station */
static const float FLANK_UNTIL_COSINE = 0.94f; /* 0.35 rad */
static const float FLANK_BERTH_M = 10;
static const float PASSING_BERTH_M = 12;
static const float STALLED_SPEED = 0.9f;
static const float LEAN_MOST_M = 5;
static const float CLOSING_PER_S = 1.2f;

/* Returns the seconds since the last look. */
static float watch_flock(Drive *drive, const Huddle *huddle, Tick tick) {
    float elapsed_s = drive->count ? MIN((float)(tick - drive->seen_at) * TICK_S, 1) : 0;
    /* The centre jumps when sheep join or leave, and that is not the flock moving. */
    if (elapsed_s > 0 && huddle->count == drive->count) {
        Vec latest = vec_cap(vec_scale(vec_sub(huddle->centre, drive->centre), 1 / elapsed_s), 5);
        drive->velocity = vec_along(drive->velocity, vec_sub(latest, drive->velocity), 0.4f);
    }
    drive->seen_at = tick;
    drive->count = huddle->count;
    drive->centre = huddle->centre;
    return elapsed_s;
}

/* A fast dog is frightening from farther off, so it slows as it nears the sheep. */
static float pace(float nearest_m) {
    return CLAMP(3.5f + 0.45f * (nearest_m - 7), 3.5f, 10);
}

/* Bends a run round the first flock in its path, unless the run ends there. */
static Vec round_flocks(const Scene *scene, Vec velocity, Vec to) {
    Vec way = vec_unit(velocity);
    Pick first = {.score = -2 * PASSING_BERTH_M};
    LIST_EACH (flock, &scene->flocks) {
        Vec offset = vec_sub(flock->place, scene->dog);
        float berth_m = flock->radius_m + PASSING_BERTH_M;
        if (vec_dot(offset, way) > 0 && fabsf(vec_cross(way, offset)) < berth_m &&
            vec_distance(flock->place, to) > berth_m)
            pick_offer(&first, flock, flock->radius_m - vec_length(offset));
    }
    if (!first.flock)
        return velocity;
    way = route_skirt(way, vec_sub(first.flock->place, scene->dog),
                      first.flock->radius_m + PASSING_BERTH_M);
    return vec_cap(vec_scale(way, vec_length(velocity)), pace(-first.score - 3));
}

Move drive_travel(const Scene *scene, Vec to, float speed, const char *reason) {
    Vec velocity = vec_cap(vec_scale(vec_sub(to, scene->dog), CLOSING_PER_S), speed);
    return (Move){round_flocks(scene, velocity, to), reason};
}

/* Pushes against half of the flock's drift, so that it comes round sooner. */
static Vec over_correct(Vec way, Vec velocity) {
    float drift = vec_cross(way, velocity) / MAX(vec_length(velocity), 1.5f);
    return vec_unit(vec_turn(way, (Vec){1, -0.5f * drift}));
}

static Move flank(const Drive *drive, const Scene *scene, const Huddle *huddle) {
    Vec inward = vec_sub(huddle->centre, scene->dog);
    float distance_m = vec_length(inward), circle_m = huddle->radius_m + FLANK_BERTH_M;
    /* From outside the circle, along a tangent to it; from inside, spiralling out. */
    float sine = MIN(1, circle_m / MAX(distance_m, 1));
    float cosine = distance_m > circle_m ? sqrtf(1 - sine * sine) : (distance_m - circle_m) / 4;
    Vec way = vec_unit(vec_turn(inward, (Vec){cosine, -drive->flank_side * sine}));
    Vec velocity = vec_scale(way, pace(huddle->nearest_m));
    /* In a crowd, giving every neighbour a berth would leave no way round at all. */
    bool is_circling = distance_m < circle_m + PASSING_BERTH_M;
    return (Move){is_circling ? velocity : round_flocks(scene, velocity, huddle->centre), "flank"};
}

Move drive_flock(Drive *drive, const Scene *scene, const Huddle *huddle, Push push) {
    float elapsed_s = watch_flock(drive, huddle, scene->sight->tick);
    Vec behind = vec_scale(over_correct(push.way, drive->velocity), -1);
    Vec bearing = vec_unit(vec_sub(scene->dog, huddle->centre));

    float alignment = vec_dot(bearing, behind), side = vec_cross(bearing, behind) < 0 ? -1 : 1;
    if (alignment > FLANK_UNTIL_COSINE)
        drive->flank_side = 0;
    else if (alignment < FLANK_FROM_COSINE && (drive->flank_side == 0 || alignment > -0.5f))
        drive->flank_side = side;
    if (drive->flank_side != 0) {
        drive->lean_m = 0;
        return flank(drive, scene, huddle);
    }

    float back_m = scene_extent_m(scene, huddle, behind) + push.standoff_m - drive->lean_m;
    Vec to_station = vec_sub(vec_along(huddle->centre, behind, back_m), scene->dog);
    float off_station_m = vec_length(to_station);

    /* A stopped dog's zone shrinks, so a stall would last for ever if it did not close in. */
    bool stalled = vec_dot(drive->velocity, push.way) < STALLED_SPEED;
    drive->lean_m += stalled && !push.waits && off_station_m < 2 ? elapsed_s : -elapsed_s;
    drive->lean_m = CLAMP(drive->lean_m, 0, LEAN_MOST_M);

    Vec velocity = vec_cap(vec_along(vec_scale(drive->velocity, 0.8f), to_station, CLOSING_PER_S),
                           pace(huddle->nearest_m));
    if (off_station_m > PASSING_BERTH_M)
        return (Move){round_flocks(scene, velocity, huddle->centre), "run out"};
    return (Move){velocity, push.reason};
}

static Pick first_in_the_way(const Scene *scene, const SeenFlock *flock, Vec way) {
    Pick first = {.score = -TRAFFIC_LOOKOUT_M};
    LIST_EACH (other, &scene->flocks) {
        Vec offset = vec_sub(other->place, flock->place);
        float touching_m = flock->radius_m + other->radius_m;
        if (other->owner != scene->sight->seat && other->count > STRAYS_MOST &&
            vec_dot(offset, way) > 0 && fabsf(vec_cross(way, offset)) < touching_m + 2)
            pick_offer(&first, other, touching_m - vec_length(offset));
    }
    return first;
}

void drive_mind_traffic(Drive *drive, const Scene *scene, const SeenFlock *flock, Vec opening,
                        Push *push) {
    Pick first = first_in_the_way(scene, flock, push->way);
    const SeenFlock *other = first.flock;
    if (!other) {
        drive->queued_looks = 0;
        return;
    }
    if (other->owner == SEAT_NONE || scene_rivals(scene, other->place, other->radius_m + 7) == 0) {
        Vec round = route_skirt(push->way, vec_sub(other->place, flock->place),
                                flock->radius_m + other->radius_m + 3);
        push->way = vec_unit(vec_along(push->way, round, 2));
        push->reason = "go round";
        return;
    }
    /* The nearer to the opening goes first, so two dogs never wait for each other. */
    bool gives_way = -first.score < QUEUE_GAP_M &&
                     vec_distance(other->place, opening) < vec_distance(flock->place, opening);
    if (gives_way && drive->queued_looks++ < PATIENCE_LOOKS)
        *push = (Push){
            .way = push->way, .standoff_m = QUEUE_STANDOFF_M, .waits = true, .reason = "queue"};
}

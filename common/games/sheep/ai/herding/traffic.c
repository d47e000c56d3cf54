#include "common/games/sheep/ai/herding/traffic.h"

#include "common/games/sheep/ai/herding/route.h"

enum { STRAYS_MOST = 3 };
enum { QUEUEING_SHEEP_MOST = 49 }; /* a larger flock that stood still would be run into */
static const float LOOKAHEAD_M = 14, LANE_MARGIN_M = 2, QUEUE_GAP_M = 8, QUEUE_STANDOFF_M = 9;
static const float PATIENCE_S = 8;
static const float ELBOW_M = 7, ABREAST_M = 6; /* alongside: it veers off, and it hangs back */
static const float DRIVER_WITHIN_M = 8;

static float gap_m(const SeenFlock *flock, const SeenFlock *other) {
    return vec_distance(flock->place, other->place) - flock->radius_m - other->radius_m;
}

typedef struct {
    Pick ahead, beside;
} Neighbours;

static Neighbours find_neighbours(const Scene *scene, const SeenFlock *flock, Vec way) {
    Neighbours near = {{.score = -LOOKAHEAD_M}, {.score = -ELBOW_M}};
    LIST_EACH (other, &scene->flocks) {
        if (other == flock || other->owner == scene->observation->seat ||
            other->count <= STRAYS_MOST)
            continue;
        Vec offset = vec_sub(other->place, flock->place);
        float lane_m = flock->radius_m + other->radius_m + LANE_MARGIN_M;
        bool is_ahead = vec_dot(offset, way) > 0 && fabsf(vec_cross(way, offset)) < lane_m;
        pick_offer(is_ahead ? &near.ahead : &near.beside, other, -gap_m(flock, other));
    }
    return near;
}

static bool is_driven(const Scene *scene, const SeenFlock *flock) {
    return flock->owner != SEAT_NONE &&
           scene_rivals(scene, flock->place, flock->radius_m + DRIVER_WITHIN_M) > 0;
}

/* The nearer to the opening goes first, so two dogs never wait for each other. */
static bool goes_first(const SeenFlock *other, const SeenFlock *flock, Vec opening) {
    return vec_distance(other->place, opening) < vec_distance(flock->place, opening);
}

static Vec veer_from(Vec way, const SeenFlock *flock, const SeenFlock *other) {
    float urgency = MIN(1 - gap_m(flock, other) / ELBOW_M, 1);
    float side = vec_cross(way, vec_unit(vec_sub(other->place, flock->place)));
    return vec_unit(vec_turn(way, (Vec){1, -urgency * side}));
}

void traffic_mind(TrafficWait *traffic, const Scene *scene, const SeenFlock *flock, Vec opening,
                  Push *push) {
    Neighbours near = find_neighbours(scene, flock, push->way);
    const SeenFlock *ahead = near.ahead.flock, *beside = near.beside.flock;
    bool gives_way = beside && gap_m(flock, beside) < ABREAST_M &&
                     goes_first(beside, flock, opening) && is_driven(scene, beside);
    if (ahead && !is_driven(scene, ahead)) {
        Vec round = route_skirt(push->way, vec_sub(ahead->place, flock->place),
                                flock->radius_m + ahead->radius_m + LANE_MARGIN_M + 1);
        push->way = vec_unit(vec_along(push->way, round, 2));
        push->reason = "go round";
    } else if (ahead) {
        gives_way |= gap_m(flock, ahead) < QUEUE_GAP_M && goes_first(ahead, flock, opening);
    }
    if (beside)
        push->way = veer_from(push->way, flock, beside);

    Tick tick = scene->observation->tick;
    if (!ahead && !gives_way)
        traffic->queue_until = 0;
    else if (gives_way && traffic->queue_until == 0)
        traffic->queue_until = tick + ticks_in(PATIENCE_S);
    if (gives_way && tick < traffic->queue_until && flock->count <= QUEUEING_SHEEP_MOST)
        *push = (Push){
            .way = push->way, .standoff_m = QUEUE_STANDOFF_M, .waits = true, .reason = "queue"};
}

#include "common/games/sheep/spawn/spawn_points.h"

#include "common/games/sheep/sim/birth.h"
#include "common/math/vec.h"

enum {
    QUIET_CANDIDATES = 8,
    QUIET_TRIES = 200,
    NEAR_TRIES = 6,
    SEATS_PER_TURN = 3000,
    WAITING_TICKS = 4 * TICKS_PER_S, /* without a flock, before a dog is sent one */
};
#define IN_SIGHT_M 25.0f
#define NEAR_LEAST_M 12.0f
#define NEAR_MOST_M 20.0f
#define FLOCKS_APART_M 22.0f /* from a new flock's centre to another's edge */
#define WALL_CLEARANCE_M 2.0f

/* A newcomer's flocks have only a short way to go. */
#define SHORT_WALK_M 70.0f    /* beyond nearest_m */
#define NEWCOMER_APART_M 9.0f /* from other flocks, and from dogs */
#define AHEAD_M 10.0f
#define AHEAD_RADIANS 0.8f
#define GROUND_PER_NEWCOMER_M2 1000.0f

/* The lanes narrow toward the fold. A flock that is put down among them runs into others, so a full
 * valley gets its flocks far out. It gets small ones, so that there are enough to go round. */
#define FILLING_SHARE 0.15f /* of loose_most */
#define FULL_SHARE 0.35f
#define FULL_NEAREST_SHARE 0.8f /* of layout_share_m */
#define FULL_SIZES_SHARE 0.06f  /* of the range of sizes, from the least */

void spawn_points_free(SpawnPoints *points) {
    spatial_grid_free(&points->dogs);
    spatial_grid_free(&points->flocks);
    spatial_grid_free(&points->free_flocks);
    LIST_FREE(&points->waiting);
}

static float from_fold_m(const SpawnPoints *points, Vec place) {
    return vec_distance(place, layout_fold_near(points->layout, place));
}

static float short_walk_m(const SpawnPoints *points) {
    return points->rules->nearest_m + SHORT_WALK_M;
}

static float fullness(const SpawnPoints *points, int64_t loose) {
    if (points->rules->keep_loose || points->rules->dawn_share == 1 ||
        layout_is_pasture(points->layout))
        return 0;
    float share = (float)loose / (float)points->rules->loose_most;
    return CLAMP((share - FILLING_SHARE) / (FULL_SHARE - FILLING_SHARE), 0, 1);
}

static float nearest_m(const SpawnPoints *points) {
    float empty_m = points->rules->nearest_m;
    float full_m = MAX(FULL_NEAREST_SHARE * layout_share_m(points->layout), empty_m);
    return empty_m + points->fullness * (full_m - empty_m);
}

static void survey_census(SpawnPoints *points, const Ledger *ledger, const Frame *frame) {
    points->surveyed = census_number(ledger);
    spatial_grid_reset(&points->dogs, points->layout->side);
    spatial_grid_reset(&points->flocks, points->layout->side);
    points->newcomers = 0;
    LIST_EACH (entry, &ledger->seats) {
        if (!entry->taken)
            continue;
        spatial_grid_add(&points->dogs, entry->place, 0);
        points->newcomers +=
            seat_is_newcomer(entry) && from_fold_m(points, entry->place) < short_walk_m(points);
    }
    points->crowd = 0;
    for (size_t i = 0; !frame->dawn && i < flocks_of(ledger)->all.count; i++) {
        const Flock *flock = &flocks_of(ledger)->all.items[i];
        if (flock->count > STRAYS_MOST)
            spatial_grid_add(&points->flocks, flock->centre, flock->radius_m);
        if (points->rules->crowd_share > 0 &&
            from_fold_m(points, flock->centre) < points->rules->crowd_m)
            points->crowd += flock->count;
    }
    points->flocks_surveyed = points->flocks.all.count;
}

void spawn_points_survey(SpawnPoints *points, const Ledger *ledger, const Frame *frame,
                         int64_t loose) {
    if (points->tick == frame->tick)
        return;
    points->tick = frame->tick;
    if (frame->dawn || points->surveyed != census_number(ledger))
        survey_census(points, ledger, frame);
    spatial_grid_truncate(&points->flocks, points->flocks_surveyed);
    points->rng = rng_for(points->seed, frame->tick, 0);
    points->fullness = fullness(points, loose);
    int64_t one_each = (int64_t)points->dogs.all.count * points->rules->flock_least;
    points->crowding = fullness(points, MAX(loose, one_each));
}

uint16_t spawn_points_flock_size(SpawnPoints *points) {
    const SupplyRules *rules = points->rules;
    float sizes = (float)(rules->flock_most - rules->flock_least) *
                  (1 - (1 - FULL_SIZES_SHARE) * points->crowding);
    return (uint16_t)(rules->flock_least + rng_below(&points->rng, (uint32_t)sizes + 1));
}

static const GroundShare anywhere = {0};

/* Evenly over the ground between two circles round any fold. The shares go round each fold in turn,
 * so one holds some folds, or a wedge of one. */
static Vec place_between(SpawnPoints *points, GroundShare share, float inner_m, float outer_m) {
    uint32_t folds = (uint32_t)points->layout->folds.count;
    uint32_t fold = folds > 1 ? rng_below(&points->rng, folds) : 0;
    float radius_m = sqrtf(rng_between(&points->rng, inner_m * inner_m, outer_m * outer_m));
    float radians = rng_between(&points->rng, 0, TURN);
    if (share.count > 1) {
        uint32_t wedge = share.index * folds + fold; /* each fold has as many as there are shares */
        fold = wedge / share.count;
        radians = (TURN * (float)(wedge % share.count) + radians) / (float)share.count;
    }
    return vec_along(points->layout->folds.items[fold], vec_bearing(radians), radius_m);
}

/* The roomiest of a few candidates. `radius_m` is 0 for a dog, which minds only other dogs. */
static bool find_between(SpawnPoints *points, GroundShare share, float inner_m, float outer_m,
                         float radius_m, Vec *quiet) {
    const Layout *layout = points->layout;
    outer_m = MIN(outer_m, layout_share_m(layout));
    float best_m = 0;
    unsigned found = 0;
    for (unsigned tries = 0; tries < QUIET_TRIES && found < QUIET_CANDIDATES; tries++) {
        Vec place = place_between(points, share, inner_m, outer_m - SPAWN_EDGE_M / 2);
        bool is_trespass = layout->folds.count > 1 && from_fold_m(points, place) < inner_m;
        if (is_trespass || !terrain_is_clear(points->terrain, place, radius_m + WALL_CLEARANCE_M))
            continue;
        float room_m = spatial_grid_room_m(&points->dogs, place);
        if (radius_m > 0) {
            float flock_room_m = spatial_grid_room_m(&points->flocks, place) - radius_m;
            room_m = MIN(room_m, flock_room_m);
        }
        if (found++ == 0 || room_m > best_m) {
            best_m = room_m;
            *quiet = place;
        }
    }
    return found > 0;
}

static bool find_quiet(SpawnPoints *points, GroundShare share, float within_m, float radius_m,
                       Vec *quiet) {
    const Layout *layout = points->layout;
    if (within_m > 0)
        return find_between(points, share,
                            layout->rings.items[0].radius_m + layout->band_m + SPAWN_EDGE_M,
                            within_m, radius_m, quiet);
    return find_between(points, share, radius_m > 0 ? nearest_m(points) : points->rules->nearest_m,
                        VALLEY_MAX_M, radius_m, quiet);
}

Vec spawn_points_dog(SpawnPoints *points, GroundShare share, float within_m) {
    if (layout_is_pasture(points->layout))
        return place_between(points, share, points->layout->rings.items[0].radius_m,
                             points->rules->nearest_m);
    Vec place = layout_centre(points->layout);
    find_quiet(points, share, within_m, 0, &place);
    spatial_grid_add(&points->dogs, place, 0);
    return place;
}

Vec spawn_points_person(SpawnPoints *points, GroundShare share) {
    float inner_m = points->rules->nearest_m, outer_m = short_walk_m(points);
    float ground_m2 =
        TURN / 2 * (outer_m * outer_m - inner_m * inner_m) * (float)points->layout->folds.count;
    Vec place;
    if (layout_is_pasture(points->layout) ||
        (float)points->newcomers * GROUND_PER_NEWCOMER_M2 > ground_m2 ||
        !find_between(points, share, inner_m, outer_m, 0, &place))
        return spawn_points_dog(points, share, 0);
    points->newcomers++;
    spatial_grid_add(&points->dogs, place, 0);
    return place;
}

static bool deserves_more(WaitingDog one, WaitingDog other) {
    return one.score_and_busy_at != other.score_and_busy_at
               ? one.score_and_busy_at < other.score_and_busy_at
               : one.entry < other.entry;
}

static void sift_down(SpawnPoints *points, size_t at) {
    WaitingDog *heap = points->waiting.items;
    for (size_t child; (child = 2 * at + 1) < points->waiting.count; at = child) {
        child += child + 1 < points->waiting.count && deserves_more(heap[child + 1], heap[child]);
        if (!deserves_more(heap[child], heap[at]))
            return;
        SWAP(heap[at], heap[child]);
    }
}

/* Thousands may wait while only a few are served, so they are not sorted. */
static void order_waiting(SpawnPoints *points) {
    for (size_t at = points->waiting.count / 2; at-- > 0;)
        sift_down(points, at);
}

static const SeatEntry *take_waiting(SpawnPoints *points) {
    const SeatEntry *first = points->waiting.items[0].entry;
    points->waiting.items[0] = points->waiting.items[--points->waiting.count];
    sift_down(points, 0);
    return first;
}

/* Where there is little room, one flock may be offered to the whole queue in vain. So that this
 * costs no more in a larger valley, its seats take turns, a census each. */
void spawn_points_queue_dogs(SpawnPoints *points, const Ledger *ledger, const Frame *frame) {
    points->waiting.count = 0;
    size_t seats = MAX(ledger->seats.count, 2) - 1;
    size_t turns = frame->dawn ? 1 : (seats + SEATS_PER_TURN - 1) / SEATS_PER_TURN;
    for (size_t seat = census_number(ledger) % turns; seat < ledger->seats.count; seat += turns) {
        const SeatEntry *entry = &ledger->seats.items[seat];
        if (entry->taken && (frame->dawn || frame->tick - seat_busy_at(entry) > WAITING_TICKS))
            *LIST_PUSH(&points->waiting) =
                (WaitingDog){(uint64_t)entry->score << 32 | seat_busy_at(entry), entry};
    }
    order_waiting(points);
}

void spawn_points_keep_people_without_sheep(SpawnPoints *points, const Ledger *ledger) {
    spatial_grid_reset(&points->free_flocks, points->layout->side);
    LIST_EACH (flock, &flocks_of(ledger)->all) {
        if (flock->count > STRAYS_MOST && flock->owner == SEAT_NONE)
            spatial_grid_add(&points->free_flocks, flock->centre, flock->radius_m);
    }
    size_t kept = 0;
    LIST_EACH (dog, &points->waiting) {
        if (dog->entry->kind == KIND_PLAYER &&
            spatial_grid_have_room(&points->free_flocks, dog->entry->place, IN_SIGHT_M))
            points->waiting.items[kept++] = *dog;
    }
    points->waiting.count = kept;
    order_waiting(points);
}

static bool settle(SpawnPoints *points, const Spawn *release) {
    spatial_grid_add(&points->flocks, release->place, SPAWN_RADIUS_M(release->count));
    if (from_fold_m(points, release->place) < points->rules->crowd_m)
        points->crowd_since_census += release->count;
    return true;
}

static Vec place_round(SpawnPoints *points, Vec dog) {
    Vec bearing = vec_bearing(rng_between(&points->rng, 0, TURN));
    return vec_along(dog, bearing, rng_between(&points->rng, NEAR_LEAST_M, NEAR_MOST_M));
}

/* Toward the fold, so that the dog is behind the flock already. */
static Vec place_ahead_of(SpawnPoints *points, Vec dog) {
    Vec inward = vec_unit(vec_sub(layout_fold_near(points->layout, dog), dog));
    Vec aside = vec_bearing(rng_between(&points->rng, -AHEAD_RADIANS, AHEAD_RADIANS));
    return vec_along(dog, vec_turn(inward, aside), AHEAD_M);
}

static bool find_near_dog(SpawnPoints *points, bool favours_newcomers, Spawn *spawn) {
    float radius_m = SPAWN_RADIUS_M(spawn->count);
    while (points->waiting.count > 0) {
        const SeatEntry *dog = take_waiting(points);
        bool is_favoured = favours_newcomers && seat_is_newcomer(dog);
        float inner_m = is_favoured ? points->rules->nearest_m - NEAR_LEAST_M : nearest_m(points);
        float apart_m = is_favoured ? NEWCOMER_APART_M : FLOCKS_APART_M;
        for (unsigned tries = 0; tries < NEAR_TRIES; tries++) {
            Vec place = is_favoured && tries < NEAR_TRIES / 2 ? place_ahead_of(points, dog->place)
                                                              : place_round(points, dog->place);
            if (from_fold_m(points, place) > inner_m &&
                terrain_is_clear(points->terrain, place, radius_m + WALL_CLEARANCE_M) &&
                spatial_grid_have_room(&points->flocks, place, apart_m) &&
                (!is_favoured || spatial_grid_have_room(&points->dogs, place, apart_m))) {
                spawn->place = place;
                spawn->seat = dog->seat;
                return settle(points, spawn);
            }
        }
    }
    return false;
}

bool spawn_points_flock_near_person(SpawnPoints *points, Spawn *spawn) {
    return find_near_dog(points, true, spawn);
}

bool spawn_points_flock(SpawnPoints *points, Spawn *spawn) {
    const SupplyRules *rules = points->rules;
    Spawn *release = spawn;
    bool for_crowd = (float)(points->crowd + points->crowd_since_census) <
                     rules->crowd_share * (float)rules->keep_loose;
    if (!for_crowd && find_near_dog(points, false, spawn))
        return true;
    if (points->fullness == 1)
        return false;
    return find_quiet(points, anywhere, for_crowd ? rules->crowd_m : 0,
                      SPAWN_RADIUS_M(release->count), &release->place) &&
           settle(points, release);
}

/* Hands take the nearest sheep first, so flocks come in as often near the fold as far from it. */
bool spawn_points_pasture_flock(SpawnPoints *points, float outer_m, Spawn *release) {
    float radius_m = SPAWN_RADIUS_M(release->count), inner_m = points->rules->nearest_m;
    for (unsigned tries = 0; tries < QUIET_TRIES; tries++) {
        float out_m = rng_between(&points->rng, inner_m, outer_m);
        release->place = place_between(points, anywhere, out_m, out_m);
        if ((tries >= QUIET_CANDIDATES ||
             spatial_grid_have_room(&points->flocks, release->place, radius_m)) &&
            terrain_is_clear(points->terrain, release->place, radius_m + WALL_CLEARANCE_M))
            return settle(points, release);
    }
    return false;
}

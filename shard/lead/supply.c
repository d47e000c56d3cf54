#include "shard/lead/supply.h"

#include "common/sim/field.h"
#include "common/sim/vec.h"
#include "proto/hash.h"
#include "shard/lead/spots.h"

enum {
    QUIET_CANDIDATES = 8,
    QUIET_TRIES = 200,
    NEAR_TRIES = 6,
    FLOCKS_IN_ADVANCE = 4,           /* for each person, ahead of the day's ration */
    FLOCKS_PER_CENSUS = 32,          /* for each fold, after dawn */
    WAITING_TICKS = 4 * TICKS_PER_S, /* without a flock, before a dog is sent one */
    STRAYS_MOST = 4,                 /* so few do not keep a new flock away */
};
#define IN_SIGHT_M 25.0f
#define NEAR_LEAST_M 12.0f
#define NEAR_MOST_M 20.0f
#define FLOCKS_APART_M 22.0f /* from a new flock's centre to another's edge */
#define WALL_CLEARANCE_M 2.0f
#define EDGE_M 12.0f

/* The lanes narrow toward the fold. A flock that is put down among them runs into others, whose
 * dogs are then the next to be sent one. So a full valley gets small flocks, far out. */
#define FILLING_SHARE 0.15f /* of loose_most */
#define FULL_SHARE 0.35f
#define FULL_NEAREST_SHARE 0.68f /* of layout_share_m */
#define FULL_SIZES_SHARE 0.35f   /* of the range of sizes, from the least */

struct Supply {
    const SupplyRules *rules;
    const Layout *layout;
    const Terrain *terrain;
    uint32_t seed;

    /* The valley as of the frame being closed. */
    Tick surveyed;
    Dice dice;
    Spots dogs, flocks;
    LIST(const SeatEntry *) waiting; /* the most deserving last */
    uint32_t crowd;                  /* sheep round the folds at the last census */
    float fullness;                  /* 0 to 1 */

    uint32_t crowd_since_census;
};

Supply *supply_create(const SupplyRules *rules, const Layout *layout, const Terrain *terrain,
                      uint32_t seed) {
    Supply *supply = NEW(Supply, 1);
    *supply = (Supply){.rules = rules, .layout = layout, .terrain = terrain, .seed = seed};
    return supply;
}

void supply_destroy(Supply *supply) {
    spots_free(&supply->dogs);
    spots_free(&supply->flocks);
    LIST_FREE(&supply->waiting);
    free(supply);
}

static float from_fold_m(const Supply *supply, Vec place) {
    return vec_distance(place, layout_fold_near(supply->layout, place));
}

static int64_t loose_sheep(const Ledger *ledger, const Frame *frame) {
    return frame->dawn ? 0 : MAX((int64_t)ledger->spawned - ledger->home, 0);
}

static float fullness(const Supply *supply, int64_t loose) {
    if (supply->rules->keep_loose || layout_is_pasture(supply->layout))
        return 0;
    float share = (float)loose / (float)supply->rules->loose_most;
    return CLAMP((share - FILLING_SHARE) / (FULL_SHARE - FILLING_SHARE), 0, 1);
}

static float nearest_m(const Supply *supply) {
    float empty_m = supply->rules->nearest_m;
    float full_m = MAX(FULL_NEAREST_SHARE * layout_share_m(supply->layout), empty_m);
    return empty_m + supply->fullness * (full_m - empty_m);
}

static void survey(Supply *supply, const Ledger *ledger, const Frame *frame) {
    if (supply->surveyed == frame->tick)
        return;
    supply->surveyed = frame->tick;
    supply->dice = dice_for(supply->seed, frame->tick, 0);
    supply->fullness = fullness(supply, loose_sheep(ledger, frame));
    spots_reset(&supply->dogs, supply->layout->side);
    spots_reset(&supply->flocks, supply->layout->side);
    LIST_EACH (entry, &ledger->seats) {
        if (entry->taken)
            spots_add(&supply->dogs, entry->place, 0);
    }
    supply->crowd = 0;
    for (size_t i = 0; !frame->dawn && i < ledger->flocks.all.count; i++) {
        const Flock *flock = &ledger->flocks.all.items[i];
        if (flock->count > STRAYS_MOST)
            spots_add(&supply->flocks, flock->centre, flock->radius_m);
        if (from_fold_m(supply, flock->centre) < supply->rules->crowd_m)
            supply->crowd += flock->count;
    }
}

/* Evenly over the ground between two circles round any fold. */
static Vec place_between(Supply *supply, float inner_m, float outer_m) {
    uint32_t folds = (uint32_t)supply->layout->folds.count;
    Vec fold = supply->layout->folds.items[folds > 1 ? dice_below(&supply->dice, folds) : 0];
    float radius_m = sqrtf(dice_between(&supply->dice, inner_m * inner_m, outer_m * outer_m));
    return vec_along(fold, vec_bearing(dice_between(&supply->dice, 0, TURN)), radius_m);
}

/* The roomiest of a few candidates. `radius_m` is 0 for a dog, which minds only other dogs. */
static bool find_quiet(Supply *supply, float within_m, float radius_m, Vec *quiet) {
    const Layout *layout = supply->layout;
    float inner_m = radius_m > 0 ? nearest_m(supply) : supply->rules->nearest_m;
    if (within_m > 0)
        inner_m = layout->rings.items[0].radius_m + layout->band_m + EDGE_M;
    float outer_m = MIN(within_m > 0 ? within_m : VALLEY_MAX_M, layout_share_m(layout));
    float best_m = 0;
    unsigned found = 0;
    for (unsigned tries = 0; tries < QUIET_TRIES && found < QUIET_CANDIDATES; tries++) {
        Vec place = place_between(supply, inner_m, outer_m - EDGE_M / 2);
        bool is_trespass = layout->folds.count > 1 && from_fold_m(supply, place) < inner_m;
        if (is_trespass || !terrain_is_clear(supply->terrain, place, radius_m + WALL_CLEARANCE_M))
            continue;
        float room_m = spots_room_m(&supply->dogs, place);
        if (radius_m > 0) {
            float flock_room_m = spots_room_m(&supply->flocks, place) - radius_m;
            room_m = MIN(room_m, flock_room_m);
        }
        if (found++ == 0 || room_m > best_m) {
            best_m = room_m;
            *quiet = place;
        }
    }
    return found > 0;
}

Vec supply_place_dog(Supply *supply, const Ledger *ledger, const Frame *frame, float within_m) {
    if (layout_is_field(supply->layout))
        return supply->layout->paddock.dog_start;
    survey(supply, ledger, frame);
    if (layout_is_pasture(supply->layout))
        return place_between(supply, supply->layout->rings.items[0].radius_m,
                             supply->rules->nearest_m);
    Vec place = layout_centre(supply->layout);
    find_quiet(supply, within_m, 0, &place);
    spots_add(&supply->dogs, place, 0);
    return place;
}

static int least_deserving_first(const void *a, const void *b) {
    const SeatEntry *one = *(const SeatEntry *const *)a, *other = *(const SeatEntry *const *)b;
    if (one->score != other->score)
        return ORDER(other->score, one->score);
    if (one->busy_at != other->busy_at)
        return ORDER(other->busy_at, one->busy_at);
    return ORDER(other->join.seat, one->join.seat);
}

static void list_waiting_dogs(Supply *supply, const Ledger *ledger, const Frame *frame) {
    supply->waiting.count = 0;
    LIST_EACH (entry, &ledger->seats) {
        if (entry->taken && (frame->dawn || frame->tick - entry->busy_at > WAITING_TICKS))
            *LIST_PUSH(&supply->waiting) = entry;
    }
    LIST_SORT(&supply->waiting, least_deserving_first);
}

static bool find_near_dog(Supply *supply, float radius_m, Delivery *delivery) {
    while (supply->waiting.count > 0) {
        const SeatEntry *dog = supply->waiting.items[--supply->waiting.count];
        for (unsigned tries = 0; tries < NEAR_TRIES; tries++) {
            Vec bearing = vec_bearing(dice_between(&supply->dice, 0, TURN));
            Vec place = vec_along(dog->place, bearing,
                                  dice_between(&supply->dice, NEAR_LEAST_M, NEAR_MOST_M));
            if (from_fold_m(supply, place) > nearest_m(supply) &&
                terrain_is_clear(supply->terrain, place, radius_m + WALL_CLEARANCE_M) &&
                spots_room_m(&supply->flocks, place) > FLOCKS_APART_M) {
                delivery->release.place = place;
                delivery->seat = dog->join.seat;
                return true;
            }
        }
    }
    return false;
}

static bool place_flock(Supply *supply, Delivery *delivery) {
    const SupplyRules *rules = supply->rules;
    Release *release = &delivery->release;
    float radius_m = RELEASE_RADIUS_M(release->count);
    bool for_crowd = (float)(supply->crowd + supply->crowd_since_census) <
                     rules->crowd_share * (float)rules->keep_loose;
    bool placed = (!for_crowd && find_near_dog(supply, radius_m, delivery)) ||
                  find_quiet(supply, for_crowd ? rules->crowd_m : 0, radius_m, &release->place);
    if (!placed)
        return false;
    spots_add(&supply->flocks, release->place, radius_m);
    if (from_fold_m(supply, release->place) < rules->crowd_m)
        supply->crowd_since_census += release->count;
    return true;
}

/* A share of the day's sheep comes at dawn and the rest evenly. However many have come, the valley
 * is never left empty. The answer is negative while flocks have been sent ahead of their time. */
static int64_t sheep_due(const SupplyRules *rules, const Ledger *ledger, const Frame *frame,
                         uint32_t dogs) {
    int64_t spawned = frame->dawn ? 0 : ledger->spawned;
    int64_t loose = loose_sheep(ledger, frame);
    float ration = (float)MAX(dogs, rules->least_dogs) * (float)rules->sheep_per_dog;
    float gone = frame->dawn ? 0
                             : (float)(frame->tick - ledger->dawn_at) /
                                   (float)(ledger->day.ends_at - ledger->dawn_at);
    int64_t due =
        (int64_t)(ration * (rules->dawn_share + (1 - rules->dawn_share) * gone)) - spawned;
    int64_t least =
        (int64_t)((float)rules->least_dogs * (float)rules->sheep_per_dog * rules->dawn_share);
    return least > loose ? MAX(due, least - loose) : due;
}

static Delivery next_delivery(Supply *supply, const Ledger *ledger, const Frame *frame) {
    const SupplyRules *rules = supply->rules;
    uint32_t first_id = frame->dawn ? 0 : ledger->next_sheep;
    if (frame->deliveries.count > 0) {
        const Release *last = &frame->deliveries.items[frame->deliveries.count - 1].release;
        first_id = last->first_id + last->count;
    }
    float sizes = (float)(rules->flock_most - rules->flock_least) *
                  (1 - (1 - FULL_SIZES_SHARE) * supply->fullness);
    uint32_t count = rules->flock_least + dice_below(&supply->dice, (uint32_t)sizes + 1);
    return (Delivery){.release = {.first_id = first_id, .count = (uint16_t)count}};
}

static void release_sheep(Supply *supply, const Ledger *ledger, Frame *frame, int64_t sheep) {
    survey(supply, ledger, frame);
    list_waiting_dogs(supply, ledger, frame);
    while (sheep > 0) {
        Delivery delivery = next_delivery(supply, ledger, frame);
        if (!place_flock(supply, &delivery))
            return;
        *LIST_PUSH(&frame->deliveries) = delivery;
        sheep -= delivery.release.count;
    }
}

/* A person with no sheep in sight is not kept waiting for the ration. */
static void release_early(Supply *supply, const Ledger *ledger, Frame *frame) {
    survey(supply, ledger, frame);
    list_waiting_dogs(supply, ledger, frame);
    size_t kept = 0;
    LIST_EACH (dog, &supply->waiting) {
        if ((*dog)->join.kind == KIND_PLAYER &&
            spots_room_m(&supply->flocks, (*dog)->place) > IN_SIGHT_M)
            supply->waiting.items[kept++] = *dog;
    }
    supply->waiting.count = kept;
    for (size_t sent = 0; sent < supply->layout->folds.count; sent++) {
        Delivery delivery = next_delivery(supply, ledger, frame);
        float radius_m = RELEASE_RADIUS_M(delivery.release.count);
        if (!find_near_dog(supply, radius_m, &delivery))
            return;
        spots_add(&supply->flocks, delivery.release.place, radius_m);
        *LIST_PUSH(&frame->deliveries) = delivery;
    }
}

/* Hands take the nearest sheep first, so flocks come in as often near the fold as far from it. */
static bool place_pasture_flock(Supply *supply, float outer_m, Release *release) {
    float radius_m = RELEASE_RADIUS_M(release->count), inner_m = supply->rules->nearest_m;
    for (unsigned tries = 0; tries < QUIET_TRIES; tries++) {
        float out_m = dice_between(&supply->dice, inner_m, outer_m);
        release->place = place_between(supply, out_m, out_m);
        bool is_apart = spots_room_m(&supply->flocks, release->place) > radius_m;
        if ((is_apart || tries >= QUIET_CANDIDATES) &&
            terrain_is_clear(supply->terrain, release->place, radius_m + WALL_CLEARANCE_M)) {
            spots_add(&supply->flocks, release->place, radius_m);
            return true;
        }
    }
    return false;
}

/* Sheep that were tossed far away, or stocked for a crowd that has gone, keep no new ones out. */
static void stock_pasture(Supply *supply, const Ledger *ledger, Frame *frame) {
    const SupplyRules *rules = supply->rules;
    int64_t hands = 0, loose = loose_sheep(ledger, frame), near = 0;
    LIST_EACH (entry, &ledger->seats)
        hands += entry->taken;
    int64_t wanted = MIN(MAX(hands, rules->least_dogs) * rules->sheep_per_dog, rules->loose_most);
    wanted = rules->keep_loose ? rules->keep_loose : wanted;
    float outer_m = MIN(pasture_stocked_m(rules, (float)wanted), supply->layout->radius_m);
    LIST_EACH (flock, &ledger->flocks.all)
        near += !frame->dawn && from_fold_m(supply, flock->centre) < outer_m + EDGE_M ? flock->count
                                                                                      : 0;
    int64_t due =
        rules->keep_loose ? wanted - loose : MIN(wanted - near, rules->loose_most - loose);
    if (due > 0)
        survey(supply, ledger, frame);
    while (due > 0) {
        Delivery delivery = next_delivery(supply, ledger, frame);
        if (!place_pasture_flock(supply, outer_m, &delivery.release))
            return;
        *LIST_PUSH(&frame->deliveries) = delivery;
        due -= delivery.release.count;
    }
}

void supply_release(Supply *supply, const Ledger *ledger, Frame *frame) {
    if (layout_is_field(supply->layout)) {
        if (frame->dawn)
            *LIST_PUSH(&frame->deliveries) = (Delivery){.release = field_release(supply->layout)};
        return;
    }
    const SupplyRules *rules = supply->rules;
    bool counted = frame->dawn || ledger->tick % TICKS_PER_CENSUS == 0;
    if (layout_is_pasture(supply->layout)) {
        if (counted)
            stock_pasture(supply, ledger, frame);
        return;
    }
    int64_t loose = loose_sheep(ledger, frame);
    if (counted)
        supply->crowd_since_census = 0;
    if (rules->keep_loose > loose)
        release_sheep(supply, ledger, frame, rules->keep_loose - loose);
    bool is_over = rules->dawn_share == 1 && !frame->dawn && ledger->spawned > 0;
    if (rules->keep_loose || !counted || is_over || rules->loose_most - loose < rules->flock_least)
        return;

    uint32_t dogs = 0, people = 0;
    LIST_EACH (entry, &ledger->seats) {
        dogs += entry->taken;
        people += entry->taken && entry->join.kind == KIND_PLAYER;
    }
    int64_t due = sheep_due(rules, ledger, frame, dogs);
    int64_t advance = (int64_t)people * FLOCKS_IN_ADVANCE * rules->flock_most;
    if (people > 0 && due < rules->flock_least && due + advance > 0)
        release_early(supply, ledger, frame);
    due = MIN(due, rules->loose_most - loose);
    if (!frame->dawn)
        due =
            MIN(due, (int64_t)supply->layout->folds.count * FLOCKS_PER_CENSUS * rules->flock_least);
    if (due >= rules->flock_least)
        release_sheep(supply, ledger, frame, due);
}

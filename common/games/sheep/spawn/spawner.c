#include "common/games/sheep/spawn/spawner.h"

#include "common/games/sheep/sim/birth.h"
#include "common/games/sheep/sim/herd.h"
#include "common/math/vec.h"

enum {
    FLOCKS_IN_ADVANCE = 4,  /* for each person, ahead of the day's ration */
    FLOCKS_PER_CENSUS = 32, /* for each fold, after dawn */
};

static int64_t loose_sheep(const Ledger *ledger, const Frame *frame) {
    return frame->dawn ? 0 : MAX((int64_t)ledger->spawned - ledger->home, 0);
}

Vec spawner_place_dog(SpawnPoints *points, const Ledger *ledger, const Frame *frame,
                      Placement placement) {
    if (layout_is_field(points->layout))
        return points->layout->paddock.dog_start;
    spawn_points_survey(points, ledger, frame, loose_sheep(ledger, frame));
    return placement.is_person ? spawn_points_person(points, placement.share)
                               : spawn_points_dog(points, placement.share, placement.within_m);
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

static Spawn next_spawn(SpawnPoints *points, const Ledger *ledger, const Frame *frame) {
    uint32_t first_id = frame->dawn ? 0 : ledger->next_entity;
    if (frame->spawns.count > 0) {
        const Spawn *last = &frame->spawns.items[frame->spawns.count - 1];
        first_id = last->first_id + last->count;
    }
    return (Spawn){.first_id = first_id, .count = spawn_points_flock_size(points)};
}

static void spawn_sheep(SpawnPoints *points, const Ledger *ledger, Frame *frame, int64_t sheep) {
    spawn_points_survey(points, ledger, frame, loose_sheep(ledger, frame));
    spawn_points_queue_dogs(points, ledger, frame);
    while (sheep > 0) {
        Spawn spawn = next_spawn(points, ledger, frame);
        if (!spawn_points_flock(points, &spawn))
            return;
        *LIST_PUSH(&frame->spawns) = spawn;
        sheep -= spawn.count;
    }
}

/* A person with no sheep in sight is not kept waiting for the ration. Returns how many came. */
static int64_t spawn_early(SpawnPoints *points, const Ledger *ledger, Frame *frame, int64_t room) {
    spawn_points_survey(points, ledger, frame, loose_sheep(ledger, frame));
    spawn_points_queue_dogs(points, ledger, frame);
    spawn_points_keep_people_without_sheep(points, ledger);
    int64_t sheep = 0;
    for (size_t sent = 0; sent < points->layout->folds.count && sheep < room; sent++) {
        Spawn spawn = next_spawn(points, ledger, frame);
        if (!spawn_points_flock_near_person(points, &spawn))
            break;
        *LIST_PUSH(&frame->spawns) = spawn;
        sheep += spawn.count;
    }
    return sheep;
}

/* Sheep that were tossed far away, or stocked for a crowd that has gone, keep no new ones out. */
static void stock_pasture(SpawnPoints *points, const Ledger *ledger, Frame *frame) {
    const SupplyRules *rules = points->rules;
    int64_t hands = 0, loose = loose_sheep(ledger, frame), near = 0;
    LIST_EACH (entry, &ledger->seats)
        hands += entry->taken;
    int64_t wanted = MIN(MAX(hands, rules->least_dogs) * rules->sheep_per_dog, rules->loose_most);
    wanted = rules->keep_loose ? rules->keep_loose : wanted;
    float outer_m = MIN(pasture_stocked_m(rules, (float)wanted), points->layout->radius_m);
    LIST_EACH (flock, &flocks_of(ledger)->all) {
        float out_m = vec_distance(flock->centre, layout_fold_near(points->layout, flock->centre));
        near += !frame->dawn && out_m < outer_m + SPAWN_EDGE_M ? flock->count : 0;
    }
    int64_t due =
        rules->keep_loose ? wanted - loose : MIN(wanted - near, rules->loose_most - loose);
    while (due > 0) {
        spawn_points_survey(points, ledger, frame, loose);
        Spawn spawn = next_spawn(points, ledger, frame);
        if (!spawn_points_pasture_flock(points, outer_m, &spawn))
            return;
        *LIST_PUSH(&frame->spawns) = spawn;
        due -= spawn.count;
    }
}

void spawner_add_flocks(SpawnPoints *points, const Ledger *ledger, Frame *frame) {
    if (layout_is_field(points->layout)) {
        if (frame->dawn)
            *LIST_PUSH(&frame->spawns) = field_spawn(points->layout);
        return;
    }
    const SupplyRules *rules = points->rules;
    bool counted = frame->dawn || ledger->tick % TICKS_PER_CENSUS == 0;
    if (layout_is_pasture(points->layout)) {
        if (counted)
            stock_pasture(points, ledger, frame);
        return;
    }
    int64_t loose = loose_sheep(ledger, frame);
    if (counted)
        points->crowd_since_census = 0;
    if (rules->keep_loose > loose)
        spawn_sheep(points, ledger, frame, rules->keep_loose - loose);
    bool is_over = rules->dawn_share == 1 && !frame->dawn && ledger->spawned > 0;
    if (rules->keep_loose || !counted || is_over || rules->loose_most - loose < rules->flock_least)
        return;

    uint32_t dogs = 0, people = 0;
    LIST_EACH (entry, &ledger->seats) {
        dogs += entry->taken;
        people += entry->taken && entry->kind == KIND_PLAYER;
    }
    int64_t due = sheep_due(rules, ledger, frame, dogs);
    int64_t advance = (int64_t)people * FLOCKS_IN_ADVANCE * rules->flock_most;
    if (people > 0 && !frame->dawn && due + advance > 0)
        loose += spawn_early(points, ledger, frame, rules->loose_most - loose);
    due = MIN(due, rules->loose_most - loose);
    if (!frame->dawn)
        due =
            MIN(due, (int64_t)points->layout->folds.count * FLOCKS_PER_CENSUS * rules->flock_least);
    if (due >= rules->flock_least)
        spawn_sheep(points, ledger, frame, due);
}

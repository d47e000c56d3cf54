#include "shard/lead/supply.h"

#include "common/sim/field.h"
#include "common/sim/vec.h"
#include "shard/lead/siting.h"

enum {
    FLOCKS_IN_ADVANCE = 4,  /* for each person, ahead of the day's ration */
    FLOCKS_PER_CENSUS = 32, /* for each fold, after dawn */
};

struct Supply {
    const SupplyRules *rules;
    const Layout *layout;
    Siting siting;
};

Supply *supply_create(const SupplyRules *rules, const Layout *layout, const Terrain *terrain,
                      uint32_t seed) {
    Supply *supply = NEW(Supply, 1);
    *supply = (Supply){
        rules, layout, {.rules = rules, .layout = layout, .terrain = terrain, .seed = seed}};
    return supply;
}

void supply_destroy(Supply *supply) {
    siting_free(&supply->siting);
    free(supply);
}

static int64_t loose_sheep(const Ledger *ledger, const Frame *frame) {
    return frame->dawn ? 0 : MAX((int64_t)ledger->spawned - ledger->home, 0);
}

static Siting *surveyed(Supply *supply, const Ledger *ledger, const Frame *frame) {
    siting_survey(&supply->siting, ledger, frame, loose_sheep(ledger, frame));
    return &supply->siting;
}

Vec supply_place_dog(Supply *supply, const Ledger *ledger, const Frame *frame, float within_m) {
    if (layout_is_field(supply->layout))
        return supply->layout->paddock.dog_start;
    return siting_dog(surveyed(supply, ledger, frame), within_m);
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

static Delivery next_delivery(Siting *siting, const Ledger *ledger, const Frame *frame) {
    uint32_t first_id = frame->dawn ? 0 : ledger->next_sheep;
    if (frame->deliveries.count > 0) {
        const Release *last = &frame->deliveries.items[frame->deliveries.count - 1].release;
        first_id = last->first_id + last->count;
    }
    return (Delivery){.release = {.first_id = first_id, .count = siting_flock_size(siting)}};
}

static void release_sheep(Supply *supply, const Ledger *ledger, Frame *frame, int64_t sheep) {
    Siting *siting = surveyed(supply, ledger, frame);
    siting_queue_dogs(siting, ledger, frame);
    while (sheep > 0) {
        Delivery delivery = next_delivery(siting, ledger, frame);
        if (!siting_flock(siting, &delivery))
            return;
        *LIST_PUSH(&frame->deliveries) = delivery;
        sheep -= delivery.release.count;
    }
}

/* A person with no sheep in sight is not kept waiting for the ration. */
static void release_early(Supply *supply, const Ledger *ledger, Frame *frame, int64_t room) {
    Siting *siting = surveyed(supply, ledger, frame);
    siting_queue_dogs(siting, ledger, frame);
    siting_keep_people_without_sheep(siting);
    for (size_t sent = 0; sent < supply->layout->folds.count && room > 0; sent++) {
        Delivery delivery = next_delivery(siting, ledger, frame);
        if (!siting_flock_near_dog(siting, &delivery))
            return;
        *LIST_PUSH(&frame->deliveries) = delivery;
        room -= delivery.release.count;
    }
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
    LIST_EACH (flock, &ledger->flocks.all) {
        float out_m = vec_distance(flock->centre, layout_fold_near(supply->layout, flock->centre));
        near += !frame->dawn && out_m < outer_m + SITING_EDGE_M ? flock->count : 0;
    }
    int64_t due =
        rules->keep_loose ? wanted - loose : MIN(wanted - near, rules->loose_most - loose);
    while (due > 0) {
        Siting *siting = surveyed(supply, ledger, frame);
        Delivery delivery = next_delivery(siting, ledger, frame);
        if (!siting_pasture_flock(siting, outer_m, &delivery.release))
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
        supply->siting.crowd_since_census = 0;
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
        release_early(supply, ledger, frame, rules->loose_most - loose);
    due = MIN(due, rules->loose_most - loose);
    if (!frame->dawn)
        due =
            MIN(due, (int64_t)supply->layout->folds.count * FLOCKS_PER_CENSUS * rules->flock_least);
    if (due >= rules->flock_least)
        release_sheep(supply, ledger, frame, due);
}

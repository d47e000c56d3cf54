#include "common/games/sheep/census/flock_tracking.h"

#include "common/math/vec.h"
#include "proto/base/prefetch.h"

/* Old flocks are in order of id, so the lower index wins a tie. */
static void offer_origin(Overlap *best, uint32_t origin, uint32_t sheep) {
    if (sheep > best->sheep || (sheep == best->sheep && origin < best->flock))
        *best = (Overlap){origin, sheep};
}

/* The ids are in order, so this is one pass, where a hash table would jump about for each. */
static void index_old_flocks(FlockTracking *tracking) {
    Flocks *flocks = tracking->flocks;
    tracking->shift = 0;
    while (flocks->last_id >> tracking->shift > 2 * flocks->all.count + 1)
        tracking->shift++;
    tracking->old_ids.count = tracking->firsts.count = 0;
    LIST_EACH (flock, &flocks->all) {
        while (tracking->firsts.count <= flock->id >> tracking->shift)
            *LIST_PUSH(&tracking->firsts) = (uint32_t)tracking->old_ids.count;
        *LIST_PUSH(&tracking->old_ids) = flock->id;
        flock->count = 0; /* until a flock carries it on */
    }
}

static uint32_t find_old(const FlockTracking *tracking, uint32_t id) {
    if (id >> tracking->shift >= tracking->firsts.count)
        return NO_INDEX;
    uint32_t index = tracking->firsts.items[id >> tracking->shift];
    while (index + 1 < tracking->old_ids.count && tracking->old_ids.items[index] < id)
        index++;
    return tracking->old_ids.items[index] == id ? index : NO_INDEX;
}

static void trace_sheep(FlockTracking *tracking, PieceSums *origins) {
    const FlockShape *found = tracking->found->items;
    Lineage *lineages = tracking->lineages.items;
    Overlap *successors = tracking->successors.items;
    LIST_EACH (sum, origins)
        sum->key = sum->amount > 0 ? find_old(tracking, sum->key) : NO_INDEX;
    LIST_EACH (sum, origins) {
        if (sum->key == NO_INDEX)
            continue;
        offer_origin(&lineages[sum->piece].source, sum->key, sum->amount);
        Overlap *successor = &successors[sum->key];
        if (sum->amount > successor->sheep ||
            (sum->amount == successor->sheep &&
             found[sum->piece].lowest_id < found[successor->flock].lowest_id))
            *successor = (Overlap){sum->piece, sum->amount};
    }
    LIST_EACH (sum, origins)
        if (sum->key != NO_INDEX && successors[sum->key].flock == sum->piece)
            offer_origin(&lineages[sum->piece].inherited, sum->key, sum->amount);
}

static int compare_newcomers(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Only here could the order of the flocks matter, so only the few new ones are sorted. */
static void give_records(FlockTracking *tracking) {
    Flocks *flocks = tracking->flocks;
    tracking->newcomers.count = 0;
    for (uint32_t index = 0; index < tracking->lineages.count; index++) {
        Lineage *lineage = &tracking->lineages.items[index];
        lineage->record = lineage->inherited.flock;
        if (lineage->inherited.sheep == 0)
            *LIST_PUSH(&tracking->newcomers) =
                (uint64_t)tracking->found->items[index].lowest_id << 32 | index;
    }
    LIST_SORT(&tracking->newcomers, compare_newcomers);

    /* Ids start again at a dawn long before they could run out. */
    if (flocks->all.count == 0 && flocks->last_id > UINT32_MAX / 2)
        flocks->last_id = 0;
    LIST_EACH (newcomer, &tracking->newcomers) {
        Lineage *lineage = &tracking->lineages.items[(uint32_t)*newcomer];
        Flock fresh = {.id = ++flocks->last_id};
        if (lineage->source.sheep > 0) {
            fresh.parent = flocks->all.items[lineage->source.flock].id;
            fresh.parted_at = tracking->tick;
        }
        lineage->record = (uint32_t)flocks->all.count;
        *LIST_PUSH(&flocks->all) = fresh;
    }
}

void flock_tracking_begin(FlockTracking *tracking, const FlockShapes *found, PieceSums *origins,
                          Flocks *flocks, Tick tick) {
    tracking->found = found;
    tracking->flocks = flocks;
    tracking->tick = tick;
    LIST_ZERO(&tracking->lineages, found->count);
    LIST_ZERO(&tracking->successors, flocks->all.count);
    index_old_flocks(tracking);
    trace_sheep(tracking, origins);
    give_records(tracking);
}

/* The index of the flock that this one makes for: its parent's successor, or else itself. */
static uint32_t goal_of(const FlockTracking *tracking, const Flock *flock, uint32_t index) {
    if (flock->parent == 0 || tracking->tick - flock->parted_at >= PARTED_TICKS)
        return index;
    uint32_t parent = find_old(tracking, flock->parent);
    if (parent == NO_INDEX || tracking->successors.items[parent].sheep == 0)
        return index;
    uint32_t successor = tracking->successors.items[parent].flock;
    bool near =
        vec_distance(flock->centre, tracking->found->items[successor].centre) <= PARTED_REACH_M;
    return near ? successor : index;
}

Flock *flock_tracking_update(FlockTracking *tracking, uint32_t index) {
    Lineage *lineage = &tracking->lineages.items[index];
    Flock *records = tracking->flocks->all.items, *flock = &records[lineage->record];
    prefetch(&records[LIST_AHEAD(&tracking->lineages, lineage, 8)->record], sizeof *flock);
    const FlockShape *shape = &tracking->found->items[index];
    flock->count = shape->count;
    flock->centre = shape->centre;
    flock->radius_m = shape->radius_m;
    lineage->follows = goal_of(tracking, flock, index);
    if (lineage->follows == index)
        flock->parent = flock->parted_at = 0;
    else
        flock->parent = records[tracking->lineages.items[lineage->follows].record].id;
    return flock;
}

void flock_tracking_end(FlockTracking *tracking) {
    size_t kept = 0;
    LIST_EACH (flock, &tracking->flocks->all)
        if (flock->count > 0)
            tracking->flocks->all.items[kept++] = *flock;
    tracking->flocks->all.count = kept;
}

void flock_tracking_free(FlockTracking *tracking) {
    LIST_FREE(&tracking->lineages);
    LIST_FREE(&tracking->old_ids);
    LIST_FREE(&tracking->firsts);
    LIST_FREE(&tracking->successors);
    LIST_FREE(&tracking->newcomers);
}

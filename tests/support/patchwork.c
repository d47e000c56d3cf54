#include "tests/support/patchwork.h"

#include "common/valleys/valleys.h"
#include "shard/borders.h"

void patchwork_paddock(Layout *layout, MarkRules *rules, float fold_m) {
    Valley valley;
    char error[200];
    REQUIRE(valley_load("arena", &valley, error, sizeof error));
    valley.size_m = 256;
    valley.ponds = valley.trees = 0;
    valley.ring_count = 1;
    valley.rings[0].radius_m = fold_m;
    valley.rings[0].opening_count = 1;
    valley_lay_out(&valley, 1, layout);
    layout->openings.items[0] = (Vec){fold_m, 0};
    *rules = valley.marks;
}

static void map_start(Map *map, uint16_t side) {
    map_reset(map, side);
    for (unsigned slot = 0; slot < PATCHES_MAX; slot++)
        map->members[slot] = slot + 1;
}

void map_chequer(Map *map, uint16_t side) {
    map_start(map, side);
    for (unsigned chunk = 0; chunk < map->owners.count; chunk++)
        map->owners.items[chunk] = (Slot)(chunk / side % 2 * 2 + chunk % side % 2);
}

void map_scramble(Map *map, uint16_t side, unsigned count, Dice *dice) {
    map_start(map, side);
    uint32_t seed = dice_roll(dice), across = 1 + dice_below(dice, 3);
    for (unsigned chunk = 0; chunk < map->owners.count; chunk++) {
        Dice square = dice_for(seed, chunk / side / across, chunk % side / across);
        map->owners.items[chunk] = (Slot)dice_below(&square, count);
    }
}

Patchwork *patchwork_create(const Layout *layout, const MarkRules *rules, RegionConfig config,
                            unsigned count) {
    REQUIRE(count >= 1 && count <= PATCHES_MAX);
    Patchwork *patchwork = NEW(Patchwork, 1);
    patchwork->count = count;
    patchwork->dice = dice_for(config.seed, 0, count);
    Map map = {0};
    map_start(&map, layout->side);
    for (unsigned slot = 0; slot < count; slot++) {
        Region *region = region_create(config, layout, &map, (Slot)slot);
        patchwork->regions[slot] = region;
        patchwork->censuses[slot] = census_create(&region->layout, region->terrain);
    }
    patchwork->judge = judge_create(layout, patchwork->regions[0]->terrain, rules);
    map_free(&map);
    return patchwork;
}

void patchwork_destroy(Patchwork *patchwork) {
    judge_destroy(patchwork->judge);
    for (unsigned slot = 0; slot < patchwork->count; slot++) {
        census_destroy(patchwork->censuses[slot]);
        region_destroy(patchwork->regions[slot]);
    }
    ledger_free(&patchwork->ledger);
    LIST_FREE(&patchwork->message);
    LIST_FREE(&patchwork->sheep);
    free(patchwork);
}

static Wire new_message(Patchwork *patchwork) {
    patchwork->message.count = 0;
    return wire_writer(&patchwork->message);
}

void patchwork_census(Patchwork *patchwork) {
    judge_begin(patchwork->judge);
    unsigned first = dice_below(&patchwork->dice, patchwork->count);
    for (unsigned turn = 0; turn < patchwork->count; turn++) {
        unsigned slot = (first + turn) % patchwork->count;
        Region *region = patchwork->regions[slot];
        Wire out = new_message(patchwork);
        census_take(patchwork->censuses[slot], region->herds, region_occupied(region),
                    &region->dogs, region->map.owners.items, region->slot, &out);
        Wire in = wire_reader(span_of(&patchwork->message));
        REQUIRE(judge_hear(patchwork->judge, slot, &in) && wire_done(&in));
    }
    judge_decide(patchwork->judge, &patchwork->ledger);
    for (unsigned slot = 0; slot < patchwork->count; slot++) {
        Wire out = new_message(patchwork);
        judge_answer(patchwork->judge, slot, &out);
        Wire in = wire_reader(span_of(&patchwork->message));
        REQUIRE(census_apply(patchwork->censuses[slot], patchwork->regions[slot]->herds, &in));
        REQUIRE(wire_done(&in));
    }
}

static void exchange_borders(Patchwork *patchwork) {
    for (unsigned from = 0; from < patchwork->count; from++) {
        for (unsigned to = 0; to < patchwork->count; to++) {
            bool told = patchwork->regions[from]->tells & slot_bit(to);
            bool awaited = patchwork->regions[to]->hears & slot_bit(from);
            /* In a cluster, a shard would wait for ever or be sent what it never reads. */
            REQUIRE(told == awaited);
            if (!told)
                continue;
            Wire out = new_message(patchwork);
            borders_write(patchwork->regions[from], to, &out);
            Wire in = wire_reader(span_of(&patchwork->message));
            REQUIRE(borders_read(patchwork->regions[to], &in));
        }
    }
}

void patchwork_tick(Patchwork *patchwork, const Frame *frame, const Map *new_map) {
    ledger_apply(&patchwork->ledger, frame);
    for (unsigned slot = 0; slot < patchwork->count; slot++) {
        region_step(patchwork->regions[slot], frame);
        borders_route(patchwork->regions[slot], new_map);
    }
    exchange_borders(patchwork);
    if (frame->tick % TICKS_PER_CENSUS == 0)
        patchwork_census(patchwork);
    for (unsigned slot = 0; slot < patchwork->count; slot++)
        LIST_EACH (mark, &patchwork->regions[slot]->homes)
            ledger_credit(&patchwork->ledger, *mark);
}

void patchwork_place(Patchwork *patchwork, const SheepList *sheep, const Map *new_map) {
    Bytes cargo = {0};
    Wire packing = wire_writer(&cargo), out = new_message(patchwork);
    cargo_wire(&packing, &(Cargo){.sheep = *sheep});
    lot_wire(&out, &(Lot){.cargo = span_of(&cargo)});
    LIST_FREE(&cargo);
    for (unsigned slot = 0; slot < patchwork->count; slot++) {
        Region *region = patchwork->regions[slot];
        LIST_EACH (chunk, &region->ground)
            herd_free(&region->herds[*chunk]);
        region->parcels[slot].sheep.count = 0;
        if (new_map)
            region_set_map(region, new_map);
        Wire in = wire_reader(span_of(&patchwork->message));
        REQUIRE(borders_stock(region, &in));
    }
}

static int compare_ids(const void *a, const void *b) {
    return ORDER(((const Sheep *)a)->id, ((const Sheep *)b)->id);
}

const SheepList *patchwork_sheep(Patchwork *patchwork) {
    patchwork->sheep.count = 0;
    for (unsigned slot = 0; slot < patchwork->count; slot++) {
        const Region *region = patchwork->regions[slot];
        LIST_EACH (chunk, &region->ground)
            for (size_t i = 0; i < region->herds[*chunk].count; i++)
                *LIST_PUSH(&patchwork->sheep) = herd_get(&region->herds[*chunk], i);
    }
    LIST_SORT(&patchwork->sheep, compare_ids);
    return &patchwork->sheep;
}

const Dog *patchwork_dog(const Patchwork *patchwork, Seat seat) {
    for (unsigned slot = 0; slot < patchwork->count; slot++)
        LIST_EACH (dog, &patchwork->regions[slot]->dogs)
            if (dog->seat == seat)
                return dog;
    return NULL;
}

uint64_t patchwork_hash(Patchwork *patchwork) {
    uint64_t hash = ledger_hash(&patchwork->ledger);
    for (unsigned slot = 0; slot < patchwork->count; slot++)
        hash += region_hash(patchwork->regions[slot]);
    return hash;
}

/* What the two halves of the census do with messages that are wrong. */
#include "common/games/sheep/census/flock_merge.h"

#include "common/games/sheep/census/pieces.h"
#include "common/games/sheep/region/sheep_region.h"
#include "tests/support/damage.h"
#include "tests/support/seeded.h"
#include "tests/support/sheep/wired_regions.h"

enum { SHARDS = 4, DOGS = 3 };

typedef struct {
    Rng rng;
    Layout layout;
    WiredRegions *wired;
    FlockMerge *merge;
    Bytes censuses[SHARDS];
    Bytes scratch, copy;
} Court;

/* Sheep round a corner where four shards meet, and what each shard says of them. */
static int set_up(void **state) {
    Court *court = *state = NEW(Court, 1);
    court->rng = rng_announced(10);
    MarkRules rules;
    wired_regions_paddock(&court->layout, &rules, 20);
    WiredRegions *wired = wired_regions_create(&court->layout, &rules, 0, SHARDS);
    court->wired = wired;
    court->merge = flock_merge_create(&court->layout, sheep_of(wired->regions[0])->terrain, &rules);
    Frame frame = {0};
    for (unsigned seat = 1; seat <= DOGS; seat++) {
        *LIST_PUSH(&frame.joins) = (Join){.seat = seat};
    }
    ledger_apply(&wired->ledger, &frame);
    SheepList sheep = {0};
    for (uint32_t id = 0; id < 50; id++) {
        Vec place = rng_place(&court->rng, (Vec){64, 64}, 9);
        *LIST_PUSH(&sheep) = (Sheep){
            .id = id, .x = place.x, .y = place.y, .pressure = 1, .presser = id % 2, .mark = id % 4};
    }
    Map map = {0};
    map_chequer(&map, court->layout.side);
    wired_regions_place(wired, &sheep, &map);
    wired_regions_census(wired);
    for (unsigned slot = 0; slot < SHARDS; slot++) {
        Region *region = wired->regions[slot];
        Wire out = wire_writer(&court->censuses[slot]);
        census_take(sheep_of(wired->regions[slot])->census, sheep_of(region)->herds,
                    sheep_region_occupied(sheep_of(region)), map.owners.items, region->slot, &out);
        Wire in = wire_reader(span_of(&court->censuses[slot]));
        assert_true(flock_merge_read(court->merge, slot, &in));
    }
    flock_merge_decide(court->merge, &wired->ledger);
    map_free(&map);
    frame_free(&frame);
    LIST_FREE(&sheep);
    return 0;
}

static int tear_down(void **state) {
    Court *court = *state;
    flock_merge_destroy(court->merge);
    wired_regions_destroy(court->wired);
    layout_free(&court->layout);
    for (unsigned slot = 0; slot < SHARDS; slot++)
        LIST_FREE(&court->censuses[slot]);
    LIST_FREE(&court->scratch);
    LIST_FREE(&court->copy);
    free(court);
    return 0;
}

static bool hear(Court *court, unsigned slot, Span census) {
    Wire in = wire_reader(census);
    return flock_merge_read(court->merge, slot, &in);
}

static Span answer(Court *court, unsigned slot) {
    court->scratch.count = 0;
    Wire out = wire_writer(&court->scratch);
    flock_merge_write_verdict(court->merge, slot, &out);
    return span_of(&court->scratch);
}

static bool apply(Court *court, unsigned slot, Span verdict) {
    Wire in = wire_reader(verdict);
    return census_apply(sheep_of(court->wired->regions[slot])->census,
                        sheep_of(court->wired->regions[slot])->herds, &in);
}

static void a_census_cut_short_is_refused(void **state) {
    Court *court = *state;
    Span whole = span_of(&court->censuses[0]);
    flock_merge_begin(court->merge);
    for (size_t size = 0; size <= whole.size; size++)
        assert_int_equal(hear(court, 0, damage_cut(&court->copy, whole, size)), size == whole.size);
}

static void a_slot_is_heard_once_and_must_exist(void **state) {
    Court *court = *state;
    Span census = span_of(&court->censuses[0]);
    flock_merge_begin(court->merge);
    assert_false(hear(court, SHARDS_MAX, census));
    assert_true(hear(court, 0, census));
    assert_false(hear(court, 0, census));
}

static bool handle_pieces(Court *court, unsigned slot, Pieces *pieces) {
    court->scratch.count = 0;
    Wire out = wire_writer(&court->scratch);
    pieces_wire(&out, pieces);
    return hear(court, slot, span_of(&court->scratch));
}

static void a_cell_off_the_map_or_too_many_sheep_are_refused(void **state) {
    Court *court = *state;
    Piece piece = {.count = ENTITIES_MAX};
    BorderCell cell = {.row = court->layout.side * CHUNK_CELLS};
    Pieces pieces = {.cut = {&piece, 1, 1}, .cells = {&cell, 1, 1}};
    flock_merge_begin(court->merge);
    assert_false(handle_pieces(court, 0, &pieces));
    cell.row--;
    assert_true(handle_pieces(court, 0, &pieces));
    piece.count = 1;
    assert_false(handle_pieces(court, 1, &pieces));
}

static void the_fullest_valley_has_room_for_its_last_flock(void **state) {
    Court *court = *state;
    FlockShape flocks[] = {{.count = LOOSE_MAX - 1}, {.count = FLOCK_MOST}};
    flock_merge_begin(court->merge);
    assert_true(handle_pieces(court, 0, &(Pieces){.whole = {flocks, 2, 2}}));
}

static void assert_ledger_can_be_restored(Court *court) {
    court->scratch.count = 0;
    Wire out = wire_writer(&court->scratch);
    ledger_wire(&out, &court->wired->ledger);
    Ledger restored = {0};
    Wire in = wire_reader(span_of(&court->scratch));
    ledger_wire(&in, &restored);
    assert_true(wire_done(&in));
    ledger_free(&restored);
}

static void a_mutated_census_spoils_neither_the_ledger_nor_other_verdicts(void **state) {
    Court *court = *state;
    const unsigned rounds = 5000;
    unsigned accepted = 0;
    for (unsigned round = 0; round < rounds; round++) {
        flock_merge_begin(court->merge);
        accepted +=
            hear(court, 0, damage_mutate(&court->copy, span_of(&court->censuses[0]), &court->rng));
        for (unsigned slot = 1; slot < SHARDS; slot++)
            hear(court, slot, span_of(&court->censuses[slot]));
        flock_merge_decide(court->merge, &court->wired->ledger);
        assert_ledger_can_be_restored(court);
        Verdict verdict = {0};
        for (unsigned slot = 0; slot < SHARDS; slot++) {
            Wire in = wire_reader(answer(court, slot));
            verdict_wire(&in, &verdict);
            assert_true(wire_done(&in));
        }
        verdict_free(&verdict);
    }
    assert_in_range(accepted, 1, rounds - 1);
}

static void a_verdict_that_is_refused_changes_no_sheep(void **state) {
    Court *court = *state;
    Span whole = answer(court, 0);
    for (size_t size = 0; size < whole.size; size++)
        assert_false(apply(court, 0, damage_cut(&court->copy, whole, size)));
    assert_false(apply(court, 0, (Span){(const uint8_t[]){0}, 1}));
    unsigned refused = 0;
    for (int round = 0; round < 2000; round++) {
        uint64_t before = region_hash(court->wired->regions[0]);
        if (apply(court, 0, damage_mutate(&court->copy, whole, &court->rng)))
            continue;
        assert_int_equal(region_hash(court->wired->regions[0]), before);
        refused++;
    }
    assert_true(refused > 0);
}

static void a_verdict_on_sheep_that_have_gone_is_refused(void **state) {
    Court *court = *state;
    assert_true(apply(court, 0, answer(court, 0)));
    wired_regions_place(court->wired, &(SheepList){0}, NULL);
    assert_false(apply(court, 0, answer(court, 0)));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_census_cut_short_is_refused),
        TEST(a_slot_is_heard_once_and_must_exist),
        TEST(a_cell_off_the_map_or_too_many_sheep_are_refused),
        TEST(the_fullest_valley_has_room_for_its_last_flock),
        TEST(a_mutated_census_spoils_neither_the_ledger_nor_other_verdicts),
        TEST(a_verdict_that_is_refused_changes_no_sheep),
        TEST(a_verdict_on_sheep_that_have_gone_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The supply of sheep and the places of new dogs, against a ledger with no shards behind it. */
#include "common/games/sheep/sim/birth.h"
#include "common/games/sheep/spawn/spawner.h"
#include "common/games/sheep/valley/valley_file.h"
#include "common/games/sheep/world/terrain.h"
#include "common/math/vec.h"
#include "tests/support/seeded.h"

enum { DAY_TICKS = 3000 };

typedef struct {
    Valley valley;
    Layout layout;
    Terrain *terrain;
    SpawnPoints supply;
    Ledger ledger;
    Frame frame;
} Farm;

static void lay_out(Farm *farm) {
    uint32_t seed = seed_announced(5);
    valley_lay_out(&farm->valley, seed, &farm->layout);
    farm->terrain = terrain_create(&farm->layout);
    farm->supply = (SpawnPoints){&farm->valley.supply, &farm->layout, farm->terrain, .seed = seed};
}

static int set_up(void **state) {
    Farm *farm = *state = NEW(Farm, 1);
    Error error;
    assert_true(valley_load("arena", &farm->valley, &error));
    lay_out(farm);
    return 0;
}

static int tear_down(void **state) {
    Farm *farm = *state;
    spawn_points_free(&farm->supply);
    terrain_destroy(farm->terrain);
    layout_free(&farm->layout);
    ledger_free(&farm->ledger);
    frame_free(&farm->frame);
    free(farm);
    return 0;
}

static void tick(Farm *farm, Seat joins, bool dawn) {
    Frame *frame = &farm->frame;
    frame_clear(frame);
    frame->tick = farm->ledger.tick + 1;
    frame->dawn = dawn;
    frame->day = (Day){farm->ledger.day.number + 1, frame->tick + DAY_TICKS, DAY_PLAYING};
    for (Seat seat = 1; seat <= joins; seat++) {
        Join join = {.seat = seat,
                     .kind = KIND_BOT,
                     .place =
                         spawner_place_dog(&farm->supply, &farm->ledger, frame, (Placement){0})};
        *LIST_PUSH(&frame->joins) = join;
    }
    spawner_add_flocks(&farm->supply, &farm->ledger, frame);
    uint32_t next_id = dawn ? 0 : farm->ledger.next_entity;
    LIST_EACH (spawn, &frame->spawns) {
        const Spawn *release = spawn;
        assert_int_equal(release->first_id, next_id);
        next_id += release->count;
        assert_in_range(release->count, farm->valley.supply.flock_least,
                        farm->valley.supply.flock_most);
        assert_true(
            terrain_is_clear(farm->terrain, release->place, SPAWN_RADIUS_M(release->count)));
        assert_true(vec_distance(release->place, layout_fold_near(&farm->layout, release->place)) >=
                    farm->valley.supply.nearest_m - 0.01f);
    }
    ledger_apply(&farm->ledger, frame);
}

static void new_dogs_start_apart(void **state) {
    Farm *farm = *state;
    tick(farm, 100, true);
    LIST_EACH (one, &farm->frame.joins) {
        for (const Join *other = farm->frame.joins.items; other < one; other++)
            assert_true(vec_distance(one->place, other->place) > 20);
    }
}

static void people_start_near_the_fold_until_many_have(void **state) {
    Farm *farm = *state;
    tick(farm, 0, true);
    farm->frame.tick++;
    unsigned near = 0;
    for (unsigned person = 0; person < 600; person++) {
        Vec place = spawner_place_dog(&farm->supply, &farm->ledger, &farm->frame,
                                      (Placement){.is_person = true});
        near += vec_distance(place, layout_centre(&farm->layout)) < 170;
        assert_true(near > MIN(person, 50));
    }
    assert_true(near < 100);
}

static void a_share_comes_at_dawn_and_the_rest_over_the_day(void **state) {
    enum { DOGS = 100 };
    Farm *farm = *state;
    const SupplyRules *rules = &farm->valley.supply;
    tick(farm, DOGS, true);
    tick(farm, 0, true);
    float ration = (float)(DOGS * rules->sheep_per_dog), slack = (float)(2 * rules->flock_most);
    assert_true(rules->sheep_per_dog >= 30);
    assert_float_equal(farm->ledger.spawned, ration * rules->dawn_share, slack);
    for (unsigned passed = 1; passed < DAY_TICKS; passed++) {
        tick(farm, 0, false);
        farm->ledger.home = farm->ledger.spawned / 2;
        if (passed == DAY_TICKS / 2)
            assert_float_equal(farm->ledger.spawned, ration * (1 + rules->dawn_share) / 2, slack);
    }
    assert_float_equal(farm->ledger.spawned, ration, slack);
}

static void the_lowest_scorers_are_sent_flocks_first(void **state) {
    Farm *farm = *state;
    tick(farm, 200, true);
    LIST_EACH (entry, &farm->ledger.seats) {
        entry->score = entry->seat % 2 * 10;
        entry->game_state = farm->ledger.tick - 60 * TICKS_PER_S;
    }
    do
        tick(farm, 0, false);
    while (farm->frame.spawns.count == 0);
    LIST_EACH (spawn, &farm->frame.spawns) {
        const SeatEntry *dog = ledger_seat(&farm->ledger, spawn->seat);
        REQUIRE(dog != NULL);
        assert_int_equal(dog->score, 0);
        assert_float_equal(vec_distance(dog->place, spawn->place), 16, 4.01f);
    }
}

static void in_a_large_valley_the_waiting_dogs_take_turns(void **state) {
    Farm *farm = *state;
    const struct {
        Seat seats;
        unsigned turns;
    } cases[] = {{1, 1}, {3000, 1}, {3001, 2}, {50000, 17}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (Seat seat = 1; seat <= cases[i].seats; seat++)
            *LIST_AT(&farm->ledger.seats, seat) = (SeatEntry){.taken = true, .seat = seat};
        Bytes queued = {0};
        size_t count = 0;
        for (unsigned turn = 0; turn < cases[i].turns; turn++) {
            farm->ledger.tick += TICKS_PER_CENSUS;
            spawn_points_queue_dogs(&farm->supply, &farm->ledger, &(Frame){.tick = DAY_TICKS});
            assert_in_range(farm->supply.waiting.count, 1, 3000);
            LIST_EACH (dog, &farm->supply.waiting) {
                uint8_t *times = LIST_AT(&queued, dog->entry->seat);
                assert_int_equal(++*times, 1);
                count++;
            }
        }
        assert_int_equal(count, cases[i].seats);
        spawn_points_queue_dogs(&farm->supply, &farm->ledger, &(Frame){.dawn = true});
        assert_int_equal(farm->supply.waiting.count, cases[i].seats);
        LIST_FREE(&queued);
    }
}

static void a_full_valley_gets_smaller_flocks_farther_out(void **state) {
    Farm *farm = *state;
    const SupplyRules *rules = &farm->valley.supply;
    tick(farm, 250, true);
    uint32_t largest[2] = {0};
    float nearest_m[2] = {INFINITY, INFINITY};
    for (unsigned is_full = 0; is_full < 2; is_full++) {
        for (unsigned i = 0; i < DAY_TICKS / 3; i++) {
            uint32_t loose = rules->loose_most / (is_full ? 2 : 10);
            farm->ledger.home = farm->ledger.spawned - MIN(loose, farm->ledger.spawned);
            tick(farm, 0, false);
            LIST_EACH (spawn, &farm->frame.spawns) {
                float out_m = vec_distance(spawn->place, layout_centre(&farm->layout));
                nearest_m[is_full] = MIN(nearest_m[is_full], out_m);
                largest[is_full] = MAX(largest[is_full], spawn->count);
            }
        }
    }
    assert_in_range(largest[0], rules->flock_most - 5, rules->flock_most);
    assert_in_range(largest[1], rules->flock_least, (rules->flock_least + rules->flock_most) / 2);
    assert_true(nearest_m[0] < farm->layout.radius_m / 3);
    assert_true(nearest_m[1] > farm->layout.radius_m * 2 / 3);
}

static void a_latecomer_finds_sheep_however_many_have_gone_home(void **state) {
    Farm *farm = *state;
    tick(farm, 1, true);
    farm->ledger.spawned = farm->ledger.home = 100000;
    for (unsigned i = 0; i < TICKS_PER_S; i++)
        tick(farm, 0, false);
    assert_true(farm->ledger.spawned - farm->ledger.home >= 3 * farm->valley.supply.flock_most);
}

static void a_person_with_no_sheep_in_sight_gets_some_ahead_of_the_ration(void **state) {
    Farm *farm = *state;
    tick(farm, 2, true);
    farm->ledger.day.ends_at = UINT32_MAX; /* so that no more fall due */
    farm->ledger.seats.items[2].kind = KIND_PLAYER;
    uint32_t at_dawn = farm->ledger.spawned, first = 0;
    for (unsigned i = 0; i < 120 * TICKS_PER_S; i++) {
        tick(farm, 0, false);
        LIST_EACH (spawn, &farm->frame.spawns) {
            assert_int_equal(spawn->seat, 2);
            first = first ? first : farm->frame.tick;
        }
    }
    assert_in_range(first, 1, 6 * TICKS_PER_S);
    assert_in_range(farm->ledger.spawned - at_dawn, 1, 5 * farm->valley.supply.flock_most);
}

static void seat_people_among_ten_folds(Farm *farm) {
    valley_resize(&farm->valley, 2816);
    terrain_destroy(farm->terrain);
    spawn_points_free(&farm->supply);
    layout_free(&farm->layout);
    lay_out(farm);
    tick(farm, 100, true);
    farm->ledger.day.ends_at = UINT32_MAX;
    LIST_EACH (entry, &farm->ledger.seats)
        entry->kind = KIND_PLAYER;
}

static void each_fold_adds_a_person_served_at_once(void **state) {
    Farm *farm = *state;
    seat_people_among_ten_folds(farm);
    size_t most = 0;
    for (unsigned i = 0; i < 6 * TICKS_PER_S; i++) {
        tick(farm, 0, false);
        if (i > TICKS_PER_S)
            most = MAX(most, farm->frame.spawns.count);
    }
    assert_int_equal(most, 10);
}

static void only_the_last_flock_passes_the_limit_on_loose_sheep(void **state) {
    Farm *farm = *state;
    SupplyRules *rules = &farm->valley.supply;
    seat_people_among_ten_folds(farm);
    for (unsigned is_due = 0; is_due < 2; is_due++) {
        rules->sheep_per_dog *= is_due ? 10 : 1;
        uint32_t before = farm->ledger.spawned;
        rules->loose_most = before + rules->flock_most;
        for (unsigned i = 0; i < 6 * TICKS_PER_S; i++)
            tick(farm, 0, false);
        assert_in_range(farm->ledger.spawned, before + 1, rules->loose_most + rules->flock_most);
    }
}

static void a_kept_number_is_loose_after_every_tick(void **state) {
    Farm *farm = *state;
    SupplyRules *rules = &farm->valley.supply;
    rules->keep_loose = 5000;
    for (unsigned i = 0; i < 50; i++) {
        tick(farm, 0, i % 20 == 0);
        assert_in_range(farm->ledger.spawned - farm->ledger.home, 5000, 5000 + rules->flock_most);
        farm->ledger.home += i * 7;
    }
}

static void a_ledger_with_more_home_than_came_gets_no_more_than_an_empty_valley(void **state) {
    Farm *farm = *state;
    SupplyRules *rules = &farm->valley.supply;
    for (rules->keep_loose = 0; rules->keep_loose <= 500; rules->keep_loose += 500) {
        tick(farm, 1, true);
        farm->ledger.home = UINT32_MAX;
        for (unsigned i = 0; i < TICKS_PER_CENSUS; i++)
            tick(farm, 0, false);
        assert_true(farm->ledger.spawned < 5000);
    }
}

#define FARM_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FARM_TEST(new_dogs_start_apart),
        FARM_TEST(people_start_near_the_fold_until_many_have),
        FARM_TEST(a_share_comes_at_dawn_and_the_rest_over_the_day),
        FARM_TEST(the_lowest_scorers_are_sent_flocks_first),
        FARM_TEST(in_a_large_valley_the_waiting_dogs_take_turns),
        FARM_TEST(a_full_valley_gets_smaller_flocks_farther_out),
        FARM_TEST(a_latecomer_finds_sheep_however_many_have_gone_home),
        FARM_TEST(a_person_with_no_sheep_in_sight_gets_some_ahead_of_the_ration),
        FARM_TEST(each_fold_adds_a_person_served_at_once),
        FARM_TEST(a_ledger_with_more_home_than_came_gets_no_more_than_an_empty_valley),
        FARM_TEST(only_the_last_flock_passes_the_limit_on_loose_sheep),
        FARM_TEST(a_kept_number_is_loose_after_every_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

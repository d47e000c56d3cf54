/* Hands and their sheep. Every tick is played twice: on one region, and on four that meet at every
 * corner of every chunk and are restored from a checkpoint as they go. */
#include "common/games/sheep/sim/lift.h"

#include "common/games/sheep/valley/valley_file.h"
#include "common/games/sheep/world/dog.h"
#include "common/games/sheep/world/toss.h"
#include "common/math/vec.h"
#include "shard/region/borders.h"
#include "tests/support/seeded.h"
#include "tests/support/sheep/test_field.h"
#include "tests/support/sheep/wired_regions.h"

enum { ANN = 1, BOB = 2, EWE = 0, RAM = 1, RESTOCK_TICKS = 7 };

#define SLACK_M 0.01f

/* Of the pasture as it is built in: its fold is at (192, 192). */
static const Vec CORNER = {256, 224}, MID_CHUNK = {240, 240};
static const Vec EAST = {1, 0}, SOUTH_EAST = {0.70710678f, 0.70710678f};

typedef struct {
    Layout layout;
    WiredRegions *whole, *cut;
    Frame frame;
    Vec site;
} Game;

static void restock(WiredRegions *wired) {
    Bytes blobs = {0};
    for (unsigned slot = 0; slot < wired->count; slot++)
        borders_save(wired->regions[slot], &blobs);
    for (unsigned slot = 0; slot < wired->count; slot++) {
        Region *old = wired->regions[slot];
        Region *region = region_create(&old->world, old->seed, old->simd, &old->map, old->slot);
        Wire wire = wire_reader(span_of(&blobs));
        assert_true(borders_restore(region, &wire));
        wired->regions[slot] = region;
        region_destroy(old);
    }
    LIST_FREE(&blobs);
}

static void tick_with_map(Game *game, const Map *map) {
    game->frame.tick++;
    wired_regions_tick(game->whole, &game->frame, NULL);
    wired_regions_tick(game->cut, &game->frame, map);
    frame_clear(&game->frame);
    if (game->frame.tick % RESTOCK_TICKS == 0)
        restock(game->cut);
    assert_int_equal(wired_regions_hash(game->whole), wired_regions_hash(game->cut));
    const Ledger *ledger = &game->cut->ledger;
    assert_int_equal(wired_regions_sheep(game->cut)->count + ledger->home, ledger->spawned);
}

static void run(Game *game, unsigned ticks) {
    while (ticks-- > 0)
        tick_with_map(game, NULL);
}

static void release(Game *game, uint32_t id, uint16_t count, Vec place) {
    *LIST_PUSH(&game->frame.spawns) = (Spawn){id, count, place, SEAT_NONE};
}

static void join(Game *game, Seat seat, Vec place) {
    *LIST_PUSH(&game->frame.joins) = (Join){.seat = seat, .place = place};
}

/* Two sheep and two hands, each in its own quarter round `site`; and a pond, if it is not null. */
static Game *game_create(Vec site, const Obstacle *pond) {
    Game *game = NEW(Game, 1);
    Valley valley;
    Error error;
    assert_true(valley_load("pasture", &valley, &error));
    valley.ponds = valley.trees = 0;
    valley_lay_out(&valley, 1, &game->layout);
    if (pond)
        *LIST_PUSH(&game->layout.obstacles) = *pond;
    uint32_t seed = seed_announced(8);
    game->whole = wired_regions_create(&game->layout, &valley.marks, seed, 1);
    game->cut = wired_regions_create(&game->layout, &valley.marks, seed, 4);
    game->site = site;
    Map map = {0};
    map_chequer(&map, game->layout.side);
    tick_with_map(game, &map);
    map_free(&map);
    release(game, EWE, 1, vec_add(site, (Vec){0.7f, 0.7f}));
    release(game, RAM, 1, vec_add(site, (Vec){-0.7f, 0.7f}));
    join(game, ANN, vec_add(site, (Vec){-0.3f, -0.3f}));
    join(game, BOB, vec_add(site, (Vec){0.3f, -0.3f}));
    run(game, 1);
    return game;
}

static void game_destroy(Game *game) {
    wired_regions_destroy(game->whole);
    wired_regions_destroy(game->cut);
    layout_free(&game->layout);
    frame_free(&game->frame);
    free(game);
}

static Sheep sheep_with_id(Game *game, uint32_t id) {
    const SheepList *all = wired_regions_sheep(game->cut);
    LIST_EACH (sheep, all)
        if (sheep->id == id)
            return *sheep;
    fail_msg("sheep %u is gone", id);
    return (Sheep){0};
}

static unsigned lift_of(Game *game, uint32_t id) {
    return look_lift(sheep_with_id(game, id).look);
}

static Vec place_of(Game *game, uint32_t id) {
    Sheep sheep = sheep_with_id(game, id);
    return (Vec){sheep.x, sheep.y};
}

static Vec hand_of(const Game *game, Seat seat) {
    return wired_regions_dog(game->cut, seat)->motion.place;
}

static void give(Game *game, Seat seat, Input input) {
    *LIST_PUSH(&game->frame.steps) = (SeatInput){seat, input};
}

static Input grab(uint32_t id) {
    return (Input){.buttons = BUTTON_HOLD | BUTTON_GRAB, .grip.entity = id};
}

static Input swing(const Game *game, Vec offset) {
    return (Input){.buttons = BUTTON_SWING,
                   .grip.swing = toss_swing_for(&game->layout.hand, offset)};
}

static void play(Game *game, Seat seat, Input input) {
    give(game, seat, input);
    run(game, 1);
}

static void assert_near(Vec a, Vec b, float within_m) {
    assert_true(vec_distance(a, b) <= within_m);
}

static void assert_holds(Game *game, Seat seat, uint32_t id) {
    assert_int_equal(lift_of(game, id), LIFT_HELD);
    assert_int_equal(sheep_with_id(game, id).mark, seat);
    assert_near(place_of(game, id), hand_of(game, seat), 0);
}

/* Returns the ticks that it took, in none of which the sheep may go faster than `speed`. */
static unsigned await_lift(Game *game, uint32_t id, unsigned lift, float speed) {
    unsigned ticks = 0;
    for (; lift_of(game, id) != lift; ticks++) {
        assert_true(ticks < 20 * TICKS_PER_S);
        Vec before = place_of(game, id);
        run(game, 1);
        assert_near(place_of(game, id), before, speed * TICK_S + SLACK_M);
    }
    return ticks;
}

static void toss_ewe(Game *game, Vec offset) {
    play(game, ANN, grab(EWE));
    play(game, ANN, swing(game, offset));
    assert_true(lift_of(game, EWE) >= LIFT_FLYING);
}

static int start_game(void **state) {
    *state = game_create(*(const Vec *)*state, NULL);
    return 0;
}

static int end_game(void **state) {
    game_destroy(*state);
    return 0;
}

static void a_sheep_is_carried_slowly_and_set_down(void **state) {
    Game *game = *state;
    play(game, ANN, grab(EWE));
    Vec from = hand_of(game, ANN);
    for (int tick = 0; tick < TICKS_PER_S; tick++) {
        play(game, ANN, dog_aim(vec_scale(SOUTH_EAST, 100), BUTTON_HOLD));
        assert_holds(game, ANN, EWE);
    }
    Vec to = vec_along(from, SOUTH_EAST, game->layout.hand.carry_speed);
    Vec slow = vec_scale(EAST, game->layout.hand.least_swing - 0.1f);
    play(game, ANN, (Input){.aim_x = 900, .buttons = BUTTON_SWING, .grip.swing = swing_from(slow)});
    assert_near(place_of(game, EWE), to, SLACK_M);
    play(game, ANN, grab(EWE));
    assert_int_equal(await_lift(game, EWE, LIFT_NONE, 0) + 1, game->layout.hand.set_down_ticks);
}

static void a_toss_flies_as_its_swing_and_gust_say(void **state) {
    Game *game = *state;
    Input input = swing(game, vec_scale(SOUTH_EAST, 28));
    Flight flight = toss_launch(&game->layout.hand, hand_of(game, ANN), input.grip.swing);
    const uint32_t ticks = flight.ticks_left;
    Vec path[FLIGHT_TICKS_MAX + 1] = {0};
    give(game, ANN, grab(EWE));
    give(game, ANN, input);
    for (uint32_t flown = 1; flown <= ticks; flown++) {
        run(game, 1);
        path[flown] = place_of(game, EWE);
        assert_int_equal(lift_of(game, EWE),
                         flown < ticks ? lift_flying(ticks - flown) : LIFT_DAZED);
        give(game, BOB, grab(EWE));
    }
    Vec aim = flight_place(&flight, (float)ticks);
    assert_near(path[ticks], aim,
                toss_scatter_m(&game->layout.hand, vec_distance(flight.place, aim)) + SLACK_M);
    flight.gust = flight_gust_to(&flight, (float)ticks, path[ticks]);
    for (uint32_t flown = 1; flown <= ticks; flown++) {
        flight_step(&flight);
        assert_near(path[flown], flight.place, SLACK_M);
    }
    assert_int_equal(await_lift(game, EWE, LIFT_NONE, 0), game->layout.hand.landed_ticks);
    assert_int_equal(sheep_with_id(game, EWE).mark, ANN);
}

static void of_two_hands_on_one_sheep_the_lower_seat_has_it(void **state) {
    Game *game = *state;
    give(game, ANN, (Input){0});
    give(game, ANN, grab(EWE));
    play(game, BOB, grab(EWE));
    assert_holds(game, ANN, EWE);
    give(game, ANN, grab(EWE));
    play(game, BOB, swing(game, vec_scale(EAST, 20)));
    assert_holds(game, ANN, EWE);
}

static void a_held_sheep_cannot_be_taken_even_by_a_lower_seat(void **state) {
    Game *game = *state;
    play(game, BOB, grab(EWE));
    play(game, ANN, grab(EWE));
    assert_holds(game, BOB, EWE);
}

static void a_hand_has_one_sheep_and_reaches_only_so_far(void **state) {
    Game *game = *state;
    give(game, ANN, grab(EWE));
    play(game, ANN, grab(RAM));
    assert_holds(game, ANN, RAM);
    assert_int_equal(lift_of(game, EWE), LIFT_DAZED);
    await_lift(game, EWE, LIFT_NONE, 0);
    give(game, BOB, dog_aim((Vec){0, -100}, 0));
    give(game, BOB, dog_aim((Vec){0, -100}, 0));
    run(game, 1);
    play(game, BOB, grab(EWE));
    assert_int_equal(lift_of(game, EWE), LIFT_NONE);
}

static void a_holder_who_falls_silent_sets_it_down(void **state) {
    Game *game = *state;
    play(game, ANN, grab(EWE));
    run(game, game->layout.hand.idle_ticks - 1u);
    play(game, ANN, (Input){.buttons = BUTTON_HOLD});
    assert_int_equal(await_lift(game, EWE, LIFT_DAZED, 0), game->layout.hand.idle_ticks);
    await_lift(game, EWE, LIFT_NONE, 0);
    play(game, BOB, grab(EWE));
    assert_holds(game, BOB, EWE);
}

static void a_holder_who_leaves_sets_it_down_whoever_takes_the_seat(void **state) {
    Game *game = *state;
    play(game, ANN, grab(EWE));
    Vec place = place_of(game, EWE);
    *LIST_PUSH(&game->frame.leaves) = ANN;
    give(game, ANN, grab(RAM));
    join(game, ANN, layout_centre(&game->layout));
    run(game, 1);
    assert_int_equal(lift_of(game, EWE), LIFT_DAZED);
    assert_int_equal(lift_of(game, RAM), LIFT_NONE);
    assert_int_equal(sheep_with_id(game, EWE).mark, SEAT_NONE);
    assert_near(place_of(game, EWE), place, 0);
}

static void a_sheep_flies_on_when_its_tosser_leaves(void **state) {
    Game *game = *state;
    Vec aim = vec_along(hand_of(game, ANN), SOUTH_EAST, 6);
    toss_ewe(game, vec_scale(SOUTH_EAST, 6));
    *LIST_PUSH(&game->frame.leaves) = ANN;
    await_lift(game, EWE, LIFT_DAZED, game->layout.hand.full_launch);
    assert_near(place_of(game, EWE), aim, 0.5f);
    assert_int_equal(sheep_with_id(game, EWE).mark, SEAT_NONE);
}

static void dawn_or_a_hold_clears_hands_and_air_alike(void **state) {
    Game *game = *state;
    for (DayPhase phase = DAY_PLAYING; phase <= DAY_HELD; phase++) {
        play(game, BOB, grab(RAM));
        toss_ewe(game, vec_scale(SOUTH_EAST, 20));
        assert_holds(game, BOB, RAM);
        game->frame.dawn = true;
        game->frame.day = (Day){.number = 2, .phase = phase};
        if (phase == DAY_PLAYING)
            release(game, EWE, 2, game->site);
        for (int tick = 0; tick < 2 * TICKS_PER_S; tick++)
            play(game, BOB, (Input){.buttons = BUTTON_HOLD});
        const SheepList *all = wired_regions_sheep(game->cut);
        assert_int_equal(all->count, phase == DAY_PLAYING ? 2 : 0);
        LIST_EACH (sheep, all)
            assert_true(look_lift(sheep->look) == LIFT_NONE && sheep->mark == SEAT_NONE);
        assert_int_equal(game->cut->ledger.home, 0);
    }
}

/* The seed, the tick, the sheep and the inputs are the same each time. */
static void a_gust_turns_on_what_is_too_fine_for_a_client_to_see(void **state) {
    (void)state;
    Vec first = {0};
    float spread_m = 0;
    for (unsigned nudges = 0; nudges < 5; nudges++) {
        Game *game = game_create(vec_along(MID_CHUNK, EAST, 0.001f * (float)nudges), NULL);
        toss_ewe(game, vec_scale(SOUTH_EAST, 28));
        await_lift(game, EWE, LIFT_DAZED, 2 * game->layout.hand.full_launch);
        first = nudges ? first : place_of(game, EWE);
        spread_m = MAX(spread_m, vec_distance(first, place_of(game, EWE)));
        game_destroy(game);
    }
    assert_true(spread_m > 1);
}

static void a_sheep_wades_out_of_a_pond(void **state) {
    Obstacle pond = {OBSTACLE_POND, *(const Vec *)*state, 8};
    Game *game = game_create(vec_along(pond.centre, SOUTH_EAST, -12), &pond);
    toss_ewe(game, vec_scale(SOUTH_EAST, 12));
    await_lift(game, EWE, LIFT_DAZED, 2 * game->layout.hand.full_launch);
    assert_near(place_of(game, EWE), pond.centre, 4);
    assert_true(await_lift(game, EWE, LIFT_NONE, WADE_SPEED) > game->layout.hand.landed_ticks);
    run(game, 5 * TICKS_PER_S);
    assert_true(
        terrain_is_clear(sheep_of(game->cut->regions[0])->terrain, place_of(game, EWE), 0.4f));
    game_destroy(game);
}

/* From a corner, and from the middle of a chunk. */
static void a_sheep_tossed_over_the_edge_walks_back_in(void **state) {
    (void)state;
    const Vec sites[] = {{319, 319}, {370, 210}};
    for (size_t i = 0; i < COUNT_OF(sites); i++) {
        Game *game = game_create(sites[i], NULL);
        Vec fold = layout_centre(&game->layout);
        toss_ewe(game, vec_sub(sites[i], fold));
        await_lift(game, EWE, LIFT_DAZED, 2 * game->layout.hand.full_launch);
        assert_near(place_of(game, EWE), fold, game->layout.radius_m);
        assert_false(
            terrain_is_clear(sheep_of(game->cut->regions[0])->terrain, place_of(game, EWE), 0));
        await_lift(game, EWE, LIFT_NONE, WADE_SPEED);
        run(game, 5 * TICKS_PER_S);
        assert_true(
            terrain_is_clear(sheep_of(game->cut->regions[0])->terrain, place_of(game, EWE), 0.3f));
        game_destroy(game);
    }
}

/* The fold's centre is a corner. */
static void only_a_sheep_that_comes_down_in_the_fold_scores(void **state) {
    (void)state;
    Game *game = game_create((Vec){184, 192}, NULL);
    const Ledger *ledger = &game->cut->ledger;
    play(game, BOB, grab(RAM));
    toss_ewe(game, vec_scale(EAST, 22));
    for (int tick = 0; tick < 2 * TICKS_PER_S; tick++)
        play(game, BOB,
             dog_aim(vec_sub(layout_centre(&game->layout), hand_of(game, BOB)), BUTTON_HOLD));
    assert_int_equal(ledger->home, 0);
    play(game, BOB, (Input){0});
    assert_int_equal(ledger->seats.items[BOB].score, 1);

    await_lift(game, EWE, LIFT_NONE, 0);
    for (int tick = 0; tick < TICKS_PER_S; tick++)
        play(game, BOB, dog_aim(vec_sub(place_of(game, EWE), hand_of(game, BOB)), 0));
    play(game, BOB, grab(EWE));
    Vec near = vec_along(layout_centre(&game->layout), EAST, 8);
    for (int tick = 0; tick < 2 * TICKS_PER_S; tick++)
        play(game, BOB, dog_aim(vec_sub(near, hand_of(game, BOB)), BUTTON_HOLD));
    play(game, BOB, swing(game, vec_sub(layout_centre(&game->layout), hand_of(game, BOB))));
    run(game, 2 * TICKS_PER_S);
    assert_int_equal(ledger->seats.items[BOB].score, 2);
    assert_int_equal(ledger->seats.items[ANN].score, 0);
    game_destroy(game);
}

static int16_t wild_number(Rng *rng) {
    static const int16_t extremes[] = {INT16_MIN, INT16_MAX, 0};
    return rng_below(rng, 2) ? extremes[rng_below(rng, COUNT_OF(extremes))]
                             : (int16_t)rng_next(rng);
}

/* Mostly it keeps near sheep and names them, or it would never lift one. */
static Input wild_input(Rng *rng, Vec hand, const SheepList *sheep) {
    static const uint8_t grips[] = {0, BUTTON_SWING, BUTTON_HOLD, BUTTON_HOLD | BUTTON_GRAB};
    const Sheep *nearest = sheep->items;
    LIST_EACH (one, sheep)
        if (vec_distance(hand, sheep_place(one)) < vec_distance(hand, sheep_place(nearest)))
            nearest = one;
    Input input =
        dog_aim(vec_sub(sheep_place(nearest), hand), grips[rng_below(rng, COUNT_OF(grips))]);
    input.buttons |= rng_next(rng) & BUTTON_ACTION;
    if (rng_below(rng, 3) == 0) {
        input.aim_x = wild_number(rng);
        input.aim_y = wild_number(rng);
    }
    if (input.buttons & BUTTON_GRAB)
        input.grip.entity = rng_below(rng, 4) ? nearest->id : rng_number(rng);
    if (input.buttons & BUTTON_SWING) {
        input.grip.swing.x = wild_number(rng);
        input.grip.swing.y = wild_number(rng);
    }
    return input;
}

static float longest_move_m(const HandRules *rules, unsigned lift) {
    float flying_m = rules->full_launch * TICK_S;
    if (lift == LIFT_NONE)
        return SHEEP_LONGEST_MOVE_M + rules->reach_m + flying_m;
    if (lift == LIFT_HELD)
        return rules->carry_speed * TICK_S + flying_m;
    return lift == LIFT_DAZED ? WADE_SPEED * TICK_S : flying_m * (1 + 2 * rules->scatter);
}

static void no_input_moves_anything_faster_than_the_rules_allow(void **state) {
    enum { HANDS = 24, SHEEP = 120, TICKS = 600 };
    (void)state;
    Rng rng = rng_announced(9);
    Game *game = game_create((Vec){288, 288}, &(Obstacle){OBSTACLE_POND, {305, 290}, 6});
    const HandRules *rules = &game->layout.hand;
    release(game, RAM + 1, SHEEP, game->site);
    for (unsigned seat = BOB + 1; seat <= HANDS; seat++)
        join(game, (Seat)seat, rng_place(&rng, game->site, 20));
    run(game, 1);
    SheepList before = {0};
    Map map = {0};
    unsigned tossed = 0;
    for (unsigned tick = 0; tick < TICKS; tick++) {
        const SheepList *all = wired_regions_sheep(game->cut);
        LIST_COPY(&before, all);
        Vec hands[HANDS + 1];
        float reach_m[HANDS + 1] = {0};
        for (unsigned seat = 1; seat <= HANDS; seat++) {
            hands[seat] = hand_of(game, (Seat)seat);
            for (uint32_t steps = rng_below(&rng, AVATAR_STEPS_MAX + 1); steps > 0; steps--) {
                Input input = wild_input(&rng, hands[seat], &before);
                reach_m[seat] +=
                    TICK_S * (input.buttons & BUTTON_HOLD ? rules->carry_speed : rules->top_speed);
                give(game, (Seat)seat, input);
            }
        }
        map_scramble(&map, game->layout.side, 4, &rng);
        tick_with_map(game, rng_below(&rng, 5) ? NULL : &map);

        unsigned held[HANDS + 1] = {0};
        for (unsigned seat = 1; seat <= HANDS; seat++) {
            assert_near(hand_of(game, (Seat)seat), hands[seat], reach_m[seat] + SLACK_M);
            assert_int_equal(wired_regions_dog(game->cut, (Seat)seat)->signal, 0);
        }
        const Sheep *was = before.items;
        all = wired_regions_sheep(game->cut);
        LIST_EACH (sheep, all) {
            while (was->id != sheep->id)
                was++;
            unsigned lift = look_lift(sheep->look), old_lift = look_lift(was->look);
            assert_near(sheep_place(sheep), sheep_place(was),
                        longest_move_m(rules, old_lift) + SLACK_M);
            assert_true(sheep->fear == 0);
            assert_true(lift != LIFT_HELD || ++held[sheep->mark] == 1);
            tossed += lift >= LIFT_FLYING && old_lift < LIFT_FLYING;
        }
    }
    assert_true(tossed > 50);
    LIST_FREE(&before);
    map_free(&map);
    game_destroy(game);
}

#define AT(site, test, start, end)                                                                 \
    { #test " at " #site, test, start, end, (void *)&site }
#define AT_BOTH_SITES(test)                                                                        \
    AT(MID_CHUNK, test, start_game, end_game), AT(CORNER, test, start_game, end_game)

int main(void) {
    const struct CMUnitTest tests[] = {
        AT_BOTH_SITES(a_sheep_is_carried_slowly_and_set_down),
        AT_BOTH_SITES(a_toss_flies_as_its_swing_and_gust_say),
        AT_BOTH_SITES(of_two_hands_on_one_sheep_the_lower_seat_has_it),
        AT_BOTH_SITES(a_held_sheep_cannot_be_taken_even_by_a_lower_seat),
        AT_BOTH_SITES(a_hand_has_one_sheep_and_reaches_only_so_far),
        AT_BOTH_SITES(a_holder_who_falls_silent_sets_it_down),
        AT_BOTH_SITES(a_holder_who_leaves_sets_it_down_whoever_takes_the_seat),
        AT_BOTH_SITES(a_sheep_flies_on_when_its_tosser_leaves),
        AT_BOTH_SITES(dawn_or_a_hold_clears_hands_and_air_alike),
        cmocka_unit_test(a_gust_turns_on_what_is_too_fine_for_a_client_to_see),
        AT(MID_CHUNK, a_sheep_wades_out_of_a_pond, NULL, NULL),
        AT(CORNER, a_sheep_wades_out_of_a_pond, NULL, NULL),
        cmocka_unit_test(a_sheep_tossed_over_the_edge_walks_back_in),
        cmocka_unit_test(only_a_sheep_that_comes_down_in_the_fold_scores),
        cmocka_unit_test(no_input_moves_anything_faster_than_the_rules_allow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Brains against real sheep, through a player's view and inputs. */
#include "common/brain/brain.h"
#include "common/sim/vec.h"
#include "tests/support/party.h"
#include "tests/support/seeded.h"

enum { FLOCK = 30 };

typedef struct {
    Visitor *visitor;
    Brain *brain;
    bool gagged;
    unsigned barks;
} Player;

static Player player_join(Party *party, Hello hello, BrainConfig config) {
    return (Player){.visitor = party_join(party, 0, hello), .brain = brain_create(config)};
}

static const Snapshot *latest(const Player *player) {
    return &player->visitor->client.latest;
}

static float from_fold_m(const Player *player) {
    return vec_distance(latest(player)->dog.place, layout_centre(&player->visitor->client.layout));
}

static void play_snapshot(Party *party, Player *players, size_t count) {
    for (Player *player = players; player < players + count; player++) {
        Sight sight;
        assert_true(client_sight(&player->visitor->client, &sight));
        Input input = brain_think(player->brain, &sight);
        if (player->gagged)
            input.buttons = 0;
        player->barks += input.buttons & BUTTON_BARK;
        player->visitor->input = input;
    }
    party_run(party, TICKS_PER_SNAPSHOT);
}

/* One flock at a time, and it comes in beyond the last hedge. */
static Party *party_with_one_flock(const char *valley, uint32_t seed) {
    RoomConfig config = party_config(valley, FLOCK, seed);
    config.shards = 1;
    SupplyRules *supply = &config.lead.valley.supply;
    supply->flock_least = supply->flock_most = FLOCK;
    supply->nearest_m = 365;
    return party_create(config);
}

static FlockDot first_flock(Party *party, Visitor *watcher) {
    client_look(&watcher->client, (View){VIEW_WIDTH_M, VIEW_HEIGHT_M, .wants = WANT_OVERVIEW});
    PARTY_UNTIL(party, watcher->overview.flocks.count > 0);
    return watcher->overview.flocks.items[0];
}

/* Beside the flock, on the side toward the fold, which is the wrong one. */
static Hello hello_beside_flock(Party *party) {
    Visitor *watcher = party_join(party, 0, (Hello){.kind = KIND_WATCHER});
    FlockDot flock = first_flock(party, watcher);
    Vec place = {flock.x, flock.y};
    Vec inward = vec_unit(vec_sub(layout_centre(&watcher->client.layout), place));
    party_drop(party, watcher);
    return (Hello){.has_near = true, .near = vec_along(place, inward, 25)};
}

static void a_lone_dog_brings_a_flock_home_through_three_hedges(void **state) {
    for (uint32_t seed = 1; seed <= 3; seed++) {
        Party *party = party_with_one_flock(*state, seed);
        Player dog = player_join(party, hello_beside_flock(party), (BrainConfig){.seed = seed});
        while (latest(&dog)->score < FLOCK - 1) {
            assert_true(latest(&dog)->tick < 300 * TICKS_PER_S);
            play_snapshot(party, &dog, 1);
        }
        brain_destroy(dog.brain);
        party_destroy(party);
    }
}

/* A raider turns up beside an owner who has got a flock walking. Returns for how many snapshots
 * the owner kept it. */
static unsigned hold_out(uint32_t seed, bool gagged, unsigned *barks) {
    Party *party = party_with_one_flock("arena", seed);
    Player dogs[2] = {player_join(party, hello_beside_flock(party), (BrainConfig){.seed = seed})};
    dogs[0].gagged = gagged;
    for (Tick driven = 0; driven < 5 * TICKS_PER_S; play_snapshot(party, dogs, 1)) {
        assert_true(latest(dogs)->tick < 60 * TICKS_PER_S);
        driven += strcmp(brain_reason(dogs[0].brain), "drive") == 0 ? TICKS_PER_SNAPSHOT : 0;
    }

    Hello behind = {.has_near = true, .near = latest(&dogs[0])->dog.place};
    dogs[1] = player_join(party, behind, (BrainConfig){.seed = seed, .raider = true});
    Visitor *watcher = party_join(party, 0, (Hello){.kind = KIND_WATCHER});
    Seat raider = dogs[1].visitor->client.welcome.seat;
    unsigned held = 0;
    for (; held < 30 * TICKS_PER_S / TICKS_PER_SNAPSHOT &&
           first_flock(party, watcher).owner != raider;
         held++)
        play_snapshot(party, dogs, 2);
    *barks += dogs[0].barks;
    brain_destroy(dogs[0].brain);
    brain_destroy(dogs[1].brain);
    party_destroy(party);
    return held;
}

static void an_owner_that_barks_holds_off_a_raid_longer_than_one_that_cannot(void **state) {
    (void)state;
    SKIP_STATISTICS_UNDER_SANITIZERS();
    enum { RAIDS = 32 };
    unsigned barks = 0, held_barking = 0, held_gagged = 0;
    for (uint32_t seed = 1; seed <= RAIDS; seed++) {
        held_barking += hold_out(seed, false, &barks);
        held_gagged += hold_out(seed, true, &barks);
    }
    print_message("held for %u snapshots barking, %u gagged\n", held_barking, held_gagged);
    assert_true(barks >= RAIDS);
    /* It is about half as long again. Barks that did nothing would make the two equal. */
    assert_true(4 * held_barking > 5 * held_gagged);
}

static void leashed_dogs_stay_by_the_fold_and_bring_sheep_home(void **state) {
    (void)state;
    enum { DOGS = 12, LEASH_M = 150 };
    Party *party = party_create(party_config("crowd", 2000, 1));
    Player dogs[DOGS];
    for (uint32_t i = 0; i < DOGS; i++) {
        Vec near = vec_along((Vec){448, 448}, vec_bearing((float)i * TURN / DOGS), 140);
        dogs[i] = player_join(party, (Hello){.has_near = true, .near = near},
                              (BrainConfig){.seed = i, .raider = i % 2, .leash_m = LEASH_M});
    }
    while (party_status(party).home < 100) {
        assert_true(latest(dogs)->tick < 90 * TICKS_PER_S);
        play_snapshot(party, dogs, DOGS);
        for (size_t i = 0; i < DOGS; i++)
            assert_true(from_fold_m(&dogs[i]) < LEASH_M);
    }
    for (size_t i = 0; i < DOGS; i++)
        brain_destroy(dogs[i].brain);
    party_destroy(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_lone_dog_brings_a_flock_home_through_three_hedges, "arena"),
        cmocka_unit_test_prestate(a_lone_dog_brings_a_flock_home_through_three_hedges, "dale"),
        cmocka_unit_test(an_owner_that_barks_holds_off_a_raid_longer_than_one_that_cannot),
        cmocka_unit_test(leashed_dogs_stay_by_the_fold_and_bring_sheep_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

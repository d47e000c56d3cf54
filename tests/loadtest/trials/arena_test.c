/* The real game's trials, on few enough seeds to run with every change. */
#include "loadtest/trials/arena/arena_day.h"

#include "common/games/sheep/valley/valley.h"
#include "tests/support/trial_checks.h"

static void a_lone_dog_meets_the_checks_of_the_solo_trial(void **state) {
    (void)state;
    SKIP_STATISTICS_UNDER_SANITIZERS();
    /* A charging dog now and then scores nearly all, so its mean needs every seed. */
    assert_trial_met(&trial_solo, 3, (const char *[]){"charging_over_careful", NULL});
}

static DayFigures small_day(uint32_t raiders_percent) {
    enum { DOGS = 30 };
    LeadConfig config = match_config("dale", seed_announced(1));
    valley_resize(valley_of(&config.game), 448);
    config.day_ticks = 180 * TICKS_PER_S;
    config.house_dogs = DOGS;
    config.house = (HouseRules){SKILL_MIXED, raiders_percent};
    match_stock_at_dawn(&config, DOGS, 20);
    Match *match = match_start(&config);
    uint32_t at_dawn = match->ledger->spawned;
    DayFigures day = day_play(match);
    match_end(match);
    assert_true(day.sheep == at_dawn);
    print_message("%.0f%% home, %.0f markings, %.0f%% thefts\n", day.home_percent, day.markings,
                  day.thefts_percent);
    return day;
}

static void house_dogs_of_mixed_skill_bring_most_sheep_home_and_raiders_steal(void **state) {
    (void)state;
    DayFigures calm = small_day(0), raiding = small_day(100);
    assert_true(calm.home_percent > 50);
    assert_true(raiding.thefts_percent * raiding.markings >
                2 * calm.thefts_percent * calm.markings);
}

static void dogs_that_are_spread_over_three_folds_nearly_all_score(void **state) {
    (void)state;
    enum { DOGS = 30 };
    LeadConfig config = match_config("dale", seed_announced(1));
    valley_resize(valley_of(&config.game), 320);
    valley_resize(valley_of(&config.game), 560);
    assert_int_equal(valley_of(&config.game)->folds, 3);
    config.day_ticks = 150 * TICKS_PER_S;
    config.house_dogs = DOGS;
    config.house = (HouseRules){SKILL_SHARP, 0};
    Match *match = match_start(&config);
    DayFigures day = day_play(match);
    match_end(match);
    print_message("%.0f%% scored\n", day.scorers_percent);
    assert_true(day.scorers_percent > 75);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_dog_meets_the_checks_of_the_solo_trial),
        cmocka_unit_test(house_dogs_of_mixed_skill_bring_most_sheep_home_and_raiders_steal),
        cmocka_unit_test(dogs_that_are_spread_over_three_folds_nearly_all_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "deploy/cli/server/valley_sizing.h"

#include "common/config/valley_files.h"
#include "tests/support/fixture.h"
#include "tests/support/process/operating.h"
#include "tests/support/seeded.h"
#include "tests/support/waiting.h"

/* Starts the valley in the cluster's one directory, and stops it again. */
static void expect_valley(TestCluster *cluster, const char *flags, const char *valley) {
    Program *up = cluster_up(cluster, flags);
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 1));
    assert_int_equal(program_stop(up, SIGTERM), 0);
    if (!program_said(up, valley))
        fail_msg("%s: %s", flags, up->err);
}

static void a_new_valley_is_sized_for_its_seats_and_then_keeps_that_size(void **state) {
    expect_valley(*state, "--start-held --max-players 4000", "1792 m, 4 folds, 4000 seats");
    expect_valley(*state, "--max-players 9000", "1792 m, 4 folds, 9000 seats");
    expect_valley(*state, "--max-players 100", "1792 m, 4 folds, 100 seats");
    expect_valley(*state, "--max-players 9000 --seed 2 --start-held", "2688 m, 9 folds");
}

static void a_new_valley_gets_seats_for_its_size_and_an_older_one_does_not(void **state) {
    expect_valley(*state, "--start-held --size 1792", "4 folds, 4000 seats");
    expect_valley(*state, "--size 1792", "4 folds, 4000 seats");
    expect_valley(*state, "--start-held --size 2688 --max-players 2000", "9 folds, 2000 seats");
    expect_valley(*state, "--size 2688", "9 folds, 2000 seats");
}

static void a_valley_that_more_ground_would_not_help_keeps_its_size(void **state) {
    (void)state;
    const char *const names[] = {"pasture", "droves", "piano", "fjord"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        LeadConfig config = {.max_players = SEATS_MAX};
        assert_true(valley_file_load(names[i], &config.unsized, &(Error){""}));
        assert_int_equal(valley_sizing_width_m(&config), 0);
    }
}

static void stored_seats_still_open(void **state) {
    (void)state;
    Path path = fixture_path("format-3.checkpoint");
    Bytes file = file_read(&path);
    Setup setup = {0};
    Checkpoint checkpoint = {0};
    assert_int_equal(checkpoint_read(span_of(&file), &setup, &checkpoint), READ_WHOLE);
    assert_int_equal(setup.seats, 3000);
    world_free(&setup.world);
    checkpoint_free(&checkpoint);
    LIST_FREE(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(a_new_valley_is_sized_for_its_seats_and_then_keeps_that_size),
        CLUSTER_TEST(a_new_valley_gets_seats_for_its_size_and_an_older_one_does_not),
        cmocka_unit_test(a_valley_that_more_ground_would_not_help_keeps_its_size),
        cmocka_unit_test(stored_seats_still_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

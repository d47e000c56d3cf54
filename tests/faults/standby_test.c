/* The fault simulator, with standbys. */
#include "tests/support/faults/seeds.h"
#include "tests/support/faults/standby_run.h"
#include "tests/support/seeded.h"

enum { USUAL_SEEDS = UNDER_SANITIZERS ? 25 : 150 };
enum { SEEDS_TO_FIND_A_BUG = 300, SEEDS_TO_MEET_EVERYTHING = 100 };

static const char *run_seed(uint32_t seed, int planted_bug, void *totals) {
    static StandbyFailure failure;
    failure = standby_run(seed, planted_bug, totals);
    return failure.text;
}

static void nothing_shown_is_changed_or_lost(void **state) {
    (void)state;
    StandbyTotals totals = {0};
    bool is_enough =
        seeds_expect_passing(run_seed, USUAL_SEEDS, &totals) >= SEEDS_TO_MEET_EVERYTHING;
    for (unsigned fault = 0; fault < STANDBY_FAULT_COUNT; fault++)
        seeds_report(standby_fault_names[fault], totals.faults[fault], is_enough);
    seeds_report("takeovers by a standby", totals.takeovers, is_enough);
    seeds_report("leads that started from their disk", totals.restarts, is_enough);
    seeds_report("old leads still running at a takeover", totals.stale_leads, is_enough);
    seeds_report("swaps that won after they were given up on", totals.late_swaps, is_enough);
    seeds_report("frames thrown away", totals.frames_undone, is_enough);
    seeds_report("ticks", totals.ticks, is_enough);
    seeds_report("days stored", totals.days, is_enough);
    seeds_report("bans confirmed", totals.bans, is_enough);
    seeds_report("mirrored chunks compared", totals.chunks_compared, is_enough);
}

static void expect_found(FenceBug bug, const char *words) {
    seeds_expect_failure(run_seed, SEEDS_TO_FIND_A_BUG, bug, words, &(StandbyTotals){0});
}

static void planted_bugs_in_the_fencing_are_found(void **state) {
    (void)state;
    expect_found(FENCE_NOT_HELD, "were undone");
    expect_found(FENCE_DROPS_UNASKED, "were undone");
    expect_found(FENCE_DROPS_UNASKED, "the mirror of");
    expect_found(FENCE_SWAPS_BLINDLY, "were undone");
    expect_found(FENCE_UNLISTED_LEADS, "were undone");
    expect_found(FENCE_FORGETS_BANS, "a ban that was confirmed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_shown_is_changed_or_lost),
        cmocka_unit_test(planted_bugs_in_the_fencing_are_found),
    };
    if (getenv("TEST_SEED"))
        cmocka_set_test_filter("nothing_shown*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}

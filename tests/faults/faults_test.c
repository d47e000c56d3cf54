/* The fault simulator, with a lone lead. */
#include "tests/support/faults/seeds.h"
#include "tests/support/faults/sim_run.h"
#include "tests/support/seeded.h"

enum { USUAL_SEEDS = UNDER_SANITIZERS ? 25 : 200 };
enum { SEEDS_TO_FIND_A_PLANT = 20, SEEDS_TO_MEET_EVERYTHING = 25 };

static const char *run_seed(uint32_t seed, int planted_bug, void *totals) {
    static Outcome outcome;
    outcome = sim_run(seed, planted_bug, totals);
    return outcome.failure;
}

static void report_totals(const RunTotals *totals, bool is_enough) {
    for (unsigned fault = 0; fault < FAULT_COUNT; fault++)
        seeds_report(fault_names[fault], totals->fault_counts.faults[fault], is_enough);
    for (unsigned moment = 0; moment < MOMENT_COUNT; moment++)
        seeds_report(moment_names[moment], totals->fault_counts.moments[moment], is_enough);
    seeds_report("runs under a small data cap", totals->small_caps, is_enough);
    seeds_report("restarts that lost ticks to a power cut or a failed disk", totals->undos,
                 is_enough);
    seeds_report("ticks", totals->ticks, is_enough);
    seeds_report("days stored", totals->days, is_enough);
    seeds_report("points scored in them", totals->scored, is_enough);
    seeds_report("loads delivered", totals->deliveries, is_enough);
    seeds_report("seats resumed", totals->resumes, is_enough);
    seeds_report("players turned away at the limit", totals->refusals, is_enough);
    seeds_report("hashes compared", totals->hashes_compared, is_enough);
    seeds_report("mirrored chunks compared", totals->chunks_compared, is_enough);
}

static void nothing_is_lost_whatever_the_faults(void **state) {
    (void)state;
    RunTotals totals = {0};
    bool is_enough =
        seeds_expect_passing(run_seed, USUAL_SEEDS, &totals) >= SEEDS_TO_MEET_EVERYTHING;
    report_totals(&totals, is_enough);
}

static void a_seed_repeats(void **state) {
    (void)state;
    uint32_t seed = seed_announced(1);
    RunTotals first = {0}, second = {0};
    assert_int_equal(sim_run(seed, PLANT_NOTHING, &first).log_hash,
                     sim_run(seed, PLANT_NOTHING, &second).log_hash);
    assert_memory_equal(&first, &second, sizeof first);
}

static void expect_found(PlantedBug bug, const char *words) {
    seeds_expect_failure(run_seed, SEEDS_TO_FIND_A_PLANT, bug, words, &(RunTotals){0});
}

static void planted_bugs_are_found(void **state) {
    (void)state;
    expect_found(PLANT_NARROW_MARGIN, "the mirror of");
    expect_found(PLANT_UNSEEN_CHANGE, "the hash differs");
    expect_found(PLANT_DROPPED_APPEND, "were undone");
    expect_found(PLANT_DOUBLED_SCORE, "the scores of day");
    expect_found(PLANT_LOST_SHEEP, "sheep are unaccounted for");
    expect_found(PLANT_LAX_LIMIT, "pass the limit");
    expect_found(PLANT_SHORT_GRACE, "lost seat");
    expect_found(PLANT_CORRUPT_MIRROR, "the mirror of");
    expect_found(PLANT_LASTING_FREEZE, "a shard is out of work");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_lost_whatever_the_faults),
        cmocka_unit_test(a_seed_repeats),
        cmocka_unit_test(planted_bugs_are_found),
    };
    if (getenv("TEST_SEED"))
        cmocka_set_test_filter("nothing_is_lost*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}

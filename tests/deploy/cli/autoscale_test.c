#include "deploy/cli/server/autoscale.h"

#include "tests/support/seeded.h"

enum { CHECK_MS = 250, MOST = 8 };

typedef struct {
    Autoscale autoscale;
    unsigned shards, changes;
} Machine;

/* Each shard adds some work of its own, and can use no more than its core. */
static void run(Machine *machine, Rng *rng, float cores, unsigned time_ms) {
    for (unsigned elapsed_ms = 0; elapsed_ms < time_ms; elapsed_ms += CHECK_MS) {
        float shards = (float)machine->shards, noise = rng_between(rng, 0.8f, 1.2f);
        unsigned wanted = autoscale_decide(&machine->autoscale, machine->shards, MOST,
                                           MIN((cores + 0.03f * shards) * noise, shards), CHECK_MS);
        machine->changes += wanted != machine->shards;
        machine->shards = wanted;
    }
}

static void shards_follow_a_steady_load_up_and_down_and_then_stay(void **state) {
    (void)state;
    Rng rng = rng_announced(1);
    Machine machine = {.shards = 1};
    const struct {
        float cores;
        unsigned least, most;
    } loads[] = {{0.3f, 1, 1}, {0.7f, 2, 2}, {2, 5, 5}, {20, MOST, MOST}, {0.6f, 3, 4}, {0, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        run(&machine, &rng, loads[i].cores, 2 * MOST * AUTOSCALE_DRAIN_MS);
        assert_in_range(machine.shards, loads[i].least, loads[i].most);
        machine.changes = 0;
        run(&machine, &rng, loads[i].cores, 3600000);
        assert_int_equal(machine.changes, 0);
    }
}

static void a_short_burst_or_lull_changes_nothing(void **state) {
    (void)state;
    Rng rng = rng_announced(2);
    Machine machine = {.shards = 2};
    for (int round = 0; round < 20; round++) {
        run(&machine, &rng, 2, AUTOSCALE_ADD_MS - CHECK_MS);
        run(&machine, &rng, 0, AUTOSCALE_DRAIN_MS - CHECK_MS);
        run(&machine, &rng, 0.6f, AUTOSCALE_DRAIN_MS);
    }
    assert_int_equal(machine.changes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_follow_a_steady_load_up_and_down_and_then_stay),
        cmocka_unit_test(a_short_burst_or_lull_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "loadtest/report/figures.h"
#include "tests/support/rehearsal.h"
#include "tests/support/seeded.h"

static SwarmRecord record;

/* Starts again from three smooth steps, and gives the last. */
static Tally *last_step(void) {
    swarm_record_free(&record);
    record = rehearsal_record(1, 3);
    return &record.steps.items[2].tally;
}

static Measures *with_late_snapshots(void) {
    Measures *measures = &last_step()->measures;
    histogram_add(&measures->waits.gap_us, MILLISECONDS(180));
    measures->waits.late_snapshots = 1;
    return measures;
}

static void expect_verdict(const char *headline, const char *culprit, const char *advice) {
    int status;
    json_t *report = figures_of_record(&record, &(Thresholds){0}, &status);
    const char *gave_out = report_text(report, "verdict.gave_out");
    assert_string_equal(report_text(report, "verdict.headline"), headline);
    assert_string_equal(gave_out ? gave_out : "nothing", culprit);
    assert_non_null(strstr(report_text(report, "verdict.advice"), advice));
    assert_int_equal(report_figure(report, "bots"), report_figure(report, "verdict.holds"));
    assert_int_equal(status, EXIT_SUCCESS);
    json_decref(report);
}

/* Whether the bots happened to see sheep adds a warning to any verdict, and takes nothing from it.
 */
static void expect(const char *headline, const char *culprit, const char *advice) {
    expect_verdict(headline, culprit, advice);
    for (size_t i = 0; i < record.steps.count; i++)
        record.steps.items[i].tally.measures.sheep_seen = 0;
    expect_verdict(headline, culprit, advice);
    expect_verdict(headline, culprit, "use “hirsel start” first");
}

static void a_limit_that_was_not_found_is_called_a_floor(void **state) {
    (void)state;
    last_step();
    expect("It holds at least 300 players", "nothing", "more --bots");
    last_step()->interrupted = true;
    expect("It holds at least 200 players", "nothing", "run further");
    with_late_snapshots()->cpu = MILLISECONDS(9500);
    expect("It holds at least 200 players", "swarm", "several swarms");
    Measures *measures = with_late_snapshots();
    histogram_add(&measures->lag_us, MILLISECONDS(90));
    measures->holdups = 1;
    expect("It holds at least 200 players", "swarm", "several swarms");
}

static void a_slow_tick_is_a_shard_s_and_otherwise_lateness_is_a_gateway_s(void **state) {
    (void)state;
    with_late_snapshots()->ticks = 240;
    expect("It holds 200 players", "shard", "Add a shard");
    with_late_snapshots()->server = (ServerLoad){1, 0, 30000, .shard_load_us = 30000};
    expect("It holds 200 players", "shard", "Add a shard");
    with_late_snapshots()->server = (ServerLoad){1, 0, 25000, .shard_load_us = 9000};
    expect("It holds 200 players", "shard", "more cores");
    with_late_snapshots()->server = (ServerLoad){1, 0, 30000, .shard_load_us = 9000};
    expect("It holds 200 players", "gateway", "Add a gateway");
    last_step()->mismatches = 1;
    expect("It holds 200 players", "threshold", "threshold");
}

static void expect_refusal(const char *reason, const char *text, const char *culprit,
                           const char *advice) {
    Tally *tally = last_step();
    tally->refused = 5;
    rebuffs_note(&tally->rebuffs, "restarting", "rare", 1);
    rebuffs_note(&tally->rebuffs, reason, text, 9);
    expect("It holds 200 players", culprit, advice);
}

static void a_refusal_by_a_limit_names_the_setting(void **state) {
    (void)state;
    expect_refusal("full", "the valley is full", "limit", "--max-players");
    record.steps.items[2].tally.measures.cpu = MILLISECONDS(9500);
    expect("It holds 200 players", "limit", "--max-players");
    expect_refusal("HTTP 429", "Too many (--max-per-address).", "limit",
                   "Change --max-per-address,");
    expect_refusal("busy", "it cannot keep up", "shard", "Add a shard");
    expect_refusal("HTTP 502", "Bad Gateway", "gateway", "proxy");
    last_step()->refused = 5;
    rebuffs_note(&record.steps.items[2].tally.rebuffs, "code_wrong", "not it (--join-code)", 5);
    expect("It holds at least 200 players", "load", "with --code");
}

static void what_a_server_says_stays_text_however_much_it_varies(void **state) {
    (void)state;
    Tally *tally = last_step();
    tally->refused = 5;
    text_copy(tally->trouble, sizeof tally->trouble, "<script>{bots}%n");
    rebuffs_note(&tally->rebuffs, "<script>", "<script>\033[2J\xff{x}", 99);
    for (int i = 0; i < 26; i++)
        rebuffs_note(&tally->rebuffs, "full", (char[]){(char)('a' + i), 0}, 1);
    assert_int_equal(tally->rebuffs.items[REBUFF_KINDS_MAX - 1].count, 27 - (REBUFF_KINDS_MAX - 1));
    char *page = rehearsal_page(&record);
    assert_null(strstr(page, "<script"));
    assert_null(strpbrk(page, "\033\xff"));
    assert_non_null(strstr(page, "&#60;script&#62;{bots}%n"));
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_that_was_not_found_is_called_a_floor),
        cmocka_unit_test(a_slow_tick_is_a_shard_s_and_otherwise_lateness_is_a_gateway_s),
        cmocka_unit_test(a_refusal_by_a_limit_names_the_setting),
        cmocka_unit_test(what_a_server_says_stays_text_however_much_it_varies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "common/os/process.h"
#include "loadtest/report/figures.h"
#include "tests/support/sample_record.h"
#include "tests/support/seeded.h"

static SwarmRecord record;

/* Starts again from three smooth steps, and gives the last. */
static Counters *last_step(void) {
    swarm_record_free(&record);
    record = sample_record(1, 3);
    return &record.steps.items[2].counters;
}

static Measures *with_late_snapshots(void) {
    Measures *measures = &last_step()->measures;
    histogram_add(&measures->waits.gap_us, MILLISECONDS(180));
    measures->waits.late_snapshots = 1;
    return measures;
}

static void expect_verdict(const char *headline, const char *cause, const char *advice) {
    int status;
    json_t *report = figures_of_record(&record, &(Thresholds){0}, &status);
    const char *gave_out = report_text(report, "verdict.gave_out");
    assert_string_equal(report_text(report, "verdict.headline"), headline);
    assert_string_equal(gave_out ? gave_out : "nothing", cause);
    assert_non_null(strstr(report_text(report, "verdict.advice"), advice));
    assert_int_equal(report_figure(report, "bots"), report_figure(report, "verdict.holds"));
    assert_int_equal(status, EXIT_SUCCESS);
    json_decref(report);
}

/* Whether the bots happened to see sheep adds a warning to any verdict, and takes nothing from it.
 */
static void expect(const char *headline, const char *cause, const char *advice) {
    expect_verdict(headline, cause, advice);
    for (size_t i = 0; i < record.steps.count; i++)
        record.steps.items[i].counters.measures.entities_seen = 0;
    expect_verdict(headline, cause, advice);
    expect_verdict(headline, cause, "use “hirsel start” first");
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
    last_step()->disconnects = 150;
    expect("It holds 200 players", "gateway", "why the connections ended");
}

static void the_delay_that_the_swarm_adds_is_not_blamed_on_a_gateway(void **state) {
    (void)state;
    const struct {
        unsigned latency_ms, jitter_ms;
        const char *cause, *advice;
    } cases[] = {{600, 200, "threshold", "that threshold"},
                 {600, 100, "gateway", "Add a gateway"},
                 {800, 200, "gateway", "Add a gateway"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Histogram *latencies = &with_late_snapshots()->waits.latency_us;
        for (uint64_t left = latencies->count + 1; left > 0; left--)
            histogram_add(latencies, MILLISECONDS(cases[i].latency_ms));
        record.plan.network = (SlowNetwork){MILLISECONDS(300), MILLISECONDS(cases[i].jitter_ms)};
        expect("It holds 200 players", cases[i].cause, cases[i].advice);
    }
    char *page = sample_record_page(&record);
    assert_non_null(strstr(page, "300 to 500 ms on each round trip"));
    free(page);
}

/* Every bot waited that much longer once, and that many ticks were never made. */
static Measures *with_a_pause(unsigned pause_ms, unsigned ticks) {
    Measures *measures = with_late_snapshots();
    histogram_add(&measures->waits.gap_us, MILLISECONDS(67 + pause_ms));
    measures->ticks -= ticks;
    return measures;
}

static void a_lost_shard_is_not_taken_for_too_few_cores(void **state) {
    (void)state;
    with_a_pause(1000, 30);
    expect("It holds 200 players", "shard", "whether a shard was lost");
    with_a_pause(250, 6);
    expect("It holds 200 players", "shard", "whether a shard was lost");
    with_a_pause(1000, 30)->server = (ServerLoad){10, 0, 270000, .shard_load_us = 90000};
    expect("It holds 200 players", "shard", "whether a shard was lost");
    with_a_pause(250, 6)->server = (ServerLoad){10, 1, 294000, .shard_load_us = 90000};
    expect("It holds 200 players", "shard", "says which was lost");
    with_a_pause(5000, 150)->server = (ServerLoad){5, 0, 150000, .shard_load_us = 45000};
    expect("It holds 200 players", "shard", "whether a shard was lost");

    with_a_pause(250, 90);
    expect("It holds 200 players", "shard", "Add a shard");
    with_a_pause(1000, 0);
    expect("It holds 200 players", "gateway", "Add a gateway");
}

static void expect_fault(const char *headline, const char *cause, int wanted) {
    int status;
    json_t *report = figures_of_record(&record, &(Thresholds){0}, &status);
    assert_string_equal(report_text(report, "verdict.headline"), headline);
    assert_string_equal(report_text(report, "verdict.gave_out"), cause);
    assert_int_equal(status, wanted);
    json_decref(report);
    char *page = sample_record_page(&record);
    assert_non_null(strstr(page, "<header class=missed>"));
    assert_non_null(strstr(page, "wss://valley.example.org:443/ws"));
    free(page);
}

static void steps_that_held_do_not_make_up_for_a_server_that_is_gone_or_wrong(void **state) {
    (void)state;
    last_step()->outage = true;
    expect_fault("The server stopped answering with 300 bots", "outage", EXIT_FAILURE);
    record.steps.items[2].counters.interrupted = true;
    expect_fault("The server stopped answering with 300 bots", "outage", EXIT_FAILURE);
    last_step()->mismatches = 1;
    expect_fault("The server sent wrong data with 300 bots", "protocol", EXIT_THRESHOLD);
}

static void expect_refusal(const char *reason, const char *text, const char *cause,
                           const char *advice) {
    Counters *counters = last_step();
    counters->refused = 5;
    refusal_counts_add(&counters->refusals, "restarting", "rare", 1);
    refusal_counts_add(&counters->refusals, reason, text, 9);
    expect("It holds 200 players", cause, advice);
}

static void a_refusal_by_a_limit_names_the_setting(void **state) {
    (void)state;
    expect_refusal("full", "the valley is full", "limit", "--max-players");
    record.steps.items[2].counters.measures.cpu = MILLISECONDS(9500);
    expect("It holds 200 players", "limit", "--max-players");
    expect_refusal("HTTP 429", "Too many (--max-per-address).", "limit",
                   "Change --max-per-address,");
    expect_refusal("busy", "it cannot keep up", "shard", "Add a shard");
    expect_refusal("HTTP 502", "Bad Gateway", "gateway", "proxy");
    last_step()->refused = 5;
    refusal_counts_add(&record.steps.items[2].counters.refusals, "code_wrong",
                       "not it (--join-code)", 5);
    expect("It holds at least 200 players", "load", "with --code");
}

static void what_a_server_says_stays_text_however_much_it_varies(void **state) {
    (void)state;
    Counters *counters = last_step();
    counters->refused = 5;
    text_copy(counters->trouble, sizeof counters->trouble, "<script>{bots}%n");
    refusal_counts_add(&counters->refusals, "<script>", "<script>\033[2J\xff{x}", 99);
    for (int i = 0; i < 26; i++)
        refusal_counts_add(&counters->refusals, "full", (char[]){(char)('a' + i), 0}, 1);
    assert_int_equal(counters->refusals.items[REFUSAL_KINDS_MAX - 1].count,
                     27 - (REFUSAL_KINDS_MAX - 1));
    char *page = sample_record_page(&record);
    assert_null(strstr(page, "<script"));
    assert_null(strpbrk(page, "\033\xff"));
    assert_non_null(strstr(page, "&#60;script&#62;{bots}%n"));
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_that_was_not_found_is_called_a_floor),
        cmocka_unit_test(a_slow_tick_is_a_shard_s_and_otherwise_lateness_is_a_gateway_s),
        cmocka_unit_test(the_delay_that_the_swarm_adds_is_not_blamed_on_a_gateway),
        cmocka_unit_test(a_lost_shard_is_not_taken_for_too_few_cores),
        cmocka_unit_test(steps_that_held_do_not_make_up_for_a_server_that_is_gone_or_wrong),
        cmocka_unit_test(a_refusal_by_a_limit_names_the_setting),
        cmocka_unit_test(what_a_server_says_stays_text_however_much_it_varies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

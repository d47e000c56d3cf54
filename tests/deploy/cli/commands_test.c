#include "tests/support/process/cluster.h"
#include "tests/support/waiting.h"

static void wrong_usage_is_one_line_and_status_2(void **state) {
    TestCluster *cluster = *state;
    static const char *const cases[][2] = {
        {"statsu", "did you mean 'status'?"},
        {"up --shard 2", "unknown flag --shard; did you mean --shards?"},
        {"up --shards 65", "--shards: '65' is not a whole number from 1 to 64"},
        {"up --day 10", "--day: '10' is not a time"},
        {"up --valley nowhere", "nowhere"},
        {"up --config absent.ini", "cannot read absent.ini"},
        {"up now", "unexpected argument 'now'"},
        {"shard", "either --lead or --join"},
        {"gateway", "needs --join"},
        {"gateway --join", "--join needs a value"},
        {"status --admin 7401", "has no port"},
        {"status --\x1b[2J\n", "--\\x1b[2J\\x0a"},
        {"bench --simd fast", "not one of auto|off"},
        {"bench --size 64", "cannot be played at --size 64"},
        {"bench --config a.ini", "unknown flag --config"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Program program = program_start(&cluster->directory, "%s", cases[i][0]);
        if (program_wait(&program) != 2 || !strstr(program.err, cases[i][1]))
            fail_msg("`%s` said: %s", cases[i][0], program.err);
        assert_int_equal(occurrences(program.err, "\n"), 1);
        assert_string_equal(program.out, "");
        program_free(&program);
    }
}

static void every_command_explains_itself(void **state) {
    TestCluster *cluster = *state;
    static const char *const cases[][2] = {
        {"--help", "loadtest"},          {"--version", "hirsel " HIRSEL_VERSION},
        {"up --help", "--house-dogs N"}, {"shard -h", "--advertise"},
        {"help gateway", "--listen"},    {"status --help", "--json"},
        {"bench --help", "--ticks N"},   {"loadtest --help", "--bots N"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Program program = program_start(&cluster->directory, "%s", cases[i][0]);
        assert_int_equal(program_wait(&program), 0);
        assert_non_null(strstr(program.out, cases[i][1]));
        assert_string_equal(program.err, "");
        program_free(&program);
    }
}

static void status_without_a_lead_is_one_line_and_status_1(void **state) {
    TestCluster *cluster = *state;
    AddressText admin = address_text(&cluster->admin);
    Program program = program_start(&cluster->directory, "status --json --admin %s", admin.text);
    assert_int_equal(program_wait(&program), 1);
    Error expected;
    error_set(&expected, "hirsel: cannot reach the lead at %s: connection refused\n", admin.text);
    assert_string_equal(program.err, expected.text);
    assert_string_equal(program.out, "");
    program_free(&program);
}

static void bench_plays_a_field_with_its_own_flock_whatever_is_asked(void **state) {
    TestCluster *cluster = *state;
    Program program =
        program_start(&cluster->directory, "bench --valley merino --dogs 1 --ticks 1 --json");
    assert_int_equal(program_wait(&program), 0);
    json_t *report = program_json(&program);
    assert_int_equal(json_number_at(report, "loose"), 14);
    json_decref(report);
    program_free(&program);
}

static void bench_reports_every_figure_as_json(void **state) {
    TestCluster *cluster = *state;
    Program program = program_start(
        &cluster->directory,
        "bench --dogs 10 --sheep 300 --ticks 60 --shards 2 --gateways 2 --simd off --json");
    assert_int_equal(program_wait(&program), 0);
    json_t *report = program_json(&program);
    static const char *const positive[] = {"sheep",
                                           "tick_ms",
                                           "step_ms",
                                           "critical_ms",
                                           "gateway_ms",
                                           "bytes",
                                           "plain_bytes",
                                           "phases_ms.step",
                                           "moving_share",
                                           "lead_ms",
                                           "link_mbps.lead_out",
                                           "link_mbps.shard_in_max",
                                           "link_mbps.gateway_in_max"};
    for (size_t i = 0; i < COUNT_OF(positive); i++)
        assert_true(json_number_at(report, positive[i]) > 0);
    assert_true(json_number_at(report, "worst_critical_ms") >
                json_number_at(report, "critical_ms"));
    assert_int_equal(json_number_at(report, "dogs"), 10);
    assert_true(json_is_integer(json_object_get(report, "crossings")));
    assert_int_equal(json_string_length(json_object_get(report, "hash")), 16);
    assert_string_equal(json_string_value(json_object_get(report, "simd")), "scalar");
    assert_int_equal(json_array_size(json_object_get(report, "shard_ms")), 2);
    json_decref(report);
    program_free(&program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(wrong_usage_is_one_line_and_status_2),
        CLUSTER_TEST(every_command_explains_itself),
        CLUSTER_TEST(status_without_a_lead_is_one_line_and_status_1),
        CLUSTER_TEST(bench_plays_a_field_with_its_own_flock_whatever_is_asked),
        CLUSTER_TEST(bench_reports_every_figure_as_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

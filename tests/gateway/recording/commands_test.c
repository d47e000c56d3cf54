/* `hirsel record`, and a lead's own recordings, with real processes. */
#include "common/http/http_client.h"
#include "tests/support/process/operating.h"
#include "tests/support/process/raw_socket.h"
#include "tests/support/seeded.h"
#include "tests/support/waiting.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static long size_of(const TestCluster *cluster, const char *name) {
    struct stat about;
    return stat(scratch_path(&cluster->directory, name).text, &about) == 0 ? about.st_size : -1;
}

static size_t days_stored(const TestCluster *cluster) {
    json_t *scores = command_json(cluster, "scores --json", EXIT_SUCCESS);
    size_t days = json_array_size(json_object_get(scores, "days"));
    json_decref(scores);
    return days;
}

static void a_running_valleys_day_is_recorded_and_no_other_file_is_harmed(void **state) {
    TestCluster *cluster = *state;
    pen_up(cluster, 1, "--house-dogs 24 --day 3s");
    WAIT_UNTIL(days_stored(cluster) > 0);
    json_t *report = command_json(cluster, "record a.hirsel --day 1 --json", EXIT_SUCCESS),
           *stored = command_json(cluster, "scores --json", EXIT_SUCCESS);
    assert_int_equal(json_number_at(report, "day"), 1);
    assert_int_equal(json_number_at(report, "ticks"), 3 * TICKS_PER_S);
    assert_int_equal(json_number_at(report, "bytes"), size_of(cluster, "a.hirsel"));
    assert_true(json_equal(
        json_object_get(report, "standings"),
        json_object_get(json_array_get(json_object_get(stored, "days"), 0), "standings")));

    expect_command(cluster, "record a.hirsel --day 999", EXIT_FAILURE, "day 999 has not been");
    assert_int_equal(json_number_at(report, "bytes"), size_of(cluster, "a.hirsel"));
    expect_command(cluster, "record a.hirsel", EXIT_SUCCESS, "0:03 long");
    expect_command(cluster, "record hirsel-data/secret", EXIT_FAILURE, "is not a recording");
    expect_command(cluster, "record hirsel-data", EXIT_FAILURE, "is not an ordinary file");
    expect_command(cluster, "record nowhere/a.hirsel", EXIT_FAILURE, "No such file");
    expect_command(cluster, "record b.hirsel --data nowhere", EXIT_FAILURE, "nowhere");
    expect_command(cluster, "watch hirsel-data/secret --listen 127.0.0.1:0", EXIT_FAILURE,
                   "it is not a recording");
    json_decref(report);
    json_decref(stored);
}

/* The answer to a request for some of a recording's first bytes. */
static bool gateway_answers(const TestCluster *cluster, const char *target, const char *words) {
    char request[256], answer[1024] = "";
    (void)snprintf(request, sizeof request,
                   "GET %s HTTP/1.1\r\nHost: 127.0.0.1\r\nRange: bytes=2-7\r\n\r\n", target);
    int socket = raw_connect(&cluster->listen);
    raw_send(socket, request, strlen(request));
    assert_true(recv(socket, answer, sizeof answer - 1, MSG_WAITALL) > 0);
    close(socket);
    return strstr(answer, words) != NULL;
}

static void play_a_day(TestCluster *cluster, size_t day) {
    expect_command(cluster, "start --countdown 0s --length 1s --then-hold", EXIT_SUCCESS,
                   "has started");
    WAIT_UNTIL(days_stored(cluster) == day);
}

static void every_day_is_recorded_under_a_cap_and_served_to_those_with_the_code(void **state) {
    TestCluster *cluster = *state;
    Program *up = pen_up(cluster, 1,
                         "--house-dogs 4 --start-held --record-days --recordings-cap 1 "
                         "--join-code bracken --guard-watchers");
    play_a_day(cluster, 1);
    WAIT_UNTIL(gateway_answers(cluster, "/recordings/1.hirsel?code=bracken", "\r\n\r\nRSELRC"));
    assert_true(gateway_answers(cluster, "/recordings/1.hirsel?code=bracken", "bytes 2-7/*"));
    assert_true(gateway_answers(cluster, "/recordings/1.hirsel", " 403 "));
    assert_true(gateway_answers(cluster, "/recordings/1.hirsel?code=heather", " 403 "));
    assert_true(gateway_answers(cluster, "/recordings/2.hirsel?code=bracken", " 404 "));
    assert_true(gateway_answers(cluster, "/recordings/1/../../secret?code=bracken", " 404 "));
    assert_true(
        gateway_answers(cluster, "/results.json?day=1&code=bracken", "recordings/1.hirsel"));

    expect_command(cluster, "keep 1", EXIT_SUCCESS, "Day 1's recording is kept.");
    expect_command(cluster, "keep", EXIT_SUCCESS, " 0.1  yes");
    expect_command(cluster, "keep 9", EXIT_FAILURE, "Day 9 is not among the finished days");
    Path first = scratch_path(&cluster->directory, "hirsel-data/recordings/1.hirsel");
    assert_int_equal(truncate(first.text, 1000000), 0);
    play_a_day(cluster, 2);
    WAIT_UNTIL(program_said(up, "removed the oldest recordings, 1 of them"));
    assert_int_equal(size_of(cluster, "hirsel-data/recordings/2.hirsel"), -1);
    expect_command(cluster, "keep", EXIT_SUCCESS, "removed to stay under --recordings-cap");

    expect_command(cluster, "backup day.backup", EXIT_SUCCESS, "Wrote");
    expect_command(cluster, "restore day.backup --data restored", EXIT_SUCCESS, "Restored");
    assert_int_equal(size_of(cluster, "restored/recordings/1.hirsel"), 1000000);

    expect_command(cluster, "keep 1 --clear", EXIT_SUCCESS, "may be removed");
    expect_command(cluster, "keep 2", EXIT_SUCCESS, "will be recorded and kept");
    WAIT_UNTIL(size_of(cluster, "hirsel-data/recordings/1.hirsel") == -1);
    assert_true(size_of(cluster, "hirsel-data/recordings/2.hirsel") > 0);
}

static void a_recording_needs_the_present_code_even_if_anybody_may_watch(void **state) {
    TestCluster *cluster = *state;
    pen_up(cluster, 1, "--house-dogs 4 --start-held --record-days --join-code bracken");
    play_a_day(cluster, 1);
    WAIT_UNTIL(gateway_answers(cluster, "/recordings/1.hirsel?code=Bracken", "\r\n\r\nRSELRC"));
    assert_true(gateway_answers(cluster, "/recordings/1.hirsel", "Hirsel-Refusal: code_needed"));
    assert_true(gateway_answers(cluster, "/recordings/2.hirsel", " 403 "));
    assert_true(gateway_answers(cluster, "/results.json?day=1", " 200 "));

    expect_command(cluster, "code heather", EXIT_SUCCESS, "");
    assert_true(gateway_answers(cluster, "/recordings/1.hirsel?code=heather", " 206 "));
    assert_true(gateway_answers(cluster, "/recordings/1.hirsel?code=bracken", "code_wrong"));
    expect_command(cluster, "code --clear", EXIT_SUCCESS, "");
    WAIT_UNTIL(gateway_answers(cluster, "/recordings/1.hirsel", " 206 "));
}

static size_t times_recorded(Program *up) {
    const char *line = "day 1 is recorded";
    return program_said(up, line) ? occurrences(up->out, line) + occurrences(up->err, line) : 0;
}

static void a_request_during_a_recording_gets_another(void **state) {
    TestCluster *cluster = *state;
    Program *up = pen_up(cluster, 1, "--house-dogs 24 --start-held");
    play_a_day(cluster, 1);
    json_t *page = command_json(cluster, "admin --json", EXIT_SUCCESS);
    char pass[128];
    (void)snprintf(pass, sizeof pass, "Bearer %s",
                   json_string_value(json_object_get(page, "pass")));
    json_decref(page);
    for (int request = 0; request < 2; request++) {
        HttpResponse response;
        assert_true(http_call(&cluster->admin,
                              (HttpCall){"/record", "{\"day\": 1}", .authorization = pass},
                              &response, &(Error){""}));
        assert_int_equal(response.status, 200);
        LIST_FREE(&response.body);
        STEP_UNTIL(poll(NULL, 0, 1), size_of(cluster, "hirsel-data/recordings/1.making") >= 0 ||
                                         times_recorded(up) > 0);
        uint64_t began_by = clock_unix_ms();
        STEP_UNTIL(poll(NULL, 0, 1), clock_unix_ms() > began_by);
    }
    WAIT_UNTIL(times_recorded(up) == 2);
}

static void days_can_be_kept_after_the_valley_has_changed(void **state) {
    TestCluster *cluster = *state;
    Program *up = pen_up(cluster, 1, "--house-dogs 4 --day 1s");
    WAIT_UNTIL(days_stored(cluster) > 0);
    assert_int_equal(program_stop(up, SIGINT), 0);
    up = pen_up(cluster, 1, "--seed 2 --day 1s");
    WAIT_UNTIL(program_said(up, "can still be recorded"));
    size_t before = days_stored(cluster);
    WAIT_UNTIL(days_stored(cluster) > before + 1);
    expect_command(cluster, "keep 1", EXIT_SUCCESS, "will be recorded and kept");
    WAIT_UNTIL(program_said(up, "day 1 is recorded"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(a_running_valleys_day_is_recorded_and_no_other_file_is_harmed),
        CLUSTER_TEST(every_day_is_recorded_under_a_cap_and_served_to_those_with_the_code),
        CLUSTER_TEST(a_recording_needs_the_present_code_even_if_anybody_may_watch),
        CLUSTER_TEST(a_request_during_a_recording_gets_another),
        CLUSTER_TEST(days_can_be_kept_after_the_valley_has_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

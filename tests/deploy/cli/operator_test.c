/* What an operator's command says when the lead is slow, silent or gone, and afterwards. */
#include "tests/support/process/operating.h"
#include "tests/support/process/raw_socket.h"
#include "tests/support/waiting.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* An admin port that the test answers by hand, one connection at a time. */
typedef struct {
    Address address;
    int listener, connection;
} FakeLead;

static FakeLead fake_lead_open(const TestCluster *cluster) {
    scratch_write(&cluster->directory, "secret", "a secret that is long enough");
    FakeLead lead = {.address = raw_free_address()};
    lead.listener = raw_listen(&lead.address);
    return lead;
}

static Program command(const TestCluster *cluster, const FakeLead *lead, const char *line) {
    return program_start(&cluster->directory, "%s --admin %s --secret-file secret", line,
                         address_text(&lead->address).text);
}

/* `end` is how that request ends. */
static void await_request(FakeLead *lead, const char *start, const char *end) {
    WAIT_UNTIL(poll(&(struct pollfd){.fd = lead->listener, .events = POLLIN}, 1, 0) == 1);
    lead->connection = accept4(lead->listener, NULL, NULL, SOCK_CLOEXEC);
    Bytes request = {0};
    WAIT_UNTIL(!raw_receive(lead->connection, &request) || bytes_contain(&request, end));
    assert_true(bytes_contain(&request, start));
    LIST_FREE(&request);
}

static void answer_with(FakeLead *lead, int status, const char *body) {
    assert_true(dprintf(lead->connection, "HTTP/1.1 %d -\r\nContent-Length: %zu\r\n\r\n%s", status,
                        strlen(body), body) > 0);
    close(lead->connection);
}

static void answer(FakeLead *lead, const char *body) {
    answer_with(lead, 200, body);
}

static void serve(FakeLead *lead, const char *start, const char *body) {
    await_request(lead, start, start[0] == 'P' ? "}" : "\r\n\r\n");
    answer(lead, body);
}

static void expect_end(Program *program, int status, const char *words) {
    if (program_wait(program) != status || !program_said(program, words))
        fail_msg("wanted %d and \"%s\", but it said: %s%s", status, words, program->out,
                 program->err);
    program_free(program);
}

static void a_change_that_loses_its_answer_may_have_taken_effect(void **state) {
    FakeLead lead = fake_lead_open(*state);
    Program end = command(*state, &lead, "end");
    await_request(&lead, "POST /end", "}");
    close(lead.connection);
    expect_end(&end, EXIT_FAILURE, "may have taken effect");

    close(lead.listener);
    end = command(*state, &lead, "end");
    expect_end(&end, EXIT_FAILURE, "cannot reach the lead");
}

static void stand_by(FakeLead *lead, const char *start) {
    await_request(lead, start, start[0] == 'P' ? "}" : "\r\n\r\n");
    answer_with(lead, 503, "{\"error\": \"No.\", \"standby\": true, \"lead\": \"10.0.0.2:7401\"}");
}

static void lead_in_term(FakeLead *lead, int term) {
    char status[64];
    (void)snprintf(status, sizeof status, "{\"shards\": [], \"term\": %d}", term);
    serve(lead, "GET /status", status);
}

static Program command_for_both(const TestCluster *cluster, const FakeLead pair[2],
                                const char *line) {
    return program_start(&cluster->directory, "%s --admin %s,%s --secret-file secret", line,
                         address_text(&pair[0].address).text, address_text(&pair[1].address).text);
}

static void close_unasked(const FakeLead pair[2]) {
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(poll(&(struct pollfd){.fd = pair[i].listener, .events = POLLIN}, 1, 0), 0);
        close(pair[i].listener);
    }
}

static void a_change_goes_to_the_lead_of_the_highest_term_and_only_once(void **state) {
    FakeLead pair[] = {fake_lead_open(*state), fake_lead_open(*state)};
    Program end = command_for_both(*state, pair, "end");
    lead_in_term(&pair[0], 4);
    lead_in_term(&pair[1], 5);
    await_request(&pair[1], "POST /end", "}");
    close(pair[1].connection);
    expect_end(&end, EXIT_FAILURE, "may have taken effect");
    close_unasked(pair);
}

static void a_change_follows_a_takeover_and_is_never_left_with_a_frozen_lead(void **state) {
    FakeLead pair[] = {fake_lead_open(*state), fake_lead_open(*state)};
    Program end = command_for_both(*state, pair, "end");
    await_request(&pair[0], "GET /status", "\r\n\r\n");
    stand_by(&pair[1], "GET /status");
    close(pair[0].connection);

    stand_by(&pair[0], "GET /status");
    lead_in_term(&pair[1], 2);
    stand_by(&pair[1], "POST /end");

    lead_in_term(&pair[0], 3);
    stand_by(&pair[1], "GET /status");
    serve(&pair[0], "POST /end", "{\"done\": \"Ended.\"}");
    expect_end(&end, EXIT_SUCCESS, "Ended.");

    end = command(*state, &pair[1], "end");
    stand_by(&pair[1], "POST /end");
    expect_end(&end, EXIT_FAILURE, "a standby of the lead at 10.0.0.2:7401");
    close_unasked(pair);

    end = command_for_both(*state, pair, "end");
    expect_end(&end, EXIT_FAILURE, "connection refused; 127.0.0.1:");
}

static void a_proxy_in_the_environment_is_not_used(void **state) {
    FakeLead lead = fake_lead_open(*state);
    Address nobody = raw_free_address();
    assert_int_equal(setenv("http_proxy", address_text(&nobody).text, 1), 0);
    assert_int_equal(unsetenv("no_proxy") | unsetenv("NO_PROXY"), 0);
    Program end = command(*state, &lead, "end");
    assert_int_equal(unsetenv("http_proxy"), 0);
    serve(&lead, "POST /end", "{\"done\": \"Day 7 has ended.\"}");
    expect_end(&end, EXIT_SUCCESS, "Day 7 has ended");
    close(lead.listener);
}

static void an_answer_that_is_cut_short_or_not_http_is_named(void **state) {
    static const char *const cases[][2] = {
        {"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{", "the other end closed the connection"},
        {"SSH-2.0-OpenSSH\r\n", "the answer is not HTTP"},
    };
    FakeLead lead = fake_lead_open(*state);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Program bans = command(*state, &lead, "bans");
        await_request(&lead, "GET /bans", "\r\n\r\n");
        raw_send(lead.connection, cases[i][0], strlen(cases[i][0]));
        close(lead.connection);
        expect_end(&bans, EXIT_FAILURE, cases[i][1]);
    }
    close(lead.listener);
}

/* `status` starts last, so when it has given up, the others have waited longer than it did. */
static void what_needs_the_disk_is_waited_for_longer_than_a_status(void **state) {
    static const struct {
        const char *line, *start, *end, *answer, *words;
    } slow[] = {
        {"end", "POST /end", "}", "{\"done\": \"Day 7 has ended.\"}", "Day 7 has ended"},
        {"export --json", "GET /export", "\r\n\r\n", "{\"days\": []}", "days"},
        {"season --json", "GET /season", "\r\n\r\n", "{\"seasons\": []}", "seasons"},
        {"event", "GET /event", "\r\n\r\n", "{\"events\": []}", "no event"},
        {"keep", "GET /recordings", "\r\n\r\n", "{\"recordings\": []}", "No day has been"},
    };
    FakeLead leads[COUNT_OF(slow)];
    Program commands[COUNT_OF(slow)];
    for (size_t i = 0; i < COUNT_OF(slow); i++) {
        leads[i] = fake_lead_open(*state);
        commands[i] = command(*state, &leads[i], slow[i].line);
        await_request(&leads[i], slow[i].start, slow[i].end);
    }
    Program status = program_start(&((TestCluster *)*state)->directory, "status --admin %s",
                                   address_text(&leads[0].address).text);
    expect_end(&status, EXIT_FAILURE, "did not answer: no answer in 5 s");
    for (size_t i = 0; i < COUNT_OF(slow); i++) {
        answer(&leads[i], slow[i].answer);
        expect_end(&commands[i], EXIT_SUCCESS, slow[i].words);
        close(leads[i].listener);
    }
}

static Program start_drain(const TestCluster *cluster, FakeLead *lead, const char *line) {
    Program drain = command(cluster, lead, line);
    serve(lead, "GET /status",
          "{\"boot\": \"a\", \"shards\": [{\"id\": 1}, {\"id\": 4, \"pid\": 9}]}");
    serve(lead, "POST /drain", "{\"done\": \"It is draining.\"}");
    return drain;
}

static void a_drain_fails_if_the_lead_restarts_meanwhile(void **state) {
    FakeLead lead = fake_lead_open(*state);
    Program drain = start_drain(*state, &lead, "drain 4");
    serve(&lead, "GET /status", "{\"boot\": \"b\", \"shards\": [{\"id\": 1}]}");
    expect_end(&drain, EXIT_FAILURE, "the lead stopped before shard 4 was seen to go");

    drain = start_drain(*state, &lead, "drain 4");
    close(lead.listener);
    expect_end(&drain, EXIT_FAILURE, "the lead stopped before shard 4 was seen to go");
}

static void a_shard_that_is_lost_is_not_called_drained(void **state) {
    FakeLead lead = fake_lead_open(*state);
    Program drain = start_drain(*state, &lead, "drain 4");
    serve(&lead, "GET /status", "{\"boot\": \"a\", \"shards\": [{\"id\": 1}]}");
    serve(
        &lead, "GET /incidents",
        "{\"incidents\": [{\"kind\": \"shard_drained\", \"node\": 4}, {\"kind\": \"lead_started\"},"
        " {\"kind\": \"shard_lost\", \"node\": 4}, {\"kind\": \"shard_drained\", \"node\": 5}]}");
    expect_end(&drain, EXIT_FAILURE, "shard 4 was lost before it was drained");
    close(lead.listener);
}

static void draining_a_lead_that_is_not_saving_says_so(void **state) {
    FakeLead lead = fake_lead_open(*state);
    Program drain = start_drain(*state, &lead, "drain 1");
    serve(&lead, "GET /status", "{\"boot\": \"a\", \"saving\": false, \"shards\": [{\"id\": 1}]}");
    close(lead.listener);
    expect_end(&drain, EXIT_FAILURE, "the valley was not being saved");

    lead = fake_lead_open(*state);
    drain = start_drain(*state, &lead, "drain 1");
    close(lead.listener);
    expect_end(&drain, EXIT_FAILURE, "without saying whether the valley was saved");
}

static void backdate_journals(const TestCluster *cluster, time_t by_s) {
    glob_t journals;
    assert_int_equal(
        glob(scratch_path(&cluster->directory, "hirsel-data/*.journal").text, 0, NULL, &journals),
        0);
    struct timespec then = {.tv_sec = time(NULL) - by_s};
    for (size_t i = 0; i < journals.gl_pathc; i++)
        assert_int_equal(
            utimensat(AT_FDCWD, journals.gl_pathv[i], (struct timespec[]){then, then}, 0), 0);
    globfree(&journals);
}

static void incidents_outlast_the_lead_and_a_recovery_counts_its_outage(void **state) {
    enum { OUTAGE_S = 2000 };
    TestCluster *cluster = *state;
    Program *lead = pen_start_lead(cluster, "");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0) && status_number(cluster, "tick") > 5);
    json_t *before = command_json(cluster, "export --json", EXIT_SUCCESS); /* which saves them */
    char *boot = strdup(json_string_value(json_object_get(cluster->status, "boot")));
    program_stop(lead, SIGKILL);
    backdate_journals(cluster, OUTAGE_S);
    pen_start_lead(cluster, "");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    assert_string_not_equal(json_string_value(json_object_get(cluster->status, "boot")), boot);
    free(boot);

    static const char *const lines[] = {"incidents --json", "export --json"};
    static const char *const kinds[] = {"lead_started", "lead_started", "recovered"};
    /* A lead that is killed just after a save has nothing to replay. */
    size_t count = status_number(cluster, "recoveries") > 0 ? 3 : 2;
    for (size_t line = 0; line < COUNT_OF(lines); line++) {
        json_t *after = command_json(cluster, lines[line], EXIT_SUCCESS);
        const json_t *rows = json_object_get(after, "incidents");
        assert_true(json_array_size(rows) >= count);
        assert_true(json_equal(
            json_object_get(json_array_get(rows, 0), "at"),
            json_object_get(json_array_get(json_object_get(before, "incidents"), 0), "at")));
        for (size_t i = 0; i < count; i++) {
            const json_t *row = json_array_get(rows, i);
            assert_string_equal(json_string_value(json_object_get(row, "kind")), kinds[i]);
            assert_int_equal((int)json_number_at(row, "lasted_ms") / 1000 / OUTAGE_S, i > 0);
        }
        json_decref(after);
    }
    json_decref(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(a_change_that_loses_its_answer_may_have_taken_effect),
        CLUSTER_TEST(a_change_goes_to_the_lead_of_the_highest_term_and_only_once),
        CLUSTER_TEST(a_change_follows_a_takeover_and_is_never_left_with_a_frozen_lead),
        CLUSTER_TEST(a_proxy_in_the_environment_is_not_used),
        CLUSTER_TEST(an_answer_that_is_cut_short_or_not_http_is_named),
        CLUSTER_TEST(what_needs_the_disk_is_waited_for_longer_than_a_status),
        CLUSTER_TEST(a_drain_fails_if_the_lead_restarts_meanwhile),
        CLUSTER_TEST(a_shard_that_is_lost_is_not_called_drained),
        CLUSTER_TEST(draining_a_lead_that_is_not_saving_says_so),
        CLUSTER_TEST(incidents_outlast_the_lead_and_a_recovery_counts_its_outage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

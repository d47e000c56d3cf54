/* Moderators' passes, timed bans, the audit log and a pause, against real processes. */
#include "shard/moderation/moderation.h"
#include "tests/support/fixture.h"
#include "tests/support/process/operating.h"
#include "tests/support/waiting.h"

#include <stdio.h>

static void expect_said(const TestCluster *cluster, const char *line, const char *words) {
    expect_command(cluster, line, EXIT_SUCCESS, words);
}

typedef struct {
    char digits[65];
} Pass;

static Pass grant(const TestCluster *cluster, const char *line) {
    Pass pass;
    json_t *answer = command_json(cluster, line, EXIT_SUCCESS);
    text_copy(pass.digits, sizeof pass.digits, json_string_value(json_object_get(answer, "pass")));
    assert_non_null(strstr(json_string_value(json_object_get(answer, "url")), pass.digits));
    json_decref(answer);
    return pass;
}

static void expect_as(const TestCluster *cluster, Pass pass, const char *line, int status,
                      const char *words) {
    setenv("HIRSEL_PASS", pass.digits, true);
    expect_command(cluster, line, status, words);
    unsetenv("HIRSEL_PASS");
}

static size_t rows_in(const TestCluster *cluster, const char *key) {
    char line[32];
    (void)snprintf(line, sizeof line, "%s --json", key);
    json_t *answer = command_json(cluster, line, EXIT_SUCCESS);
    size_t count = json_array_size(json_object_get(answer, key));
    json_decref(answer);
    return count;
}

static void a_moderator_may_do_only_a_moderators_work_until_the_pass_is_revoked(void **state) {
    TestCluster *cluster = *state;
    pen_up(cluster, 1, "");
    bots_start(cluster, 1);
    Pass meg = grant(cluster, "grant Meg Ross --json");
    expect_command(cluster, "grant meg ross", EXIT_FAILURE, "has that name already");
    expect_command(cluster, "grant Host", EXIT_FAILURE, "Choose another");
    expect_command(cluster, "grant", 2, "needs a name");

    static const char *const allowed[][2] = {
        {"players", "bot 1"},
        {"rename 1 Fly", "is now called Fly"},
        {"kick 2 --reason rude", "kicked"},
        {"ban 3 --for 2h", "is banned for 2 h"},
        {"bans", "until 20"},
        {"block wolf", "Blocked 1"},
        {"announce Tea", "announced"},
        {"pause", "Day 1 is paused"},
        {"resume", "Day 1 goes on"},
        {"audit", "has been kicked. \"rude\""},
    };
    for (size_t i = 0; i < COUNT_OF(allowed); i++)
        expect_as(cluster, meg, allowed[i][0], EXIT_SUCCESS, allowed[i][1]);
    static const char *const refused[] = {
        "drain 1",   "backup x.backup", "end",        "hold",      "start",           "code",
        "code abcd", "export",          "moderators", "grant Tam", "revoke Meg Ross", "strike 1"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        expect_as(cluster, meg, refused[i], EXIT_FAILURE, "That is for the host");
    expect_command(cluster, "strike 1 --from-day 7", EXIT_FAILURE, "has no score in day 7");
    assert_int_equal(rows_in(cluster, "audit"), 8); /* nothing that was refused */
    expect_said(cluster, "audit", "Meg Ross: Day 1 is paused.");

    expect_said(cluster, "revoke meg ross", "no longer");
    expect_as(cluster, meg, "kick 1", EXIT_FAILURE, "may have been revoked");
    expect_command(cluster, "revoke meg ross", EXIT_FAILURE, "No moderator has that name");
    expect_command(cluster, "players --pass short", EXIT_FAILURE, "64 hexadecimal digits");
}

static void a_timed_ban_lifts_itself(void **state) {
    TestCluster *cluster = *state;
    pen_up(cluster, 1, "");
    expect_said(cluster, "ban 192.0.2.1", "192.0.2.1 is banned, which");
    expect_said(cluster, "ban 127.0.0.1 --for 2s", "is banned for 2 s");
    WAIT_UNTIL(rows_in(cluster, "bans") == 1);
    expect_said(cluster, "bans", "192.0.2.1");
    bots_start(cluster, 1);
}

static void a_word_that_is_blocked_again_does_not_count_against_the_limit(void **state) {
    TestCluster *cluster = *state;
    pen_start_lead(cluster, "");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    enum { AT_ONCE = 50 };
    for (size_t word = 0; word < BLOCKED_WORDS_MAX;) {
        char line[8 + 4 * AT_ONCE] = "block", *end = line + strlen(line);
        for (size_t i = 0; i < AT_ONCE; i++, word++) /* in letters of which no two look alike */
            end += snprintf(end, 5, " %c%c%c", "abdefghkpstxy"[word % 13],
                            "abdefghkpstxy"[word / 13 % 13], "abdefghkpstxy"[word / 169]);
        expect_said(cluster, line, "Blocked 50 words");
    }
    expect_said(cluster, "block aaa baa", "Blocked 2 words");
    expect_command(cluster, "block aaa wolf", EXIT_FAILURE, "At most 2000 words");
}

/* As tests/fixtures/moderation-2.backup also has it. */
static void expect_all_kept(TestCluster *cluster) {
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    expect_said(cluster, "status", "Day      1, paused with");
    expect_said(cluster, "moderators", "Meg");
    expect_said(cluster, "audit", "Meg: 192.0.2.0/24 is banned for 8760 h");
    expect_said(cluster, "incidents", "day 1    The lead started, ");
}

static void all_of_it_lasts_through_a_kill_and_a_backup(void **state) {
    TestCluster *cluster = *state;
    Program *lead = pen_start_lead(cluster, "");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    Pass meg = grant(cluster, "grant Meg --json"), tam = grant(cluster, "grant Tam --json");
    expect_as(cluster, meg, "ban 192.0.2.0/24 --for 8760h", EXIT_SUCCESS, "is banned");
    expect_as(cluster, meg, "announce Tea --for 1h", EXIT_SUCCESS, "announced");
    expect_said(cluster, "revoke Tam", "no longer");
    expect_as(cluster, meg, "pause", EXIT_SUCCESS, "paused");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    double remaining_s = status_number(cluster, "day.remaining_s");
    expect_said(cluster, "backup paused.backup", "");
    program_stop(lead, SIGKILL);
    expect_said(cluster, "restore paused.backup --data restored", "valley pen");

    static const char *const starts[] = {"", "--data restored --secret-file hirsel-data/secret"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        lead = pen_start_lead(cluster, starts[i]);
        expect_all_kept(cluster);
        assert_true(status_number(cluster, "day.remaining_s") == remaining_s);
        assert_string_equal(json_string_value(json_object_get(cluster->status, "announcement")),
                            "Tea");
        expect_as(cluster, meg, "bans", EXIT_SUCCESS, "until 20");
        expect_as(cluster, tam, "bans", EXIT_FAILURE, "may have been revoked");
        assert_int_equal(program_stop(lead, SIGTERM), 0);
    }
    json_decref(replay_faithfully(cluster, "--shards 2"));
}

static void moderation_and_a_journal_of_format_2_still_open(void **state) {
    TestCluster *cluster = *state;
    char line[sizeof(Path) + 16];
    (void)snprintf(line, sizeof line, "restore %s", fixture_path("moderation-2.backup").text);
    expect_said(cluster, line, "valley pen");
    pen_start_lead(cluster, "");
    expect_all_kept(cluster);
    expect_as(cluster, (Pass){"704a60ca85334a0aead737c9d3d70758a507aafc4f3b3ebef3d38d2b753dd36a"},
              "resume", EXIT_SUCCESS, "goes on");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(a_moderator_may_do_only_a_moderators_work_until_the_pass_is_revoked),
        CLUSTER_TEST(a_timed_ban_lifts_itself),
        CLUSTER_TEST(a_word_that_is_blocked_again_does_not_count_against_the_limit),
        CLUSTER_TEST(all_of_it_lasts_through_a_kill_and_a_backup),
        CLUSTER_TEST(moderation_and_a_journal_of_format_2_still_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

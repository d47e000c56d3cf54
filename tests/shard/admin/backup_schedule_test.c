/* The lead's own backups, against real processes. */
#include "common/http/http_client.h"
#include "tests/support/process/operating.h"
#include "tests/support/process/raw_socket.h"
#include "tests/support/waiting.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

/* Of those that a lead of this millennium has made. `newest` may be null. */
static size_t backups_in(const TestCluster *cluster, Path *newest) {
    glob_t found = {0};
    glob(scratch_path(&cluster->directory, "kept/hirsel-2*Z-????????.backup").text, 0, NULL,
         &found);
    size_t count = found.gl_pathc;
    if (newest && count > 0)
        text_copy(newest->text, sizeof newest->text, found.gl_pathv[count - 1]);
    globfree(&found);
    return count;
}

static double metric(const TestCluster *cluster, const char *name) {
    HttpResponse response;
    if (!http_call(&cluster->admin, (HttpCall){.path = "/metrics"}, &response, &(Error){""}))
        return -1;
    char start[80];
    (void)snprintf(start, sizeof start, "\n%s ", name);
    *LIST_PUSH(&response.body) = '\0';
    const char *line = strstr((const char *)response.body.items, start);
    double value = line ? strtod(line + strlen(start), NULL) : -1;
    LIST_FREE(&response.body);
    return value;
}

static void the_oldest_are_removed_and_no_other_file(void **state) {
    TestCluster *cluster = *state;
    Program *lead = pen_start_lead(cluster, "--backup-to kept --backup-every 1s --backup-keep 2");
    Path first;
    WAIT_UNTIL(backups_in(cluster, &first) > 0);
    char copy[sizeof first.text + 8];
    (void)snprintf(copy, sizeof copy, "kept/%s.copy", strrchr(first.text, '/') + 1);
    const char *const others[] = {"kept/monday.backup",
                                  "kept/hirsel-19990101T000000Z-00000000.backup", copy};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        scratch_write(&cluster->directory, others[i], "not the lead's");
    expect_command(cluster, "ban 192.0.2.1", EXIT_SUCCESS, "is banned");
    double enough = metric(cluster, "hirsel_backups_total") + 3;
    WAIT_UNTIL(metric(cluster, "hirsel_backups_total") >= enough);
    assert_int_equal(metric(cluster, "hirsel_backup_failures_total"), 0);
    assert_int_equal(program_stop(lead, SIGTERM), 0);
    Path newest;
    assert_int_equal(backups_in(cluster, &newest), 2);
    assert_int_not_equal(access(first.text, F_OK), 0);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_int_equal(access(scratch_path(&cluster->directory, others[i]).text, F_OK), 0);

    char line[sizeof newest.text + 32];
    (void)snprintf(line, sizeof line, "restore %s --data restored", newest.text);
    expect_command(cluster, line, EXIT_SUCCESS, "valley pen");
    pen_start_lead(cluster, "--data restored --backup-to kept --backup-every 1h");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0) &&
               metric(cluster, "hirsel_backup_last_success_timestamp_seconds") > 0);
    expect_command(cluster, "bans --data restored", EXIT_SUCCESS, "192.0.2.1");
    assert_int_equal(metric(cluster, "hirsel_backups_total"), 0); /* the next is not yet due */
}

static void a_failure_is_reported_until_a_backup_succeeds(void **state) {
    TestCluster *cluster = *state;
    Path obstacle = scratch_write(&cluster->directory, "kept", "a file is in the way");
    expect_command(cluster, "shard --lead --cluster 127.0.0.1:0 --backup-to kept --check-config", 2,
                   "backup-to: kept is not a directory");
    Program *lead = pen_start_lead(cluster, "--backup-to kept --backup-every 1s");
    WAIT_UNTIL(metric(cluster, "hirsel_backup_late") == 1);
    assert_int_equal(metric(cluster, "hirsel_backup_failing"), 1);
    WAIT_UNTIL(program_said(lead, "Not a directory") && program_said(lead, "is late"));
    expect_command(cluster, "status", EXIT_SUCCESS, "none yet; FAILING (see the lead's log); LATE");

    assert_int_equal(unlink(obstacle.text), 0);
    WAIT_UNTIL(metric(cluster, "hirsel_backups_total") > 0);
    assert_true(metric(cluster, "hirsel_backup_failing") == 0 &&
                metric(cluster, "hirsel_backup_late") == 0);
    json_t *answer = command_json(cluster, "incidents --json", EXIT_SUCCESS);
    char *incidents = json_dumps(answer, 0);
    assert_int_equal(occurrences(incidents, "backup_failed"), 1);
    assert_int_equal(occurrences(incidents, "backup_late"), 1);
    assert_int_equal(occurrences(incidents, "backing_up_again"), 1);
    free(incidents);
    json_decref(answer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(the_oldest_are_removed_and_no_other_file),
        CLUSTER_TEST(a_failure_is_reported_until_a_backup_succeeds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

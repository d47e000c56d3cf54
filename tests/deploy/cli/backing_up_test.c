/* `hirsel backup` and `hirsel restore`, with real processes. */
#include "common/cluster/secret.h"
#include "common/os/process.h"
#include "shard/storage/scores/score_store.h"
#include "tests/support/fixture.h"
#include "tests/support/process/operating.h"
#include "tests/support/process/raw_socket.h"
#include "tests/support/waiting.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGE_MB = 32 }; /* far more than sockets hold */

static Program *start_with_large_scores(TestCluster *cluster) {
    Path data = scratch_path(&cluster->directory, "hirsel-data");
    assert_int_equal(mkdir(data.text, 0700), 0);
    sqlite3 *store = score_store_open(scratch_path(&data, SCORES_FILE).text, true, &(Error){""});
    assert_true(sql_run(
        sql_prepare(store, "CREATE TABLE filler AS SELECT zeroblob(?1)", LARGE_MB << 20, 0), NULL));
    sqlite3_close(store);
    Program *lead = pen_start_lead(cluster, "");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    return lead;
}

static long peak_memory_kb(pid_t pid) {
    Path path;
    (void)snprintf(path.text, sizeof path.text, "/proc/%d/status", pid);
    Bytes status = file_read(&path);
    *LIST_PUSH(&status) = '\0';
    const char *line = strstr((const char *)status.items, "VmHWM:");
    long peak = line ? strtol(line + strlen("VmHWM:"), NULL, 10) : 0;
    LIST_FREE(&status);
    assert_true(peak > 0);
    return peak;
}

static void the_lead_never_holds_a_backup_whole(void **state) {
    TestCluster *cluster = *state;
    Program *lead = start_with_large_scores(cluster);
    long before_kb = peak_memory_kb(lead->pid);
    json_t *written = command_json(cluster, "backup copy --json", EXIT_SUCCESS);
    assert_true(json_number_at(written, "bytes") > LARGE_MB << 20);
    json_decref(written);
    if (!UNDER_SANITIZERS) /* which keep what is freed */
        assert_true(peak_memory_kb(lead->pid) < before_kb + LARGE_MB * 1024);
}

static int ask_for_backup(const TestCluster *cluster) {
    Secret secret;
    assert_true(secret_read(scratch_path(&cluster->directory, "hirsel-data/secret").text, &secret,
                            &(Error){""}));
    char request[256];
    (void)snprintf(request, sizeof request, "GET /backup HTTP/1.1\r\nAuthorization: %s\r\n\r\n",
                   secret_admin_pass(&secret).text);
    int socket = raw_connect(&cluster->admin);
    raw_send(socket, request, strlen(request));
    WAIT_UNTIL(poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, 0) == 1);
    return socket;
}

static void a_backup_that_is_not_taken_holds_up_no_saving_and_no_stop(void **state) {
    TestCluster *cluster = *state;
    Program *lead = start_with_large_scores(cluster);
    close(ask_for_backup(cluster));
    int unread = ask_for_backup(cluster);
    expect_command(cluster, "end", EXIT_SUCCESS, "Day 1 has ended");
    expect_command(cluster, "scores", EXIT_SUCCESS, "Day 1, ended");
    assert_int_equal(program_stop(lead, SIGTERM), 0);
    close(unread);
}

static void damaged_scores_do_not_replace_a_good_backup(void **state) {
    TestCluster *cluster = *state;
    start_with_large_scores(cluster);
    expect_command(cluster, "backup copy", EXIT_SUCCESS, "Wrote");
    static const uint8_t page[4096];
    int scores = open(scratch_path(&cluster->directory, "hirsel-data/" SCORES_FILE).text, O_WRONLY);
    assert_int_equal(pwrite(scores, page, sizeof page, LARGE_MB << 19), sizeof page);
    close(scores);
    expect_command(cluster, "backup copy", EXIT_FAILURE, "scores.db is damaged: ");
    expect_command(cluster, "restore copy --data again", EXIT_SUCCESS, "Restored");
}

static void no_command_writes_over_a_data_directorys_files(void **state) {
    TestCluster *cluster = *state;
    pen_up(cluster, 1, "");
    Path data = scratch_path(&cluster->directory, "hirsel-data");
    assert_int_equal(symlink(data.text, scratch_path(&cluster->directory, "link").text), 0);
    Path journal = data_newest_file(&data, true);
    const char *const targets[] = {"hirsel-data/scores.db",
                                   "link/scores.db-wal",
                                   "link/./secret",
                                   "link/restored-valley.ini",
                                   "link/1-1-0.checkpoint.damaged",
                                   journal.text};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        char line[sizeof(Path) + 64];
        (void)snprintf(line, sizeof line, "backup %s", targets[i]);
        expect_command(cluster, line, EXIT_FAILURE, "a data directory's own files");
    }
    char line[512];
    (void)snprintf(line, sizeof line, "loadtest %s --report link/scores.db",
                   address_text(&cluster->listen).text);
    expect_command(cluster, line, EXIT_FAILURE, "a data directory's own files");
    scratch_write(&cluster->directory, "key", "a secret that is kept elsewhere\n");
    expect_command(cluster, "backup ./key --secret-file key", EXIT_FAILURE, "choose another name");

    expect_command(cluster, "backup hirsel-data/monday", EXIT_SUCCESS, "Wrote");
    expect_command(cluster, "backup scores.db", EXIT_SUCCESS, "Wrote");
}

/* Backs a valley up in its second day, and starts a lead just as the restore says. */
static void follow_the_advice(TestCluster *cluster, const char *flags, const char *expected) {
    Program *lead = cluster_start_lead(cluster, flags);
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    scratch_write(&cluster->directory, "glen.ini", "edited while the valley runs");
    expect_command(cluster, "end", EXIT_SUCCESS, "has ended");
    expect_command(cluster, "backup copy", EXIT_SUCCESS, "without the cluster's secret");
    program_stop(lead, SIGKILL);

    Program restore = program_start(&cluster->directory, "restore copy --data again");
    assert_int_equal(program_wait(&restore), EXIT_SUCCESS);
    assert_true(program_said(&restore, "copy it to again/secret"));
    assert_true(program_said(&restore, expected));
    char *advice = strstr(restore.out, "--data again");
    assert_non_null(advice);
    lead = cluster_start_lead(cluster, strsep(&advice, "\n"));
    program_free(&restore);
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    assert_int_equal(status_number(cluster, "day.number"), 2);
    assert_false(program_said(lead, "ends here"));
}

static void the_hosts_own_valley_file_is_restored(void **state) {
    TestCluster *cluster = *state;
    static const char text[] = "; mine\n[valley]\nformat = 1\nbase = arena\nname = Glen Mor\n";
    scratch_write(&cluster->directory, "glen.ini", text);
    follow_the_advice(cluster, "--valley glen.ini --seed 3 --sheep 50",
                      "--valley again/restored-valley.ini --seed 3\n");
    Path path = scratch_path(&cluster->directory, "again/restored-valley.ini");
    Bytes restored = file_read(&path);
    assert_int_equal(restored.count, strlen(text));
    assert_memory_equal(restored.items, text, restored.count);
    LIST_FREE(&restored);
    expect_command(cluster, "restore copy --data Meg's", EXIT_SUCCESS, "--data 'Meg'\\''s' ");
}

static void a_built_in_valley_is_named_with_its_size(void **state) {
    follow_the_advice(*state, "--valley pasture --size 256",
                      "--valley pasture --size 256 --seed 1");
}

static void an_old_backup_says_that_it_lacks_the_valley_file(void **state) {
    TestCluster *cluster = *state;
    fixture_copy_data(&cluster->directory, "recorded");
    expect_command(cluster, "restore recorded/backup", EXIT_SUCCESS, "lacks that valley's file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(the_lead_never_holds_a_backup_whole),
        CLUSTER_TEST(a_backup_that_is_not_taken_holds_up_no_saving_and_no_stop),
        CLUSTER_TEST(damaged_scores_do_not_replace_a_good_backup),
        CLUSTER_TEST(no_command_writes_over_a_data_directorys_files),
        CLUSTER_TEST(the_hosts_own_valley_file_is_restored),
        CLUSTER_TEST(a_built_in_valley_is_named_with_its_size),
        CLUSTER_TEST(an_old_backup_says_that_it_lacks_the_valley_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

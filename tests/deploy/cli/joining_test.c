#include "tests/support/process/cluster.h"
#include "tests/support/process/raw_socket.h"
#include "tests/support/waiting.h"

#include <unistd.h>

static void a_shard_takes_ground_and_gives_it_back(void **state) {
    TestCluster *cluster = *state;
    Program *lead = cluster_start_lead(cluster, "--sheep 900");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    Program *shard = cluster_start_shard(cluster, "");
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 0));
    assert_int_equal(cluster_pid(cluster, "shards", 1), shard->pid);

    assert_int_equal(program_stop(shard, SIGTERM), 0);
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    const json_t *status = cluster->status;
    assert_int_equal(json_number_at(status, "recoveries"), 0);
    assert_true(json_number_at(status, "sheep.loose") > 0);
    assert_int_equal(json_number_at(status, "sheep.spawned"),
                     json_number_at(status, "sheep.loose") + json_number_at(status, "sheep.home"));
    assert_int_equal(program_stop(lead, SIGTERM), 0);
}

static void processes_may_start_before_the_lead_and_say_so_once(void **state) {
    TestCluster *cluster = *state;
    Program *early[] = {cluster_start_shard(cluster, ""), cluster_start_gateway(cluster, "")};
    for (size_t i = 0; i < COUNT_OF(early); i++)
        WAIT_UNTIL(program_said(early[i], "cannot reach the lead"));
    cluster_start_lead(cluster, "");
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 1));
    for (size_t i = 0; i < COUNT_OF(early); i++) {
        assert_int_equal(program_stop(early[i], SIGTERM), 0);
        assert_int_equal(occurrences(early[i]->err, "cannot reach"), 1);
    }
}

static void a_shard_that_keeps_redialling_complains_once(void **state) {
    TestCluster *cluster = *state;
    scratch_write(&cluster->directory, "secret", "a secret of fit length");
    int listener = raw_listen(&cluster->cluster);
    Program *shard = cluster_start_shard(cluster, "--secret-file secret");
    for (int dials = 0; dials < 4; dials++) {
        WAIT_UNTIL(poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, 0) == 1);
        close(accept(listener, NULL, NULL));
    }
    close(listener);
    assert_int_equal(program_stop(shard, SIGTERM), 0);
    assert_int_equal(occurrences(shard->err, "cannot reach the lead"), 1);
    assert_true(program_said(shard, address_text(&cluster->cluster).text));
}

static void a_wrong_secret_is_refused_by_name(void **state) {
    TestCluster *cluster = *state;
    Program *lead = cluster_start_lead(cluster, "");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    scratch_write(&cluster->directory, "guess", "not the secret at all\n");
    Program *guessers[] = {cluster_start_shard(cluster, "--secret-file guess"),
                           cluster_start_gateway(cluster, "--secret-file guess")};
    for (size_t i = 0; i < COUNT_OF(guessers); i++) {
        assert_int_equal(program_wait(guessers[i]), 1);
        assert_int_equal(occurrences(guessers[i]->err, "the cluster secret is wrong"), 1);
    }
    WAIT_UNTIL(program_said(lead, "the cluster secret is wrong"));
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(a_shard_takes_ground_and_gives_it_back),
        CLUSTER_TEST(processes_may_start_before_the_lead_and_say_so_once),
        CLUSTER_TEST(a_shard_that_keeps_redialling_complains_once),
        CLUSTER_TEST(a_wrong_secret_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

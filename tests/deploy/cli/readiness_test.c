#include "common/os/http_client.h"
#include "tests/support/cluster.h"
#include "tests/support/raw_socket.h"
#include "tests/support/waiting.h"

/* 0 if nothing answers. */
static int status_of(const Address *address, const char *path) {
    HttpResponse response;
    if (!http_fetch(address, "GET", path, "", &response, &(Problem){""}))
        return 0;
    LIST_FREE(&response.body);
    return response.status;
}

static void the_lead_is_ready_alone_and_a_shard_only_while_it_has_a_lead(void **state) {
    TestCluster *cluster = *state;
    Address monitor = raw_free_address();
    Problem flags;
    problem_set(&flags, "--monitor %s", address_text(&monitor).text);
    cluster_start_shard(cluster, flags.text);
    WAIT_UNTIL(status_of(&monitor, "/healthz") == 200);
    assert_int_equal(status_of(&monitor, "/readyz"), 503);
    assert_int_equal(status_of(&monitor, "/metrics"), 200);
    assert_int_equal(status_of(&monitor, "/status"), 404);

    Program *lead = cluster_start_lead(cluster, "");
    int first_answer;
    WAIT_UNTIL((first_answer = status_of(&cluster->admin, "/readyz")) != 0);
    assert_int_equal(first_answer, 200);
    WAIT_UNTIL(status_of(&monitor, "/readyz") == 200);

    program_stop(lead, SIGKILL);
    WAIT_UNTIL(status_of(&monitor, "/readyz") == 503);
    assert_int_equal(status_of(&monitor, "/healthz"), 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(the_lead_is_ready_alone_and_a_shard_only_while_it_has_a_lead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* cluster.h: a cmocka fixture for a cluster of real processes, with its own ports and directory. */
#pragma once

#include "common/net/address.h"
#include "tests/support/process/program.h"

enum { TEST_PROGRAMS_MAX = 8 };

typedef struct {
    Path directory;
    Address listen, cluster, admin;
    Program programs[TEST_PROGRAMS_MAX];
    size_t program_count;
    json_t *status; /* the last fetched */
} TestCluster;

int cluster_set_up(void **state);
int cluster_tear_down(void **state);
#define CLUSTER_TEST(test) cmocka_unit_test_setup_teardown(test, cluster_set_up, cluster_tear_down)

/* Each takes more flags. The first waits until the valley is open. */
Program *cluster_up(TestCluster *cluster, const char *flags);
Program *cluster_start_up(TestCluster *cluster, const char *flags);
Program *cluster_start_lead(TestCluster *cluster, const char *flags);
Program *cluster_start_shard(TestCluster *cluster, const char *flags);
Program *cluster_start_gateway(TestCluster *cluster, const char *flags);

/* False if the lead did not answer. */
bool cluster_fetch_status(TestCluster *cluster);

/* Fetches the status, and says whether the valley is ticking on just that many processes, with
 * ground on every shard. Any stall makes it false for a moment, so wait for it. */
bool cluster_runs_on(TestCluster *cluster, size_t shards, size_t gateways);

/* From the last status. `kind` is "shards" or "gateways". */
pid_t cluster_pid(const TestCluster *cluster, const char *kind, size_t index);

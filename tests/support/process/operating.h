/* operating.h: what an operator does to a TestCluster that plays in tests/fixtures/pen.ini. */
#pragma once

#include "tests/support/process/cluster.h"

enum { PEN_BOTS = 12 };

/* Each takes more flags, and the first waits until the valley runs on all of its shards. */
Program *pen_up(TestCluster *cluster, size_t shards, const char *flags);
Program *pen_start_lead(TestCluster *cluster, const char *flags);

/* From the last status. */
double status_number(const TestCluster *cluster, const char *key);

/* Waits for a lone lead that has taken up the recorded data, whose day has two seconds left. */
void expect_fixture_to_go_on(TestCluster *cluster);

/* Waits until half a second more has been played on that many shards and one gateway, by all the
 * bots, and checks meanwhile that every sheep is accounted for. */
void play_on(TestCluster *cluster, size_t shards);

Program *bots_start(TestCluster *cluster, size_t shards);
/* Ends their run, in which none lost its seat or saw anything amiss. */
void bots_finish(Program *swarm, unsigned disconnects);

/* Each runs a command to its end, in the cluster's directory, with HIRSEL_ADMIN set. The first
 * wants those words printed, and the second returns the JSON that was. */
void expect_command(const TestCluster *cluster, const char *line, int status, const char *words);
json_t *command_json(const TestCluster *cluster, const char *line, int status);

/* Today. A sheep with no mark comes home for nobody. */
bool has_scorer(const TestCluster *cluster);

/* The JSON of `hirsel replay`, which found no mismatch or gap. */
json_t *replay_faithfully(const TestCluster *cluster, const char *flags);

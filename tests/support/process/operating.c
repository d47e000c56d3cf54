#include "tests/support/process/operating.h"

#include "tests/support/fixture.h"
#include "tests/support/waiting.h"

#include <stdio.h>

enum { LINE_CAPACITY = 512 };

Program *pen_up(TestCluster *cluster, size_t shards, const char *flags) {
    char line[LINE_CAPACITY];
    (void)snprintf(line, sizeof line, "--valley %s --shards %zu %s", fixture_path("pen.ini").text,
                   shards, flags);
    Program *up = cluster_up(cluster, line);
    WAIT_UNTIL(cluster_runs_on(cluster, shards, 1));
    return up;
}

Program *pen_start_lead(TestCluster *cluster, const char *flags) {
    char line[LINE_CAPACITY];
    (void)snprintf(line, sizeof line, "--valley %s %s", fixture_path("pen.ini").text, flags);
    return cluster_start_lead(cluster, line);
}

double status_number(const TestCluster *cluster, const char *key) {
    return json_number_at(cluster->status, key);
}

void expect_fixture_to_go_on(TestCluster *cluster) {
    enum { DAY_TICKS = 3 * TICKS_PER_S };
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    double tick = status_number(cluster, "tick");
    assert_true(tick > DAY_TICKS);
    assert_int_equal(status_number(cluster, "day.number"),
                     FIXTURE_DAY + (tick > FIXTURE_DAY * DAY_TICKS));
}

static bool is_in_play(TestCluster *cluster, size_t shards) {
    if (!cluster_runs_on(cluster, shards, 1))
        return false;
    assert_int_equal(status_number(cluster, "sheep.spawned"),
                     status_number(cluster, "sheep.loose") + status_number(cluster, "sheep.home"));
    return status_number(cluster, "bots") == PEN_BOTS && status_number(cluster, "sheep.loose") > 0;
}

void play_on(TestCluster *cluster, size_t shards) {
    WAIT_UNTIL(is_in_play(cluster, shards));
    double until = status_number(cluster, "tick") + TICKS_PER_S / 2.0;
    WAIT_UNTIL(is_in_play(cluster, shards) && status_number(cluster, "tick") > until);
}

Program *bots_start(TestCluster *cluster, size_t shards) {
    REQUIRE(cluster->program_count < TEST_PROGRAMS_MAX);
    Program *swarm = &cluster->programs[cluster->program_count++];
    *swarm = program_start(&cluster->directory,
                           "loadtest %s --bots %d --ramp 100ms --duration 1h --decode-all --json",
                           address_text(&cluster->listen).text, PEN_BOTS);
    play_on(cluster, shards);
    return swarm;
}

/* Whether the run was valid is a matter of this machine's speed, and is not asked. */
void bots_finish(Program *swarm, unsigned disconnects) {
    program_stop(swarm, SIGINT);
    json_t *report = program_json(swarm);
    const struct {
        const char *key;
        double wanted;
    } figures[] = {{"joined", PEN_BOTS},     {"disconnects", disconnects},
                   {"resumed", disconnects}, {"seats_lost", 0},
                   {"mismatches", 0},        {"prediction_corrections", 0},
                   {"protocol_errors", 0}};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        if (json_number_at(report, figures[i].key) != figures[i].wanted)
            fail_msg("%s is not %.0f: %s", figures[i].key, figures[i].wanted, swarm->out);
    }
    assert_true(json_number_at(report, "verified") > 0);
    json_decref(report);
}

static Program run(const TestCluster *cluster, const char *line, int status) {
    setenv("HIRSEL_ADMIN", address_text(&cluster->admin).text, true);
    Program command = program_start(&cluster->directory, "%s", line);
    unsetenv("HIRSEL_ADMIN");
    int got = program_wait(&command);
    if (got != status)
        fail_msg("`%s` exited %d, not %d:\n%s%s", line, got, status, command.out, command.err);
    return command;
}

void expect_command(const TestCluster *cluster, const char *line, int status, const char *words) {
    Program command = run(cluster, line, status);
    if (!program_said(&command, words))
        fail_msg("`%s` did not say \"%s\":\n%s%s", line, words, command.out, command.err);
    program_free(&command);
}

json_t *command_json(const TestCluster *cluster, const char *line, int status) {
    Program command = run(cluster, line, status);
    json_t *object = program_json(&command);
    program_free(&command);
    return object;
}

bool has_scorer(const TestCluster *cluster) {
    json_t *answer = command_json(cluster, "standings --json", EXIT_SUCCESS);
    bool any = json_array_size(json_object_get(answer, "standings")) > 0;
    json_decref(answer);
    return any;
}

json_t *replay_faithfully(const TestCluster *cluster, const char *flags) {
    char line[LINE_CAPACITY];
    (void)snprintf(line, sizeof line, "replay --json %s", flags);
    json_t *report = command_json(cluster, line, EXIT_SUCCESS);
    assert_int_equal(json_number_at(report, "mismatches"), 0);
    assert_int_equal(json_number_at(report, "gaps"), 0);
    assert_true(json_number_at(report, "ticks") > 0);
    return report;
}

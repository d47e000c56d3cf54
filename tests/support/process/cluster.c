#include "tests/support/process/cluster.h"

#include "common/http/http_client.h"
#include "common/os/process.h"
#include "tests/support/process/raw_socket.h"
#include "tests/support/waiting.h"

int cluster_set_up(void **state) {
    process_start();
    TestCluster *cluster = *state = NEW(TestCluster, 1);
    cluster->directory = scratch_create();
    cluster->cluster = raw_free_address();
    cluster->admin = raw_free_address();
    cluster->listen = raw_free_address(); /* last, since more gateways take the ports after it */
    return 0;
}

int cluster_tear_down(void **state) {
    TestCluster *cluster = *state;
    for (size_t i = 0; i < cluster->program_count; i++)
        program_free(&cluster->programs[i]);
    json_decref(cluster->status);
    scratch_remove(&cluster->directory);
    free(cluster);
    return 0;
}

static Program *keep(TestCluster *cluster, Program program) {
    REQUIRE(cluster->program_count < TEST_PROGRAMS_MAX);
    cluster->programs[cluster->program_count] = program;
    return &cluster->programs[cluster->program_count++];
}

Program *cluster_start_up(TestCluster *cluster, const char *flags) {
    return keep(cluster,
                program_start(&cluster->directory, "up --listen %s --cluster %s --admin %s %s",
                              address_text(&cluster->listen).text,
                              address_text(&cluster->cluster).text,
                              address_text(&cluster->admin).text, flags));
}

Program *cluster_up(TestCluster *cluster, const char *flags) {
    Program *up = cluster_start_up(cluster, flags);
    WAIT_UNTIL(!process_is_running(up->pid) || program_said(up, "The valley is open"));
    if (!program_said(up, "The valley is open"))
        fail_msg("the valley did not open: %s", up->err);
    return up;
}

Program *cluster_start_lead(TestCluster *cluster, const char *flags) {
    return keep(cluster,
                program_start(&cluster->directory, "shard --lead --cluster %s --admin %s %s",
                              address_text(&cluster->cluster).text,
                              address_text(&cluster->admin).text, flags));
}

Program *cluster_start_shard(TestCluster *cluster, const char *flags) {
    return keep(cluster, program_start(&cluster->directory, "shard --join %s %s",
                                       address_text(&cluster->cluster).text, flags));
}

Program *cluster_start_gateway(TestCluster *cluster, const char *flags) {
    return keep(cluster, program_start(&cluster->directory, "gateway --join %s --listen %s %s",
                                       address_text(&cluster->cluster).text,
                                       address_text(&cluster->listen).text, flags));
}

bool cluster_fetch_status(TestCluster *cluster) {
    HttpResponse response;
    if (!http_call(&cluster->admin, (HttpCall){.path = "/status"}, &response, &(Error){""}))
        return false;
    json_decref(cluster->status);
    cluster->status = json_loadb((const char *)response.body.items, response.body.count, 0, NULL);
    LIST_FREE(&response.body);
    return true;
}

bool cluster_runs_on(TestCluster *cluster, size_t shards, size_t gateways) {
    if (!cluster_fetch_status(cluster))
        return false;
    const json_t *rows = json_object_get(cluster->status, "shards");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (json_number_at(json_array_get(rows, i), "chunks") == 0)
            return false;
    return json_array_size(rows) == shards &&
           json_array_size(json_object_get(cluster->status, "gateways")) == gateways &&
           json_is_false(json_object_get(cluster->status, "paused"));
}

pid_t cluster_pid(const TestCluster *cluster, const char *kind, size_t index) {
    const json_t *row = json_array_get(json_object_get(cluster->status, kind), index);
    pid_t pid = (pid_t)json_number_at(row, "pid");
    REQUIRE(pid > 1);
    return pid;
}

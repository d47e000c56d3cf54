/* `hirsel drain`: empties one shard, and waits until it has gone. */
#include "common/os/clock.h"
#include "common/os/http_client.h"
#include "common/os/log.h"
#include "common/os/process.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/operator.h"

enum { LOOK_EVERY_MS = 100, WAIT_S = 60 };

/* 0 if there is none. An id alone will not do, since a restarted lead gives them out again. */
static double pid_of_shard(const json_t *status, unsigned long id) {
    size_t index;
    const json_t *shard;
    json_array_foreach(json_object_get(status, "shards"), index, shard) {
        if (number_at(shard, "id") == (double)id)
            return number_at(shard, "pid");
    }
    return 0;
}

/* A lead that does not answer has gone only if it has closed its port. */
static bool has_gone(const Address *admin, unsigned long id, double pid) {
    HttpResponse response;
    Micros asked_at = clock_now();
    if (!http_fetch(admin, "GET", "/status", "", &response, &(Problem){""}))
        return id == LEAD_NODE && clock_now() - asked_at < MILLISECONDS(HTTP_CLIENT_MS) / 2;
    json_t *status = json_loadb((const char *)response.body.items, response.body.count, 0, NULL);
    bool gone = status && pid_of_shard(status, id) != pid;
    json_decref(status);
    LIST_FREE(&response.body);
    return gone;
}

static bool drain(const ServerSettings *settings, unsigned long id) {
    json_t *status = operator_fetch(settings, "/status", false, "shards");
    if (!status)
        return false;
    double pid = pid_of_shard(status, id);
    json_decref(status);

    Address admin;
    json_t *answer = operator_post(settings, "/drain", json_pack("{sI}", "shard", (json_int_t)id));
    if (!answer)
        return false;
    json_decref(answer);
    if (!operator_address(settings, &admin))
        return false;
    for (Micros until = clock_now() + SECONDS(WAIT_S); clock_now() < until; uv_sleep(LOOK_EVERY_MS))
        if (has_gone(&admin, id, pid))
            return true;
    complain("shard %lu has not been seen to go in %d s", id, WAIT_S);
    return false;
}

int drain_command(int argc, char **argv) {
    Usage usage = server_usage(
        "drain", FOR_OPERATOR | FOR_DRAIN,
        "Moves a shard's ground to the others without pausing play; the shard then exits.\n"
        "The lead, shard 1, saves the valley and exits, for its supervisor to start again.");
    ServerSettings settings = {0};
    int status;
    if (!settings_read(&usage, argc, argv, &settings, &status))
        return status;
    const char *given = settings.operands.count == 1 ? settings.operands.items[0] : "";
    unsigned long id = strlen(given) < 10 && given[strspn(given, "0123456789")] == '\0'
                           ? strtoul(given, NULL, 10)
                           : 0;
    if (id == 0) {
        complain("drain needs one shard's id, as `hirsel status` lists it");
        return EXIT_USAGE;
    }

    bool drained = drain(&settings, id);
    if (drained && settings.json)
        printf("{\"drained\": %lu}\n", id);
    else if (drained && id == LEAD_NODE)
        printf("The lead has stopped.\n");
    else if (drained)
        printf("Shard %lu is drained.\n", id);
    return drained ? EXIT_SUCCESS : EXIT_FAILURE;
}

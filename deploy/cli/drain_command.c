/* `hirsel drain`: empties one shard, and waits until it has gone. */
#include "common/os/log.h"
#include "common/os/process.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/operator.h"

enum { LOOK_EVERY_MS = 100, WAIT_S = 60 };

static bool lists_shard(const json_t *status, unsigned long id) {
    size_t index;
    const json_t *shard;
    json_array_foreach(json_object_get(status, "shards"), index, shard) {
        if (number_at(shard, "id") == (double)id)
            return true;
    }
    return false;
}

static bool wait_until_gone(const ServerSettings *settings, unsigned long id) {
    for (unsigned waited_ms = 0; waited_ms < WAIT_S * 1000; waited_ms += LOOK_EVERY_MS) {
        json_t *status = operator_fetch(settings, "/status", "shards");
        if (!status)
            return false;
        bool gone = !lists_shard(status, id);
        json_decref(status);
        if (gone)
            return true;
        uv_sleep(LOOK_EVERY_MS);
    }
    complain("shard %lu is still draining after %d s", id, WAIT_S);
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

    char path[48];
    (void)snprintf(path, sizeof path, "/drain?shard=%lu", id);
    Bytes answer = {0};
    bool drained = operator_ask(&settings, "POST", path, true, &answer) &&
                   (id == LEAD_NODE || wait_until_gone(&settings, id));
    LIST_FREE(&answer);
    if (drained && settings.json)
        printf("{\"drained\": %lu}\n", id);
    else if (drained && id == LEAD_NODE)
        printf("The lead is saving the valley and stopping.\n");
    else if (drained)
        printf("Shard %lu is drained.\n", id);
    return drained ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* `hirsel status`: asks the lead how the cluster is doing. */
#include "common/os/http_client.h"
#include "common/os/json.h"
#include "common/os/log.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/server_settings.h"

typedef struct {
    char text[HOST_CAPACITY];
} Word;

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static bool flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static Word word(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    Word out;
    text_escape(out.text, sizeof out.text, text ? text : "?");
    return out;
}

static void print_summary(const json_t *status) {
    const json_t *day = json_object_get(status, "day"), *sheep = json_object_get(status, "sheep");
    int remaining_s = (int)CLAMP(number(day, "remaining_s"), 0, INT_MAX);
    printf("Valley   tick %.0f, %.1f a second%s; %.0f recoveries; %s; hirsel %s\n",
           number(status, "tick"), number(status, "ticks_per_s"),
           flag(status, "paused") ? ", PAUSED" : "", number(status, "recoveries"),
           flag(status, "saving") ? "saving" : "not saving", word(status, "version").text);
    printf("Day      %.0f, with %d:%02d left\n", number(day, "number"), remaining_s / 60,
           remaining_s % 60);
    printf("Players  %.0f, %.0f of them bots; %.0f house dogs\n", number(status, "players"),
           number(status, "bots"), number(status, "house_dogs"));
    printf("Sheep    %.0f loose and %.0f home, of %.0f\n", number(sheep, "loose"),
           number(sheep, "home"), number(sheep, "spawned"));
}

static void print_processes(const json_t *status) {
    size_t index;
    const json_t *row;
    printf("\n%-7s %8s %7s %8s %6s %8s  %-14s %s\n", "SHARD", "PID", "CHUNKS", "SHEEP", "DOGS",
           "LOAD MS", "STATE", "HOST");
    json_array_foreach(json_object_get(status, "shards"), index, row) {
        char state[HOST_CAPACITY + 8];
        (void)snprintf(state, sizeof state, "%s%s", word(row, "state").text,
                       flag(row, "lead") ? ", lead" : "");
        printf("%-7.0f %8.0f %7.0f %8.0f %6.0f %8.2f  %-14s %s\n", number(row, "id"),
               number(row, "pid"), number(row, "chunks"), number(row, "sheep"), number(row, "dogs"),
               number(row, "load_ms"), state, word(row, "host").text);
    }
    printf("\n%-7s %8s %7s  %s\n", "GATEWAY", "PID", "PLAYERS", "HOST");
    json_array_foreach(json_object_get(status, "gateways"), index, row) {
        printf("%-7.0f %8.0f %7.0f  %s\n", number(row, "id"), number(row, "pid"),
               number(row, "players"), word(row, "host").text);
    }
}

static json_t *fetch_status(const Address *admin, Problem *problem) {
    HttpResponse response;
    if (!http_fetch(admin, "GET", "/status", &response, problem))
        return NULL;
    json_t *status = json_loadb((const char *)response.body.items, response.body.count, 0, NULL);
    LIST_FREE(&response.body);
    if (response.status == 200 && json_is_array(json_object_get(status, "shards")))
        return status;
    json_decref(status);
    problem_set(problem, "what answers there is not a lead's admin port");
    return NULL;
}

int status_command(int argc, char **argv) {
    Usage usage = server_usage("status", FOR_OPERATOR,
                               "Shows a running cluster's shards, gateways, players and load.");
    ServerSettings settings = {0};
    int exit_status;
    if (!settings_read(&usage, argc, argv, &settings, &exit_status))
        return exit_status;
    Problem problem;
    json_t *status = fetch_status(&settings.admin, &problem);
    if (!status) {
        complain("cannot reach the lead at %s: %s", address_text(&settings.admin).text,
                 problem.text);
        return EXIT_FAILURE;
    }
    if (settings.json) {
        json_print(status);
    } else {
        print_summary(status);
        print_processes(status);
    }
    json_decref(status);
    return EXIT_SUCCESS;
}

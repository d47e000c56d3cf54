/* `hirsel scores`: past days and the all-time table, from a running valley or its directory. */
#include "deploy/cli/commands.h"
#include "deploy/cli/operator/operator.h"
#include "shard/storage/scores/score_store.h"

static json_t *read_directory(const ServerSettings *settings) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" SCORES_FILE, settings->data);
    Error error;
    sqlite3 *store = score_store_open(path, false, &error);
    json_t *report = store ? score_store_json(store, settings->days, &error) : NULL;
    sqlite3_close(store);
    if (!report)
        complain("%s", error.text);
    return report;
}

static json_t *ask_lead(const ServerSettings *settings) {
    char path[32];
    (void)snprintf(path, sizeof path, "/scores?days=%u", settings->days);
    return operator_fetch(settings, path, false, "days");
}

/* The name goes last, since its width on a terminal is anyone's guess. */
static void print_table(const json_t *rows) {
    size_t count = json_array_size(rows);
    for (size_t i = 0; i < MIN(count, STANDINGS_MAX); i++) {
        const json_t *row = json_array_get(rows, i);
        SafeText name = text_at(row, "name"), kind = tag_of(row);
        bool tagged = json_object_get(row, "kind") && strcmp(kind.text, "player") != 0;
        printf("  %2s. %7.0f  %-6s %s\n", rank_of(row).text, number_at(row, "score"),
               tagged ? kind.text : "", name.text[0] ? name.text : "(no name)");
    }
    if (count > STANDINGS_MAX)
        printf("  and %zu more, which --json lists\n", count - STANDINGS_MAX);
    if (count == 0)
        printf("  nobody has scored\n");
}

static void print_report(const json_t *report) {
    JSON_EACH (day, json_object_get(report, "days")) {
        printf("Day %.0f, ended %s\n", number_at(day, "number"), text_at(day, "ended_at").text);
        print_table(json_object_get(day, "standings"));
        printf("\n");
    }
    const json_t *event = json_object_get(report, "event"),
                 *season = json_object_get(report, "season");
    if (event) {
        printf("Event from day %.0f: %s\n", number_at(event, "first_day"),
               text_at(event, "name").text);
        print_table(json_object_get(event, "standings"));
        printf("\n");
    }
    if (json_string_length(json_object_get(season, "name")) > 0)
        printf("Season from day %.0f: %s\n", number_at(season, "first_day"),
               text_at(season, "name").text);
    else
        printf("All time, over finished days and without bots or house dogs\n");
    print_table(json_object_get(report, "all_time"));
}

int scores_command(int argc, char **argv) {
    ServerSettings settings = operator_settings(
        FOR_OPERATOR | FOR_SCORES,
        "Shows finished days and the all-time table: the running valley's, or with\n"
        "--data, a directory's.",
        argc, argv);
    json_t *report = settings.data ? read_directory(&settings) : ask_lead(&settings);
    return operator_print(&settings, report, print_report);
}

/* `hirsel status`: asks the lead how the cluster is doing. */
#include "common/config/valley_files.h"
#include "common/text/counted.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/operator/operator.h"

#include <ctype.h>

static bool flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static void print_day(const json_t *day) {
    int remaining_s = (int)CLAMP(number_at(day, "remaining_s"), 0, INT_MAX);
    const char *then = flag(day, "then_hold") ? ", and then held" : "";
    SafeText phase = text_at(day, "phase");
    if (strcmp(phase.text, "held") == 0)
        printf("Day      held, until `hirsel start`\n");
    else if (strcmp(phase.text, "countdown") == 0)
        printf("Day      %.0f starts in %d:%02d%s\n", number_at(day, "number") + 1,
               remaining_s / 60, remaining_s % 60, then);
    else
        printf("Day      %.0f, %swith %d:%02d left%s\n", number_at(day, "number"),
               flag(day, "paused") ? "paused " : "", remaining_s / 60, remaining_s % 60, then);
}

/* A variant of the first game has a name of its own, and a lead of an older release gives none. */
static GameId game_of(const json_t *status) {
    GameId game = game_named(text_at(status, "game").text);
    return game < game_count ? game : 0;
}

static void print_leads(const json_t *status) {
    const json_t *standbys = json_object_get(status, "standbys");
    if (number_at(status, "term") == 0)
        return;
    printf("Lead     term %.0f%s%s\n", number_at(status, "term"),
           json_array_size(standbys) ? "" : "; NO STANDBY",
           flag(status, "record_reachable") ? "" : "; CANNOT REACH THE RECORD");
    JSON_EACH (standby, standbys)
        printf("Standby  %s, pid %.0f; %s\n", text_at(standby, "host").text,
               number_at(standby, "pid"), flag(standby, "in_sync") ? "in sync" : "NOT IN SYNC");
}

static void print_backups(const json_t *backups) {
    if (!json_is_object(backups))
        return;
    bool any = json_is_string(json_object_get(backups, "last_at"));
    printf("Backups  %s%s%s%s\n", any ? "last at " : "none yet",
           any ? text_at(backups, "last_at").text : "",
           flag(backups, "failing") ? "; FAILING (see the lead's log)" : "",
           flag(backups, "late") ? "; LATE" : "");
}

static void print_summary(const json_t *status) {
    GameId game = game_of(status);
    const json_t *sheep = json_object_get(status, "sheep");
    const json_t *tick = json_object_get(status, "tick_ms");
    printf("Valley   tick %.0f, %.1f a second%s; %s; %s; hirsel %s\n", number_at(status, "tick"),
           number_at(status, "ticks_per_s"), flag(status, "paused") ? ", PAUSED" : "",
           counted(number_at(status, "recoveries"), "recoveries").text,
           flag(status, "saving") ? "saving" : "NOT BEING SAVED (see the lead's log)",
           text_at(status, "version").text);
    printf("Ticks    %.1f ms each, and %.1f at worst%s\n", number_at(tick, "mean"),
           number_at(tick, "worst"), flag(status, "slow") ? "; RUNNING SLOW" : "");
    print_leads(status);
    print_backups(json_object_get(status, "backups"));
    print_day(json_object_get(status, "day"));
    char house[32];
    (void)snprintf(house, sizeof house, "house %s", game_tools[game]->avatars);
    printf("Players  %.0f, %.0f of them %s; %.0f away; %s\n", number_at(status, "players"),
           number_at(status, "bots"), number_at(status, "bots") == 1 ? "a bot" : "bots",
           number_at(status, "away"), counted(number_at(status, "house_dogs"), house).text);
    FIGURES_EACH (figure, game)
        printf("Play     %s: %.0f\n", figure->key, number_at(status, figure->key));
    if (game_tools[game]->entities)
        printf("Sheep    %.0f loose and %.0f home, of %.0f\n", number_at(sheep, "loose"),
               number_at(sheep, "home"), number_at(sheep, "spawned"));
    SafeText hint = text_at(json_object_get(status, "hint"), "text");
    if (hint.text[0])
        printf("Hint     %s\n", hint.text);
}

static void print_shards(const json_t *status) {
    const GameTools *tools = game_tools[game_of(status)];
    char avatars[16];
    text_copy(avatars, sizeof avatars, tools->avatars);
    for (char *letter = avatars; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    printf("\n%-7s %8s %7s %s%6s %8s  %-14s %s\n", "SHARD", "PID", "CHUNKS",
           tools->entities ? "   SHEEP " : "", avatars, "LOAD MS", "STATE", "HOST");
    JSON_EACH (row, json_object_get(status, "shards")) {
        char state[sizeof(SafeText) + 8];
        (void)snprintf(state, sizeof state, "%s%s", text_at(row, "state").text,
                       flag(row, "lead") ? ", lead" : "");
        printf("%-7.0f %8.0f %7.0f ", number_at(row, "id"), number_at(row, "pid"),
               number_at(row, "chunks"));
        if (tools->entities)
            printf("%8.0f ", number_at(row, "sheep"));
        printf("%6.0f %8.2f  %-14s %s\n", number_at(row, "dogs"), number_at(row, "load_ms"), state,
               text_at(row, "host").text);
    }
}

static void print_status(const json_t *status) {
    print_summary(status);
    print_shards(status);
    printf("\n%-7s %8s %7s %8s %6s  %s\n", "GATEWAY", "PID", "PLAYERS", "WATCHERS", "LOAD", "HOST");
    JSON_EACH (row, json_object_get(status, "gateways")) {
        printf("%-7.0f %8.0f %7.0f %8.0f %5.0f%%  %s\n", number_at(row, "id"),
               number_at(row, "pid"), number_at(row, "players"), number_at(row, "watchers"),
               100 * number_at(row, "load"), text_at(row, "host").text);
    }
}

int status_command(int argc, char **argv) {
    ServerSettings settings = operator_settings(
        FOR_OPERATOR, "Shows a running cluster's shards, gateways, players and load.", argc, argv);
    return operator_print(&settings, operator_fetch(&settings, "/status", false, "shards"),
                          print_status);
}

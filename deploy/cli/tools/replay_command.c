/* `hirsel replay`: the flags and the report of loadtest/bench/replay.h. */
#include "common/text/counted.h"
#include "common/text/json.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/server_settings.h"
#include "loadtest/bench/replay.h"
#include "shard/storage/data_dir.h"

#include <inttypes.h>

typedef struct {
    const char *data;
    uint32_t shards;
    bool json;
} ReplaySettings;

#define FIELD(name) offsetof(ReplaySettings, name)

static const Setting table[] = {
    {"data", SETTING_TEXT, FIELD(data), "DIR", DEFAULT_DATA,
     .help = "A lead's data directory; it is only read"},
    {"shards", SETTING_NUMBER, FIELD(shards), "N", "1", "They take turns on one thread", .least = 1,
     .most = SHARDS_MAX},
    {"json", SETTING_SWITCH, FIELD(json), .help = "Print one JSON object"},
};

static void print_json(const ReplayResult *result) {
    json_t *report = json_object();
    json_put_count(report, "ticks", result->ticks);
    json_put_hash(report, "hash", result->hash);
    json_put_count(report, "checked", result->checked);
    json_put_count(report, "mismatches", result->mismatches);
    json_put_count(report, "unchecked", result->unchecked);
    json_put_count(report, "gaps", result->gaps);
    json_put_count(report, "last_tick", result->last);
    json_print(report);
    json_decref(report);
}

static void print_summary(const ReplayResult *result) {
    printf("Replayed %s, from tick %u to %u, ending with hash %016" PRIx64 ".\n",
           counted(result->ticks, "ticks").text, result->first, result->last, result->hash);
    if (result->mismatches)
        printf("%u of %u live hashes DIFFER, the first at tick %u.\n", result->mismatches,
               result->checked, result->first_mismatch);
    else if (result->checked)
        printf("Every live hash matches (%u checked).\n", result->checked);
    else
        printf("There was no live hash to check.\n");
    if (result->unchecked)
        printf("%u cannot be checked, since they follow from play under other rules.\n",
               result->unchecked);
    if (result->gaps)
        printf("Gaps in the journal: %u. It went on from the next checkpoint after each.\n",
               result->gaps);
}

static bool replay_directory(const ReplaySettings *settings, ReplayResult *result, Error *error) {
    DataDir data_dir;
    Recovery recovery = {0};
    bool played = data_dir_open(&data_dir, settings->data, false, error) &&
                  ((recovery_open(&recovery, data_dir_storage_reader(&data_dir)) &&
                    replay_run(&recovery, settings->shards, result)) ||
                   FAIL(error, "cannot replay %s: %s", settings->data, recovery.error));
    for (size_t i = 0; i < recovery.notes.effects.count; i++) {
        if (recovery.notes.effects.items[i].kind == EFFECT_LOG)
            complain("%s", (const char *)outbox_bytes(&recovery.notes, i).data);
    }
    recovery_free(&recovery);
    data_dir_close(&data_dir);
    return played;
}

int replay_command(int argc, char **argv) {
    static Usage usage = {
        .about =
            "Plays a valley's journal again, from the oldest dawn that is kept, and checks it\n"
            "against the hashes that were recorded live.",
        .table = SETTING_TABLE(table)};
    ReplaySettings settings = {0};
    command_line_read(&usage, argc, argv, &settings);
    ReplayResult result;
    Error error;
    if (!replay_directory(&settings, &result, &error))
        return FAIL_WITH(EXIT_FAILURE, "%s", error.text);
    if (settings.json)
        print_json(&result);
    else
        print_summary(&result);
    return result.mismatches ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* `hirsel bench`: the flags and the report of loadtest/bench/bench.h. */
#include "common/config/valley_files.h"
#include "common/text/counted.h"
#include "common/text/json.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/server_settings.h"
#include "loadtest/bench/bench.h"

#include <inttypes.h>

enum { SHEEP_PER_DOG = 30, TIGHTER_PACKING = 4, NOT_GIVEN = LOOSE_MAX + 1 };

typedef enum { BENCH_SPREAD, BENCH_FOLD } BenchScenario;

typedef struct {
    BenchConfig config;
    const char *valley;
    uint32_t size_m;
    BenchScenario scenario;
    bool json;
} BenchSettings;

#define FIELD(name) offsetof(BenchSettings, name)

static const Setting table[] = {
    {"scenario", SETTING_CHOICE, FIELD(scenario), "spread|fold", "spread",
     .help = "Dogs all over the valley, or crowded round the fold"},
    {"valley", SETTING_TEXT, FIELD(valley), "NAME|FILE",
     .help = "A built-in valley, or your own (default arena, or crowd for the fold)"},
    {"size", SETTING_NUMBER, FIELD(size_m), "METRES",
     .help = "Grow the valley to this width, with folds to match", .least = 2 * CHUNK_M,
     .most = VALLEY_MAX_M},
    {"dogs", SETTING_NUMBER, FIELD(config.house_dogs), "N", "1000",
     "Each plays by itself and watches a view", .most = SEATS_MAX},
    {"sheep", SETTING_NUMBER, FIELD(config.entities), "N",
     .help = "Keep this many loose; 0 plays an ordinary day (default 30 for each dog)",
     .most = LOOSE_MAX},
    {"ticks", SETTING_NUMBER, FIELD(config.ticks), "N", "600", "Measured, after a warm-up",
     .least = 1, .most = 10000000},
    {"shards", SETTING_NUMBER, FIELD(config.shards), "N", "1", "They take turns on one thread",
     .least = 1, .most = SHARDS_MAX},
    {"gateways", SETTING_NUMBER, FIELD(config.gateways), "N", "1",
     "They share the dogs, on that thread too", .least = 1, .most = GATEWAYS_MAX},
    {"simd", SETTING_CHOICE, FIELD(config.simd), SIMD_CHOICES, "auto",
     .help = "Which build of the step runs"},
    {"seed", SETTING_NUMBER, FIELD(config.seed), "N", "1", "The same seed gives the same hash",
     .most = UINT32_MAX},
    {"json", SETTING_SWITCH, FIELD(json), .help = "Print one JSON object"},
};

static bool prepare(BenchSettings *settings, Error *error) {
    BenchConfig *config = &settings->config;
    config->crowd = settings->scenario == BENCH_FOLD;
    if (!settings->valley)
        settings->valley = config->crowd ? "crowd" : "arena";
    if (!valley_file_load(settings->valley, &config->game, error))
        return false;
    const GameTools *tools = game_tools[config->game.id];
    if (config->entities == NOT_GIVEN)
        config->entities = tools->entities ? SHEEP_PER_DOG * config->house_dogs : 0;
    if (config->entities && !tools->entities)
        return FAIL(error, "--sheep: the valley %s has none", settings->valley);
    const char *fault = tools->adjust(&config->game, settings->size_m, 0);
    if (fault)
        return FAIL(error, "the valley %s cannot be played at --size %u: %s", settings->valley,
                    settings->size_m, fault);
    GameConfig probe = config->game;
    if (!config->entities || tools->adjust(&probe, 0, 1))
        return true; /* such a valley, as a field is, has its own number whatever is asked */
    /* A bench has no pace to keep, so it may pack sheep more tightly than a server. */
    fault = tools->adjust(&config->game, 0, config->entities / TIGHTER_PACKING);
    tools->adjust(&config->game, 0, config->entities);
    return !fault || FAIL(error, "the valley %s cannot hold --sheep %u: %s", settings->valley,
                          config->entities, fault);
}

static void print_json(const BenchConfig *config, const BenchResult *result) {
    json_t *report = json_object();
    json_put_text(report, "game", game_tools[config->game.id]->describe(&config->game).game);
    json_put_hash(report, "hash", result->hash);
    json_put_text(report, "simd", simd_name(config->simd));
    json_put_count(report, "sheep", result->entities);
    json_put_count(report, "loose", result->status.loose);
    json_put_count(report, "dogs", result->status.house_dogs);
    json_put_count(report, "ticks", config->ticks);
    json_put_real(report, "tick_ms", result->tick_ms);
    json_put_real(report, "step_ms", result->phases_ms[PHASE_STEP]);
    json_put_real(report, "critical_ms", result->critical_ms);
    json_put_real(report, "worst_critical_ms", result->worst_critical_ms);
    json_put_real(report, "lead_ms", result->phases_ms[PHASE_LEAD]);
    json_t *shards = json_put(report, "shard_ms", json_array());
    for (uint32_t i = 0; i < config->shards; i++)
        json_array_append_new(shards, json_real(result->shard_ms[i]));
    json_t *phases = json_put(report, "phases_ms", json_object());
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        json_put_real(phases, bench_phase_name(phase), result->phases_ms[phase]);
    json_put_real(report, "gateway_ms", result->gateway_ms);
    json_t *links = json_put(report, "link_mbps", json_object());
    json_put_real(links, "lead_out", result->link_mbps.lead_out);
    json_put_real(links, "shard_in_max", result->link_mbps.shard_in_max);
    json_put_real(links, "gateway_in_max", result->link_mbps.gateway_in_max);
    json_put_real(report, "peak_resident_mb", result->peak_resident_mb);
    json_put_count(report, "crossings", result->crossings);
    json_put_count(report, "chunks_moved", result->status.chunks_moved);
    json_put_count(report, "carried_across", result->carried_across);
    json_put_count(report, "thrown_across", result->thrown_across);
    json_put_real(report, "moving_share", result->moving_share);
    json_put_count(report, "bytes", result->bytes);
    json_put_count(report, "plain_bytes", result->plain_bytes);
    json_put_count(report, "home", result->status.home);
    json_put_count(report, "scorers", result->scorers);
    const uint64_t *value = result->figures;
    FIGURES_EACH (figure, config->game.id)
        json_put_count(report, figure->key, *value++);
    json_print(report);
    json_decref(report);
}

static void print_summary(const BenchConfig *config, const BenchResult *result) {
    const GameTools *tools = game_tools[config->game.id];
    printf("%s: ", tools->describe(&config->game).name);
    if (tools->entities)
        printf("%u %s and ", result->entities, tools->entities);
    printf("%s on %s, %s, %s step\n\n", counted(result->status.house_dogs, tools->avatars).text,
           counted(config->shards, "shards").text, counted(config->ticks, "ticks").text,
           simd_name(config->simd));
    printf("CPU in each tick of %.1f ms\n", 1000.0 / TICKS_PER_S);
    printf("  %-18s %8.3f ms\n", "all shards", result->tick_ms);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        printf("    %-16s %8.3f\n", bench_phase_name(phase), result->phases_ms[phase]);
    printf("  %-18s %8.3f ms, and %.3f in the slowest tick\n", "with a core each",
           result->critical_ms, result->worst_critical_ms);
    for (uint32_t i = 0; config->shards > 1 && i < config->shards; i++)
        printf("    shard %-10u %8.3f\n", i + 1, result->shard_ms[i]);
    printf("  %-18s %8.3f ms\n\n", config->gateways == 1 ? "gateway" : "all gateways",
           result->gateway_ms);

    const uint64_t *value = result->figures;
    FIGURES_EACH (figure, config->game.id)
        printf("Play     %s: %" PRIu64 "\n", figure->key, *value++);
    if (tools->entities)
        printf("Sheep    %.0f%% moving; %u home, scored by %s\n", 100 * result->moving_share,
               result->status.home, counted(result->scorers, tools->avatars).text);
    printf("Borders  %s; %s changed hands\n", counted((double)result->crossings, "crossings").text,
           counted((double)result->status.chunks_moved, "chunks").text);
    if (result->grabbing)
        printf("Hands    carried %" PRIu64 " sheep across borders, and threw %" PRIu64 "\n",
               result->carried_across, result->thrown_across);
    printf("Deltas   %" PRIu64 " bytes, %.2f of the plain format's %" PRIu64 "\n", result->bytes,
           (double)result->bytes / (double)MAX(result->plain_bytes, 1), result->plain_bytes);
    printf(
        "Links    %.1f Mbps from the lead; at most %.1f to another shard and %.1f to a gateway\n",
        result->link_mbps.lead_out, result->link_mbps.shard_in_max,
        result->link_mbps.gateway_in_max);
    printf("Memory   %.1f MB resident at the peak\n", result->peak_resident_mb);
    printf("Hash     %016" PRIx64 "\n", result->hash);
}

int bench_command(int argc, char **argv) {
    static Usage usage = {
        .about = "Runs a whole cluster in one process at full speed, and says what a tick costs.",
        .table = SETTING_TABLE(table)};
    BenchSettings settings = {.config.entities = NOT_GIVEN};
    command_line_read(&usage, argc, argv, &settings);
    Error error;
    if (!prepare(&settings, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    BenchResult result;
    bench_run(&settings.config, &result);
    if (settings.json)
        print_json(&settings.config, &result);
    else
        print_summary(&settings.config, &result);
    return EXIT_SUCCESS;
}

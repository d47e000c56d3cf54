/* crowd: plays one server on this machine, and says what that cost it.
 * It reads its options from standard input and prints its findings, both as JSON; measure.ts has
 * the fields. Players join over the ramp, settle, and are then measured. None dials twice. */
#include "common/os/clock.h"
#include "common/os/log.h"
#include "common/os/process.h"
#include "common/text/json.h"
#include "loadtest/peers/capture.h"
#include "loadtest/peers/protocol_adapter.h"

#include <stdio.h>
#include <unistd.h>

enum { DIAL_GAP_MS = 10, MESSAGE_MAX = 1 << 24, SILENCE_MS = 600000 };

typedef struct {
    const ProtocolAdapter *adapter;
    json_t *urls, *pids;
    int ramp_ms, settle_ms, measure_ms, input_bytes;
    const char *capture_path; /* or null */
} Options;

typedef struct {
    uv_loop_t loop;
    uv_timer_t timer, acting;
    ReadBatcher *read_batcher;
    Options options;
    PeerCounts counts;
    LIST(CrowdPlayer) players;
    LIST(const Client *) clients;
    size_t dialled;
    Micros began, measured_from, own_cpu;
    json_t *findings;
    Capture capture;
} Crowd;

static Crowd crowd;

static json_t *usage_of(pid_t pid) {
    char text[128];
    (void)snprintf(text, sizeof text, "/proc/%d/statm", pid);
    FILE *file = fopen(text, "re");
    clockid_t clock;
    struct timespec cpu;
    const char *resident = file && fgets(text, sizeof text, file) ? strchr(text, ' ') : NULL;
    if (file)
        (void)fclose(file);
    if (!resident || clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &cpu) != 0)
        return json_null();
    return json_pack("{sfsf}", "cpu_s", (double)cpu.tv_sec + (double)cpu.tv_nsec / 1e9,
                     "resident_bytes", strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE));
}

static void note_usage(const char *moment) {
    json_t *usages = json_put(crowd.findings, moment, json_array());
    for (size_t i = 0; i < json_array_size(crowd.options.pids); i++) {
        pid_t pid = (pid_t)json_integer_value(json_array_get(crowd.options.pids, i));
        json_array_append_new(usages, usage_of(pid));
    }
}

static void on_opened(void *owner) {
    websocket_set_read_batcher(((CrowdPlayer *)owner)->socket, crowd.read_batcher);
    if (crowd.options.adapter->opened)
        crowd.options.adapter->opened(owner);
}

static void on_closed(void *owner, const char *why) {
    ((CrowdPlayer *)owner)->socket = NULL;
    json_put_text(crowd.findings, "trouble", why);
}

/* Just before a new tick's first snapshot, everybody holds the last tick. */
static bool opens_tick(Span message) {
    Wire wire = wire_reader(message);
    Snapshot snapshot = {0};
    if (message_type(&wire) == SERVER_SNAPSHOT)
        snapshot_wire(&wire, &snapshot);
    return snapshot.tick > crowd.counts.counters.tick;
}

static void on_message(void *owner, Span message) {
    CrowdPlayer *player = owner;
    if (crowd.options.capture_path && crowd.measured_from && opens_tick(message))
        capture_add_frame(&crowd.capture, crowd.clients.items, crowd.clients.count);
    crowd.counts.bytes_down += message.size;
    if (!crowd.options.adapter->received(player, message, clock_now())) {
        websocket_abort(player->socket);
        on_closed(player, "the server sent a player away, or a message that makes no sense");
    }
}

static void on_acting(uv_timer_t *timer) {
    (void)timer;
    Micros now = clock_now();
    LIST_EACH (player, &crowd.players) {
        if (player->socket && player->acts_at <= now)
            player->acts_at = crowd.options.adapter->act(player, clock_now());
    }
}

static void dial(CrowdPlayer *player, const char *address) {
    static const WebSocketConfig config = {.subprotocol = PLAYER_SUBPROTOCOL,
                                           .message_max = MESSAGE_MAX,
                                           .idle_ms = SILENCE_MS,
                                           .opened = on_opened,
                                           .message = on_message,
                                           .closed = on_closed};
    Url url;
    Error error = {"only 127.0.0.1 is played"};
    if (address && url_parse(address, &url, &error) && !url.secure &&
        strcmp(url.address.host, "127.0.0.1") == 0)
        player->socket = websocket_dial(&crowd.loop, &url, &config, player);
    else
        on_closed(player, error.text);
}

static void put_waits(const char *key, const Histogram *micros) {
    json_put(crowd.findings, key,
             json_pack("{sfsf}", "p50", histogram_ms(micros, 50), "p99", histogram_ms(micros, 99)));
}

static void on_measured(uv_timer_t *timer) {
    const PeerCounts *counts = &crowd.counts;
    const Measures *measures = &counts->counters.measures;
    json_t *findings = crowd.findings;
    Micros now = clock_now(), elapsed = now - crowd.measured_from;
    note_usage("after");
    size_t playing = 0;
    LIST_EACH (player, &crowd.players) {
        playing += player->socket && player->bot.timing.running;
        timing_stop(&player->bot.timing, player->bot.waits, now);
    }
    json_put_count(findings, "players", crowd.players.count);
    json_put_count(findings, "playing", playing);
    json_put_real(findings, "seconds", ratio(elapsed, SECONDS(1)));
    json_put_count(findings, "snapshots", measures->waits.snapshots);
    json_put_count(findings, "bytes_down", counts->bytes_down);
    json_put_count(findings, "bytes_up", counts->bytes_up);
    json_put_count(findings, "messages_up", counts->messages_up);
    json_put_count(findings, "mismatches", counts->counters.mismatches);
    json_put_real(findings, "sheep_in_view",
                  ratio(measures->entities_seen, measures->observations));
    json_put_real(findings, "moving_share",
                  ratio(measures->entities_moving, measures->entities_sampled));
    json_put_real(findings, "crowd_cores",
                  ratio(clock_thread_cpu_ns() / 1000 - crowd.own_cpu, elapsed));
    put_waits("gap_ms", &measures->waits.gap_us);
    put_waits("latency_ms", &measures->waits.latency_us);
    uv_stop(timer->loop);
}

static void on_settled(uv_timer_t *timer) {
    PeerCounts *counts = &crowd.counts;
    memset(&counts->counters.measures, 0, sizeof(Measures));
    counts->bytes_down = counts->bytes_up = counts->messages_up = 0;
    note_usage("before");
    crowd.measured_from = clock_now();
    crowd.own_cpu = clock_thread_cpu_ns() / 1000;
    uv_timer_start(timer, on_measured, (uint64_t)crowd.options.measure_ms, 0);
}

static void on_ramp(uv_timer_t *timer) {
    size_t count = crowd.players.count;
    size_t due = count * (clock_now() - crowd.began) / MILLISECONDS(crowd.options.ramp_ms);
    for (; crowd.dialled < MIN(due, count); crowd.dialled++)
        dial(&crowd.players.items[crowd.dialled],
             json_string_value(json_array_get(crowd.options.urls, crowd.dialled)));
    if (crowd.dialled == count)
        uv_timer_start(timer, on_settled, (uint64_t)crowd.options.settle_ms, 0);
}

static bool read_options(Options *options) {
    static json_t *given;
    json_error_t error;
    const char *adapter = "";
    given = json_loadf(stdin, 0, &error);
    if (!given || json_unpack_ex(given, &error, 0, "{ss so so si si si s?i s?s}", "protocol",
                                 &adapter, "urls", &options->urls, "pids", &options->pids,
                                 "ramp_ms", &options->ramp_ms, "settle_ms", &options->settle_ms,
                                 "measure_ms", &options->measure_ms, "input_bytes",
                                 &options->input_bytes, "capture", &options->capture_path) != 0) {
        complain("the crowd cannot read its options: %s", error.text);
        return false;
    }
    options->adapter = protocol_adapter_named(adapter);
    if (options->adapter && options->ramp_ms > 0 && options->settle_ms > 0 &&
        options->measure_ms > 0)
        return true;
    complain("the crowd needs a protocol that it knows, and times above 0");
    return false;
}

static void create_players(void) {
    static const SwarmPlan plan = {.seed = 1};
    Counters *counters = &crowd.counts.counters;
    crowd.counts.input_bytes = (size_t)crowd.options.input_bytes;
    LIST_ZERO(&crowd.players, json_array_size(crowd.options.urls));
    LIST_EACH (player, &crowd.players) {
        player->counts = &crowd.counts;
        player->acts_at = NEVER;
        bot_init(&player->bot, (uint32_t)crowd.clients.count, &plan, NULL, counters,
                 &counters->measures.waits);
        *LIST_PUSH(&crowd.clients) = &player->bot.client;
    }
}

int main(void) {
    process_start();
    process_raise_file_limit();
    if (!read_options(&crowd.options))
        return EXIT_USAGE;
    create_players();
    crowd.findings = json_object();
    note_usage("idle");
    crowd.began = clock_now();
    REQUIRE(uv_loop_init(&crowd.loop) == 0);
    crowd.read_batcher = read_batcher_create(&crowd.loop, BOT_READING_REST_MS);
    uv_timer_init(&crowd.loop, &crowd.timer);
    uv_timer_start(&crowd.timer, on_ramp, 0, DIAL_GAP_MS);
    uv_timer_init(&crowd.loop, &crowd.acting);
    uv_timer_start(&crowd.acting, on_acting, 1, 1);
    uv_run(&crowd.loop, UV_RUN_DEFAULT);

    if (crowd.options.capture_path && !capture_save(&crowd.capture, crowd.options.capture_path)) {
        complain("cannot write %s", crowd.options.capture_path);
        return EXIT_FAILURE;
    }
    json_print(crowd.findings);
    return EXIT_SUCCESS;
}

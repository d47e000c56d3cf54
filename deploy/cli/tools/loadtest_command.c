#include "deploy/cli/commands.h"

#include "common/text/start_time.h"
#include "deploy/cli/tools/load_report.h"
#include "loadtest/report/summary.h"
#include "loadtest/swarm/bot.h"
#include "loadtest/swarm/flood.h"
#include "loadtest/swarm/preflight.h"

#include <netinet/in.h>
#include <signal.h>
#include <sodium.h>
#include <unistd.h>

enum {
    SPARE_FILES = 32,
    LOGGED_PROGRESS_S = 5,
    DEFAULT_BOTS = 100,
    DEFAULT_STEPS = 50,
    FLOODERS_MAX = 1000
};

typedef struct {
    Texts urls;
    SwarmPlan plan;
    LoadReport reporting;
    const char *start_at, *admin, *ca_file, *record, *samples;
    bool insecure;
} Options;

#define FIELD(name) offsetof(Options, name)

static const Setting settings[] = {
    {"url", SETTING_OPERANDS, FIELD(urls), "URL...",
     .help =
         "Gateways, as ws://HOST:PORT/ws, wss://HOST/ws, the address of the page, or HOST:PORT"},
    {"bots", SETTING_NUMBER, FIELD(plan.bots), "N",
     .help = "How many bots play (default 100); with --step, the most (default 50 steps)",
     .least = 1, .most = SEATS_MAX},
    {"step", SETTING_NUMBER, FIELD(plan.step), "N",
     .help =
         "Add this many bots at a time, each with its ramp and duration, until something gives out",
     .least = 1, .most = SEATS_MAX},
    {"ramp", SETTING_DURATION, FIELD(plan.ramp), "TIME", "5s", "The bots join over this time",
     .most = SECONDS(3600)},
    {"duration", SETTING_DURATION, FIELD(plan.duration), "TIME", "30s", "Measured, after the ramp",
     .least = SECONDS(1), .most = SECONDS(7 * 24 * 3600)},
    {"scenario", SETTING_CHOICE, FIELD(plan.scenario), "spread|fold|churn|spot", "spread",
     .help = "What the bots do; fold needs a server with --valley crowd"},
    {"seed", SETTING_NUMBER, FIELD(plan.seed), "N", "1", "For the bots' choices",
     .most = UINT32_MAX},
    {"delay", SETTING_DURATION, FIELD(plan.network.delay), "TIME",
     .help = "Add this to each bot's round trip, as in 80ms", .most = SECONDS(1)},
    {"jitter", SETTING_DURATION, FIELD(plan.network.jitter), "TIME",
     .help = "And at random, up to this much more", .most = SECONDS(1)},
    {"decode-all", SETTING_SWITCH, FIELD(plan.decode_all),
     .help = "No bots share decoding, which costs the swarm more"},
    {"code", SETTING_TEXT, FIELD(plan.code), "CODE", .help = "The valley's join code"},
    {"ca-file", SETTING_TEXT, FIELD(ca_file), "FILE",
     .help = "For wss://, trust these authorities instead of the system's"},
    {"insecure", SETTING_SWITCH, FIELD(insecure),
     .help = "For wss://, do not check the certificate"},
    {"admin", SETTING_TEXT, FIELD(admin), "HOST:PORT[,...]",
     .help = "The admin addresses of the lead and its standbys, to sample the server's load"},
    {"start-at", SETTING_TEXT, FIELD(start_at), "TIME",
     .help = "Wait until 19:30, 19:30:15 or YYYY-MM-DDT19:30:00Z"},
    {"stall-percent", SETTING_NUMBER, FIELD(plan.stall_percent), "N",
     .help = "Of the bots, this share stop reading for good", .most = 90},
    {"flooders", SETTING_NUMBER, FIELD(plan.flooders), "N",
     .help = "More connections, which flood a gateway on loopback", .most = FLOODERS_MAX},
    {"flood-rate", SETTING_NUMBER, FIELD(plan.flood_rate), "N", "5000",
     "Frames a second from each flooder", .least = 1, .most = FLOOD_RATE_MAX},
    {"record", SETTING_TEXT, FIELD(record), "FILE", .help = "Save the run, for `hirsel report`"},
    {"samples", SETTING_TEXT, FIELD(samples), "FILE",
     .help = "Write every measured gap and input latency, as CSV"},
    LOAD_REPORT_SETTINGS(FIELD(reporting)),
};

static Usage usage = {
    .about = "Plays a running valley with a swarm of bots, and reports what they saw.",
    .table = SETTING_TABLE(settings),
};

typedef struct {
    Options options;
    Url urls[SETTING_TEXTS_MAX];
    TlsTrust *trust;
    StatusPoller status_poller;
    World world;
    SwarmConfig swarm;
    SwarmRecord record;
} LoadTest;

static bool read_plan(SwarmPlan *plan, Error *error) {
    if (plan->bots == 0)
        plan->bots = plan->step ? MIN(DEFAULT_STEPS * plan->step, SEATS_MAX) : DEFAULT_BOTS;
    if (plan->step && plan->bots > STEPS_MAX * plan->step)
        return FAIL(error, "--step %u would take more than %d steps to reach %u bots", plan->step,
                    STEPS_MAX, plan->bots);
    if (plan->code && strlen(plan->code) >= CODE_CAPACITY)
        return FAIL(error, "--code is over %d bytes long", CODE_CAPACITY - 1);
    return true;
}

static bool read_start(LoadTest *run, Error *error) {
    Options *options = &run->options;
    time_t start = 0;
    if (options->start_at && !start_time_parse(options->start_at, time(NULL), &start, error))
        return FAIL(error, "--start-at '%s': %s", options->start_at, error->text);
    run->swarm.start_at = SECONDS(start);
    if (options->start_at || options->record)
        options->plan.tag = 1 + randombytes_uniform(UINT32_MAX);
    return true;
}

static bool is_loopback(const Endpoints *endpoints) {
    for (size_t i = 0; i < endpoints->count; i++)
        if (!ip_is_loopback(ip_of(&endpoints->items[i])))
            return false;
    return true;
}

/* The address of the page stands for that of its WebSocket. */
static bool read_url(const char *text, Url *url, Error *error) {
    if (!url_parse(text, url, error))
        return false;
    size_t length = strlen(url->path);
    if (url->path[length - 1] == '/')
        text_copy(url->path + length, sizeof url->path - length, "ws");
    return true;
}

static bool read_urls(LoadTest *run, Error *error) {
    const Texts *texts = &run->options.urls;
    if (texts->count == 0)
        return FAIL(error, "loadtest needs a gateway's URL, as in: hirsel loadtest "
                           "ws://127.0.0.1:8080/ws");
    for (size_t i = 0; i < texts->count; i++) {
        if (!read_url(texts->items[i], &run->urls[i], error))
            return false;
        if (run->options.plan.flooders > 0 && !is_loopback(&run->urls[i].resolved))
            return FAIL(error, "--flooders is only for a gateway on loopback, and %s is not",
                        texts->items[i]);
        if (!run->trust && (run->urls[i].secure || run->options.ca_file)) {
            run->trust = tls_trust_create(run->options.ca_file, run->options.insecure, error);
            if (!run->trust)
                return false;
        }
        run->urls[i].trust = run->trust;
    }
    return true;
}

/* A lone address may also be written as a URL. */
static bool read_admin(const char *text, Addresses *candidates, Error *error) {
    if (strpbrk(text, ", "))
        return addresses_parse(text, candidates, error);
    Url url = {0};
    bool parsed = url_parse(text, &url, error);
    *candidates = (Addresses){{url.address}, 1};
    return parsed;
}

static bool read_options(LoadTest *run, Error *error) {
    Options *options = &run->options;
    return read_plan(&options->plan, error) &&
           load_report_read_thresholds(&options->reporting, options->admin != NULL, error) &&
           read_urls(run, error) && read_start(run, error) &&
           (!options->admin || read_admin(options->admin, &run->status_poller.candidates, error));
}

static bool check_file_limit(const SwarmPlan *plan, Error *error) {
    uint32_t bots = plan->bots + plan->flooders;
    size_t limit = process_raise_file_limit();
    return limit >= bots + SPARE_FILES || FAIL(error,
                                               "%u bots need %u open files, and the hard limit is "
                                               "%zu; see ulimit -Hn, or lower --bots",
                                               bots, bots + SPARE_FILES, limit);
}

static bool reach_gateways(LoadTest *run, Error *error) {
    for (size_t i = 0; i < run->options.urls.count; i++) {
        bool needs_world = i == 0 && bot_asks_for_place(&run->options.plan);
        if (!preflight_gateway(&run->urls[i], needs_world ? &run->world : NULL, error))
            return FAIL(error, "cannot reach a gateway at %s: %s", run->options.urls.items[i],
                        error->text);
    }
    return true;
}

static bool reach_lead(LoadTest *run, Error *error) {
    if (!run->options.admin)
        return true;
    run->swarm.status_poller = &run->status_poller;
    return status_poller_check(&run->status_poller, error);
}

/* Before the run, so that an hour's results are not lost to a mistyped folder. */
static bool prepare_files(LoadTest *run, Error *error) {
    const Options *options = &run->options;
    const char *paths[] = {options->record, options->samples, options->reporting.page};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (!load_report_check_file(paths[i], paths, i, error))
            return false;
    return !options->samples || (run->swarm.samples = load_report_open(options->samples, error));
}

#define ERASE_LINE "\r\033[K"

static void show_progress(const Progress *progress) {
    if (progress->length == 0)
        return;
    if (isatty(STDERR_FILENO)) {
        (void)fputs(ERASE_LINE, stderr);
        summary_print_progress(stderr, progress);
    } else if (progress->elapsed / SECONDS(1) % LOGGED_PROGRESS_S == 0) {
        summary_print_progress(stderr, progress);
        (void)fputc('\n', stderr);
    }
}

static bool step_held(void *context, const SwarmRecord *record) {
    const LoadTest *run = context;
    const RampStep *step = &record->steps.items[record->steps.count - 1];
    SwarmPlan plan = record->plan;
    plan.bots = step->bots;
    json_t *figures = figures_of_step(&plan, &step->counters);
    int status = figures_judge(figures, &run->options.reporting.thresholds, plan.step > 0);
    json_decref(figures);
    return status == EXIT_SUCCESS;
}

static bool save_record(SwarmRecord *record, const char *path, Error *error) {
    FILE *file = load_report_open(path, error);
    if (!file)
        return false;
    Bytes bytes = {0};
    swarm_record_encode(record, &bytes);
    (void)fwrite(bytes.items, 1, bytes.count, file);
    LIST_FREE(&bytes);
    return load_report_close(file, path, error);
}

/* One file's failure does not cost the others. */
static int save_results(LoadTest *run) {
    const Options *options = &run->options;
    (void)signal(SIGINT, SIG_IGN); /* an impatient second Ctrl-C must not lose the results */
    if (isatty(STDERR_FILENO))
        (void)fputs(ERASE_LINE, stderr);
    Error error;
    bool saved = !options->record || save_record(&run->record, options->record, &error);
    if (!saved)
        complain("%s", error.text);
    if (run->swarm.samples && !load_report_close(run->swarm.samples, options->samples, &error)) {
        complain("%s", error.text);
        saved = false;
    }
    int status = load_report_present(&options->reporting, &run->record);
    return saved ? status : EXIT_FAILURE;
}

static int run_load_test(LoadTest *run) {
    run->swarm = (SwarmConfig){.urls = run->urls,
                               .url_count = run->options.urls.count,
                               .world = &run->world,
                               .progress = show_progress,
                               .step_held = step_held,
                               .context = run};
    Error error;
    bool understood = read_options(run, &error);
    if (!understood || !check_file_limit(&run->options.plan, &error) ||
        !reach_gateways(run, &error) || !reach_lead(run, &error) || !prepare_files(run, &error))
        return FAIL_WITH(understood ? EXIT_FAILURE : EXIT_USAGE, "%s", error.text);
    run->swarm.plan = run->options.plan;
    swarm_run(&run->swarm, &run->record);
    return save_results(run);
}

int loadtest_command(int argc, char **argv) {
    LoadTest *run = NEW(LoadTest, 1);
    command_line_read(&usage, argc, argv, &run->options);
    int status = run_load_test(run);
    tls_trust_free(run->trust);
    LIST_FREE(&run->options.reporting.thresholds);
    swarm_record_free(&run->record);
    world_free(&run->world);
    free(run);
    return status;
}

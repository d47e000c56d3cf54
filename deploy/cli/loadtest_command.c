#include "deploy/cli/commands.h"

#include "common/os/log.h"
#include "common/os/process.h"
#include "common/os/settings.h"
#include "loadtest/scout.h"
#include "loadtest/swarm_report.h"

#include <errno.h>
#include <unistd.h>

enum { SPARE_FILES = 32, LOGGED_PROGRESS_S = 5 };

typedef struct {
    Texts urls, thresholds;
    Plan plan;
    bool json;
} Options;

static const Setting settings[] = {
    {.name = "url",
     .type = SETTING_OPERANDS,
     .offset = offsetof(Options, urls),
     .shape = "URL...",
     .help = "Gateways, as ws://HOST:PORT/ws, http://HOST:PORT or HOST:PORT"},
    {.name = "bots",
     .type = SETTING_NUMBER,
     .offset = offsetof(Options, plan.bots),
     .shape = "N",
     .fallback = "100",
     .help = "How many bots play",
     .least = 1,
     .most = SEATS_MAX},
    {.name = "ramp",
     .type = SETTING_DURATION,
     .offset = offsetof(Options, plan.ramp),
     .shape = "TIME",
     .fallback = "5s",
     .help = "The bots join over this time",
     .most = SECONDS(3600)},
    {.name = "duration",
     .type = SETTING_DURATION,
     .offset = offsetof(Options, plan.duration),
     .shape = "TIME",
     .fallback = "30s",
     .help = "Measured, after the ramp",
     .least = SECONDS(1),
     .most = SECONDS(7 * 24 * 3600)},
    {.name = "scenario",
     .type = SETTING_CHOICE,
     .offset = offsetof(Options, plan.scenario),
     .shape = "spread|fold|churn",
     .fallback = "spread",
     .help = "What the bots do; fold needs a server with --valley crowd"},
    {.name = "seed",
     .type = SETTING_NUMBER,
     .offset = offsetof(Options, plan.seed),
     .shape = "N",
     .fallback = "1",
     .help = "For the bots' choices",
     .most = UINT32_MAX},
    {.name = "threshold",
     .type = SETTING_TEXTS,
     .offset = offsetof(Options, thresholds),
     .shape = "CONDITION",
     .help =
         "A figure to meet, such as 'gap_ms.p99<100'; exit 99 if it is missed; may be repeated"},
    {.name = "decode-all",
     .type = SETTING_SWITCH,
     .offset = offsetof(Options, plan.decode_all),
     .help = "No bots share decoding; needed if one URL leads to several gateways"},
    {.name = "json",
     .type = SETTING_SWITCH,
     .offset = offsetof(Options, json),
     .help = "Print one JSON object instead of the summary"},
};

static const Usage usage = {
    .command = "loadtest",
    .about = "Plays a running valley with a swarm of bots, and reports what they saw.",
    .table = settings,
    .count = COUNT_OF(settings),
};

typedef struct {
    Options options;
    Url urls[SETTING_TEXTS_MAX];
    Threshold thresholds[SETTING_TEXTS_MAX];
    Layout layout;
    Tally tally;
} Run;

static bool read_thresholds(Run *run, Problem *problem) {
    const Texts *texts = &run->options.thresholds;
    json_t *sample = swarm_report(&run->options.plan, &run->tally);
    size_t good = 0;
    while (good < texts->count &&
           threshold_parse(&run->thresholds[good], texts->items[good], sample, problem))
        good++;
    json_decref(sample);
    return good == texts->count ||
           FAIL(problem, "--threshold '%s': %s", texts->items[good], problem->text);
}

/* The address of the page stands for that of its WebSocket. */
static bool read_url(const char *text, Url *url, Problem *problem) {
    if (!url_parse(text, url, problem))
        return false;
    size_t length = strlen(url->path);
    if (url->path[length - 1] == '/')
        text_copy(url->path + length, sizeof url->path - length, "ws");
    return true;
}

static bool read_urls(Run *run, Problem *problem) {
    const Texts *texts = &run->options.urls;
    if (texts->count == 0)
        return FAIL(problem, "loadtest needs a gateway's URL, as in: hirsel loadtest "
                             "ws://127.0.0.1:8080/ws");
    for (size_t i = 0; i < texts->count; i++)
        if (!read_url(texts->items[i], &run->urls[i], problem))
            return false;
    return true;
}

static bool has_files_enough(uint32_t bots, Problem *problem) {
    size_t limit = process_raise_file_limit();
    return limit >= bots + SPARE_FILES ||
           FAIL(problem, "%u bots need %u open files, and the hard limit is %zu; see ulimit -Hn",
                bots, bots + SPARE_FILES, limit);
}

static bool reach_gateways(Run *run, Problem *problem) {
    for (size_t i = 0; i < run->options.urls.count; i++) {
        bool needs_layout = i == 0 && run->options.plan.scenario == SCENARIO_FOLD;
        if (!scout_gateway(&run->urls[i], needs_layout ? &run->layout : NULL, problem))
            return FAIL(problem, "cannot reach a gateway at %s: %s", run->options.urls.items[i],
                        problem->text);
    }
    return true;
}

#define ERASE_LINE "\r\033[K"

static void show_progress(const Plan *plan, const Progress *progress) {
    if (isatty(STDERR_FILENO)) {
        fputs(ERASE_LINE, stderr);
        swarm_report_progress(stderr, plan, progress);
    } else if (progress->elapsed / SECONDS(1) % LOGGED_PROGRESS_S == 0) {
        swarm_report_progress(stderr, plan, progress);
        fputc('\n', stderr);
    }
}

static int report(const Run *run) {
    json_t *figures = swarm_report(&run->options.plan, &run->tally);
    int status = swarm_report_judge(figures, run->thresholds, run->options.thresholds.count);
    if (isatty(STDERR_FILENO))
        fputs(ERASE_LINE, stderr);
    if (run->options.json) {
        json_dumpf(figures, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
        swarm_report_print_failures(stderr, figures);
    } else {
        swarm_report_print(stdout, figures);
    }
    json_decref(figures);
    if (fflush(stdout) != 0) {
        complain("cannot write the report: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    return status;
}

static int perform(Run *run) {
    Problem problem;
    bool understood = read_thresholds(run, &problem) && read_urls(run, &problem);
    if (!understood || !has_files_enough(run->options.plan.bots, &problem) ||
        !reach_gateways(run, &problem)) {
        complain("%s", problem.text);
        return understood ? EXIT_FAILURE : EXIT_USAGE;
    }
    SwarmConfig config = {run->options.plan, run->urls, run->options.urls.count, &run->layout,
                          show_progress};
    swarm_run(&config, &run->tally);
    return report(run);
}

int loadtest_command(int argc, char **argv) {
    Run *run = NEW(Run, 1);
    int status;
    if (settings_read(&usage, argc, argv, &run->options, &status))
        status = perform(run);
    layout_free(&run->layout);
    free(run);
    return status;
}

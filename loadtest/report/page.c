#include "loadtest/report/page.h"

#include "common/os/embedded.h"
#include "loadtest/report/plot.h"
#include "loadtest/report/verdict.h"
#include "loadtest/report/wording.h"

#include <math.h>
#include <time.h>

typedef enum {
    BOTS,
    SNAPSHOTS,
    GAP,
    LATENCY,
    DOWNLOAD,
    DISCONNECTS,
    SWARM_LOAD,
    SHARD_LOAD,
    TICKS,
    GATEWAY_LOAD,
    QUANTITY_COUNT
} Quantity;

static double quotient(uint64_t part, uint64_t whole, double scale) {
    return whole ? scale * ratio(part, whole) : NAN;
}

static double percentile_of(const Bytes *packed, unsigned line) {
    static const unsigned percents[PLOT_LINES_MAX] = {100, 50, 99};
    static Histogram histogram;
    REQUIRE(interval_unpack(packed, &histogram));
    return histogram.count ? histogram_ms(&histogram, percents[line]) : NAN;
}

static double value_of(const Interval *interval, Quantity quantity, unsigned line) {
    const ServerLoad *server = &interval->server;
    switch (quantity) {
    case BOTS:
        return quotient(interval->playing, interval->span, 1);
    case GAP:
        return percentile_of(&interval->gap_us, line);
    case LATENCY:
        return percentile_of(&interval->latency_us, line);
    case SNAPSHOTS:
        return quotient(interval->snapshots, interval->playing, SECONDS(1));
    case DOWNLOAD:
        return quotient(interval->bytes, interval->span, 8);
    case DISCONNECTS:
        return quotient(interval->disconnects, interval->span, SECONDS(1));
    case SWARM_LOAD:
        return quotient(interval->cpu, interval->span, 100);
    case SHARD_LOAD:
        return quotient(server->shard_load_us, server->samples, 0.001);
    case TICKS:
        return quotient(server->milliticks_per_s, server->samples, 0.001);
    default:
        return quotient(server->gateway_cpu_permille, server->gateway_samples, 0.1);
    }
}

static const Plot plots[QUANTITY_COUNT] = {
    [BOTS] = {"Bots", "playing", {""}, 0},
    [GAP] = {"Gap between snapshots", "ms", {"max", "p50", "p99"}, SNAPSHOT_LATE / 1000.0},
    [LATENCY] = {"Input latency", "ms", {"max", "p50", "p99"}, 0},
    [SNAPSHOTS] = {"Snapshots",
                   "a second, at one bot",
                   {""},
                   (double)TICKS_PER_S / TICKS_PER_SNAPSHOT},
    [DOWNLOAD] = {"Bandwidth", "Mbit/s, to all bots", {""}, 0},
    [DISCONNECTS] = {"Disconnects", "a second", {""}, 0},
    [SWARM_LOAD] = {"Busiest swarm", "% of a core", {""}, 100},
    [SHARD_LOAD] = {"Busiest shard", "ms of work a tick", {""}, 1000.0 / TICKS_PER_S},
    [TICKS] = {"Ticks", "a second, at the lead", {""}, TICKS_PER_S},
    [GATEWAY_LOAD] = {"Busiest gateway", "% of a core", {""}, 100},
};

static void put(FILE *out, const char *markup) {
    (void)fputs(markup, out);
}

/* Every text that is not our own goes through here. */
static void put_text(FILE *out, const char *before, const char *text, const char *after) {
    put(out, before);
    for (; text && *text; text++)
        if (strchr("&<>\"'", *text))
            (void)fprintf(out, "&#%d;", *text);
        else
            (void)fputc(*text, out);
    put(out, after);
}

static void put_head(FILE *out, json_t *report) {
    put(out, "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
             "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
             "<meta http-equiv=Content-Security-Policy "
             "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    put_text(out, "<title>", report_text(report, "verdict.headline"),
             " · Hirsel</title>\n<style>\n");
    const EmbeddedFile *style = embedded_find("loadtest/report/page.css");
    REQUIRE(style);
    (void)fwrite(style->contents.data, 1, style->contents.size, out);
    put(out, "</style>\n");
}

static void put_verdict(FILE *out, const SwarmRecord *record, json_t *report) {
    bool held = report_figure(report, "held") && report_figure(report, "verdict.holds");
    bool unsure = report_figure(report, "verdict.floor") && !verdict_is_fault(report);
    char when[64] = "";
    struct tm fields;
    if (gmtime_r(&(time_t){(time_t)(record->started_at / SECONDS(1))}, &fields))
        (void)strftime(when, sizeof when, "%Y-%m-%d %H:%M UTC", &fields);
    (void)fprintf(out, "<header class=%s><small>Hirsel load test · %s · scenario %s · %zu swarm%s",
                  held     ? "held"
                  : unsure ? "invalid"
                           : "missed",
                  when, scenario_name(record->plan.scenario), record->tags.count,
                  record->tags.count == 1 ? "" : "s");
    LIST_EACH (url, &record->urls)
        put_text(out, " · ", url->text, "");
    put_text(out, "</small>\n<h1>", report_text(report, "verdict.headline"), "</h1>\n");
    put_text(out, "<p>", report_text(report, "verdict.finding"), "</p>\n");
    put_text(out, "<p><b>What to do.</b> ", report_text(report, "verdict.advice"),
             "</p></header>\n");
}

static void put_steps(FILE *out, json_t *report) {
    put(out, "<h2>Steps</h2>\n<div class=sheet><table class=numbers><tr>");
    for (const WordingRow *column = wording_columns; column->label; column++)
        if (wording_applies(column, report))
            put_text(out, "<th>", column->label, "");
    put(out, "<th>Outcome");
    JSON_EACH (step, json_object_get(report, "steps")) {
        put(out, "\n<tr>");
        for (const WordingRow *column = wording_columns; column->label; column++)
            if (wording_applies(column, report)) {
                put(out, "<td>");
                wording_print(out, step, column->pattern);
            }
        (void)fprintf(out, "<td class=%s>%s", wording_outcome(step), wording_outcome(step));
    }
    put(out, "</table></div>\n");
}

static void put_outcome(FILE *out, json_t *step, size_t index) {
    json_t *outcome = json_array_get(json_object_get(step, "thresholds"), index);
    bool pass = report_figure(outcome, "pass");
    if (report_figure(outcome, "measured"))
        (void)fprintf(out, "<td class=%s>%s %.10g", pass ? "held" : "missed", pass ? "✓" : "✗",
                      report_figure(outcome, "value"));
    else
        put(out, "<td class=missed>✗ not measured");
}

/* At the step that is reported, and at the last one if that is another. */
static void put_thresholds(FILE *out, json_t *report) {
    json_t *last = wording_last_step(report), *outcomes = json_object_get(report, "thresholds");
    bool went_on = report_figure(last, "bots") != report_figure(report, "bots");
    wording_print(
        out, report,
        "<h2>Thresholds</h2>\n<div class=sheet><table><tr><th>Condition<th>With {bots} bot[s]");
    if (went_on)
        wording_print(out, last, "<th>With {bots} bot[s]");
    for (size_t i = 0; i < json_array_size(outcomes); i++) {
        put_text(out, "\n<tr><td><code>", report_text(json_array_get(outcomes, i), "threshold"),
                 "</code>");
        put_outcome(out, report, i);
        if (went_on)
            put_outcome(out, last, i);
    }
    put(out, "</table></div>\n");
}

static void put_refusals(FILE *out, json_t *refusals) {
    if (json_array_size(refusals) == 0)
        return;
    put(out, "<h2>Refusals</h2>\n<div class=sheet><table>"
             "<tr><th>Times<th>Reason<th>The server said<th>Setting to change");
    JSON_EACH (refusal, refusals) {
        wording_print(out, refusal, "\n<tr><td>{count}");
        put_text(out, "<td>", report_text(refusal, "reason"), "");
        put_text(out, "<td>", report_text(refusal, "text"), "");
        put_text(out, "<td><code>", report_text(refusal, "setting"), "</code>");
    }
    put(out, "</table></div>\n");
}

static void put_plots(FILE *out, const SwarmRecord *record, json_t *steps) {
    Band bands[STEPS_MAX];
    double ramp_s = ratio(record->plan.ramp, SECONDS(1));
    double step_s = ramp_s + ratio(record->plan.duration, SECONDS(1));
    for (size_t i = 0; i < record->steps.count; i++)
        bands[i] = (Band){(double)i * step_s + ramp_s, (double)(i + 1) * step_s,
                          wording_outcome(json_array_get(steps, i))};
    put(out, "<h2>Over time</h2>\n<small>The shaded stretches were measured; between them, bots "
             "were joining.</small>\n<div class=plots>\n");
    const Timeline *timeline = &record->timeline;
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        Curves curves = {.interval_s = ratio(timeline_interval_length(timeline), SECONDS(1))};
        for (size_t i = 0; i < timeline->intervals.count; i++) {
            /* The sliver at the end of a run is too short to give a rate. */
            bool enough = timeline->intervals.items[i].span >= MILLISECONDS(500);
            for (unsigned line = 0; line < PLOT_LINES_MAX; line++)
                curves.values[line][i] =
                    enough ? value_of(&timeline->intervals.items[i], quantity, line) : NAN;
            curves.count = enough ? i + 1 : curves.count;
        }
        plot_write(out, &plots[quantity], &curves, bands, record->steps.count);
    }
    put(out, "</div>\n");
}

static void put_figures(FILE *out, json_t *report) {
    wording_print(out, report,
                  "<h2>Figures with {bots} bot[s]</h2>\n<small>Measured over "
                  "{measured_s:1} s.</small>\n<div class=sheet><table>");
    for (const WordingRow *row = wording_rows; row->label; row++)
        if (wording_applies(row, report)) {
            put_text(out, "\n<tr><th>", row->label, "<td>");
            wording_print(out, report, row->pattern);
        }
    const char *trouble = report_text(wording_last_step(report), "last_trouble");
    if (trouble)
        put_text(out, "\n<tr><th>Last trouble<td>", trouble, "");
    if (report_text(report, "invalid_reason"))
        put_text(out, "\n<tr><th>Invalid<td>", report_text(report, "invalid_reason"), "");
    put(out, "</table></div>\n");
}

void page_write(FILE *out, const SwarmRecord *record, json_t *report) {
    put_head(out, report);
    put_verdict(out, record, report);
    put_steps(out, report);
    put_thresholds(out, report);
    put_refusals(out, json_object_get(wording_last_step(report), "refusals"));
    put_plots(out, record, json_object_get(report, "steps"));
    put_figures(out, report);
    put(out, "</html>\n");
}

#include "loadtest/report/summary.h"

#include "common/text/counted.h"
#include "loadtest/report/wording.h"

#include <inttypes.h>

enum { CELL_CAPACITY = 48 };

static void print_outcomes(FILE *out, json_t *report, bool pass) {
    JSON_EACH (outcome, json_object_get(report, "thresholds")) {
        if (json_is_true(json_object_get(outcome, "pass")) != pass)
            continue;
        (void)fprintf(out, "%s %s ",
                      pass ? "Met:   " : "Missed:", report_text(outcome, "threshold"));
        if (report_figure(outcome, "measured"))
            (void)fprintf(out, "(it was %.10g)\n", report_figure(outcome, "value"));
        else
            (void)fputs("(it was not measured)\n", out);
    }
}

void summary_print_failures(FILE *out, json_t *report) {
    print_outcomes(out, report, false);
    if (report_text(report, "invalid_reason"))
        (void)fprintf(out, "The run is invalid: %s.\n", report_text(report, "invalid_reason"));
}

static void print_cell(FILE *out, json_t *step, const WordingRow *column) {
    char text[CELL_CAPACITY] = "";
    FILE *cell = fmemopen(text, sizeof text - 1, "w");
    REQUIRE(cell);
    wording_print(cell, step, column->pattern);
    (void)fclose(cell);
    (void)fprintf(out, "  %*s", (int)MAX(strlen(column->label), 5), text);
}

static void print_steps(FILE *out, json_t *report) {
    for (const WordingRow *column = wording_columns; column->label; column++)
        if (wording_applies(column, report))
            (void)fprintf(out, "  %5s", column->label);
    JSON_EACH (step, json_object_get(report, "steps")) {
        (void)fputc('\n', out);
        for (const WordingRow *column = wording_columns; column->label; column++)
            if (wording_applies(column, report))
                print_cell(out, step, column);
        (void)fprintf(out, "  %s", wording_outcome(step));
    }
    (void)fputs("\n\n", out);
}

static void print_troubles(FILE *out, json_t *step) {
    JSON_EACH (refusal, json_object_get(step, "refusals")) {
        const char *setting = report_text(refusal, "setting");
        (void)fprintf(out, "  Refused        %s (%s): %s%s%s\n",
                      counted(report_figure(refusal, "count"), "times").text,
                      report_text(refusal, "reason"), report_text(refusal, "text"),
                      setting ? "; change " : "", setting ? setting : "");
    }
    if (report_text(step, "last_trouble"))
        (void)fprintf(out, "  Last trouble   %s\n", report_text(step, "last_trouble"));
}

void summary_print(FILE *out, json_t *report) {
    if (json_array_size(json_object_get(report, "steps")) > 1)
        print_steps(out, report);
    (void)fprintf(out, "Scenario %s%s", report_text(report, "scenario"),
                  report_figure(report, "interrupted") ? " (interrupted)" : "");
    wording_print(out, report, ", {bots} bot[s]");
    if (report_figure(report, "swarms") > 1)
        wording_print(out, report, " in {swarms} swarms");
    wording_print(out, report, ", {measured_s:1} s measured\n\n");
    json_t *urls = json_object_get(report, "urls");
    for (size_t i = 0; i < json_array_size(urls); i++)
        (void)fprintf(out, "  %-14s %s\n", i == 0 ? "Tested" : "",
                      json_string_value(json_array_get(urls, i)));
    for (const WordingRow *row = wording_rows; row->label; row++) {
        if (!wording_applies(row, report))
            continue;
        (void)fprintf(out, "  %-14s ", row->label);
        wording_print(out, report, row->pattern);
        (void)fputc('\n', out);
    }
    print_troubles(out, wording_last_step(report));
    (void)fputc('\n', out);
    print_outcomes(out, report, true);
    summary_print_failures(out, report);
    if (!report_text(report, "invalid_reason"))
        (void)fputs("The run is valid.\n", out);
    (void)fprintf(out, "\n%s.\n%s\n%s\n", report_text(report, "verdict.headline"),
                  report_text(report, "verdict.finding"), report_text(report, "verdict.advice"));
}

void summary_print_progress(FILE *out, const Progress *progress) {
    if (progress->phase == SWARM_WAITING) {
        (void)fprintf(out, "starting in %.0f s",
                      ratio(progress->length - progress->elapsed, SECONDS(1)));
        return;
    }
    const Counters *counters = progress->counters;
    const Histogram *gaps = &counters->measures.waits.gap_us;
    (void)fprintf(out, "%s %" PRIu64 "/%.0f s: %u/%s, gap p99 %.0f max %.0f ms, %s, %s",
                  progress->phase == SWARM_MEASURING ? "measuring" : "ramping",
                  progress->elapsed / SECONDS(1), ratio(progress->length, SECONDS(1)),
                  progress->seated, counted(progress->bots, "bots").text, histogram_ms(gaps, 99),
                  histogram_ms(gaps, 100),
                  counted((double)counters->disconnects, "disconnects").text,
                  counted((double)counters->scorers, "scorers").text);
}

#include "loadtest/report/form.h"

const FormRow form_rows[] = {
    {"Seats", .form = "{joined} joined, {refused} refused, {disconnects} disconnects, {resumed} "
                      "resumed, {seats_lost} lost"},
    {"Churn", "{churn.leaves} leaves, {churn.drops} drops, {churn.stalls} stalls", "churn.drops"},
    {"Stalled", "{strangers.stalled} bots stopped reading", "strangers.stalled"},
    {"Flooders",
     "{strangers.flooders} sent {strangers.frames} frames, and were thrown out "
     "{strangers.thrown_out} times",
     "strangers.flooders"},
    {"Resuming", "p50 {resume_ms.p50:1}, p99 {resume_ms.p99:1}, max {resume_ms.max:1} ms",
     "resumed"},
    {"Snapshots", .form = "{snapshots_per_s:2} a second, {late_snapshots} late"},
    {"Gap", .form = "p50 {gap_ms.p50:1}, p99 {gap_ms.p99:1}, max {gap_ms.max:1} ms"},
    {"Input latency", .form = "p50 {input_latency_ms.p50:1}, p99 {input_latency_ms.p99:1}, max "
                              "{input_latency_ms.max:1} ms"},
    {"Download", .form = "mean {kbps.mean:1}, p95 {kbps.p95:1} kbps a bot"},
    {"In view", .form = "{in_view.sheep} sheep ({moving_share:2} moving), {in_view.dogs:1} dogs"},
    {"Checks", .form = "{verified} verified, {mismatches} mismatches, {prediction_corrections} "
                       "prediction corrections"},
    {"Play", .form = "{scorers} bots scored {scored_sheep} sheep, {dawns} dawns"},
    {"The server",
     "{server.ticks_per_s:1} ticks a second; its busiest shard took {server.shard_load_ms:1} ms a "
     "tick",
     "server.samples"},
    {"The swarm", .form = "{swarm.cpu_share:2} of a core; lag p99 {swarm.lag_ms.p99:1}, max "
                          "{swarm.lag_ms.max:1} ms"},
    {0},
};

const FormRow form_columns[] = {
    {"Bots", .form = "{bots}"},
    {"Snapshots/s", .form = "{snapshots_per_s:1}"},
    {"Gap p99", .form = "{gap_ms.p99} ms"},
    {"Latency p99", .form = "{input_latency_ms.p99} ms"},
    {"Disconnects", .form = "{disconnects}"},
    {"Refused", .form = "{refused}"},
    {"Shard load", "{server.shard_load_ms:1} ms", "server.samples"},
    {"Swarm CPU", .form = "{swarm.cpu_share:2}"},
    {0},
};

void form_print(FILE *out, json_t *report, const char *form) {
    for (const char *open; (open = strchr(form, '{')); form = strchr(open, '}') + 1) {
        char key[THRESHOLD_CAPACITY] = "";
        size_t length = strcspn(open + 1, ":}");
        memcpy(key, open + 1, length);
        int places = open[1 + length] == ':' ? open[2 + length] - '0' : 0;
        (void)fprintf(out, "%.*s%.*f", (int)(open - form), form, places,
                      report_figure(report, key));
    }
    (void)fputs(form, out);
}

bool form_applies(const FormRow *row, json_t *report) {
    return !row->only_if || report_figure(report, row->only_if) > 0;
}

const char *form_outcome(json_t *step) {
    if (report_figure(step, "interrupted"))
        return "stopped";
    return report_figure(step, "held")    ? "held"
           : report_figure(step, "valid") ? "missed"
                                          : "invalid";
}

json_t *form_last_step(json_t *report) {
    json_t *steps = json_object_get(report, "steps");
    return json_array_get(steps, json_array_size(steps) - 1);
}

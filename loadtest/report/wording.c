#include "loadtest/report/wording.h"

const WordingRow wording_rows[] = {
    {"Seats", .pattern =
                  "{joined} joined, {refused} refused, {disconnects} disconnect[s], {resumed} "
                  "resumed, {seats_lost} lost"},
    {"Churn", "{churn.leaves} leave[s], {churn.drops} drop[s], {churn.stalls} stall[s]",
     "churn.drops"},
    {"Stalled", "{strangers.stalled} bot[s] stopped reading", "strangers.stalled"},
    {"Flooders",
     "{strangers.flooders} sent {strangers.frames} frame[s], and got thrown out "
     "{strangers.thrown_out} time[s]",
     "strangers.flooders"},
    {"Added delay", "{added_delay_ms.least} to {added_delay_ms.most} ms on each round trip",
     "added_delay_ms.most"},
    {"Resuming", "p50 {resume_ms.p50:1}, p99 {resume_ms.p99:1}, max {resume_ms.max:1} ms",
     "resumed"},
    {"Snapshots", .pattern = "{snapshots_per_s:2} a second, {late_snapshots} late"},
    {"Gap", .pattern = "p50 {gap_ms.p50:1}, p99 {gap_ms.p99:1}, max {gap_ms.max:1} ms"},
    {"Input latency", .pattern = "p50 {input_latency_ms.p50:1}, p99 {input_latency_ms.p99:1}, max "
                                 "{input_latency_ms.max:1} ms"},
    {"Download", .pattern = "mean {kbps.mean:1}, p95 {kbps.p95:1} kbps a bot"},
    {"In view", "{in_view.sheep} sheep ({moving_share:2} moving), {in_view.dogs:1} dogs",
     "has_sheep"},
    {"In view", "{in_view.dogs:1} players", "!has_sheep"},
    {"Checks", .pattern =
                   "{verified} verified, {mismatches} mismatch[es], {prediction_corrections} "
                   "prediction correction[s]"},
    {"Play", "{scorers} bot[s] scored {scored_sheep} sheep, {dawns} dawn[s]", "has_sheep"},
    {"Play", "{scorers} bot[s] scored {scored_sheep} point[s], {dawns} dawn[s]", "!has_sheep"},
    {"The server",
     "{server.ticks_per_s:1} ticks a second; its busiest shard took {server.shard_load_ms:1} ms a "
     "tick",
     "server.samples"},
    {"The swarm", .pattern = "{swarm.cpu_share:2} of a core; lag p99 {swarm.lag_ms.p99:1}, max "
                             "{swarm.lag_ms.max:1} ms"},
    {0},
};

const WordingRow wording_columns[] = {
    {"Bots", .pattern = "{bots}"},
    {"Snapshots/s", .pattern = "{snapshots_per_s:1}"},
    {"Gap p99", .pattern = "{gap_ms.p99} ms"},
    {"Latency p99", .pattern = "{input_latency_ms.p99} ms"},
    {"Disconnects", .pattern = "{disconnects}"},
    {"Refused", .pattern = "{refused}"},
    {"Shard load", "{server.shard_load_ms:1} ms", "server.samples"},
    {"Swarm CPU", .pattern = "{swarm.cpu_share:2}"},
    {0},
};

void wording_print(FILE *out, json_t *report, const char *pattern) {
    double figure = 0;
    for (const char *open; (open = strpbrk(pattern, "{[")); pattern = strpbrk(open, "}]") + 1) {
        (void)fprintf(out, "%.*s", (int)(open - pattern), pattern);
        char word[THRESHOLD_CAPACITY] = "";
        size_t length = strcspn(open + 1, ":}]");
        memcpy(word, open + 1, length);
        if (*open == '{') {
            figure = report_figure(report, word);
            int places = open[1 + length] == ':' ? open[2 + length] - '0' : 0;
            (void)fprintf(out, "%.*f", places, figure);
        } else if (figure != 1) {
            (void)fputs(word, out);
        }
    }
    (void)fputs(pattern, out);
}

bool wording_applies(const WordingRow *row, json_t *report) {
    if (!row->only_if)
        return true;
    bool unless = row->only_if[0] == '!';
    return (report_figure(report, row->only_if + unless) > 0) != unless;
}

const char *wording_outcome(json_t *step) {
    if (report_figure(step, "interrupted"))
        return "stopped";
    return report_figure(step, "held")    ? "held"
           : report_figure(step, "valid") ? "missed"
                                          : "invalid";
}

json_t *wording_last_step(json_t *report) {
    json_t *steps = json_object_get(report, "steps");
    return json_array_get(steps, json_array_size(steps) - 1);
}

/* trial.h: a herding trial: runs over some seeds, and checks of their figures against a source's.
 * A trial only measures and records. Printing, as text or JSON, is the command's. */
#pragma once

#include "proto/base/memory.h"

#include <math.h>

enum { TRIAL_SEEDS_MAX = 10000, TABLE_COLUMNS_MAX = 8 };

/* Texts are string literals. An open end of the range is infinite. */
typedef struct {
    const char *name; /* the JSON key: "median_steps" */
    const char *about;
    double value, least, most;
    const char *source; /* the source's own figure, if it gives one */
} Check;

typedef struct {
    double cells[TABLE_COLUMNS_MAX];
} Row;

/* A sweep, or any figures that are reported without being checked. */
typedef struct {
    const char *title;
    const char *columns[TABLE_COLUMNS_MAX]; /* null after the last */
    LIST(Row) rows;
} Table;

typedef struct {
    LIST(Check) checks;
    LIST(Table) tables;
} Findings;

typedef struct {
    uint32_t first, count;
} Seeds;

typedef struct {
    const char *name;
    const char *about;
    uint32_t seeds; /* by default */
    void (*run)(Seeds seeds, Findings *findings);
} Trial;

extern const Trial trial_paper, trial_fjord, trial_merino, trial_get_out, trial_collie, trial_solo,
    trial_arena, trial_throng, trial_multitude, trial_droves, trial_piano;

/* A value that is not a number fails. */
static inline bool check_passes(const Check *check) {
    return check->value >= check->least && check->value <= check->most;
}

void findings_check(Findings *findings, Check check);
/* Rows go to the table that was started last. */
void findings_table(Findings *findings, Table table);
void findings_row(Findings *findings, Row row);
bool findings_pass(const Findings *findings);
void findings_free(Findings *findings);

/* One figure from each run. Each of these is not a number when there are none. */
typedef LIST(double) Sample;
double sample_mean(const Sample *sample);
/* `share` is 0.5 for the median and 1 for the largest. It sorts the sample. */
double sample_quantile(Sample *sample, double share);
/* The median. It frees the sample. */
double sample_take_median(Sample *sample);

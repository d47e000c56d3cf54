/* wording.h: a report's figures put into words, for the summary and the page alike. */
#pragma once

#include "loadtest/report/threshold.h"

#include <stdio.h>

/* Prints `pattern` with each {key} replaced by that figure, and each {key:N} likewise to N places.
 * An ending in square brackets is left off if the figure before it is 1: "{bots} bot[s]". */
void wording_print(FILE *out, json_t *report, const char *pattern);

typedef struct {
    const char *label, *pattern;
    const char *only_if; /* this figure is above 0, or with a ! before it is not; or null */
} WordingRow;

/* Each list ends with a null label. The columns are of the table of steps. */
extern const WordingRow wording_rows[], wording_columns[];

bool wording_applies(const WordingRow *row, json_t *report);

json_t *wording_last_step(json_t *report);

/* "held", "missed", "invalid" or "stopped". */
const char *wording_outcome(json_t *step);

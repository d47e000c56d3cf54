/* swarm_report.h: a load test's figures, as JSON and for a person.
 * The summary is printed from the JSON, so the two cannot disagree. */
#pragma once

#include "loadtest/swarm.h"
#include "loadtest/threshold.h"

#include <stdio.h>

/* The caller owns the report. */
json_t *swarm_report(const Plan *plan, const Tally *tally);

/* Adds each threshold's outcome to the report, and returns the exit status. Mismatches and protocol
 * errors must be 0, unless a threshold names them. */
int swarm_report_judge(json_t *report, const Threshold *thresholds, size_t count);

/* These take a report that has been judged. The second prints only what made the run fail. */
void swarm_report_print(FILE *out, json_t *report);
void swarm_report_print_failures(FILE *out, json_t *report);

/* One line, without its end. */
void swarm_report_progress(FILE *out, const Plan *plan, const Progress *progress);

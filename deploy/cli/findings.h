/* findings.h: what `loadtest` and `report` share: judging a record, and presenting it. */
#pragma once

#include "common/os/settings.h"
#include "loadtest/report/figures.h"

typedef struct {
    Texts conditions;
    Thresholds thresholds; /* read from those; the caller frees them */
    const char *page;
    bool json;
} Findings;

/* Rows for a table of settings whose struct has a Findings at that offset. */
#define FINDINGS_SETTINGS(at)                                                                      \
    {"threshold", SETTING_TEXTS, (at) + offsetof(Findings, conditions), "CONDITION",               \
     .help =                                                                                       \
         "A figure to meet, such as 'gap_ms.p99<100'; exit 99 if it is missed; may be repeated"},  \
        {"report", SETTING_TEXT, (at) + offsetof(Findings, page), "FILE",                          \
         .help = "Write an HTML report, with plots"},                                              \
    {                                                                                              \
        "json", SETTING_SWITCH, (at) + offsetof(Findings, json),                                   \
            .help = "Print one JSON object instead of the summary"                                 \
    }

/* The server's figures can be named only if it is `sampled`. */
bool findings_read_thresholds(Findings *findings, bool sampled, Problem *problem);

/* Writes the page and prints the rest. Returns the exit status. */
int findings_present(const Findings *findings, const SwarmRecord *record);

/* Whether `path` can be written, and is none of the `others`. It keeps what it holds. Any of these
 * may be null. */
bool findings_check_file(const char *path, const char *const *others, size_t count,
                         Problem *problem);
FILE *findings_open(const char *path, Problem *problem);
bool findings_close(FILE *file, const char *path, Problem *problem);

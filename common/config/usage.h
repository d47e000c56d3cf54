/* usage.h: a command's table of settings, and that table written out: as help, as a file, and as
 * flags for a child process. */
#pragma once

#include "common/config/setting.h"

#include <stdio.h>

enum { SETTING_ROWS_MAX = 128, SETTING_NAME_CAPACITY = 64 };

/* Read in this order; the first to give a setting decides it. */
typedef enum {
    SOURCE_NONE,
    SOURCE_FLAG,
    SOURCE_VARIABLE,
    SOURCE_FILE,
    SOURCE_DEFAULT
} SettingSource;

typedef struct {
    const char *path; /* of the --config file, or null */
    SettingSource of[SETTING_ROWS_MAX];
    int lines[SETTING_ROWS_MAX];      /* where the file gave each */
    bool cut_short[SETTING_ROWS_MAX]; /* perhaps, by a doubtful comment there */
    bool for_one[SETTING_ROWS_MAX];   /* the file gave it under this valley's own heading */
} SettingSources;

typedef struct {
    const char *command; /* "up" */
    const char *about;
    SettingTable table;
    unsigned scope; /* this command's bits, or 0 if the table is its own */
    bool layered;   /* takes variables and --config as well as flags */
    /* If not null, checks what a row's type cannot. It is asked again after each variable and each
     * line of the file, before any default is in, so that the one at fault is named. */
    bool (*validate)(const void *values, Error *error);
    /* If not null, gives the one of several valleys that the flags have picked, or null. */
    const char *(*valley_picked)(const void *values);
    SettingSources sources; /* filled in as the settings are read */
} Usage;

/* Where rows share a name, the one that this command takes. */
static inline const Setting *usage_find(const Usage *usage, const char *name) {
    return setting_find(usage->table, NULL, name, usage->scope);
}

static inline SettingSource usage_source(const Usage *usage, const char *name) {
    return usage->sources.of[usage_find(usage, name) - usage->table.rows];
}

typedef struct {
    char text[sizeof "HIRSEL_" + SETTING_NAME_CAPACITY];
} VariableName;
VariableName variable_name(const char *setting);

/* For a fault found later in a setting's value: puts the variable, or the file and line, that gave
 * it in front of the error. Always false, like FAIL. */
bool usage_add_source(const Usage *usage, const char *name, Error *error);

void usage_print_help(const Usage *usage, FILE *out);

/* Prints a file that gives the same values, with the source of each in a comment. */
void usage_print_values(const Usage *usage, const void *values, FILE *out);

/* A command line or an environment, which owns its texts. */
typedef LIST(char *) Arguments;
__attribute__((format(printf, 2, 3))) void arguments_add(Arguments *arguments, const char *format,
                                                         ...);
void arguments_free(Arguments *arguments);

/* Adds flags that give the command with bit `to` every setting that it shares with this one and
 * that is not at its default. */
void usage_forward(const Usage *usage, unsigned to, const void *values, Arguments *arguments);

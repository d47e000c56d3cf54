/* setting.h: one row describes a setting, whether it is a command's flag or a key of a valley's
 * file. A row names a field of the caller's struct, and says how to read, check and print it. */
#pragma once

#include "common/text/error.h"

enum { SETTING_TEXTS_MAX = 64 };

typedef struct {
    const char *items[SETTING_TEXTS_MAX];
    size_t count;
} Texts;

/* Numbers and times run from `least` to `most`. */
typedef enum {
    SETTING_SWITCH,    /* bool; the flag needs no value */
    SETTING_NUMBER,    /* uint32_t, written in digits alone */
    SETTING_COUNT,     /* likewise, but also written as 12.0 or 1e3 */
    SETTING_REAL,      /* float */
    SETTING_TICKS,     /* uint32_t, written in seconds */
    SETTING_DURATION,  /* Micros, written as 500ms, 30s, 10m or 1h30m */
    SETTING_CHOICE,    /* an enum: `least` plus the word's place in `shape`, such as "auto|off" */
    SETTING_ADDRESS,   /* Address */
    SETTING_ADDRESSES, /* Addresses, all in one value */
    SETTING_TEXT,      /* const char * */
    SETTING_TEXTS,     /* Texts; it may be repeated, and a server's split at commas */
    SETTING_OPERANDS,  /* Texts: the arguments that are not flags */
} SettingType;

typedef struct {
    const char *name;
    SettingType type;
    size_t offset;
    const char *shape;    /* of the value, for --help: "N", "HOST:PORT" */
    const char *fallback; /* the default, as it would be typed; null leaves the field alone */
    const char *help;
    double least, most;
    unsigned scope;      /* a bit for each command, or each kind of valley, that takes it */
    const char *section; /* of a valley's file; null for a command's setting */
    size_t size;         /* of the field; needed only where a whole number is a uint16_t */
    bool optional;       /* a valley's file may leave it out */
    bool flag_only;      /* it is for one run of a command, so no variable or file gives it */
    bool may_be_auto;    /* a number may be given as "auto", which is kept as 0 */
    bool free_text;      /* it may hold a #, as may a path: a text whose shape has DIR or FILE */
    bool for_all;        /* one of several valleys cannot have a value of its own */
    bool (*is_built_in)(const char *name);     /* if not null, knows the values that are no paths */
    void (*store)(double number, void *field); /* if not null, keeps a number in another form */
} Setting;

typedef struct {
    const Setting *rows;
    size_t count;
} SettingTable;

#define SETTING_TABLE(rows)                                                                        \
    { rows, COUNT_OF(rows) }
#define SETTINGS_EACH(row, table)                                                                  \
    for (const Setting *row = (table).rows; row < (table).rows + (table).count; row++)

/* A scope of 0 takes every row. */
static inline bool setting_applies(const Setting *setting, unsigned scope) {
    return scope == 0 || (setting->scope & scope);
}

static inline bool setting_is_path(const Setting *setting) {
    return setting->type == SETTING_TEXT &&
           (strstr(setting->shape, "DIR") || strstr(setting->shape, "FILE"));
}

/* Of rows that share the name, the first that applies, or else the first. A null section is any. */
const Setting *setting_find(SettingTable table, const char *section, const char *name,
                            unsigned scope);

/* The name that a mistyped word was meant to be. With a scope of 0, one that a file may give. */
Suggestion setting_suggest(SettingTable table, const char *section, const char *word,
                           unsigned scope);

/* The error gives the cause, and leaves it to the caller to say where the text came from. */
bool setting_parse(const Setting *setting, const char *text, void *values, Error *error);

/* The value as it would be typed, for the caller to free. Null if the field is not set, holds a
 * list, or holds a number as anything but a plain uint32_t or float. */
char *setting_format(const Setting *setting, const void *values);

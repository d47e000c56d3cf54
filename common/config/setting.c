#include "common/config/setting.h"

#include "common/config/ini_file.h"
#include "common/net/address.h"
#include "proto/base/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct {
    const char *suffix;
    Micros length;
    const char *words; /* that are read as well */
} TimeUnit;

static const TimeUnit units[] = {{"h", SECONDS(3600), "hr|hrs|hour|hours"},
                                 {"m", SECONDS(60), "min|mins|minute|minutes"},
                                 {"s", SECONDS(1), "sec|secs|second|seconds"},
                                 {"ms", MILLISECONDS(1), ""},
                                 {"us", 1, ""}};

static bool is_named_in(const Setting *row, const char *section) {
    return row->type != SETTING_OPERANDS && (!section || strcmp(row->section, section) == 0);
}

const Setting *setting_find(SettingTable table, const char *section, const char *name,
                            unsigned scope) {
    const Setting *found = NULL;
    SETTINGS_EACH (row, table) {
        if (is_named_in(row, section) && strcmp(row->name, name) == 0 &&
            (!found || (setting_applies(row, scope) && !setting_applies(found, scope))))
            found = row;
    }
    return found;
}

Suggestion setting_suggest(SettingTable table, const char *section, const char *word,
                           unsigned scope) {
    Suggestion suggestion = {.word = word};
    SETTINGS_EACH (row, table) {
        if (is_named_in(row, section) && (scope ? row->scope & scope : !row->flag_only))
            suggestion_offer(&suggestion, row->name);
    }
    return suggestion;
}

/* The word at that place in "one|two|three", or an empty one past the end. */
static const char *choice_at(const char *choices, unsigned place, size_t *length) {
    for (; place > 0 && *choices; place--) {
        choices += strcspn(choices, "|");
        choices += *choices == '|';
    }
    *length = strcspn(choices, "|");
    return choices;
}

static bool find_choice(const char *choices, const char *text, unsigned *place) {
    for (unsigned tried = 0;; tried++) {
        size_t length;
        const char *word = choice_at(choices, tried, &length);
        if (length == 0)
            return false;
        if (strlen(text) == length && strncasecmp(text, word, length) == 0) {
            *place = tried;
            return true;
        }
    }
}

typedef struct {
    char text[32];
} DurationText;

static DurationText duration_text(Micros duration) {
    const TimeUnit *unit = units;
    while (duration ? duration % unit->length != 0 : unit->length != SECONDS(1))
        unit++;
    DurationText out;
    (void)snprintf(out.text, sizeof out.text, "%" PRIu64 "%s", duration / unit->length,
                   unit->suffix);
    return out;
}

static const TimeUnit *unit_named(const char *suffix, size_t length) {
    char word[16];
    (void)snprintf(word, sizeof word, "%.*s", (int)length, suffix);
    for (const TimeUnit *unit = units; unit < units + COUNT_OF(units); unit++)
        if (strcasecmp(word, unit->suffix) == 0 || find_choice(unit->words, word, &(unsigned){0}))
            return unit;
    return NULL;
}

static bool parse_duration(const Setting *setting, const char *text, Micros *value, Error *error) {
    double total = 0;
    const char *rest = strcmp(text, "0") == 0 ? "0s" : text;
    do {
        const char *end = rest + strspn(rest, "0123456789.,");
        const char *suffix = end + strspn(end, " ");
        size_t length = strcspn(suffix, "0123456789 ");
        const TimeUnit *unit = unit_named(suffix, length);
        if (!unit || end == rest || end - rest >= (ptrdiff_t)sizeof(DurationText))
            return FAIL(error, "'%s' is not a time such as 500ms, 30s or 10m", text);
        DurationText digits;
        (void)snprintf(digits.text, sizeof digits.text, "%.*s", (int)(end - rest), rest);
        double count;
        if (!ini_number(digits.text, false, &count, error))
            return false;
        total += count * (double)unit->length;
        rest = suffix + length + strspn(suffix + length, " ");
    } while (*rest);
    if (total < setting->least || total > setting->most)
        return FAIL(error, "%s is not from %s to %s", text,
                    duration_text((Micros)setting->least).text,
                    duration_text((Micros)setting->most).text);
    *value = (Micros)(total + 0.5);
    return true;
}

static void store_number(const Setting *setting, double number, void *field) {
    /* Rounding, since 0.6 s is a hair under 18 ticks. */
    double rounded = floor(number * (setting->type == SETTING_TICKS ? TICKS_PER_S : 1) + 0.5);
    if (setting->store)
        setting->store(number, field);
    else if (setting->type == SETTING_REAL)
        *(float *)field = (float)number;
    else if (setting->size == sizeof(uint16_t))
        *(uint16_t *)field = (uint16_t)rounded;
    else
        *(uint32_t *)field = (uint32_t)rounded;
}

static bool parse_number(const Setting *setting, const char *text, void *field, Error *error) {
    if (setting->may_be_auto && strcasecmp(text, "auto") == 0) {
        store_number(setting, 0, field);
        return true;
    }
    bool whole = setting->type == SETTING_NUMBER || setting->type == SETTING_COUNT;
    bool in_form = setting->type != SETTING_NUMBER || !text[strspn(text, "0123456789")];
    double number = NAN;
    bool is_number = in_form && ini_number(text, whole, &number, error);
    if (in_form && !is_number && strpbrk(text, ".,"))
        return FAIL(error, "%s: %s", setting->name, error->text);
    if (is_number && number >= setting->least && number <= setting->most &&
        (!whole || number == floor(number))) {
        store_number(setting, number, field);
        return true;
    }
    error_set(error, "a %snumber from %.10g to %.10g%s", whole ? "whole " : "", setting->least,
              setting->most, setting->may_be_auto ? ", or auto" : "");
    if (setting->section)
        return FAIL(error, "%s must be %s, not \"%s\"", setting->name, error->text, text);
    return FAIL(error, "'%s' is not %s", text, error->text);
}

static bool parse_choice(const Setting *setting, const char *text, void *field, Error *error) {
    unsigned place;
    if (find_choice(setting->shape, text, &place)) {
        store_number(setting, setting->least + place, field);
        return true;
    }
    if (!setting->section)
        return FAIL(error, "'%s' is not one of %s", text, setting->shape);
    error_set(error, "%s must be %s", setting->name, setting->shape);
    for (const char *bar; (bar = strchr(error->text, '|'));)
        error_set(error, "%.*s or %s", (int)(bar - error->text), error->text, bar + 1);
    return FAIL(error, "%s, not \"%s\"", error->text, text);
}

static bool parse_switch(const char *text, bool *value, Error *error) {
    unsigned place;
    if (!find_choice("false|true|no|yes|off|on|0|1|n|y|disabled|enabled", text, &place))
        return FAIL(error, "'%s' is neither true nor false", text);
    *value = place % 2 == 1;
    return true;
}

/* Settings are read once and used until the process ends, so their texts are never freed. */
static const char *keep(const char *text) {
    static LIST(char *) kept;
    char *copy = strdup(text);
    REQUIRE(copy != NULL);
    *LIST_PUSH(&kept) = copy;
    return copy;
}

/* No shell has expanded the ~ of a path that comes from a file, a variable or --name=~/path. */
static const char *keep_expanded(const Setting *setting, const char *text) {
    const char *home = getenv("HOME");
    if (!setting_is_path(setting) || !home || text[0] != '~' || (text[1] && text[1] != '/'))
        return keep(text);
    char *path;
    REQUIRE(asprintf(&path, "%s%s", home, text + 1) >= 0);
    const char *kept = keep(path);
    free(path);
    return kept;
}

static bool add_text(Texts *texts, const char *text, Error *error) {
    if (texts->count == SETTING_TEXTS_MAX)
        return FAIL(error, "at most %d may be given", SETTING_TEXTS_MAX);
    texts->items[texts->count++] = keep(text);
    return true;
}

bool setting_parse(const Setting *setting, const char *text, void *values, Error *error) {
    void *field = (char *)values + setting->offset;
    if (!*text && !setting->section)
        return FAIL(error, "the value is empty");
    switch (setting->type) {
    case SETTING_SWITCH:
        return parse_switch(text, field, error);
    case SETTING_NUMBER:
    case SETTING_COUNT:
    case SETTING_REAL:
    case SETTING_TICKS:
        return parse_number(setting, text, field, error);
    case SETTING_DURATION:
        return parse_duration(setting, text, field, error);
    case SETTING_CHOICE:
        return parse_choice(setting, text, field, error);
    case SETTING_ADDRESS:
        return address_parse(text, field, error);
    case SETTING_ADDRESSES:
        return addresses_parse(text, field, error);
    case SETTING_TEXT:
        *(const char **)field = keep_expanded(setting, text);
        return true;
    default:
        return add_text(field, text, error);
    }
}

static char *format_number(const Setting *setting, const void *field) {
    bool real = setting->type == SETTING_REAL;
    double number = real ? (double)*(const float *)field : *(const uint32_t *)field;
    char text[32];
    (void)snprintf(text, sizeof text, real ? "%.7g" : "%.0f", number);
    if (number == 0 && setting->may_be_auto)
        return strdup("auto");
    return number == 0 && setting->least > 0 ? NULL : strdup(text);
}

char *setting_format(const Setting *setting, const void *values) {
    const void *field = (const char *)values + setting->offset;
    size_t length;
    const char *word;
    switch (setting->type) {
    case SETTING_SWITCH:
        return *(const bool *)field ? strdup("true") : NULL;
    case SETTING_NUMBER:
    case SETTING_COUNT:
    case SETTING_REAL:
        return setting->store || setting->size == sizeof(uint16_t) ? NULL
                                                                   : format_number(setting, field);
    case SETTING_DURATION:
        return strdup(duration_text(*(const Micros *)field).text);
    case SETTING_CHOICE:
        word =
            choice_at(setting->shape, *(const unsigned *)field - (unsigned)setting->least, &length);
        return strndup(word, length);
    case SETTING_ADDRESS:
        return ((const Address *)field)->host[0] ? strdup(address_text(field).text) : NULL;
    case SETTING_ADDRESSES:
        return ((const Addresses *)field)->count ? addresses_text(field) : NULL;
    case SETTING_TEXT:
        word = *(const char *const *)field;
        return word ? strdup(word) : NULL;
    default:
        return NULL;
    }
}

#include "common/valleys/valleys.h"

#include "common/os/embedded.h"
#include "common/os/ini_file.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define FORMAT "1"
#define BUILT_IN_FOLDER "common/valleys/"
#define HEDGE "hedge"

/* How a number in the file becomes its field. */
typedef enum { REAL, COUNT, RING_COUNT, TICKS, TICKS_PER_100 } Reading;

typedef struct {
    const char *section, *name;
    Reading reading;
    size_t offset, size; /* in a Valley; for a hedge's key, of the first hedge */
    double least, most;
} ValleyKey;

#define AT(member) offsetof(Valley, member), sizeof(((Valley *)0)->member)

static const ValleyKey KEYS[] = {
    {"valley", "size_m", REAL, AT(size_m), 2 * CHUNK_M, VALLEY_MAX_M},
    {"valley", "hedges", RING_COUNT, AT(ring_count), 0, RINGS_MAX - 1},
    {"valley", "ponds", COUNT, AT(ponds), 0, OBSTACLES_MAX},
    {"valley", "trees", COUNT, AT(trees), 0, OBSTACLES_MAX},
    {"fold", "radius_m", REAL, AT(rings[0].radius_m), 9, 4000},
    {"fold", "thickness_m", REAL, AT(rings[0].thickness_m), 2, 8},
    {"fold", "gates", COUNT, AT(rings[0].opening_count), 1, OPENINGS_MAX},
    {"fold", "gate_m", REAL, AT(rings[0].opening_m), 4, 200},
    {"fold", "band_m", REAL, AT(band_m), 1, CHUNK_M},
    {HEDGE, "radius_m", REAL, AT(rings[1].radius_m), 9, 4090},
    {HEDGE, "thickness_m", REAL, AT(rings[1].thickness_m), 2, 8},
    {HEDGE, "gaps", COUNT, AT(rings[1].opening_count), 1, OPENINGS_MAX},
    {HEDGE, "gap_m", REAL, AT(rings[1].opening_m), 4, 200},
    {"dog", "arrive_per_s", REAL, AT(dog.arrive_per_s), 0.1, 15},
    {"dog", "top_speed", REAL, AT(dog.top_speed), 1, 40},
    {"dog", "acceleration", REAL, AT(dog.acceleration), 1, 1000},
    {"dog", "bark_cooldown_s", TICKS, AT(dog.bark_cooldown_ticks), 0.1, 60},
    {"marks", "claim_s", TICKS, AT(marks.claim_ticks), 0.1, 60},
    {"marks", "claim_s_per_sheep", TICKS_PER_100, AT(marks.claim_ticks_per_100), 0, 1},
    {"marks", "raid_s", TICKS, AT(marks.raid_ticks), 0.1, 60},
    {"marks", "raid_s_per_sheep", TICKS_PER_100, AT(marks.raid_ticks_per_100), 0, 1},
    {"marks", "longest_s", TICKS, AT(marks.longest_ticks), 0.1, 600},
    {"marks", "lead", REAL, AT(marks.lead), 1, 10},
    {"marks", "least_pressure", REAL, AT(marks.least_pressure), 0, 2},
    {"marks", "defence", REAL, AT(marks.defence), 0, 10},
    {"marks", "bark_window_s", TICKS, AT(marks.bark_window_ticks), 0, 60},
    {"marks", "bark_reach_m", REAL, AT(marks.bark_reach_m), 0, 200},
    {"supply", "flock_least", COUNT, AT(supply.flock_least), 1, 200},
    {"supply", "flock_most", COUNT, AT(supply.flock_most), 1, 200},
    {"supply", "sheep_per_dog", COUNT, AT(supply.sheep_per_dog), 0, 1000},
    {"supply", "least_dogs", COUNT, AT(supply.least_dogs), 0, SEATS_MAX},
    {"supply", "dawn_share", REAL, AT(supply.dawn_share), 0, 1},
    {"supply", "loose_most", COUNT, AT(supply.loose_most), 1, SHEEP_MAX},
    {"supply", "nearest_m", REAL, AT(supply.nearest_m), 0, 4090},
    {"supply", "keep_loose", COUNT, AT(supply.keep_loose), 0, SHEEP_MAX},
    {"supply", "crowd_share", REAL, AT(supply.crowd_share), 0, 1},
    {"supply", "crowd_m", REAL, AT(supply.crowd_m), 0, 4096},
};

enum { FROM_BASE = -1 };

typedef struct {
    Valley *valley;
    int entries;
    int name_line;
    /* The line that set each key, or 0. Only a hedge's keys use rows after the first. */
    int lines[RINGS_MAX - 1][COUNT_OF(KEYS)];
} Reader;

static bool is_hedge(const ValleyKey *key) {
    return strcmp(key->section, HEDGE) == 0;
}

static const EmbeddedFile *built_in(const char *name) {
    char path[128];
    snprintf(path, sizeof path, BUILT_IN_FOLDER "%s.ini", name);
    return embedded_find(path);
}

static bool no_such_valley(const char *name, const char *nor, Problem *problem) {
    char names[128] = "";
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (strncmp(file->path, BUILT_IN_FOLDER, strlen(BUILT_IN_FOLDER)) != 0)
            continue;
        const char *found = file->path + strlen(BUILT_IN_FOLDER);
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%.*s", used ? ", " : "",
                 (int)strcspn(found, "."), found);
    }
    return FAIL(problem, "\"%s\" is not a built-in valley (%s)%s", name, names, nor);
}

static bool set_number(Valley *valley, const ValleyKey *key, int hedge, const char *text,
                       Problem *problem) {
    char *end;
    double number = strtod(text, &end);
    bool whole = key->reading == COUNT || key->reading == RING_COUNT;
    if (end == text || *end || !(number >= key->least && number <= key->most) ||
        (whole && number != floor(number)))
        return FAIL(problem, "%s must be a %s from %.7g to %.7g, not \"%s\"", key->name,
                    whole ? "whole number" : "number", key->least, key->most, text);

    if (key->reading == RING_COUNT)
        number++; /* the fold's fence is a ring too */
    if (key->reading == TICKS || key->reading == TICKS_PER_100)
        number *= TICKS_PER_S * (key->reading == TICKS ? 1 : 100);
    /* Rounding, since 0.6 s is a hair under 18 ticks. */
    uint32_t rounded = (uint32_t)floor(number + 0.5);
    void *field = (char *)valley + key->offset + (size_t)hedge * sizeof(Ring);
    if (key->reading == REAL)
        *(float *)field = (float)number;
    else if (key->size == sizeof(uint16_t))
        *(uint16_t *)field = (uint16_t)rounded;
    else
        *(uint32_t *)field = rounded;
    return true;
}

static bool read_number(Reader *reader, const IniEntry *entry, Problem *problem) {
    const char *section = entry->section;
    long hedge = 0;
    if (strncmp(section, HEDGE, strlen(HEDGE)) == 0) {
        char *end;
        long number = strtol(section + strlen(HEDGE), &end, 10);
        if (*end || number < 1 || number >= RINGS_MAX)
            return FAIL(problem, "[%s] should be from [hedge 1] to [hedge %d]", section,
                        RINGS_MAX - 1);
        section = HEDGE;
        hedge = number - 1;
    }
    bool known_section = false;
    Suggestion suggestion = {.word = entry->key};
    for (const ValleyKey *key = KEYS; key < KEYS + COUNT_OF(KEYS); key++) {
        if (strcmp(key->section, section) != 0)
            continue;
        known_section = true;
        suggestion_offer(&suggestion, key->name);
        if (strcmp(key->name, entry->key) != 0)
            continue;
        int *line = &reader->lines[hedge][key - KEYS];
        if (*line > 0)
            return FAIL(problem, "%s is already set on line %d", key->name, *line);
        *line = entry->line;
        return set_number(reader->valley, key, (int)hedge, entry->value, problem);
    }
    if (suggestion.nearest)
        return FAIL(problem, "[%s] has no key \"%s\"; did you mean %s?", entry->section, entry->key,
                    suggestion.nearest);
    if (known_section)
        return FAIL(problem, "[%s] has no key \"%s\"", entry->section, entry->key);
    return FAIL(problem, "there is no section [%s]", entry->section);
}

static bool read_name(Reader *reader, const IniEntry *entry, Problem *problem) {
    if (reader->name_line > 0)
        return FAIL(problem, "name is already set on line %d", reader->name_line);
    size_t size = 0;
    while (isalnum((unsigned char)entry->value[size]) ||
           (entry->value[size] && strchr(" -_", entry->value[size])))
        size++;
    if (size == 0 || size >= NAME_CAPACITY || entry->value[size])
        return FAIL(problem, "name must be 1 to %d ASCII letters, digits, spaces, - or _",
                    NAME_CAPACITY - 1);
    text_copy(reader->valley->name, NAME_CAPACITY, entry->value);
    reader->name_line = entry->line;
    return true;
}

static IniHandler read_entry;

static bool read_base(Reader *reader, const char *name, Problem *problem) {
    const EmbeddedFile *file = built_in(name);
    if (reader->entries != 2)
        return FAIL(problem, "base must come straight after format");
    if (!file)
        return no_such_valley(name, "", problem);
    Reader base = {.valley = reader->valley};
    if (!ini_file_parse(name, file->contents, read_entry, &base, problem))
        return false;
    reader->name_line = FROM_BASE;
    for (size_t hedge = 0; hedge < COUNT_OF(base.lines); hedge++)
        for (size_t key = 0; key < COUNT_OF(KEYS); key++)
            reader->lines[hedge][key] = base.lines[hedge][key] ? FROM_BASE : 0;
    return true;
}

static bool is_heading(const IniEntry *entry, const char *key) {
    return strcmp(entry->section, "valley") == 0 && strcmp(entry->key, key) == 0;
}

static bool read_entry(void *context, const IniEntry *entry, Problem *problem) {
    Reader *reader = context;
    bool first = ++reader->entries == 1;
    if (first != is_heading(entry, "format"))
        return FAIL(problem, "format = " FORMAT " must come first, once, under [valley]");
    if (first)
        return strcmp(entry->value, FORMAT) == 0 ||
               FAIL(problem, "this is format \"%s\", and this Hirsel reads format " FORMAT,
                    entry->value);
    if (is_heading(entry, "base"))
        return read_base(reader, entry->value, problem);
    if (is_heading(entry, "name"))
        return read_name(reader, entry, problem);
    return read_number(reader, entry, problem);
}

static bool check_whole(const Reader *reader, const char *file, Problem *problem) {
    if (!reader->name_line)
        return FAIL(problem, "%s: [valley] needs name", file);
    int hedges = (int)reader->valley->ring_count - 1;
    for (const ValleyKey *key = KEYS; key < KEYS + COUNT_OF(KEYS); key++) {
        if (!is_hedge(key) && !reader->lines[0][key - KEYS])
            return FAIL(problem, "%s: [%s] needs %s", file, key->section, key->name);
        for (int hedge = 0; is_hedge(key) && hedge < RINGS_MAX - 1; hedge++) {
            int line = reader->lines[hedge][key - KEYS];
            if (hedge < hedges && !line)
                return FAIL(problem, "%s: [hedge %d] needs %s", file, hedge + 1, key->name);
            if (hedge >= hedges && line > 0)
                return FAIL(problem, "%s:%d: this is hedge %d, but [valley] has hedges = %d", file,
                            line, hedge + 1, hedges);
        }
    }
    const char *fault = valley_fault(reader->valley);
    return !fault || FAIL(problem, "%s: %s", file, fault);
}

static bool read_valley(const char *name_or_path, Reader *reader, Problem *problem) {
    const EmbeddedFile *file = built_in(name_or_path);
    if (file)
        return ini_file_parse(name_or_path, file->contents, read_entry, reader, problem);
    if (!strpbrk(name_or_path, "./") && access(name_or_path, F_OK) != 0)
        return no_such_valley(name_or_path, ", nor a file", problem);
    return ini_file_read(name_or_path, read_entry, reader, problem);
}

bool valley_load(const char *name_or_path, Valley *valley, char *error, size_t error_capacity) {
    memset(valley, 0, sizeof *valley);
    Reader reader = {.valley = valley};
    Problem problem;
    if (!read_valley(name_or_path, &reader, &problem) ||
        !check_whole(&reader, name_or_path, &problem)) {
        text_copy(error, error_capacity, problem.text);
        return false;
    }
    /* A base may have had more hedges. */
    memset(valley->rings + valley->ring_count, 0, (RINGS_MAX - valley->ring_count) * sizeof(Ring));
    return true;
}

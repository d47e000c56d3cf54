#include "common/games/sheep/valley/valley_file.h"

#include "common/config/ini_file.h"
#include "common/games/sheep/valley/map_fault.h"
#include "common/games/sheep/valley/map_line.h"
#include "common/games/sheep/valley/valley_keys.h"
#include "common/os/embedded.h"
#include "common/text/name.h"

#include <ctype.h>
#include <stdio.h>

#define FORMAT "1"

enum { FROM_BASE = -1 };

typedef struct {
    Valley *valley;
    int entries;
    int name_line;
    /* The line that set each key, or 0. Only the keys of a series use rows after the first. */
    int lines[SECTION_REPEATS_MAX][VALLEY_KEYS_MAX];
    int place_lines[MAP_PLACES_MAX]; /* likewise for the map; 0 for a base's */
} ValleyReader;

const EmbeddedFile *valley_built_in(const char *name) {
    char path[128];
    snprintf(path, sizeof path, VALLEYS_FOLDER "%s.ini", name);
    for (char *letter = path; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return embedded_find(path);
}

static bool no_such_valley(const char *name, Error *error) {
    char names[320] = "";
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (!text_starts_with(file->path, VALLEYS_FOLDER))
            continue;
        const char *found = file->path + strlen(VALLEYS_FOLDER);
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%.*s", used ? ", " : "",
                 (int)strcspn(found, "."), found);
    }
    return FAIL(error, "\"%s\" is not a built-in valley (%s)", name, names);
}

static bool no_such_key(const IniEntry *entry, const char *section, Error *error) {
    Suggestion key = setting_suggest(VALLEY_KEYS, section, entry->key, 0);
    Suggestion heading = {.word = section};
    SETTINGS_EACH (each, VALLEY_KEYS)
        suggestion_offer(&heading, each->section);
    suggestion_offer(&heading, "map");
    if (strcmp(section, "valley") == 0) {
        suggestion_offer(&key, "name");
        suggestion_offer(&key, "base");
        suggestion_offer(&key, "game");
    }
    if (!heading.nearest)
        return FAIL(error, "there is no section [%s]", section);
    if (strcmp(heading.nearest, section) != 0)
        return FAIL(error, "there is no section [%s]; did you mean [%s]?", section,
                    heading.nearest);
    error_set(error, "[%s] has no key \"%s\"", entry->section, entry->key);
    if (key.nearest)
        return FAIL(error, "%s; did you mean %s?", error->text, key.nearest);
    const Setting *elsewhere = setting_find(VALLEY_KEYS, NULL, entry->key, 0);
    return elsewhere && FAIL(error, "%s; [%s] has one", error->text, elsewhere->section);
}

static bool read_key(ValleyReader *reader, const IniEntry *entry, Error *error) {
    const SectionSeries *series = section_series_named(entry->section);
    const char *section = series ? series->name : entry->section;
    long number = 1;
    if (series) {
        char *end;
        number = strtol(entry->section + strlen(section), &end, 10);
        if (*end || number < 1 || number > series->most)
            return FAIL(error, "[%s] should be from [%s 1] to [%s %d]", entry->section, section,
                        section, series->most);
    }
    const Setting *key = setting_find(VALLEY_KEYS, section, entry->key, 0);
    if (!key)
        return no_such_key(entry, section, error);
    int *line = &reader->lines[number - 1][key - VALLEY_KEYS.rows];
    if (*line > 0)
        return FAIL(error, "%s is already set on line %d", key->name, *line);
    *line = entry->line;
    size_t shift = series ? (size_t)(number - 1) * series->stride : 0;
    return setting_parse(key, entry->value, (char *)reader->valley + shift, error);
}

static bool read_name(ValleyReader *reader, const IniEntry *entry, Error *error) {
    if (reader->name_line > 0)
        return FAIL(error, "name is already set on line %d", reader->name_line);
    size_t size = strlen(entry->value);
    if (size == 0 || size >= NAME_CAPACITY)
        return FAIL(error, "name must be 1 to %d bytes of UTF-8, and this is %zu",
                    NAME_CAPACITY - 1, size);
    if (!text_is_plain(entry->value))
        return FAIL(error, "name must be plain text, with no tab or other control character");
    if (!ini_text_is_whole(entry, error))
        return false;
    text_copy(reader->valley->name, NAME_CAPACITY, entry->value);
    reader->name_line = entry->line;
    return true;
}

static bool read_map(ValleyReader *reader, const IniEntry *entry, Error *error) {
    MapPlan *map = &reader->valley->map;
    for (uint32_t place = map->count; place < MAP_PLACES_MAX; place++)
        reader->place_lines[place] = entry->line;
    return map_line_read(map, entry->key, entry->value, error);
}

static IniHandler read_entry;

static bool read_base(ValleyReader *reader, const char *name, Error *error) {
    const EmbeddedFile *file = valley_built_in(name);
    if (reader->entries != 2)
        return FAIL(error, "base must come straight after format");
    if (!file)
        return no_such_valley(name, error);
    ValleyReader base = {.valley = reader->valley};
    if (!ini_file_parse(name, file->contents, read_entry, &base, error))
        return false;
    reader->name_line = FROM_BASE;
    for (size_t row = 0; row < COUNT_OF(base.lines); row++)
        for (size_t key = 0; key < VALLEY_KEYS.count; key++)
            reader->lines[row][key] = base.lines[row][key] ? FROM_BASE : 0;
    return true;
}

static bool is_heading(const IniEntry *entry, const char *key) {
    return strcmp(entry->section, "valley") == 0 && strcmp(entry->key, key) == 0;
}

static bool read_entry(void *context, const IniEntry *entry, Error *error) {
    ValleyReader *reader = context;
    if (is_heading(entry, "game"))
        return true; /* it has done its work by bringing the file here */
    bool first = ++reader->entries == 1;
    if (first != is_heading(entry, "format"))
        return FAIL(error, "format = " FORMAT " must come first, once, under [valley]");
    if (first)
        return strcmp(entry->value, FORMAT) == 0 ||
               FAIL(error, "this is format \"%s\", and this Hirsel reads format " FORMAT,
                    entry->value);
    if (is_heading(entry, "base"))
        return read_base(reader, entry->value, error);
    if (is_heading(entry, "name"))
        return read_name(reader, entry, error);
    if (strcmp(entry->section, "map") == 0)
        return read_map(reader, entry, error);
    return read_key(reader, entry, error);
}

/* A key must be set where it is needed, and a file may not set one that would do nothing. */
static bool check_key(const ValleyReader *reader, const Setting *key, const char *file,
                      Error *error) {
    const SectionSeries *series = section_series_named(key->section);
    bool applies = valley_key_applies(key, reader->valley);
    int count = series ? series->count(reader->valley) : 1;
    for (int row = 0; row < SECTION_REPEATS_MAX; row++) {
        int line = reader->lines[row][key - VALLEY_KEYS.rows];
        if (line > 0 && !applies)
            return FAIL(error, "%s:%d: %s does nothing without %s", file, line, key->name,
                        valley_key_needs(key));
        if (line > 0 && series && row >= count)
            return FAIL(error, "%s:%d: this is %s %d, but %s = %d", file, line, series->name,
                        row + 1, series->counted_by, count);
        if (line || !applies || key->optional || row >= count)
            continue;
        if (series)
            return FAIL(error, "%s: [%s %d] needs %s", file, key->section, row + 1, key->name);
        return FAIL(error, "%s: [%s] needs %s", file, key->section, key->name);
    }
    return true;
}

static bool check_map(const ValleyReader *reader, const char *file, Error *error) {
    static const char *const NAMES[PLACE_KIND_COUNT] = {"point", "point", "gap", "pond", "tree"};
    MapFault fault = map_fault(reader->valley);
    Vec lost;
    if (!fault.cause)
        return !map_cuts_off(reader->valley, &lost) ||
               FAIL(error,
                    "%s: there is no way to the fold from the ground at %d %d: hedges close it "
                    "in, or leave only ways under 8 m wide; add a gap",
                    file, (int)lost.x, (int)lost.y);
    if (!fault.place)
        return FAIL(error, "%s: %s", file, fault.cause);
    error_set(error, "%s at %d %d %s", NAMES[fault.place->kind], fault.place->x, fault.place->y,
              fault.cause);
    int line = reader->place_lines[fault.place - reader->valley->map.places];
    return line ? FAIL(error, "%s:%d: the %s", file, line, error->text)
                : FAIL(error, "%s: its base's %s", file, error->text);
}

static bool check_whole(const ValleyReader *reader, const char *file, Error *error) {
    if (!reader->name_line)
        return FAIL(error, "%s: [valley] needs name", file);
    SETTINGS_EACH (key, VALLEY_KEYS)
        if (!check_key(reader, key, file, error))
            return false;
    if (reader->valley->shape == SHAPE_FIELD)
        reader->valley->supply = (SupplyRules){0}; /* a base's */
    if (reader->valley->shape == SHAPE_PASTURE)
        reader->valley->folds = reader->valley->ring_count = 1;
    const char *fault = map_shape_fault(reader->valley);
    fault = fault ? fault : valley_rules_fault(reader->valley);
    for (unsigned hedge = 1; fault && hedge < reader->valley->ring_count; hedge++) {
        const char *own = valley_ring_fault(reader->valley, &reader->valley->rings[hedge]);
        if (own && strcmp(own, fault) == 0)
            return FAIL(error, "%s: %s; see [hedge %u]", file, fault, hedge);
    }
    return fault ? FAIL(error, "%s: %s", file, fault) : check_map(reader, file, error);
}

bool valley_parse(const char *name, Span text, Valley *valley, Error *error) {
    memcpy(valley, &VALLEY_DEFAULTS, sizeof *valley);
    ValleyReader reader = {.valley = valley};
    if (!ini_file_parse(name, text, read_entry, &reader, error) ||
        !check_whole(&reader, name, error))
        return false;
    /* A base may have had more hedges. */
    memset(valley->rings + valley->ring_count, 0, (RINGS_MAX - valley->ring_count) * sizeof(Ring));
    return true;
}

bool valley_load(const char *name_or_path, Valley *valley, Error *error) {
    const EmbeddedFile *file = valley_built_in(name_or_path);
    Bytes text = {0};
    bool loaded = (file || ini_file_text(name_or_path, &text, error)) &&
                  valley_parse(name_or_path, file ? file->contents : span_of(&text), valley, error);
    LIST_FREE(&text);
    return loaded;
}

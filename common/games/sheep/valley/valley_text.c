#include "common/games/sheep/valley/valley_text.h"

#include "common/config/ini_file.h"
#include "common/games/sheep/valley/valley_file.h"
#include "common/games/sheep/valley/valley_keys.h"

enum { WORD_CAPACITY = 64 };

typedef struct {
    const char *text; /* in an embedded file, up to its newline; null for a default */
    char section[WORD_CAPACITY];
    char key[WORD_CAPACITY], value[WORD_CAPACITY]; /* empty in a heading, a comment or a gap */
    const char *comment;                           /* a base's, for a line that has none */
    int comment_column;
} ValleyLine;
typedef LIST(ValleyLine) ValleyLines;

static int line_length(const char *text) {
    return (int)strcspn(text, "\n");
}

static bool note_entry(void *context, const IniEntry *entry, Error *error) {
    (void)error;
    ValleyLine *line = &((ValleyLines *)context)->items[entry->line - 1];
    text_copy(line->section, sizeof line->section, entry->section);
    text_copy(line->key, sizeof line->key, entry->key);
    text_copy(line->value, sizeof line->value, entry->value);
    return true;
}

/* What stands above a section's first key, from the gap before its heading, counts as part of it.
 */
static ValleyLines read_lines(const EmbeddedFile *file) {
    ValleyLines lines = {0};
    for (const char *text = (const char *)file->contents.data; *text; text += *text == '\n') {
        *LIST_PUSH(&lines) = (ValleyLine){.text = text};
        text += line_length(text);
    }
    REQUIRE(ini_file_parse(file->path, file->contents, note_entry, &lines, &(Error){""}));
    for (size_t i = lines.count; i-- > 1;)
        if (!lines.items[i - 1].key[0])
            memcpy(lines.items[i - 1].section, lines.items[i].section, WORD_CAPACITY);
    return lines;
}

static ValleyLine *line_of(const ValleyLines *lines, const char *section, const char *key) {
    LIST_EACH (line, lines) {
        if (strcmp(line->section, section) == 0 && strcmp(line->key, key) == 0)
            return line;
    }
    return NULL;
}

static void replace(ValleyLine *old, const ValleyLine *line) {
    ValleyLine fresh = *line;
    int column = (int)strcspn(old->text, ";\n");
    if (line->text[strcspn(line->text, ";\n")] != ';') {
        fresh.comment = old->text[column] == ';' ? old->text + column : old->comment;
        fresh.comment_column = old->text[column] == ';' ? column : old->comment_column;
    }
    *old = fresh;
}

/* After the last line of its section, or else at the end. */
static void insert(ValleyLines *lines, const ValleyLine *line) {
    size_t at = lines->count;
    while (at > 0 && strcmp(lines->items[at - 1].section, line->section) != 0)
        at--;
    *LIST_PUSH(lines) = *line;
    for (size_t i = lines->count - 1; at > 0 && i > at; i--)
        SWAP(lines->items[i], lines->items[i - 1]);
}

static size_t opening_comment_lines(const ValleyLines *lines) {
    size_t count = 0;
    while (count < lines->count && lines->items[count].text[0] == ';')
        count++;
    return count;
}

static void lay_over(ValleyLines *lines, const ValleyLines *own) {
    size_t inherited = lines->count;
    LIST_EACH (line, own) {
        if (strcmp(line->key, "base") == 0)
            continue;
        bool is_single = line->key[0] && strcmp(line->section, "map") != 0;
        ValleyLine *old = is_single ? line_of(lines, line->section, line->key) : NULL;
        if (old) {
            replace(old, line);
        } else if (!line_of(&(ValleyLines){lines->items, inherited, inherited}, line->section,
                            "")) {
            *LIST_PUSH(lines) = *line; /* of a new section */
        } else if (line->key[0]) {
            insert(lines, line);
            inherited++;
        }
    }
}

static ValleyLines merged_lines(const EmbeddedFile *file) {
    LIST(ValleyLines) layers = {0};
    while (file) {
        ValleyLines layer = read_lines(file);
        *LIST_PUSH(&layers) = layer;
        const ValleyLine *base = line_of(&layer, "valley", "base");
        file = base ? valley_built_in(base->value) : NULL;
    }
    REQUIRE(layers.count > 0);
    ValleyLines lines = layers.items[--layers.count];
    while (layers.count > 0) {
        ValleyLines *layer = &layers.items[--layers.count];
        lay_over(&lines, layer);
        LIST_FREE(layer);
    }
    LIST_FREE(&layers);
    return lines;
}

/* Without its number, if it is one of a series. */
static bool is_in_section(const ValleyLine *line, const Setting *key) {
    const SectionSeries *series = section_series_named(line->section);
    return strcmp(series ? series->name : line->section, key->section) == 0;
}

/* A heading or a comment applies if any key of its section does. */
static bool applies(const ValleyLine *line, const Valley *valley) {
    const SectionSeries *series = section_series_named(line->section);
    if (series && strtol(line->section + strlen(series->name), NULL, 10) > series->count(valley))
        return false;
    bool listed = false;
    SETTINGS_EACH (key, VALLEY_KEYS) {
        if (!is_in_section(line, key) || (line->key[0] && strcmp(line->key, key->name) != 0))
            continue;
        if (valley_key_applies(key, valley))
            return true;
        listed = true;
    }
    return !listed;
}

static void add_defaults(ValleyLines *lines, const Valley *valley) {
    SETTINGS_EACH (key, VALLEY_KEYS) {
        if (!key->optional || !valley_key_applies(key, valley) ||
            section_series_named(key->section) || line_of(lines, key->section, key->name))
            continue;
        ValleyLine line = {0};
        text_copy(line.section, sizeof line.section, key->section);
        if (!line_of(lines, key->section, ""))
            insert(lines, &line);
        text_copy(line.key, sizeof line.key, key->name);
        char *value = setting_format(key, &VALLEY_DEFAULTS);
        text_copy(line.value, sizeof line.value, value);
        free(value);
        insert(lines, &line);
    }
}

static void print_line(const ValleyLine *line, FILE *out) {
    int column = line->text     ? fprintf(out, "%.*s", line_length(line->text), line->text)
                 : line->key[0] ? fprintf(out, "%s = %s", line->key, line->value)
                                : fprintf(out, "\n[%s]", line->section);
    if (line->comment)
        (void)fprintf(out, "%*s%.*s", MAX(line->comment_column - column, 1), "",
                      line_length(line->comment), line->comment);
    (void)fputc('\n', out);
}

void valley_text_print(const char *name, FILE *out) {
    const EmbeddedFile *file = valley_built_in(name);
    Valley valley;
    Error error;
    REQUIRE(valley_load(name, &valley, &error));
    ValleyLines own = read_lines(file), lines = merged_lines(file);
    for (size_t i = 0; i < opening_comment_lines(&own); i++)
        print_line(&own.items[i], out);
    size_t start = opening_comment_lines(&lines);
    add_defaults(&lines, &valley);
    for (size_t i = start; i < lines.count; i++)
        if (applies(&lines.items[i], &valley))
            print_line(&lines.items[i], out);
    LIST_FREE(&own);
    LIST_FREE(&lines);
}

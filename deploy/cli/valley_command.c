/* `hirsel valley`: lists the built-in valleys, or prints one for a host to edit.
 * One that has a base is printed as that base's file with its own values written in, so that every
 * key is there, with its comment. */
#include "common/os/embedded.h"
#include "common/os/ini_file.h"
#include "common/os/json.h"
#include "common/os/log.h"
#include "common/os/process.h"
#include "common/os/settings.h"
#include "deploy/cli/commands.h"

#define FOLDER "common/valleys/"

enum { WORD_CAPACITY = 64 };

typedef struct {
    const char *text; /* in an embedded file, up to its newline */
    char section[WORD_CAPACITY];
    char key[WORD_CAPACITY], value[WORD_CAPACITY]; /* empty in a heading, a comment or a gap */
    const char *comment;                           /* a base's, for a line that has none */
    int comment_column;
} Line;
typedef LIST(Line) Lines;

typedef struct {
    Texts names;
    bool json;
} Options;

static int line_length(const char *text) {
    return (int)strcspn(text, "\n");
}

static bool is_valley(const EmbeddedFile *file) {
    return strncmp(file->path, FOLDER, strlen(FOLDER)) == 0;
}

typedef struct {
    char text[WORD_CAPACITY];
} ValleyName;

static ValleyName name_of(const EmbeddedFile *file) {
    const char *start = file->path + strlen(FOLDER);
    ValleyName name;
    (void)snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(start, "."), start);
    return name;
}

static const EmbeddedFile *find(const char *name) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (is_valley(file) && strcasecmp(name_of(file).text, name) == 0)
            return file;
    return NULL;
}

static bool note_entry(void *context, const IniEntry *entry, Problem *problem) {
    (void)problem;
    Line *line = &((Lines *)context)->items[entry->line - 1];
    text_copy(line->section, sizeof line->section, entry->section);
    text_copy(line->key, sizeof line->key, entry->key);
    text_copy(line->value, sizeof line->value, entry->value);
    return true;
}

/* What stands above a section's first key, from the gap before its heading, counts as part of it.
 */
static Lines read_lines(const EmbeddedFile *file) {
    Lines lines = {0};
    for (const char *text = (const char *)file->contents.data; *text; text += *text == '\n') {
        *LIST_PUSH(&lines) = (Line){.text = text};
        text += line_length(text);
    }
    REQUIRE(ini_file_parse(file->path, file->contents, note_entry, &lines, &(Problem){""}));
    for (size_t i = lines.count; i-- > 1;)
        if (!lines.items[i - 1].key[0])
            memcpy(lines.items[i - 1].section, lines.items[i].section, WORD_CAPACITY);
    return lines;
}

static Line *line_of(const Lines *lines, const char *section, const char *key) {
    LIST_EACH (line, lines) {
        if (strcmp(line->section, section) == 0 && strcmp(line->key, key) == 0)
            return line;
    }
    return NULL;
}

static void replace(Line *old, const Line *line) {
    Line fresh = *line;
    int column = (int)strcspn(old->text, ";\n");
    if (line->text[strcspn(line->text, ";\n")] != ';') {
        fresh.comment = old->text[column] == ';' ? old->text + column : old->comment;
        fresh.comment_column = old->text[column] == ';' ? column : old->comment_column;
    }
    *old = fresh;
}

/* After the last line of its section, or else at the end. */
static void insert(Lines *lines, const Line *line) {
    size_t at = lines->count;
    while (at > 0 && strcmp(lines->items[at - 1].section, line->section) != 0)
        at--;
    *LIST_PUSH(lines) = *line;
    for (size_t i = lines->count - 1; at > 0 && i > at; i--)
        SWAP(lines->items[i], lines->items[i - 1]);
}

static void drop_spare_hedges(Lines *lines) {
    const Line *hedges = line_of(lines, "valley", "hedges");
    long count = hedges ? strtol(hedges->value, NULL, 10) : 0;
    for (size_t i = lines->count; i-- > 0;) {
        const char *section = lines->items[i].section;
        if (strncmp(section, "hedge ", strlen("hedge ")) == 0 &&
            strtol(section + strlen("hedge "), NULL, 10) > count)
            LIST_REMOVE(lines, i);
    }
}

static Lines whole_lines(const EmbeddedFile *file) {
    Lines own = read_lines(file);
    const Line *base = line_of(&own, "valley", "base");
    if (!base)
        return own;
    const EmbeddedFile *base_file = find(base->value);
    REQUIRE(base_file != NULL);
    Lines lines = whole_lines(base_file);
    lines.items[0] = own.items[0]; /* which says what the valley is */
    size_t inherited = lines.count;
    LIST_EACH (line, &own) {
        Line *old = line->key[0] ? line_of(&lines, line->section, line->key) : NULL;
        Lines of_base = {lines.items, inherited, inherited};
        if (old) {
            replace(old, line);
        } else if (line != base && !line_of(&of_base, line->section, "")) {
            *LIST_PUSH(&lines) = *line;
        } else if (line != base && line->key[0]) {
            insert(&lines, line);
            inherited++;
        }
    }
    LIST_FREE(&own);
    drop_spare_hedges(&lines);
    return lines;
}

static void print_valley(const EmbeddedFile *file) {
    Lines lines = whole_lines(file);
    LIST_EACH (line, &lines) {
        int column = printf("%.*s", line_length(line->text), line->text);
        if (line->comment)
            printf("%*s%.*s", MAX(line->comment_column - column, 1), "", line_length(line->comment),
                   line->comment);
        putchar('\n');
    }
    LIST_FREE(&lines);
}

static void list_valleys(bool as_json) {
    json_t *report = json_object(), *rows = json_put(report, "valleys", json_array());
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (!is_valley(file))
            continue;
        const char *about = (const char *)file->contents.data;
        about += strspn(about, "; ");
        json_array_append_new(rows, json_pack("{ss ss#}", "name", name_of(file).text, "about",
                                              about, line_length(about)));
        if (!as_json)
            printf("%-12s %.*s\n", name_of(file).text, line_length(about), about);
    }
    if (as_json)
        json_print(report);
    json_decref(report);
}

int valley_command(int argc, char **argv) {
    static const Setting table[] = {
        {"name", SETTING_OPERANDS, offsetof(Options, names), "[NAME]", .help = "A built-in valley"},
        {"json", SETTING_SWITCH, offsetof(Options, json), .help = "List them as one JSON object"},
    };
    static const Usage usage = {
        .command = "valley",
        .about = "Lists the built-in valleys, or prints one with every key. Save that to a file,\n"
                 "edit it, and run `hirsel up --valley FILE`.",
        .table = table,
        .count = COUNT_OF(table)};
    Options options = {0};
    int status;
    if (!settings_read(&usage, argc, argv, &options, &status))
        return status;
    if (options.names.count == 0) {
        list_valleys(options.json);
        return EXIT_SUCCESS;
    }
    const EmbeddedFile *file = find(options.names.items[0]);
    if (options.names.count > 1 || options.json)
        complain("give one valley's name, without --json, to print its file");
    else if (!file)
        complain("'%s' is not a built-in valley; `hirsel valley` lists them",
                 options.names.items[0]);
    else {
        print_valley(file);
        return EXIT_SUCCESS;
    }
    return EXIT_USAGE;
}

#include "common/os/settings.h"

#include "common/os/ini_file.h"
#include "common/os/log.h"
#include "common/os/process.h"
#include "common/os/setting_value.h"

#include <ctype.h>
#include <stdarg.h>

enum { ROWS_MAX = 128, NAME_MAX_BYTES = 64, HELP_INDENT = 28, HELP_WIDTH = 80 };

/* Read in this order; the first to give a setting decides it. */
typedef enum { SOURCE_NONE, SOURCE_FLAG, SOURCE_VARIABLE, SOURCE_FILE, SOURCE_DEFAULT } Source;

typedef struct {
    const Usage *usage;
    void *values;
    const char *config_path;
    Source sources[ROWS_MAX];
    int lines[ROWS_MAX]; /* where the file gave each */
} Reading;

#define ROWS_EACH(row, usage)                                                                      \
    for (const Setting *row = (usage)->table; row < (usage)->table + (usage)->count; row++)

static bool takes(const Usage *usage, const Setting *row) {
    return usage->bit == 0 || (row->commands & usage->bit);
}

static bool is_flag(const Usage *usage, const Setting *row) {
    return takes(usage, row) && row->type != SETTING_OPERANDS;
}

/* Where rows share a name, the one that this command takes. */
static const Setting *row_named(const Usage *usage, const char *name) {
    const Setting *found = NULL;
    ROWS_EACH(row, usage) {
        if (row->type != SETTING_OPERANDS && strcmp(row->name, name) == 0 &&
            (!found || takes(usage, row)))
            found = row;
    }
    return found;
}

static const char *nearest_name(const Usage *usage, const char *word) {
    Suggestion suggestion = {.word = word};
    ROWS_EACH(row, usage) {
        if (is_flag(usage, row))
            suggestion_offer(&suggestion, row->name);
    }
    if (usage->layered)
        suggestion_offer(&suggestion, "config");
    return suggestion.nearest;
}

static bool give(Reading *reading, const Setting *row, Source source, const char *text,
                 Problem *problem) {
    Source *decided = &reading->sources[row - reading->usage->table];
    if (*decided != SOURCE_NONE && *decided != source)
        return true;
    *decided = source;
    return setting_parse(row, text, reading->values, problem);
}

static bool read_operand(Reading *reading, const char *text, Problem *problem) {
    const Usage *usage = reading->usage;
    ROWS_EACH(row, usage) {
        if (takes(usage, row) && row->type == SETTING_OPERANDS)
            return give(reading, row, SOURCE_FLAG, text, problem) ||
                   FAIL(problem, "%s: %s", row->shape, problem->text);
    }
    return FAIL(problem, "unexpected argument '%s'; see `hirsel %s --help`", text, usage->command);
}

static bool refuse_flag(const Usage *usage, const char *flag, const char *name, Problem *problem) {
    int length = (int)strcspn(flag, "=");
    const char *nearest = nearest_name(usage, name);
    if (nearest)
        return FAIL(problem, "unknown flag %.*s; did you mean --%s?", length, flag, nearest);
    return FAIL(problem, "unknown flag %.*s; see `hirsel %s --help`", length, flag, usage->command);
}

/* `next` is the argument after the flag, or null; `*took_next` says if it was the value. */
static bool read_flag(Reading *reading, const char *flag, const char *next, bool *took_next,
                      Problem *problem) {
    const Usage *usage = reading->usage;
    size_t dashes = strspn(flag, "-");
    char name[NAME_MAX_BYTES];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(flag + dashes, "="), flag + dashes);
    const Setting *row = row_named(usage, name);
    bool is_config = usage->layered && strcmp(name, "config") == 0;
    if (dashes != 2 || !(is_config || (row && takes(usage, row))))
        return refuse_flag(usage, flag, name, problem);

    const char *value = strchr(flag, '=');
    if (value) {
        value++;
    } else if (row && row->type == SETTING_SWITCH) {
        value = "true";
    } else if (next && strncmp(next, "--", 2) != 0) {
        value = next;
        *took_next = true;
    } else {
        return FAIL(problem, "--%s needs a value: %s", name, row ? row->shape : "FILE");
    }
    if (is_config) {
        reading->config_path = value;
        return true;
    }
    return give(reading, row, SOURCE_FLAG, value, problem) ||
           FAIL(problem, "--%s: %s", name, problem->text);
}

static bool read_arguments(Reading *reading, int argc, char **argv, Problem *problem) {
    for (int i = 0; i < argc; i++) {
        const char *argument = argv[i], *next = i + 1 < argc ? argv[i + 1] : NULL;
        bool took_next = false;
        if (argument[0] == '-' ? !read_flag(reading, argument, next, &took_next, problem)
                               : !read_operand(reading, argument, problem))
            return false;
        i += took_next;
    }
    return true;
}

/* An empty variable counts as unset, as templates for containers expect. */
static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool read_variables(Reading *reading, Problem *problem) {
    ROWS_EACH(row, reading->usage) {
        char name[NAME_MAX_BYTES];
        (void)snprintf(name, sizeof name, "HIRSEL_%s", row->name);
        for (char *letter = name; *letter; letter++)
            *letter = *letter == '-' ? '_' : (char)toupper((unsigned char)*letter);
        const char *value = is_flag(reading->usage, row) ? variable(name) : NULL;
        if (value && !give(reading, row, SOURCE_VARIABLE, value, problem))
            return FAIL(problem, "%s: %s", name, problem->text);
    }
    if (!reading->config_path)
        reading->config_path = variable("HIRSEL_CONFIG");
    return true;
}

/* One file may serve every command, so a key that only others take is passed over. */
static bool read_entry(void *context, const IniEntry *entry, Problem *problem) {
    Reading *reading = context;
    const Usage *usage = reading->usage;
    char name[NAME_MAX_BYTES];
    text_copy(name, sizeof name, entry->key);
    for (char *letter = name; (letter = strpbrk(letter, "_ "));)
        *letter = '-';

    const Setting *row = row_named(usage, name);
    if (!row) {
        Usage all = {.table = usage->table, .count = usage->count};
        const char *nearest = nearest_name(&all, name);
        return nearest ? FAIL(problem, "unknown setting '%s'; did you mean '%s'?", name, nearest)
                       : FAIL(problem, "unknown setting '%s'", name);
    }
    int *line = &reading->lines[row - usage->table];
    if (*line && row->type != SETTING_TEXTS)
        return FAIL(problem, "'%s' was already set on line %d", name, *line);
    *line = entry->line;
    return !takes(usage, row) || give(reading, row, SOURCE_FILE, entry->value, problem) ||
           FAIL(problem, "%s: %s", name, problem->text);
}

bool settings_parse(const Usage *usage, int argc, char **argv, void *values, Problem *problem) {
    REQUIRE(usage->count <= ROWS_MAX);
    Reading reading = {.usage = usage, .values = values};
    if (!read_arguments(&reading, argc, argv, problem))
        return false;
    if (usage->layered && !read_variables(&reading, problem))
        return false;
    if (reading.config_path && !ini_file_read(reading.config_path, read_entry, &reading, problem))
        return false;
    ROWS_EACH(row, usage) {
        if (row->fallback && row == row_named(usage, row->name))
            REQUIRE(give(&reading, row, SOURCE_DEFAULT, row->fallback, problem));
    }
    return true;
}

static void print_wrapped(FILE *out, int column, const char *text) {
    if (column > HELP_INDENT - 2) {
        (void)fputc('\n', out);
        column = 0;
    }
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column >= HELP_INDENT && column + 1 + length > HELP_WIDTH) {
            (void)fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%.*s", MAX(HELP_INDENT - column, 1), "", length, text);
        text += length + (text[length] == ' ');
    }
    (void)fputc('\n', out);
}

static void print_row(FILE *out, const Setting *row) {
    char help[512];
    (void)snprintf(help, sizeof help, row->fallback ? "%s (default %s)" : "%s", row->help,
                   row->fallback);
    int column = row->type == SETTING_OPERANDS ? fprintf(out, "  %s", row->shape)
                 : row->type == SETTING_SWITCH ? fprintf(out, "  --%s", row->name)
                                               : fprintf(out, "  --%s %s", row->name, row->shape);
    print_wrapped(out, column, help);
}

void settings_help(const Usage *usage, FILE *out) {
    (void)fprintf(out, "Usage: hirsel %s [FLAGS]", usage->command);
    ROWS_EACH(row, usage) {
        if (takes(usage, row) && row->type == SETTING_OPERANDS)
            (void)fprintf(out, " %s", row->shape);
    }
    (void)fprintf(out, "\n\n%s\n\n", usage->about);
    ROWS_EACH(row, usage) {
        if (takes(usage, row))
            print_row(out, row);
    }
    if (!usage->layered)
        return;
    print_row(out, &(Setting){"config", SETTING_TEXT, .shape = "FILE",
                              .help = "An INI file of these settings"});
    (void)fputs("\nWithout its flag, --some-name is read from HIRSEL_SOME_NAME, and failing that\n"
                "from `some-name = ...` in the --config file.\n",
                out);
}

bool settings_read(const Usage *usage, int argc, char **argv, void *values, int *status) {
    for (int i = 0; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            settings_help(usage, stdout);
            *status = EXIT_SUCCESS;
            return false;
        }
    }
    Problem problem;
    if (settings_parse(usage, argc, argv, values, &problem))
        return true;
    complain("%s", problem.text);
    *status = EXIT_USAGE;
    return false;
}

void arguments_add(Arguments *arguments, const char *format, ...) {
    va_list values;
    va_start(values, format);
    REQUIRE(vasprintf(LIST_PUSH(arguments), format, values) >= 0);
    va_end(values);
}

void arguments_free(Arguments *arguments) {
    LIST_EACH (text, arguments)
        free(*text);
    LIST_FREE(arguments);
}

void settings_forward(const Usage *usage, unsigned to, const void *values, Arguments *arguments) {
    ROWS_EACH(row, usage) {
        if (!is_flag(usage, row) || !(row->commands & to))
            continue;
        if (row->type == SETTING_TEXTS) {
            const Texts *texts = (const void *)((const char *)values + row->offset);
            for (size_t i = 0; i < texts->count; i++)
                arguments_add(arguments, "--%s=%s", row->name, texts->items[i]);
        }
        char *text = setting_format(row, values);
        if (text && !(row->fallback && strcmp(text, row->fallback) == 0))
            arguments_add(arguments, "--%s=%s", row->name, text);
        free(text);
    }
}

#include "common/config/settings.h"

#include "common/config/ini_file.h"
#include "common/net/address.h"
#include "common/os/log.h"
#include "common/os/process.h"

#include <ctype.h>
#include <unistd.h>

typedef struct {
    Usage *usage;
    void *values;
    bool has_valleys;   /* so that headings may matter */
    const char *valley; /* whose own settings are being read; null while the rest are */
} SettingsReader;

typedef struct {
    char text[SETTING_NAME_CAPACITY];
} SettingName;

/* Of a key or a variable, as its flag spells it. */
static SettingName setting_name(const char *written) {
    SettingName name;
    text_copy(name.text, sizeof name.text, written);
    for (char *letter = name.text; *letter; letter++)
        *letter = *letter == '_' ? '-' : (char)tolower((unsigned char)*letter);
    return name;
}

/* Whether a variable or a file may give it, to any command. */
static bool is_setting(const Setting *row) {
    return row && row->type != SETTING_OPERANDS && !row->flag_only;
}

/* A variable cannot be repeated, so a server's lists are also split at commas and spaces. */
static bool parse_list(const Setting *row, const char *text, void *values, Error *error) {
    char *copy = strdup(text), *rest = copy;
    REQUIRE(copy != NULL);
    bool parsed = true;
    for (const char *item; parsed && (item = strtok_r(rest, ", \t\r\n", &rest));)
        parsed = setting_parse(row, item, values, error);
    free(copy);
    return parsed;
}

static bool assign(SettingsReader *reader, const Setting *row, SettingSource source,
                   const char *text, Error *error) {
    SettingSource *decided = &reader->usage->sources.of[row - reader->usage->table.rows];
    if (*decided != SOURCE_NONE && *decided != source)
        return true;
    *decided = source;
    if (row->type == SETTING_TEXTS && reader->usage->layered)
        return parse_list(row, text, reader->values, error);
    return setting_parse(row, text, reader->values, error);
}

static bool is_valid(const SettingsReader *reader, Error *error) {
    return !reader->usage->validate || reader->usage->validate(reader->values, error);
}

static bool read_operand(SettingsReader *reader, const char *text, Error *error) {
    const Usage *usage = reader->usage;
    SETTINGS_EACH (row, usage->table) {
        if (setting_applies(row, usage->scope) && row->type == SETTING_OPERANDS)
            return assign(reader, row, SOURCE_FLAG, text, error) ||
                   FAIL(error, "%s: %s", row->shape, error->text);
    }
    return FAIL(error, "unexpected argument '%s'; see `hirsel %s --help`", text, usage->command);
}

static bool refuse_flag(const Usage *usage, const char *flag, const char *name, Error *error) {
    int length = (int)strcspn(flag, "=");
    Suggestion suggestion = setting_suggest(usage->table, NULL, name, usage->scope);
    if (usage->layered)
        suggestion_offer(&suggestion, "config");
    if (suggestion.nearest)
        return FAIL(error, "unknown flag %.*s; did you mean --%s?", length, flag,
                    suggestion.nearest);
    return FAIL(error, "unknown flag %.*s; see `hirsel %s --help`", length, flag, usage->command);
}

/* `next` is the argument after the flag, or null; `*took_next` says if it was the value. */
static bool read_flag(SettingsReader *reader, const char *flag, const char *next, bool *took_next,
                      Error *error) {
    const Usage *usage = reader->usage;
    size_t dashes = strspn(flag, "-");
    char name[SETTING_NAME_CAPACITY];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(flag + dashes, "="), flag + dashes);
    const Setting *row = usage_find(usage, name);
    bool is_config = usage->layered && strcmp(name, "config") == 0;
    if (dashes != 2 || !(is_config || (row && setting_applies(row, usage->scope))))
        return refuse_flag(usage, flag, name, error);

    const char *value = strchr(flag, '=');
    if (value) {
        value++;
    } else if (row && row->type == SETTING_SWITCH) {
        value = "true";
    } else if (next && !text_starts_with(next, "--")) {
        value = next;
        *took_next = true;
    } else {
        return FAIL(error, "--%s needs a value: %s", name, row ? row->shape : "FILE");
    }
    if (is_config) {
        reader->usage->sources.path = value;
        return true;
    }
    return assign(reader, row, SOURCE_FLAG, value, error) ||
           FAIL(error, "--%s: %s", name, error->text);
}

/* What follows -- is never a flag, so that a name may start with a dash. */
static int flags_end(int argc, char **argv) {
    int end = 0;
    while (end < argc && strcmp(argv[end], "--") != 0)
        end++;
    return end;
}

static bool read_arguments(SettingsReader *reader, int argc, char **argv, Error *error) {
    int flags = flags_end(argc, argv);
    for (int i = 0; i < argc; i++) {
        const char *argument = argv[i], *next = i + 1 < flags ? argv[i + 1] : NULL;
        bool took_next = false;
        if (i == flags)
            continue;
        if (i < flags && argument[0] == '-' ? !read_flag(reader, argument, next, &took_next, error)
                                            : !read_operand(reader, argument, error))
            return false;
        i += took_next;
    }
    return is_valid(reader, error);
}

/* An empty variable counts as unset, as templates for containers expect. */
static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool read_variables(SettingsReader *reader, Error *error) {
    SETTINGS_EACH (row, reader->usage->table) {
        VariableName name = variable_name(row->name);
        bool taken = is_setting(row) && setting_applies(row, reader->usage->scope);
        const char *value = taken ? variable(name.text) : NULL;
        if (value &&
            !(assign(reader, row, SOURCE_VARIABLE, value, error) && is_valid(reader, error)))
            return FAIL(error, "%s: %s", name.text, error->text);
    }
    if (!reader->usage->sources.path)
        reader->usage->sources.path = variable("HIRSEL_CONFIG");
    return true;
}

/* Checks a value and keeps nothing. Texts have no form to check. */
static bool is_well_formed(const Setting *row, const char *text, Error *error) {
    union {
        Addresses addresses;
        Micros duration;
    } largest;
    Setting alone = *row;
    alone.offset = 0;
    return row->type == SETTING_TEXT || row->type == SETTING_TEXTS ||
           setting_parse(&alone, text, &largest, error);
}

/* Whether the path that the file gave leads anywhere: from the working directory, or failing that
 * from the file's own, and it is then changed to say so. */
static bool find_path(const SettingsReader *reader, const Setting *row) {
    const char *path = *(const char **)((char *)reader->values + row->offset);
    const char *file = reader->usage->sources.path, *slash = strrchr(file, '/');
    if (access(path, F_OK) == 0)
        return true;
    if (!slash || path[0] == '/')
        return false;
    char *beside;
    REQUIRE(asprintf(&beside, "%.*s/%s", (int)(slash - file), file, path) > 0);
    bool found =
        access(beside, F_OK) == 0 && setting_parse(row, beside, reader->values, &(Error){""});
    free(beside);
    return found;
}

static bool assign_entry(SettingsReader *reader, const Setting *row, const IniEntry *entry,
                         Error *error) {
    size_t index = (size_t)(row - reader->usage->table.rows);
    if (!assign(reader, row, SOURCE_FILE, entry->value, error))
        return false;
    if (reader->usage->sources.of[index] != SOURCE_FILE ||
        !(row->free_text || setting_is_path(row)) ||
        (row->is_built_in && row->is_built_in(entry->value)))
        return true;
    reader->usage->sources.cut_short[index] = *entry->doubtful_comment != '\0';
    return (setting_is_path(row) && find_path(reader, row)) || ini_text_is_whole(entry, error);
}

const char *settings_section_valley(const char *section) {
    return text_starts_with(section, "valley ") ? section + strlen("valley ") : NULL;
}

static int name_letter(char letter) {
    return letter == ' ' || letter == '_' ? '-' : tolower((unsigned char)letter);
}

bool settings_names_match(const char *one, const char *other) {
    while (*one && name_letter(*one) == name_letter(*other))
        one++, other++;
    return *one == *other;
}

/* Whether this reading of the file is the one for that entry. */
static bool is_due(const SettingsReader *reader, const IniEntry *entry) {
    const char *valley = reader->has_valleys ? settings_section_valley(entry->section) : NULL;
    return valley ? reader->valley && settings_names_match(valley, reader->valley)
                  : !reader->valley;
}

/* One file may serve every command, so a key that only others take is checked and skipped. */
static bool read_entry(void *context, const IniEntry *entry, Error *error) {
    SettingsReader *reader = context;
    const Usage *usage = reader->usage;
    SettingName written = setting_name(entry->key);
    const char *name = written.text;
    const Setting *row = usage_find(usage, name);
    if (!is_setting(row)) {
        const char *nearest = setting_suggest(usage->table, NULL, name, 0).nearest;
        error_set(error, row ? "'%s' can only be a flag" : "unknown setting '%s'", name);
        if (nearest)
            error_set(error, "%s; did you mean '%s'?", error->text, nearest);
        return false;
    }
    bool *for_one = &reader->usage->sources.for_one[row - usage->table.rows];
    if (!is_due(reader, entry) || (*for_one && !reader->valley))
        return true;
    if (reader->valley && row->for_all)
        return FAIL(error, "'%s' is the same for all valleys, so it cannot be under [%s]", name,
                    entry->section);
    *for_one = reader->valley != NULL;
    int *line = &reader->usage->sources.lines[row - usage->table.rows];
    if (*line && row->type != SETTING_TEXTS)
        return FAIL(error, "'%s' was already set on line %d", name, *line);
    *line = entry->line;
    if (setting_applies(row, usage->scope) ? !assign_entry(reader, row, entry, error)
                                           : !is_well_formed(row, entry->value, error))
        return FAIL(error, "%s: %s", name, error->text);
    return is_valid(reader, error);
}

static bool note_valleys(void *context, const IniEntry *entry, Error *error) {
    (void)error;
    ((SettingsReader *)context)->has_valleys |= strcmp(entry->key, "valleys") == 0;
    return true;
}

static bool read_file(SettingsReader *reader, Error *error) {
    const Usage *usage = reader->usage;
    const char *path = usage->sources.path;
    Bytes text = {0};
    bool read = ini_file_text(path, &text, error);
    if (read && usage->valley_picked) {
        reader->has_valleys = usage_source(usage, "valleys") != SOURCE_NONE;
        ini_file_parse(path, span_of(&text), note_valleys, reader, &(Error){""});
        reader->valley = usage->valley_picked(reader->values);
        read = !reader->valley || ini_file_parse(path, span_of(&text), read_entry, reader, error);
        reader->valley = NULL;
    }
    read = read && ini_file_parse(path, span_of(&text), read_entry, reader, error);
    LIST_FREE(&text);
    return read;
}

bool settings_parse(Usage *usage, int argc, char **argv, void *values, Error *error) {
    REQUIRE(usage->table.count <= SETTING_ROWS_MAX);
    usage->sources = (SettingSources){0};
    SettingsReader reader = {usage, .values = values};
    if (!read_arguments(&reader, argc, argv, error))
        return false;
    if (usage->layered && !read_variables(&reader, error))
        return false;
    if (usage->sources.path && !read_file(&reader, error))
        return false;
    SETTINGS_EACH (row, usage->table) {
        if (row->fallback && row == usage_find(usage, row->name))
            REQUIRE(assign(&reader, row, SOURCE_DEFAULT, row->fallback, error));
    }
    return true;
}

/* For each service, Kubernetes sets NAME_SERVICE_HOST, NAME_PORT=tcp://... and more like them. */
static bool is_from_kubernetes(const char *name, const char *value) {
    const char *port = strstr(name, "_PORT_");
    return strstr(name, "_SERVICE_HOST") || strstr(name, "_SERVICE_PORT") ||
           (port && isdigit((unsigned char)port[strlen("_PORT_")])) ||
           (strstr(name, "_PORT") && strstr(value, "://"));
}

static void warn_of_variable(const Usage *usage, const char *name) {
    SettingName setting = setting_name(name + strlen("HIRSEL_"));
    bool known = is_setting(usage_find(usage, setting.text)) || strcmp(setting.text, "config") == 0;
    if (known && strcmp(name, variable_name(setting.text).text) == 0)
        return;
    Suggestion suggestion = setting_suggest(usage->table, NULL, setting.text, 0);
    suggestion_offer(&suggestion, "config");
    if (suggestion.nearest)
        log_line(LOG_WARNING, "ignoring_unknown_variable_did_you_mean",
                 "ignoring unknown variable %s; did you mean %s?", name,
                 variable_name(suggestion.nearest).text);
    else
        log_line(LOG_WARNING, "ignoring_unknown_variable", "ignoring unknown variable %s", name);
}

void settings_warn(const Usage *usage) {
    for (char **entry = environ; *entry; entry++) {
        size_t length = strcspn(*entry, "=");
        char name[2 * SETTING_NAME_CAPACITY];
        (void)snprintf(name, sizeof name, "%.*s", (int)length, *entry);
        if (strncasecmp(name, "HIRSEL_", strlen("HIRSEL_")) == 0 &&
            strcmp(name, PARENT_VARIABLE) != 0 && !is_from_kubernetes(name, *entry + length))
            warn_of_variable(usage, name);
    }
    const SettingSources *sources = &usage->sources;
    for (size_t i = 0; i < usage->table.count; i++)
        if (sources->cut_short[i])
            log_line(LOG_WARNING, "a_comment_ends_the_value_of",
                     "%s:%d: a comment ends the value of %s; if it is part of the value, put the "
                     "whole in quotes",
                     sources->path, sources->lines[i], usage->table.rows[i].name);
}

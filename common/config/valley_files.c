#include "common/config/valley_files.h"

#include "common/config/ini_file.h"

#include <strings.h>
#include <unistd.h>

ValleyName built_in_valley_name(const EmbeddedFile *file) {
    ValleyName name = {0};
    for (unsigned game = 0; game < game_count; game++) {
        const char *folder = game_tools[game]->valleys;
        if (!text_starts_with(file->path, folder))
            continue;
        const char *start = file->path + strlen(folder);
        (void)snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(start, "."), start);
        name.game = (GameId)game;
        name.contents = file->contents;
    }
    return name;
}

ValleyName built_in_valley_find(const char *name) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        ValleyName found = built_in_valley_name(file);
        if (found.text[0] && strcasecmp(found.text, name) == 0)
            return found;
    }
    return (ValleyName){0};
}

bool valley_is_built_in(const char *name) {
    return built_in_valley_find(name).text[0] != '\0';
}

GameId game_named(const char *name) {
    GameId game = 0;
    while (game < game_count && strcasecmp(game_tools[game]->name, name) != 0)
        game++;
    return game;
}

static bool no_such_game(const char *name, Error *error) {
    error_set(error, "there is no game \"%s\"; this Hirsel has", name);
    for (unsigned game = 0; game < game_count; game++)
        error_set(error, "%s%s %s", error->text, game ? "," : "", game_tools[game]->name);
    return false;
}

static bool no_such_valley(const char *name, Error *error) {
    Error names = {""};
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        ValleyName found = built_in_valley_name(file);
        if (found.text[0])
            error_set(&names, "%s%s%s", names.text, names.text[0] ? ", " : "", found.text);
    }
    return FAIL(error, "\"%s\" is not a built-in valley (%s), nor a file", name, names.text);
}

typedef struct {
    GameId game;
    int line; /* that named it, or 0 */
} GameChoice;

static bool choose_game(void *context, const IniEntry *entry, Error *error) {
    GameChoice *choice = context;
    if (strcmp(entry->section, "valley") != 0)
        return true;
    if (strcmp(entry->key, "base") == 0 && !choice->line)
        choice->game = built_in_valley_find(entry->value).game;
    if (strcmp(entry->key, "game") != 0)
        return true;
    if (choice->line)
        return FAIL(error, "game is already set on line %d", choice->line);
    *choice = (GameChoice){game_named(entry->value), entry->line};
    return choice->game < game_count || no_such_game(entry->value, error);
}

static bool load_as(GameId game, const char *name, Span text, GameConfig *config, Error *error) {
    *config = (GameConfig){.id = game};
    return game_tools[game]->load(name, text, config, error);
}

bool valley_file_load(const char *name_or_path, GameConfig *config, Error *error) {
    ValleyName built_in = built_in_valley_find(name_or_path);
    if (built_in.text[0])
        return load_as(built_in.game, name_or_path, built_in.contents, config, error);
    if (!strpbrk(name_or_path, "./") && access(name_or_path, F_OK) != 0)
        return no_such_valley(name_or_path, error);
    Bytes text = {0};
    GameChoice choice = {0};
    bool loaded = ini_file_text(name_or_path, &text, error) &&
                  ini_file_parse(name_or_path, span_of(&text), choose_game, &choice, error) &&
                  load_as(choice.game, name_or_path, span_of(&text), config, error);
    LIST_FREE(&text);
    return loaded;
}

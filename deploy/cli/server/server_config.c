#include "deploy/cli/server/server_config.h"

#include "common/config/valley_files.h"
#include "deploy/cli/server/valley_sizing.h"
#include "gateway/lobby/listing.h"
#include "gateway/lobby/site_link.h"

#include <unistd.h>

/* `to` is given the text, with a line break for each \n if it may have several lines. */
static bool take_text(const char *name, const char *given, bool has_lines, char *to,
                      size_t capacity, Error *error) {
    size_t size = 0;
    for (const char *at = given ? given : ""; *at; at++) {
        if (has_lines && at[0] == '\r' && at[1] == '\n')
            continue;
        if (size + 1 == capacity)
            return FAIL(error, "--%s may have at most %zu bytes", name, size);
        if (has_lines && at[0] == '\\' && at[1] == 'n') {
            to[size++] = '\n';
            at++;
        } else {
            to[size++] = *at;
        }
    }
    to[size] = '\0';
    return (lines_are_plain(to) && (has_lines || !strchr(to, '\n'))) ||
           FAIL(error, "--%s must be UTF-8, with no tabs or other control characters", name);
}

bool server_config_texts(const ServerSettings *given, ValleyTexts *texts, Error *error) {
    return take_text("title", given->title, false, texts->title, TITLE_CAPACITY, error) &&
           take_text("welcome", given->welcome, true, texts->welcome, WELCOME_CAPACITY, error) &&
           take_text("contact", given->contact, false, texts->contact, CONTACT_CAPACITY, error);
}

static bool check_links(const ServerSettings *given, Error *error) {
    SiteLink link;
    if (given->lobby && !site_link_parse(given->lobby, &link, error))
        return FAIL(error, "--lobby: %s", error->text);
    const char *path = given->path;
    return !path ||
           (path[0] == '/' && path[strlen(path) - 1] != '/' &&
            site_link_parse(path, &link, error) && !link.url[0]) ||
           FAIL(error, "--path: '%s' is not a path such as /arena, with no final slash", path);
}

bool server_config_validate(const void *settings, Error *error) {
    const ServerSettings *given = settings;
    if (given->advertise && !address_parse_or_host(given->advertise, 0, &(Address){0}, error))
        return FAIL(error, "--advertise: %s", error->text);
    return server_config_texts(given, &(ValleyTexts){0}, error) && check_links(given, error) &&
           address_limits_check(&given->address_limits, error);
}

Usage server_config_read(unsigned scope, const char *about, int argc, char **argv,
                         ServerSettings *settings) {
    Usage usage = server_usage(scope, about);
    usage.validate = server_config_validate;
    command_line_read(&usage, argc, argv, settings);
    return usage;
}

void server_config_start_log(const Usage *usage, const ServerSettings *settings, const char *role) {
    log_start(role, settings->log_level, settings->log_format);
    settings_warn(usage);
}

static uint32_t ticks_in(Micros time) {
    return (uint32_t)(time * TICKS_PER_S / SECONDS(1));
}

static bool load_valley(const Usage *usage, const ServerSettings *settings, LeadConfig *lead,
                        Error *error) {
    GameConfig *game = &lead->unsized;
    if (!valley_file_load(settings->valley, game, error))
        return usage_add_source(usage, "valley", error);
    const GameTools *tools = game_tools[game->id];
    if (settings->sheep && !tools->entities) {
        error_set(error, "--sheep: the valley %s has none", settings->valley);
        return usage_add_source(usage, "sheep", error);
    }
    bool seats_given = usage_source(usage, "max-players") != SOURCE_DEFAULT;
    if (seats_given != (settings->size_m > 0))
        lead->suit = seats_given ? valley_sizing_set_width : valley_sizing_set_seats;
    lead->keep_loose = settings->sheep;
    lead->game = *game;
    uint32_t size_m =
        lead->suit == valley_sizing_set_width ? valley_sizing_width_m(lead) : settings->size_m;
    const char *fault = tools->adjust(&lead->game, size_m, settings->sheep);
    if (!fault) {
        lead_config_suit(lead, NULL);
        return true;
    }
    if (settings->size_m)
        error_set(error, "the valley %s cannot be played at --size %u: %s", settings->valley,
                  settings->size_m, fault);
    else
        error_set(error, "the valley %s cannot be played: %s", settings->valley, fault);
    return usage_add_source(usage, settings->sheep ? "sheep" : "size", error);
}

/* SQLite takes paths of 512 bytes, and the scores and their journal must fit. */
static bool data_path_fits(const char *data, Error *error) {
    const size_t most = 512 - strlen("/scores.db-journal");
    char whole[PATH_MAX];
    size_t length = strlen(data);
    if (realpath(data, whole))
        length = strlen(whole);
    else if (data[0] != '/' && getcwd(whole, sizeof whole))
        length += strlen(whole) + 1;
    return length <= most ||
           FAIL(error, "--data: its whole path has %zu bytes, and may have %zu", length, most);
}

bool server_config_for_lead(const Usage *usage, const ServerSettings *settings, LeadConfig *lead,
                            Error *error) {
    *lead = (LeadConfig){
        .seed = settings->seed,
        .day_ticks = ticks_in(settings->day),
        .max_players = settings->max_players,
        .house_dogs = settings->house_dogs,
        .house = settings->house,
        .guards_watchers = settings->guard_watchers,
        .autopilot = settings->autopilot,
        .starts_held = settings->start_held,
        .idle_ticks = ticks_in(settings->idle),
        .one_seat = settings->one_seat,
        .grace_ticks = ticks_in(settings->grace),
        .backups = settings->backups,
        .record_days = settings->record_days,
        .recordings_cap_bytes = (uint64_t)settings->recordings_cap_mb * 1000000,
        .data_cap_bytes = (uint64_t)settings->data_cap_mb * 1000000,
    };
    if (!data_path_fits(settings->data, error))
        return usage_add_source(usage, "data", error);
    const char *code = settings->join_code ? settings->join_code : "";
    if (!code_is_fit(code)) {
        error_set(error, "--join-code must be %d to %d bytes long", CODE_LEAST, CODE_CAPACITY - 1);
        return usage_add_source(usage, "join-code", error);
    }
    text_copy(lead->join_code, sizeof lead->join_code, code);
    if (!load_valley(usage, settings, lead, error))
        return false;
    ValleyInfo valley = game_tools[lead->game.id]->describe(&lead->game);
    text_copy(lead->texts.game, sizeof lead->texts.game, valley.game);
    text_copy(lead->texts.name, sizeof lead->texts.name, valley.name);
    return server_config_texts(settings, &lead->texts, error);
}

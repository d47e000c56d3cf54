#include "deploy/cli/server/config_check.h"

#include "common/cluster/secret.h"
#include "common/config/valley_files.h"
#include "deploy/cli/server/suiting.h"
#include "gateway/lobby/listing.h"
#include "gateway/lobby/site_link.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *setting;
    const Address *address;
    unsigned roles;
    uint32_t ports; /* in a row */
    Address resolved;
} Listener;

static bool clash(const Listener *a, const Listener *b) {
    const Address *one = &a->resolved, *other = &b->resolved;
    bool same_host = strcmp(one->host, other->host) == 0 || address_is_wildcard(one) ||
                     address_is_wildcard(other);
    return same_host && one->port && other->port && one->port < other->port + b->ports &&
           other->port < one->port + a->ports;
}

static bool check_listener(Listener *listener, Error *error) {
    Endpoint resolved;
    if (!address_resolve_own(listener->address, &resolved, error))
        return FAIL(error, "%s: %s", listener->setting, error->text);
    listener->resolved = address_of(&resolved);
    return endpoint_is_own(&resolved) || FAIL(error, "%s: %s is not an address of this machine",
                                              listener->setting, listener->address->host);
}

static bool check_listeners(const Usage *usage, unsigned role, const ServerSettings *settings,
                            Error *error) {
    Listener listeners[] = {
        {"listen", &settings->listen, FOR_UP | FOR_GATEWAY | FOR_LOBBY,
         .ports = role == FOR_UP ? settings->gateways : 1},
        {"cluster", &settings->cluster, FOR_UP | FOR_LEAD | FOR_JOINER, .ports = 1},
        {"admin", settings->admin.items, FOR_UP | FOR_LEAD, .ports = 1},
        {"monitor", &settings->monitor, role, .ports = 1},
    };
    for (Listener *each = listeners; each < listeners + COUNT_OF(listeners); each++) {
        if (!(each->roles & role))
            continue;
        if (!check_listener(each, error))
            return usage_add_source(usage, each->setting, error);
        for (const Listener *earlier = listeners; earlier < each; earlier++)
            if (clash(earlier, each))
                return FAIL(error, "%s and %s both need port %u", earlier->setting, each->setting,
                            each->address->port);
    }
    return true;
}

/* The lead makes what is missing, so the nearest directory that exists must let it. */
static bool check_directory(const char *setting, const char *data, Error *error) {
    char copy[PATH_MAX], *path = copy;
    text_copy(copy, sizeof copy, data);
    struct stat status;
    int failed;
    while ((failed = stat(path, &status)) && errno == ENOENT && strcmp(path, ".") != 0)
        path = dirname(path);
    if (!failed && !S_ISDIR(status.st_mode))
        return FAIL(error, "%s: %s is not a directory", setting, path);
    return (!failed && access(path, R_OK | W_OK | X_OK) == 0) ||
           FAIL(error, "%s: cannot write in %s: %s", setting, path, strerror(errno));
}

/* The default one need not be there yet, since the lead makes it. */
static bool check_secret(const ServerSettings *settings, unsigned role, Error *error) {
    char room[PATH_MAX];
    const char *path = server_secret_path(settings, room);
    if (!settings->secret_file && access(path, F_OK) != 0)
        return true;
    return (role == FOR_GATEWAY ? secret_read_any : secret_read)(path, &(Secret){0}, error);
}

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

bool config_texts(const ServerSettings *given, ValleyTexts *texts, Error *error) {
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

bool config_validate(const void *settings, Error *error) {
    const ServerSettings *given = settings;
    if (given->advertise && !address_parse_or_host(given->advertise, 0, &(Address){0}, error))
        return FAIL(error, "--advertise: %s", error->text);
    return config_texts(given, &(ValleyTexts){0}, error) && check_links(given, error) &&
           address_limits_check(&given->address_limits, error);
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
        lead->suit = seats_given ? suit_size : suit_seats;
    lead->keep_loose = settings->sheep;
    lead->game = *game;
    uint32_t size_m = lead->suit == suit_size ? suited_size_m(lead) : settings->size_m;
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

bool config_for_lead(const Usage *usage, const ServerSettings *settings, LeadConfig *lead,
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
    return config_texts(settings, &lead->texts, error);
}

int config_check(const Usage *usage, unsigned role, const ServerSettings *settings,
                 const LeadConfig *lead) {
    Error error;
    if (!check_listeners(usage, role, settings, &error) ||
        (lead && !check_directory("data", settings->data, &error)) ||
        (lead && lead->backups.directory &&
         !check_directory("backup-to", lead->backups.directory, &error)) ||
        (role != FOR_LOBBY && !check_secret(settings, role, &error)))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    for (size_t i = 0; !lead && i < settings->join.count; i++) {
        if (!address_resolve(&settings->join.items[i], &(Endpoints){0}, &error))
            log_line(LOG_WARNING, "the_lead_cannot_be_found_yet",
                     "the lead cannot be found yet: %s", error.text);
    }
    if (lead)
        game_tools[lead->game.id]->check_room(&lead->game, lead->max_players);

    ServerSettings shown = *settings;
    shown.check_config = false;
    shown.join_code = NULL; /* this output ends up in logs and bug reports */
    usage_print_values(usage, &shown, stdout);
    if (lead && lead->suit)
        printf("; a new valley is %.0f m wide, with %u seats\n",
               game_tools[lead->game.id]->describe(&lead->game).size_m, lead->max_players);
    if (lead && settings->join_code)
        puts("; join-code is set, and not shown");
    return EXIT_SUCCESS;
}

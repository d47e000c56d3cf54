#include "deploy/cli/server/config_check.h"

#include "common/cluster/secret.h"
#include "common/text/counted.h"

#include <errno.h>
#include <libgen.h>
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
        printf("; a new valley is %.0f m wide, with %s\n",
               game_tools[lead->game.id]->describe(&lead->game).size_m,
               counted(lead->max_players, "seats").text);
    if (lead && settings->join_code)
        puts("; join-code is set, and not shown");
    return EXIT_SUCCESS;
}

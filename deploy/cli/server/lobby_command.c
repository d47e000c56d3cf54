/* `hirsel lobby`: one front page for several valleys. */
#include "deploy/cli/commands.h"
#include "deploy/cli/server/config_check.h"
#include "deploy/cli/server/server_config.h"
#include "deploy/cli/valley_set.h"
#include "gateway/lobby/shell.h"

static bool add_link(Directory *directory, const char *text, Error *error) {
    SiteLink link;
    if (!site_link_parse(text, &link, error))
        return FAIL(error, "--valleys: %s", error->text);
    directory_add(directory, &link);
    return true;
}

static bool add_valley(Directory *directory, const ServerSettings *settings, size_t index,
                       Error *error) {
    SetName name = valley_set_name(&settings->valleys, index);
    if (!name.text[0])
        return add_link(directory, settings->valleys.items[index], error);
    Address gateway = address_dialable(valley_set_listen(settings, index));
    if (gateway.port <= settings->listen.port)
        return FAIL(error, "--valleys: %s needs a port that follows the one in --listen",
                    name.text);
    bool added = true;
    for (uint32_t i = 0; added && i < settings->gateways; i++, gateway.port++) {
        char text[SET_NAME_CAPACITY + ADDRESS_CAPACITY + sizeof "=http:///"];
        (void)snprintf(text, sizeof text, "%s=http://%s/", name.text, address_text(&gateway).text);
        added = add_link(directory, text, error);
    }
    return added;
}

static bool list_valleys(const Usage *usage, ServerSettings *settings, Directory *directory,
                         Error *error) {
    if (!valley_set_check(usage, &settings->valleys, error))
        return false;
    for (size_t i = 0; i < settings->valleys.count; i++) {
        if (!add_valley(directory, settings, i, error))
            return usage_add_source(usage, "valleys", error);
    }
    return directory->count > 0 ||
           FAIL(error, "a lobby needs --valleys, such as --valleys http://127.0.0.1:8081/");
}

int lobby_command(int argc, char **argv) {
    static const char about[] =
        "Runs a lobby: one page that lists several valleys, with a Play that\n"
        "leads to the fullest with room. It keeps nothing, and relays no play.";
    ServerSettings settings = {0};
    Usage usage = server_config_read(FOR_LOBBY, about, argc, argv, &settings);
    server_config_start_log(&usage, &settings, "lobby");
    Error error;
    Directory directory = {0};
    LobbyConfig config = {settings.listen, settings.monitor, settings.address_limits,
                          .directory = &directory};
    int status;
    if (!list_valleys(&usage, &settings, &directory, &error) ||
        !server_config_texts(&settings, &config.texts, &error))
        status = FAIL_WITH(EXIT_USAGE, "%s", error.text);
    else if (settings.check_config)
        status = config_check(&usage, FOR_LOBBY, &settings, NULL);
    else
        status = lobby_shell_run(&config);
    directory_free(&directory);
    return status;
}

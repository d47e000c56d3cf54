#include "deploy/cli/valley_set.h"

#include "common/config/ini_file.h"

#include <ctype.h>

static SetName name_from(const char *text, size_t length) {
    SetName name = {""};
    for (size_t i = 0; i < MIN(length, SET_NAME_CAPACITY - sizeof "-64"); i++)
        name.text[i] =
            isalnum((unsigned char)text[i]) ? (char)tolower((unsigned char)text[i]) : '-';
    return name;
}

static SetName base_name(const char *entry) {
    const char *slash = strrchr(entry, '/'), *file = slash ? slash + 1 : entry;
    const char *ending = strrchr(file, '.');
    return strchr(entry, ':')
               ? (SetName){""}
               : name_from(file, ending && ending > file ? (size_t)(ending - file) : strlen(file));
}

SetName valley_set_name(const Texts *valleys, size_t index) {
    SetName name = base_name(valleys->items[index]);
    unsigned repeats = 0;
    for (size_t i = 0; i < index; i++)
        repeats += strcmp(base_name(valleys->items[i]).text, name.text) == 0;
    size_t length = strlen(name.text);
    if (length > 0 && repeats > 0)
        (void)snprintf(name.text + length, sizeof name.text - length, "-%u", repeats + 1);
    return name;
}

/* The count of valleys, if none has that name. */
static size_t find_valley(const Texts *valleys, const char *name) {
    size_t index = 0;
    while (index < valleys->count &&
           (!*name || !settings_names_match(valley_set_name(valleys, index).text, name)))
        index++;
    return index;
}

/* Or a slip in a heading would leave a valley without its join code. */
static bool check_heading(void *context, const IniEntry *entry, Error *error) {
    const Texts *valleys = context;
    const char *name = settings_section_valley(entry->section);
    return !name || find_valley(valleys, name) < valleys->count ||
           FAIL(error, "this is under [%s], but --valleys names no such valley", entry->section);
}

bool valley_set_check(const Usage *usage, Texts *valleys, Error *error) {
    for (size_t i = 0; i < valleys->count; i++) {
        SetName name = valley_set_name(valleys, i);
        SiteLink link;
        if (!name.text[0] && !site_link_parse(valleys->items[i], &link, error))
            return FAIL(error, "--valleys: %s", error->text);
        if (!name.text[0] && !link.url[0])
            return FAIL(error, "--valleys: '%s' is neither a name nor an address", link.path);
        if (name.text[0] && find_valley(valleys, name.text) != i)
            return FAIL(error, "--valleys: two would be called %s", name.text);
    }
    return usage_source(usage, "valleys") != SOURCE_FILE ||
           ini_file_read(usage->sources.path, check_heading, valleys, error);
}

/* A port of 0 stays any that is free. */
static bool move_port(Address *address, size_t by) {
    size_t port = address->port ? address->port + by : 0;
    address->port = (uint16_t)port;
    return port <= UINT16_MAX;
}

Address valley_set_listen(const ServerSettings *settings, size_t index) {
    Address address = settings->listen;
    move_port(&address, 1 + index * settings->gateways);
    return address;
}

static bool is_own(const Usage *usage, const char *name) {
    return usage_source(usage, name) == SOURCE_FILE &&
           usage->sources.for_one[usage_find(usage, name) - usage->table.rows];
}

static bool refuse_name(const ServerSettings *settings, Error *error) {
    error_set(error, "--only: there is no valley '%s'; --valleys names", settings->only);
    for (size_t i = 0; i < settings->valleys.count; i++)
        error_set(error, "%s %s", error->text, valley_set_name(&settings->valleys, i).text);
    return settings->valleys.count == 0 && FAIL(error, "%s none", error->text);
}

static bool move_ports(const Usage *usage, ServerSettings *settings, size_t index) {
    if (!settings->cluster.host[0])
        settings->cluster = server_default_cluster();
    bool fit =
        move_port(&settings->listen, 1 + index * settings->gateways) &&
        (is_own(usage, "monitor") || move_port(&settings->monitor, 1 + index)) &&
        (is_own(usage, "cluster") || move_port(&settings->cluster, PRIVATE_PORT_STEP * index));
    for (size_t i = 0; !is_own(usage, "admin") && i < settings->admin.count; i++)
        fit &= move_port(&settings->admin.items[i], PRIVATE_PORT_STEP * index);
    return fit;
}

bool valley_set_narrow(const Usage *usage, ServerSettings *settings, Error *error) {
    static char data[PATH_MAX], lobby[2 * ADDRESS_CAPACITY];
    if (!settings->only)
        return true;
    size_t index = find_valley(&settings->valleys, settings->only);
    if (index == settings->valleys.count)
        return refuse_name(settings, error);
    if (!valley_set_check(usage, &settings->valleys, error))
        return false;

    Address front = address_dialable(settings->listen);
    (void)snprintf(lobby, sizeof lobby, "../=http://%s/", address_text(&front).text);
    if (!settings->lobby)
        settings->lobby = lobby;
    if (usage_source(usage, "title") == SOURCE_FILE && !is_own(usage, "title"))
        settings->title = NULL;
    if (usage_source(usage, "welcome") == SOURCE_FILE && !is_own(usage, "welcome"))
        settings->welcome = NULL;
    if (!is_own(usage, "valley"))
        settings->valley = settings->valleys.items[index];
    if (settings->data && !is_own(usage, "data")) {
        (void)snprintf(data, sizeof data, "%s/%s", settings->data,
                       valley_set_name(&settings->valleys, index).text);
        settings->data = data;
    }
    settings->valleys.count = 0;
    settings->only = NULL;
    return move_ports(usage, settings, index) ||
           FAIL(error, "--valleys: the ports of so many would go past %d", UINT16_MAX);
}

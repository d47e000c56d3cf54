/* What a host types: valley files, settings files, and single values such as addresses, URLs and
 * durations. A refusal gives a reason, and what is accepted can be used. */
#include "common/config/setting.h"
#include "common/games/sheep/valley/valley_file.h"
#include "common/games/sheep/world/terrain.h"
#include "common/text/start_time.h"
#include "deploy/cli/server/server_config.h"
#include "gateway/lobby/listing.h"
#include "gateway/lobby/site_link.h"
#include "loadtest/report/threshold.h"
#include "proto/base/subnet.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/fixture.h"

#include <glob.h>
#include <netdb.h>
#include <sanitizer/lsan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

/* From FIRST_VALUE on, an action picks a row of the servers' settings. */
enum {
    VALLEY_FILE,
    SETTINGS_FILE,
    URL,
    RANGE,
    START_TIME,
    THRESHOLD,
    LISTING,
    SITE_LINK,
    FIRST_VALUE
};

/* More is as fair, but too slow to lay out. */
enum { SIZE_MOST_M = 1200, OBSTACLES_MOST = 300 };

static int file;
static Path path;
static Usage usage;

/* No name that the fuzzer makes up may be looked up. */
int resolve(const char *host, const char *port, const struct addrinfo *hints,
            struct addrinfo **found) REALLY(getaddrinfo);
int resolve_numbers_only(const char *host, const char *port, const struct addrinfo *hints,
                         struct addrinfo **found) INSTEAD_OF(getaddrinfo);
int resolve_numbers_only(const char *host, const char *port, const struct addrinfo *hints,
                         struct addrinfo **found) {
    struct addrinfo numeric = *hints;
    numeric.ai_flags |= AI_NUMERICHOST;
    return resolve(host, port, &numeric, found);
}

static void save(Span text) {
    REQUIRE(ftruncate(file, 0) == 0 && pwrite(file, text.data, text.size, 0) == (ssize_t)text.size);
}

/* What a lead would save and send must be readable at the other end. */
static void lay_out(Valley *valley) {
    Layout layout = {0};
    valley_lay_out(valley, 1, &layout);
    terrain_destroy(terrain_create(&layout));
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    valley_wire(&wire, valley);
    layout_wire(&wire, &layout);
    wire = wire_reader(span_of(&bytes));
    valley_wire(&wire, valley);
    layout_wire(&wire, &layout);
    REQUIRE(wire_done(&wire));
    LIST_FREE(&bytes);
    layout_free(&layout);
}

static void try_valley(void) {
    Valley valley;
    Error error = {""};
    if (!valley_load(path.text, &valley, &error))
        REQUIRE(error.text[0]);
    else if (valley.size_m <= SIZE_MOST_M && valley.ponds + valley.trees <= OBSTACLES_MOST)
        lay_out(&valley);
}

static void try_settings(void) {
    Error error = {""};
    char *arguments[] = {"--config", path.text};
    __lsan_disable(); /* a setting's text lasts as long as the process */
    bool read = settings_parse(&usage, 2, arguments, &(ServerSettings){0}, &error);
    __lsan_enable();
    REQUIRE(read || error.text[0]);
}

/* `hirsel up` hands settings to its children as text, so that must mean the same. */
static void try_value(const Setting *row, const char *text) {
    ServerSettings first = {0}, second = {0};
    Error error = {""};
    __lsan_disable();
    bool parsed = setting_parse(row, text, &first, &error);
    char *written = parsed ? setting_format(row, &first) : NULL;
    REQUIRE(parsed || error.text[0]);
    REQUIRE(!written || setting_parse(row, written, &second, &error));
    __lsan_enable();
    char *rewritten = written ? setting_format(row, &second) : NULL;
    REQUIRE(!written || (rewritten && strcmp(written, rewritten) == 0));
    free(rewritten);
    free(written);
}

/* Its parts are written into a request, where they must stay on their own lines. */
static void try_url(const char *text) {
    Url url;
    Error error = {""};
    if (url_parse(text, &url, &error))
        REQUIRE(url.path[0] == '/' && !strpbrk(url.path, " \r\n") &&
                !strpbrk(url.address.host, " \r\n"));
    else
        REQUIRE(error.text[0]);
}

/* A ban is lifted by the text that it is listed under. */
static void try_range(const char *text) {
    Subnet subnet = subnet_parse(text);
    if (subnet.bits > 0)
        REQUIRE(subnet_holds(subnet, subnet.first) &&
                subnets_equal(subnet, subnet_parse(subnet_text(subnet).text)));
}

static void try_start_time(const char *text) {
    const time_t now = 1906545600; /* noon on 1 June 2030 */
    time_t start;
    Error error = {""};
    if (start_time_parse(text, now, &start, &error))
        REQUIRE(start >= now && start <= now + START_AHEAD_MAX_S);
    else
        REQUIRE(error.text[0]);
}

static void try_threshold(const char *text) {
    json_t *report = json_pack("{s:{s:f}, s:b, s:s}", "gap_ms", "p99", 1.0, "valid", 1, "why", "");
    Threshold threshold;
    Error error = {""};
    if (threshold_parse(&threshold, text, report, &error))
        threshold_holds(&threshold, report);
    else
        REQUIRE(error.text[0]);
    json_decref(report);
}

/* What a lobby takes from a valley, it can pass on to be taken again. */
static void try_listing(const char *text) {
    Listing listing = {0};
    Error error = {""};
    if (!listing_parse(span_of_text(text), &listing, &error)) {
        REQUIRE(error.text[0]);
        return;
    }
    json_t *json = listing_json(&listing);
    char *again = json_line(json);
    REQUIRE(listing_parse(span_of_text(again), &listing, &error));
    free(again);
    json_decref(json);
}

static void try_site_link(const char *text) {
    SiteLink link;
    Error error = {""};
    if (site_link_parse(text, &link, &error))
        REQUIRE(!strpbrk(link.path, ":\r\n") && !strpbrk(link.url, " ;\r\n"));
    else
        REQUIRE(error.text[0]);
}

static void try_line(unsigned action, const char *text) {
    static void (*const tries[FIRST_VALUE])(const char *text) = {[URL] = try_url,
                                                                 [RANGE] = try_range,
                                                                 [START_TIME] = try_start_time,
                                                                 [THRESHOLD] = try_threshold,
                                                                 [LISTING] = try_listing,
                                                                 [SITE_LINK] = try_site_link};
    if (action < FIRST_VALUE)
        tries[action](text);
    else
        try_value(&usage.table.rows[(action - FIRST_VALUE) % usage.table.count], text);
}

void fuzz_play(const Script *script) {
    const Part *part = &script->items[0];
    if (part->action > SETTINGS_FILE) {
        char *text = strndup((const char *)part->bytes.data, part->bytes.size);
        try_line(part->action, text);
        free(text);
        return;
    }
    save(part->bytes);
    if (part->action == VALLEY_FILE)
        try_valley();
    else
        try_settings();
}

static void seed_valleys(void) {
    glob_t found;
    REQUIRE(glob("{common/games/sheep/valleys,tests/fixtures}/*.ini", GLOB_BRACE, NULL, &found) ==
            0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Path name;
        text_copy(name.text, sizeof name.text, found.gl_pathv[i]);
        Bytes text = file_read(&name);
        seed_add(VALLEY_FILE, span_of(&text));
        seed_save();
        LIST_FREE(&text);
    }
    globfree(&found);
}

static void seed_text(unsigned action, const char *text) {
    seed_add(action, span_of_text(text));
    seed_save();
}

void fuzz_set_up(void) {
    file = memfd_create("text", 0);
    REQUIRE(file >= 0);
    (void)snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", file);
    usage = server_usage(FOR_UP, "");
    usage.command = "up";
    usage.validate = server_config_validate;
    seed_valleys();
    seed_text(SETTINGS_FILE, "origin = *, https://a.example:8/\ntrusted-proxy = ::1 10.0.0.0/8\n");
    seed_text(URL, "wss://[::1]:8443/valley/ws?a=b");
    seed_text(URL, "127.0.0.1");
    seed_text(RANGE, "192.0.2.77/26");
    seed_text(RANGE, "::ffff:192.0.2.7/120");
    seed_text(START_TIME, "2030-06-01T19:30:00+02:00");
    seed_text(START_TIME, "19:30Z");
    seed_text(LISTING,
              "{\"title\":\"\",\"name\":\"a\",\"game\":\"sheep\",\"players\":1,"
              "\"max_players\":2,\"needs_code\":false,\"phase\":\"held\",\"welcome\":\"a\\nb\"}");
    seed_text(SITE_LINK, "../a=https://[::1]:8443/b/");
    seed_text(SETTINGS_FILE, "valleys = dale, a.ini\n[valley dale]\nwelcome = a\\nb\n");
    seed_text(THRESHOLD, "gap_ms.p99 <= 1e2");
    for (unsigned row = 0; row < usage.table.count; row++) {
        const Setting *setting = &usage.table.rows[row];
        const char *value = setting->fallback ? setting->fallback : "[::1]:80";
        char line[256];
        (void)snprintf(line, sizeof line, "\xEF\xBB\xBF%s = \"%s\" ; why\r\n", setting->name,
                       value);
        seed_text(SETTINGS_FILE, line);
        seed_text(FIRST_VALUE + row, value);
    }
}

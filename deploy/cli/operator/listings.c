/* The host's commands that only read. Names go last in a row, since their width on a terminal is
 * anyone's guess. */
#include "deploy/cli/operator/listings.h"

#include "common/text/escape.h"
#include "common/text/megabytes.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/operator/operator.h"

/* The route is named for the key that its answer has: a list of rows, or else one. */
typedef struct {
    const char *key, *if_empty;
    void (*print_row)(const json_t *row);
    const char *heading;
    const char *about; /* for --help, if the key is also a command */
} Listing;

static void print_listing(const Listing *listing, const json_t *rows) {
    if (json_array_size(rows) == 0 && json_string_length(rows) == 0)
        puts(listing->if_empty);
    else if (json_is_string(rows))
        listing->print_row(rows);
    else if (listing->heading)
        puts(listing->heading);
    for (size_t i = 0; i < json_array_size(rows); i++)
        listing->print_row(json_array_get(rows, i));
}

static void print_text(const json_t *text) {
    SafeText safe;
    text_escape(safe.text, sizeof safe.text, json_is_string(text) ? json_string_value(text) : "?");
    puts(safe.text);
}

static void print_player(const json_t *row) {
    char idle[24] = "-";
    if (json_is_true(json_object_get(row, "idle")))
        (void)snprintf(idle, sizeof idle, "%.0fs", number_at(row, "idle_s"));
    printf("%5.0f %6.0f  %-8s %7.0f %6s  %-32s  %-24s %s\n", number_at(row, "seat"),
           number_at(row, "score"), tag_of(row).text, number_at(row, "gateway"), idle,
           text_at(row, "identity").text, text_at(row, "address").text, text_at(row, "name").text);
}

static void print_standing(const json_t *row) {
    printf("%5s %6.0f  %-8s %-32s  %s\n", rank_of(row).text, number_at(row, "score"),
           tag_of(row).text, text_at(row, "identity").text, text_at(row, "name").text);
}

static void print_ban(const json_t *row) {
    SafeText who = text_at(row, json_object_get(row, "address") ? "address" : "identity");
    SafeText name = text_at(row, "name"), reason = text_at(row, "reason");
    printf("%s  %-32s  ", text_at(row, "at").text, who.text);
    if (json_object_get(row, "until"))
        printf("until %s  ", text_at(row, "until").text);
    printf("%s%s%s\n", name.text, name.text[0] && reason.text[0] ? ": " : "", reason.text);
}

static void print_moderator(const json_t *row) {
    printf("%s  %s\n", text_at(row, "at").text, text_at(row, "name").text);
}

static void print_audit_entry(const json_t *row) {
    SafeText subject = text_at(row, "subject"), detail = text_at(row, "detail");
    printf("%s  %s: %s", text_at(row, "at").text, text_at(row, "by").text,
           text_at(row, "text").text);
    if (detail.text[0])
        printf(" \"%s\"", detail.text);
    printf("%s%s\n", subject.text[0] ? "  " : "", subject.text);
}

static void print_recording(const json_t *row) {
    printf("%5.0f %8.1f  %-4s  %s\n", number_at(row, "day"),
           megabytes_shown(number_at(row, "bytes")),
           json_is_true(json_object_get(row, "kept")) ? "yes" : "no",
           json_is_true(json_object_get(row, "due")) ? "being recorded"
                                                     : text_at(row, "failure").text);
}

static void print_incident(const json_t *row) {
    printf("%s  day %-4.0f %s\n", text_at(row, "at").text, number_at(row, "day"),
           text_at(row, "text").text);
}

static const Listing listings[] = {
    {"players", "Nobody has a seat.", print_player,
     " SEAT  SCORE  KIND     GATEWAY   IDLE  IDENTITY                          "
     "ADDRESS                  NAME",
     "Lists the players who have seats. Gateway 0 means that one is away."},
    {"standings", "Nobody has scored today. `hirsel export` has finished days.", print_standing,
     " RANK  SCORE  KIND     IDENTITY                          NAME",
     "Lists today's scores so far, with those of players who have left."},
    {"bans", "Nobody is banned.", print_ban, .about = "Lists the bans, oldest first."},
    {"moderators", "There are no moderators.", print_moderator,
     .about = "Lists the moderators, and when each was given a pass."},
    {"audit", "Nothing has been changed.", print_audit_entry,
     .about = "Lists the latest changes by the host and the moderators, oldest first."},
    {"incidents", "Nothing has happened.", print_incident,
     .about =
         "Lists what has befallen the cluster since the lead started. `hirsel export` has more."},
    {"recordings", "No day has been recorded.", print_recording, .heading = "  DAY       MB  KEPT"},
    {"code", "No code is needed.", .print_row = print_text},
    {"words", "No word is blocked.", .print_row = print_text},
};

static const Listing *listing_named(const char *key) {
    const Listing *listing = listings;
    while (strcmp(listing->key, key) != 0)
        REQUIRE(++listing < listings + COUNT_OF(listings));
    return listing;
}

int listing_show(const ServerSettings *settings, const char *key) {
    char path[32];
    (void)snprintf(path, sizeof path, "/%s", key);
    json_t *answer = operator_fetch(settings, path, true, key);
    if (!answer)
        return EXIT_FAILURE;
    if (settings->json)
        json_print(answer);
    else
        print_listing(listing_named(key), json_object_get(answer, key));
    json_decref(answer);
    return EXIT_SUCCESS;
}

static void print_series(const json_t *series) {
    SafeText name = text_at(series, "name");
    printf("from day %.0f", number_at(series, "first_day"));
    if (json_object_get(series, "last_day"))
        printf(" to day %.0f", number_at(series, "last_day"));
    printf(", %.0f finished: %s\n", number_at(series, "days"),
           name.text[0] ? name.text : "(no name)");
}

static void print_totals(const json_t *answer) {
    const char *kind = json_object_get(answer, "seasons") ? "season" : "event";
    const json_t *series = json_object_get(answer, kind);
    if (!series) {
        puts("There has been no event.");
        return;
    }
    printf("The %s ", kind);
    print_series(series);
    Listing standings = *listing_named("standings");
    standings.if_empty = "Nobody has a ranked score in it.";
    print_listing(&standings, json_object_get(series, "standings"));
    JSON_EACH (other, json_object_get(answer, kind[0] == 's' ? "seasons" : "events")) {
        if (number_at(other, "first_day") != number_at(series, "first_day")) {
            printf("Another, ");
            print_series(other);
        }
    }
}

int totals_show(const ServerSettings *settings, const char *kind) {
    char path[32], list[16];
    int length = snprintf(path, sizeof path, "/%s?day=%u", kind, settings->host.day);
    path[settings->host.day ? (size_t)length : strcspn(path, "?")] = '\0';
    (void)snprintf(list, sizeof list, "%ss", kind);
    return operator_print(settings, operator_fetch(settings, path, true, list), print_totals);
}

int listing_command(int argc, char **argv) {
    ServerSettings settings =
        operator_settings(FOR_OPERATOR | FOR_HOST, listing_named(argv[0])->about, argc, argv);
    return listing_show(&settings, argv[0]);
}

int export_command(int argc, char **argv) {
    static const char *const tables[] = {[TABLE_STANDINGS] = "/standings.csv",
                                         [TABLE_DAYS] = "/days.csv",
                                         [TABLE_INCIDENTS] = "/incidents.csv",
                                         [TABLE_SEASON] = "/season.csv",
                                         [TABLE_EVENT] = "/event.csv"};
    ServerSettings settings = operator_settings(
        FOR_OPERATOR | FOR_HOST | FOR_EXPORT,
        "Prints finished days' standings, the days or the incidents as CSV;\n"
        "or with --json, all three. A season's or an event's table is that of the latest,\n"
        "or of the one that holds --only-day.",
        argc, argv);
    uint32_t day = settings.host.day, days = settings.days ? settings.days : UINT32_MAX;
    if (day && settings.days)
        return FAIL_WITH(EXIT_USAGE, "export takes --only-day or --days, not both");
    if (settings.host.table >= TABLE_SEASON && settings.days)
        return FAIL_WITH(EXIT_USAGE, "a season or an event is chosen with --only-day, not --days");
    if (settings.host.table >= TABLE_SEASON && settings.json)
        return totals_show(&settings, settings.host.table == TABLE_SEASON ? "season" : "event");
    char path[64];
    (void)snprintf(path, sizeof path, "/export%s?%s=%u",
                   settings.json ? "" : tables[settings.host.table], day ? "day" : "days",
                   day ? day : days);
    Bytes export = {0};
    if (!operator_get(&settings, path, true, &export))
        return EXIT_FAILURE;
    (void)fwrite(export.items, 1, export.count, stdout);
    LIST_FREE(&export);
    return EXIT_SUCCESS;
}

static void print_url(const json_t *page) {
    puts(text_at(page, "url").text);
}

int admin_command(int argc, char **argv) {
    ServerSettings settings = operator_settings(
        FOR_OPERATOR | FOR_HOST,
        "Prints the admin page's address. Whoever has it can run the valley.", argc, argv);
    /* Asked only to find out now, and not in the browser, that the lead takes this pass. */
    Bytes answer = {0};
    AdminPass pass;
    bool admitted =
        operator_pin_lead(&settings) && operator_get(&settings, "/words", true, &answer);
    LIST_FREE(&answer);
    if (!admitted || !operator_pass(&settings, &pass))
        return EXIT_FAILURE;
    const char *digits = strchr(pass.text, ' ') + 1;
    json_t *page = json_object();
    json_put(page, "url", operator_page_url(&settings, digits));
    json_put_text(page, "pass", digits);
    return operator_print(&settings, page, print_url);
}

/* The commands that change a running valley. Each makes the fields of one route of the admin port,
 * which has the command's name, and prints the lead's answer. */
#include "common/text/start_time.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/operator/listings.h"
#include "deploy/cli/operator/operator.h"

typedef struct {
    const char *name;
    unsigned scope;
    const char *about;
    /* False if the operands are wrong, which `needs` then explains. Null if it takes none. */
    bool (*fill)(const ServerSettings *settings, json_t *fields);
    const char *needs;
    /* If not null, the command shows this when it is given nothing to do. */
    const char *listing;
} Change;

static void put_seconds(json_t *fields, const char *key, Micros time) {
    json_put_count(fields, key, (time + SECONDS(1) - 1) / SECONDS(1));
}

/* False if it is not UTF-8. */
static bool put_exactly(json_t *fields, const char *key, const char *text) {
    return json_object_set_new(fields, key, json_string(text)) == 0;
}

/* The operands from `first` on, so that a line needs no quotes. */
static bool put_line(json_t *fields, const char *key, const Texts *operands, size_t first) {
    Bytes line = {0};
    for (size_t i = first; i < operands->count; i++) {
        bytes_append(&line, " ", i > first);
        bytes_append(&line, operands->items[i], strlen(operands->items[i]));
    }
    *LIST_PUSH(&line) = '\0';
    bool put = put_exactly(fields, key, (const char *)line.items);
    LIST_FREE(&line);
    return put;
}

/* The first operand, as whichever it looks like. */
static bool put_who(json_t *fields, const Texts *operands, bool takes_address) {
    const char *who = operands->count > 0 ? operands->items[0] : "";
    size_t length = strlen(who);
    if (length == 2 * sizeof(Key) && strspn(who, "0123456789abcdefABCDEF") == length)
        return put_exactly(fields, "identity", who);
    if (length == 0 || length > 9 || strspn(who, "0123456789") < length)
        return takes_address && strpbrk(who, ".:") && put_exactly(fields, "address", who);
    json_put_count(fields, "seat", strtoul(who, NULL, 10));
    return true;
}

static bool put_reason(json_t *fields, const ServerSettings *settings) {
    return !settings->host.reason || put_exactly(fields, "reason", settings->host.reason);
}

static bool fill_hold(const ServerSettings *settings, json_t *fields) {
    json_put_flag(fields, "after_day", settings->host.after_day);
    if (settings->host.cancel)
        json_put_flag(fields, "cancel", true);
    return true;
}

/* It is read here, since the lead's zone may be another. */
static bool put_start_time(json_t *fields, const char *text) {
    time_t start = 0;
    Error error;
    if (!start_time_parse(text, time(NULL), &start, &error))
        command_exit(FAIL_WITH(EXIT_USAGE, "--at: %s", error.text));
    return json_put(fields, "at", json_time((uint64_t)start));
}

static bool fill_start(const ServerSettings *settings, json_t *fields) {
    if (settings->host.cancel) {
        json_put_flag(fields, "cancel", true);
        return !settings->host.at;
    }
    put_seconds(fields, "countdown_s", settings->host.countdown);
    if (settings->host.length)
        put_seconds(fields, "length_s", settings->host.length);
    json_put_flag(fields, "then_hold", settings->host.hold);
    return !settings->host.at || put_start_time(fields, settings->host.at);
}

static bool fill_end(const ServerSettings *settings, json_t *fields) {
    json_put_flag(fields, "hold", settings->host.hold);
    return true;
}

/* An empty operand, such as an unset variable gives, does not stand for --clear. */
static bool put_line_or_clear(json_t *fields, const char *key, const ServerSettings *settings) {
    return put_line(fields, key, &settings->operands, 0) &&
           (json_string_length(json_object_get(fields, key)) == 0) == settings->host.clear;
}

static bool fill_announce(const ServerSettings *settings, json_t *fields) {
    put_seconds(fields, "for_s", settings->host.lasting);
    return put_line_or_clear(fields, "text", settings);
}

static bool fill_code(const ServerSettings *settings, json_t *fields) {
    return put_line_or_clear(fields, "code", settings);
}

static bool fill_series(const ServerSettings *settings, json_t *fields) {
    if (settings->host.last_day)
        json_put_count(fields, "last_day", settings->host.last_day);
    if (!settings->host.end)
        return put_line_or_clear(fields, "name", settings);
    json_put_flag(fields, "end", true);
    return settings->operands.count == 0 && !settings->host.clear && !settings->host.day;
}

static bool fill_rename(const ServerSettings *settings, json_t *fields) {
    return settings->operands.count >= 2 && put_who(fields, &settings->operands, false) &&
           put_line(fields, "name", &settings->operands, 1);
}

static bool fill_player(const ServerSettings *settings, json_t *fields) {
    return settings->operands.count == 1 && put_who(fields, &settings->operands, false) &&
           put_reason(fields, settings);
}

static bool fill_who(const ServerSettings *settings, json_t *fields) {
    return settings->operands.count == 1 && put_who(fields, &settings->operands, true) &&
           put_reason(fields, settings);
}

static bool fill_ban(const ServerSettings *settings, json_t *fields) {
    if (settings->host.lasting)
        put_seconds(fields, "for_s", settings->host.lasting);
    return fill_who(settings, fields);
}

static bool fill_unban(const ServerSettings *settings, json_t *fields) {
    return fill_who(settings, fields) && !json_object_get(fields, "seat");
}

static bool fill_words(const ServerSettings *settings, json_t *fields) {
    json_t *words = json_put(fields, "words", json_array());
    for (size_t i = 0; i < settings->operands.count; i++) {
        if (json_array_append_new(words, json_string(settings->operands.items[i])) != 0)
            return false;
    }
    return settings->operands.count > 0;
}

static bool fill_moderator(const ServerSettings *settings, json_t *fields) {
    return settings->operands.count > 0 && put_line(fields, "name", &settings->operands, 0);
}

static bool fill_keep(const ServerSettings *settings, json_t *fields) {
    const char *day = settings->operands.count == 1 ? settings->operands.items[0] : "";
    json_put_count(fields, "day", strtoul(day, NULL, 10));
    json_put_flag(fields, "clear", settings->host.clear);
    return day[0] && !day[strspn(day, "0123456789")];
}

static bool fill_alone(const ServerSettings *settings, json_t *fields) {
    (void)fields;
    return settings->admin.count == 1;
}

#define A_PLAYER "one seat or identity, as `hirsel players` lists them"

static const Change changes[] = {
    {"hold", FOR_HOLD,
     "Ends the day, keeps its scores, and holds the valley: players may join and run,\n"
     "but there is nothing to score and no clock until `hirsel start`.",
     .fill = fill_hold},
    {"start", FOR_START,
     "Starts a day in a held valley, after a countdown; or with --at, at a set time.", fill_start,
     .needs = "--at or --cancel, not both"},
    {"end", FOR_END, "Ends the day now, and keeps its scores.", .fill = fill_end},
    {"pause", FOR_PAUSE,
     "Stops the day's clock and everything in the valley, until `hirsel resume`.\n"
     "Players stay, and may still join and leave.",
     .fill = NULL},
    {"resume", FOR_PAUSE, "Goes on with a paused day.", .fill = NULL},
    {"announce", FOR_ANNOUNCE, "Shows a line to everyone, and to those who join while it is up.",
     fill_announce, .needs = "either a line of UTF-8 text or --clear"},
    {"code", FOR_CODE, "Shows or sets the code that a new player must type.", fill_code,
     "either a code in UTF-8 or --clear", "code"},
    {"rename", FOR_RENAME, "Renames a player, today, in past days and whenever they come back.",
     fill_rename, .needs = A_PLAYER ", and a name in UTF-8"},
    {"kick", FOR_KICK, "Takes a player's seat away. They may join again.", fill_player,
     .needs = A_PLAYER},
    {"ban", FOR_BAN, "Kicks whoever matches, and keeps them out.", fill_ban,
     .needs = "one seat, identity, address or CIDR range"},
    {"unban", FOR_UNBAN, "Lifts a ban.", fill_unban,
     .needs = "one identity, address or range, as `hirsel bans` lists it"},
    {"block", FOR_WORDS, "Keeps words out of names, now and later. With no words, it lists them.",
     fill_words, "words in UTF-8", "words"},
    {"unblock", FOR_WORDS, "Takes words off the blocked list.", fill_words,
     .needs = "words in UTF-8"},
    {"strike", FOR_STRIKE, "Removes a player's score from one day, and from the all-time table.",
     fill_player, .needs = A_PLAYER},
    {"revoke", FOR_MODERATOR, "Takes a moderator's pass away, at once.", fill_moderator,
     .needs = "a name, as `hirsel moderators` lists it"},
    {"event", FOR_EVENT,
     "Starts an event, whose days are added up. With no name, it shows the totals.", fill_series,
     "one of a name in UTF-8, --end and --clear", "event"},
    {"season", FOR_SEASON,
     "Starts a season, which restarts the all-time table and keeps the old one. With no\n"
     "name, it shows the totals.",
     fill_series, "either a name in UTF-8 or --clear", "season"},
    {"keep", FOR_KEEP,
     "Has the lead record a day, if it has not, and keep that whatever the caps.\n"
     "With no day, it lists the recordings.",
     fill_keep, "the number of one day", "recordings"},
    {"alone", 0,
     "Has a lead or standby that is waiting play on without the other. Make sure\n"
     "first that the other is off, or both may play.",
     fill_alone, .needs = "--admin with one address, of the lead that is to go on"},
};

static void print_done(const json_t *answer) {
    puts(text_at(answer, "done").text);
}

int change_command(int argc, char **argv) {
    const Change *change = changes;
    while (strcmp(change->name, argv[0]) != 0)
        REQUIRE(++change < changes + COUNT_OF(changes));
    ServerSettings settings =
        operator_settings(FOR_OPERATOR | FOR_HOST | change->scope, change->about, argc, argv);
    bool lists = change->listing && settings.operands.count == 0 && !settings.host.clear;
    if (lists && change->fill != fill_series)
        return listing_show(&settings, change->listing);
    if (lists && !settings.host.end && !settings.host.last_day)
        return totals_show(&settings, change->listing);
    json_t *fields = json_object();
    if (settings.host.day)
        json_put_count(fields, "day", settings.host.day);
    if (change->fill && !change->fill(&settings, fields)) {
        json_decref(fields);
        return FAIL_WITH(EXIT_USAGE, "%s needs %s", change->name, change->needs);
    }
    char path[32];
    (void)snprintf(path, sizeof path, "/%s", change->name);
    return operator_print(&settings, operator_post(&settings, path, fields), print_done);
}

static void print_grant(const json_t *answer) {
    printf("%s Give them this address, which cannot be shown again:\n%s\n",
           text_at(answer, "done").text, text_at(answer, "url").text);
}

int grant_command(int argc, char **argv) {
    ServerSettings settings = operator_settings(
        FOR_OPERATOR | FOR_HOST | FOR_MODERATOR,
        "Makes a pass for a moderator, who can then rename, kick and ban players, block\n"
        "words, announce, and pause the day.",
        argc, argv);
    json_t *fields = json_object();
    bool named = fill_moderator(&settings, fields);
    if (!named || !operator_pin_lead(&settings)) {
        json_decref(fields);
        return named ? EXIT_FAILURE : FAIL_WITH(EXIT_USAGE, "grant needs a name in UTF-8");
    }
    json_t *answer = operator_post(&settings, "/grant", fields);
    if (answer)
        json_put(answer, "url", operator_page_url(&settings, text_at(answer, "pass").text));
    return operator_print(&settings, answer, print_grant);
}

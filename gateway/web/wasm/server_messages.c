#include "gateway/web/wasm/server_messages.h"

#include "gateway/web/wasm/host.h"

void IMPORT(host_welcome)(Seat seat, const Key *token, bool resumed, const char *name);
void IMPORT(host_snapshot)(uint32_t score, uint32_t day, DayPhase phase, float left_s,
                           const Vec *alert);
void IMPORT(host_standing)(Seat seat, uint8_t tenancy, Kind kind, const char *name, uint32_t rank,
                           uint32_t score, bool assisted);
void IMPORT(host_standings)(Period period, uint32_t day, uint32_t avatars, uint32_t scorers,
                            uint32_t leaders, uint32_t own_rank, uint32_t own_score,
                            bool own_assisted);
void IMPORT(host_day_rules)(Autopilot autopilot, double starts_unix_s, bool recorded);
void IMPORT(host_seat_name)(Seat seat, uint8_t tenancy, Kind kind, const char *name);
void IMPORT(host_summary_dot)(uint32_t id, uint16_t x, uint16_t y, uint16_t count, Seat owner);
void IMPORT(host_avatar_dot)(Seat seat, uint16_t x, uint16_t y);
void IMPORT(host_overview)(void);
void IMPORT(host_farewell)(const char *reason, const char *text, uint32_t place, uint32_t retry_s);
void IMPORT(host_announcement)(uint32_t number, const char *text, bool day_paused);

void forward_welcome(const Client *client) {
    const Welcome *welcome = &client->welcome;
    host_welcome(welcome->seat, &welcome->token, welcome->resumed, welcome->name);
}

void forward_snapshot(const Client *client) {
    const Snapshot *latest = &client->latest;
    Tick left = latest->day.ends_at - MIN(latest->tick, latest->day.ends_at);
    host_snapshot(latest->score, latest->day.number, latest->day.phase, (float)left * TICK_S,
                  latest->has_alert ? &latest->alert.place : NULL);
}

void forward_farewell(const Client *client) {
    host_farewell(farewell_name(client->farewell.reason), client->farewell.text,
                  client->place_in_line, farewell_retry_s(client->place_in_line));
}

static void forward_names(Wire *wire) {
    static SeatNames names;
    names_wire(wire, &names);
    if (wire->failed)
        return;
    LIST_EACH (one, &names)
        host_seat_name(one->seat, one->tenancy, one->kind, one->name);
}

static void forward_table(Wire *wire) {
    RankedTable table = {0};
    ranked_table_wire(wire, &table);
    if (wire->failed)
        return;
    const Standings *standings = &table.standings;
    for (size_t i = 0; i < standings->count + table.unranked; i++) {
        const SeatName *who = &standings->best[i].who;
        host_standing(who->seat, who->tenancy, who->kind, who->name, table.ranks[i],
                      standings->best[i].score, table.assisted >> i & 1);
    }
    host_standings(table.period, standings->day, standings->avatars, table.scorers, table.leaders,
                   table.own_rank, table.own_score, table.assisted >> OWN_ROW & 1);
}

static void forward_announcement(Wire *wire) {
    Announcement announcement = {0};
    announcement_wire(wire, &announcement);
    if (!wire->failed)
        host_announcement(announcement.number, announcement.text, announcement.day_paused);
}

static void forward_day_rules(Wire *wire) {
    DayRules rules = {0};
    day_rules_wire(wire, &rules);
    host_day_rules(rules.autopilot, rules.starts_unix_s, rules.recorded);
}

static void forward_overview(Wire *wire, Overview *overview) {
    overview_wire(wire, overview);
    if (wire->failed)
        return;
    LIST_EACH (dot, &overview->summaries)
        host_summary_dot(dot->id, dot->x, dot->y, dot->count, dot->owner);
    LIST_EACH (dot, &overview->avatars)
        host_avatar_dot(dot->seat, dot->x, dot->y);
    host_overview();
}

static void forward_map_dots(Wire *wire, int side, Seat owner) {
    static MapDots dots;
    map_dots_wire(wire, &dots);
    LIST_EACH (dot, &dots) {
        Vec place = map_dot_place(side, *dot);
        if (dot->count > 0)
            host_summary_dot(0, (uint16_t)place.x, (uint16_t)place.y, dot->count, owner);
        else
            host_avatar_dot(SEAT_NONE, (uint16_t)place.x, (uint16_t)place.y);
    }
}

/* The page takes it for an overview without ids. The scene, which needs those, goes without. */
static void forward_small_map(Wire *wire, const Client *client, Overview *overview) {
    overview->summaries.count = overview->avatars.count = 0;
    forward_map_dots(wire, client->world.side, SEAT_NONE);
    forward_map_dots(wire, client->world.side, client->welcome.seat);
    host_overview();
}

bool forward_other(Span message, const Client *client, Overview *overview) {
    Wire wire = wire_reader(message);
    unsigned type = message_type(&wire);
    if (type == SERVER_NAMES)
        forward_names(&wire);
    else if (type == SERVER_RANKED_TABLE)
        forward_table(&wire);
    else if (type == SERVER_OVERVIEW)
        forward_overview(&wire, overview);
    else if (type == SERVER_SMALL_MAP)
        forward_small_map(&wire, client, overview);
    else if (type == SERVER_ANNOUNCEMENT)
        forward_announcement(&wire);
    else if (type == SERVER_DAY_RULES)
        forward_day_rules(&wire);
    return !wire.failed;
}

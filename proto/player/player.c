#include "proto/player/player.h"

Wire message_start(Wire wire, unsigned type) {
    uint8_t byte = (uint8_t)type;
    wire_u8(&wire, &byte);
    return wire;
}

unsigned message_type(Wire *wire) {
    uint8_t byte = 0;
    wire_u8(wire, &byte);
    return byte;
}

static void optional_place_wire(Wire *wire, bool *present, Vec *place) {
    wire_bool(wire, present);
    if (*present)
        vec_wire(wire, place);
}

void hello_wire(Wire *wire, Hello *hello) {
    WIRE_ENUM(wire, &hello->kind, KIND_HOUSE);
    key_wire(wire, &hello->token);
    key_wire(wire, &hello->identity);
    optional_place_wire(wire, &hello->has_near, &hello->near);
    wire_text(wire, hello->name, sizeof hello->name);
    if (wire_reading(wire) ? wire_has_more(wire) : hello->code[0] != '\0') {
        wire_text(wire, hello->code, sizeof hello->code);
        wire_check(wire, hello->code[0] != '\0');
    }
}

void inputs_wire(Wire *wire, Inputs *inputs) {
    wire_u8(wire, &inputs->snapshots_seen);
    input_run_wire(wire, &inputs->run);
}

void arrival_wire(Wire *wire, Arrival *arrival) {
    wire_varint(wire, &arrival->input);
    wire_varint(wire, &arrival->tick);
    wire_u8(wire, &arrival->early_ms);
}

void view_wire(Wire *wire, View *view) {
    wire_u16(wire, &view->width_m);
    wire_u16(wire, &view->height_m);
    wire_u8(wire, &view->wants);
    optional_place_wire(wire, &view->has_centre, &view->centre);
    wire_check(wire, view->width_m <= VIEW_MAX_M && view->height_m <= VIEW_MAX_M);
    wire_check(wire, view->wants <= WANTS_ALL);
}

void who_wire(Wire *wire, Seats *seats) {
    WIRE_LIST(wire, seats, WHO_MAX, seat_wire);
}

void welcome_wire(Wire *wire, Welcome *welcome) {
    seat_wire(wire, &welcome->seat);
    key_wire(wire, &welcome->token);
    wire_bool(wire, &welcome->resumed);
    wire_varint(wire, &welcome->applied);
    wire_text(wire, welcome->name, sizeof welcome->name);
}

void motion_wire(Wire *wire, Motion *motion) {
    vec_wire(wire, &motion->place);
    vec_wire(wire, &motion->velocity);
}

void alert_wire(Wire *wire, Alert *alert) {
    wire_varint(wire, &alert->subject);
    vec_wire(wire, &alert->place);
    seat_wire(wire, &alert->rival);
    wire_u8(wire, &alert->progress);
}

const char *day_phase_name(DayPhase phase) {
    static const char *const names[DAY_PHASE_COUNT] = {"playing", "held", "countdown"};
    return names[phase];
}

void day_wire(Wire *wire, Day *day) {
    wire_varint(wire, &day->number);
    wire_varint(wire, &day->ends_at);
    WIRE_ENUM(wire, &day->phase, DAY_PHASE_COUNT);
}

void bulletin_wire(Wire *wire, Span *bulletin) {
    wire_span(wire, bulletin);
    wire_check(wire, bulletin->size <= BULLETIN_MAX);
}

void snapshot_wire(Wire *wire, Snapshot *snapshot) {
    uint8_t parts =
        (uint8_t)(snapshot->has_avatar | snapshot->has_score << 1 | snapshot->has_day << 2 |
                  snapshot->has_alert << 3 | (snapshot->bulletin.size > 0) << 4);
    wire_varint(wire, &snapshot->tick);
    wire_u8(wire, &parts);
    wire_check(wire, parts < 32);
    snapshot->has_avatar = parts & 1;
    snapshot->has_score = parts & 2;
    snapshot->has_day = parts & 4;
    snapshot->has_alert = parts & 8;
    if (snapshot->has_avatar) {
        wire_varint(wire, &snapshot->applied);
        motion_wire(wire, &snapshot->avatar);
    }
    if (snapshot->has_score)
        wire_varint(wire, &snapshot->score);
    if (snapshot->has_day)
        day_wire(wire, &snapshot->day);
    if (snapshot->has_alert)
        alert_wire(wire, &snapshot->alert);
    if (parts & 16)
        bulletin_wire(wire, &snapshot->bulletin);
    else
        snapshot->bulletin = (Span){0};
}

static void crowd_count_wire(Wire *wire, CrowdCount *count) {
    wire_varint(wire, &count->chunk);
    wire_varint(wire, &count->more);
    wire_check(wire, count->more <= SEATS_MAX);
}

void crowd_counts_wire(Wire *wire, CrowdCounts *counts, bool *repeats) {
    wire_bool(wire, repeats);
    if (!*repeats)
        WIRE_LIST(wire, counts, CHUNKS_MAX, crowd_count_wire);
}

const char *farewell_name(unsigned reason) {
    static const char *const names[FAREWELL_REASON_COUNT] = {
        "bad_message", "full",     "replaced",      "restarting",  "too_slow",   "watchers",
        "too_fast",    "no_hello", "busy",          "code_needed", "code_wrong", "guessing",
        "kicked",      "banned",   "address_seats", "idle",        "one_seat"};
    return reason < FAREWELL_REASON_COUNT ? names[reason] : "unknown";
}

void farewell_wire(Wire *wire, Farewell *farewell) {
    wire_u8(wire, &farewell->reason);
    wire_text(wire, farewell->text, sizeof farewell->text);
}

Farewell farewell_from_host(FarewellReason reason, const char *words) {
    Farewell farewell = {.reason = (uint8_t)reason};
    text_copy(farewell.text, sizeof farewell.text, words);
    return farewell;
}

static void seat_name_wire(Wire *wire, SeatName *seat_name) {
    seat_wire(wire, &seat_name->seat);
    wire_u8(wire, &seat_name->tenancy);
    WIRE_ENUM(wire, &seat_name->kind, KIND_COUNT);
    wire_text(wire, seat_name->name, sizeof seat_name->name);
}

void names_wire(Wire *wire, SeatNames *names) {
    WIRE_LIST(wire, names, SEATS_MAX, seat_name_wire);
}

static void standing_wire(Wire *wire, Standing *standing) {
    seat_name_wire(wire, &standing->who);
    wire_varint(wire, &standing->score);
}

void standings_wire(Wire *wire, Standings *standings) {
    wire_varint(wire, &standings->day);
    wire_bool(wire, &standings->final);
    wire_varint(wire, &standings->avatars);
    standings->count = (uint8_t)wire_count(wire, standings->count, STANDINGS_MAX);
    for (unsigned i = 0; i < standings->count; i++)
        standing_wire(wire, &standings->best[i]);
}

const char *autopilot_name(Autopilot autopilot) {
    static const char *const names[AUTOPILOT_COUNT] = {"on", "marked", "off"};
    return names[autopilot];
}

void day_rules_wire(Wire *wire, DayRules *rules) {
    WIRE_ENUM(wire, &rules->autopilot, AUTOPILOT_COUNT);
    wire_u32(wire, &rules->starts_unix_s);
    wire_bool(wire, &rules->recorded);
}

void ranked_table_wire(Wire *wire, RankedTable *table) {
    WIRE_ENUM(wire, &table->period, PERIOD_COUNT);
    standings_wire(wire, &table->standings);
    for (unsigned i = 0; i < table->standings.count; i++)
        wire_varint(wire, &table->ranks[i]);
    wire_varint(wire, &table->scorers);
    wire_varint(wire, &table->leaders);
    wire_varint(wire, &table->own_rank);
    wire_varint(wire, &table->own_score);
    unsigned ranked = table->standings.count;
    table->unranked = (uint8_t)wire_count(wire, table->unranked, STANDINGS_MAX - ranked);
    for (unsigned i = 0; i < table->unranked; i++)
        standing_wire(wire, &table->standings.best[ranked + i]);
    wire_varint(wire, &table->assisted);
}

void announcement_wire(Wire *wire, Announcement *announcement) {
    wire_varint(wire, &announcement->number);
    wire_text(wire, announcement->text, sizeof announcement->text);
    if (wire_reading(wire))
        announcement->day_paused = wire_has_more(wire);
    if (announcement->day_paused)
        wire_bool(wire, &announcement->day_paused);
}

static void summary_dot_wire(Wire *wire, SummaryDot *dot) {
    wire_varint(wire, &dot->id);
    wire_u16(wire, &dot->x);
    wire_u16(wire, &dot->y);
    wire_u16(wire, &dot->count);
    seat_wire(wire, &dot->owner);
}

static void avatar_dot_wire(Wire *wire, AvatarDot *dot) {
    seat_wire(wire, &dot->seat);
    wire_u16(wire, &dot->x);
    wire_u16(wire, &dot->y);
}

void overview_wire(Wire *wire, Overview *overview) {
    wire_varint(wire, &overview->tick);
    WIRE_LIST(wire, &overview->summaries, ENTITIES_MAX, summary_dot_wire);
    WIRE_LIST(wire, &overview->avatars, SEATS_MAX, avatar_dot_wire);
}

void overview_free(Overview *overview) {
    LIST_FREE(&overview->summaries);
    LIST_FREE(&overview->avatars);
}

enum { MAP_STEPS = 256 };

static void map_dot_wire(Wire *wire, MapDot *dot) {
    wire_u8(wire, &dot->x);
    wire_u8(wire, &dot->y);
    wire_u8(wire, &dot->count);
}

void map_dots_wire(Wire *wire, MapDots *dots) {
    WIRE_LIST(wire, dots, SMALL_MAP_BYTES_MAX, map_dot_wire);
}

static float map_step_m(int side) {
    return (float)(side * CHUNK_M) / MAP_STEPS;
}

MapDot map_dot(int side, Vec place, unsigned count) {
    float x = place.x / map_step_m(side), y = place.y / map_step_m(side);
    return (MapDot){(uint8_t)CLAMP(x, 0, MAP_STEPS - 1), (uint8_t)CLAMP(y, 0, MAP_STEPS - 1),
                    (uint8_t)MIN(count, UINT8_MAX)};
}

Vec map_dot_place(int side, MapDot dot) {
    return (Vec){((float)dot.x + 0.5f) * map_step_m(side),
                 ((float)dot.y + 0.5f) * map_step_m(side)};
}

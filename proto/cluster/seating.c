#include "proto/cluster/seating.h"

static void request_wire(Wire *wire, JoinRequest *request) {
    wire_varint(wire, &request->ticket);
    WIRE_ENUM(wire, &request->kind, KIND_WATCHER);
    wire_u32(wire, &request->as_of);
    key_wire(wire, &request->resume);
    key_wire(wire, &request->token);
    key_wire(wire, &request->identity);
    seat_wire(wire, &request->seat);
    wire_bool(wire, &request->has_near);
    vec_wire(wire, &request->near);
    wire_text(wire, request->name, sizeof request->name);
    wire_text(wire, request->code, sizeof request->code);
    wire_text(wire, request->address, sizeof request->address);
    wire_varint(wire, &request->seats_most);
}

static void disconnect_wire(Wire *wire, Disconnect *disconnect) {
    seat_wire(wire, &disconnect->seat);
    wire_varint(wire, &disconnect->ticket);
    wire_bool(wire, &disconnect->for_good);
}

void seat_requests_wire(Wire *wire, SeatRequests *requests) {
    WIRE_LIST(wire, &requests->joins, SEATS_MAX, request_wire);
    WIRE_LIST(wire, &requests->disconnects, SEATS_MAX, disconnect_wire);
    _Static_assert(sizeof(SeatRun) == 8, "it has no holes");
    WIRE_AS_IT_LIES(wire, &requests->runs, (size_t)SEATS_MAX * INPUTS_UNACKED_MAX);
    size_t inputs = 0;
    LIST_EACH (run, &requests->runs) {
        wire_check(wire, run->seat <= SEATS_MAX && run->count <= INPUTS_UNACKED_MAX);
        inputs += run->count;
    }
    size_t count = wire_count(wire, requests->inputs.count, inputs);
    wire_check(wire, count == inputs);
    LIST_RESIZE(&requests->inputs, count);
    input_array_wire(wire, requests->inputs.items, count);
}

void seat_requests_free(SeatRequests *requests) {
    LIST_FREE(&requests->joins);
    LIST_FREE(&requests->disconnects);
    LIST_FREE(&requests->runs);
    LIST_FREE(&requests->inputs);
}

static void join_reply_wire(Wire *wire, JoinReply *reply) {
    WIRE_ENUM(wire, &reply->kind, REPLY_KIND_COUNT);
    wire_varint(wire, &reply->ticket);
    seat_wire(wire, &reply->seat);
    wire_varint(wire, &reply->applied);
    wire_varint(wire, &reply->tick);
}

static void refusal_wire(Wire *wire, JoinRefusal *refusal) {
    wire_varint(wire, &refusal->ticket);
    farewell_wire(wire, &refusal->farewell);
    wire_check(wire, refusal->farewell.reason < FAREWELL_REASON_COUNT);
    wire_varint(wire, &refusal->place);
}

void seat_replies_wire(Wire *wire, SeatReplies *replies) {
    WIRE_ENUM(wire, &replies->house.skill, SKILL_COUNT);
    wire_u32(wire, &replies->house.raiders_percent);
    wire_check(wire, replies->house.raiders_percent <= 100);
    names_wire(wire, &replies->names);
    names_wire(wire, &replies->renamed);
    WIRE_LIST(wire, &replies->replies, (size_t)SEATS_MAX * 4, join_reply_wire);
    WIRE_LIST(wire, &replies->refusals, (size_t)SEATS_MAX * 4, refusal_wire);
}

void seat_replies_free(SeatReplies *replies) {
    LIST_FREE(&replies->names);
    LIST_FREE(&replies->renamed);
    LIST_FREE(&replies->replies);
    LIST_FREE(&replies->refusals);
}

void gateway_load_wire(Wire *wire, GatewayLoad *load) {
    wire_varint(wire, &load->cpu_us_per_s);
    wire_varint(wire, &load->watchers);
    wire_bool(wire, &load->leaving);
}

/* The lead writes one for every group in the valley, so it goes as it lies. */
static void summary_wire(Wire *wire, Summary *summary) {
    enum { SIZE = 22 };
    _Static_assert(offsetof(Summary, traits) + sizeof summary->traits == SIZE, "it has no holes");
    if (!wire_reading(wire)) {
        wire_bytes(wire, summary, SIZE);
        return;
    }
    wire_u32(wire, &summary->id);
    vec_wire(wire, &summary->place);
    wire_u16(wire, &summary->count);
    wire_u16(wire, &summary->radius_m);
    seat_wire(wire, &summary->owner);
    wire_u16(wire, &summary->traits[0]);
    wire_u16(wire, &summary->traits[1]);
}

static void seat_alert_wire(Wire *wire, SeatAlert *alert) {
    seat_wire(wire, &alert->seat);
    alert_wire(wire, &alert->alert);
}

static void seat_update_wire(Wire *wire, SeatUpdate *seat) {
    seat_wire(wire, &seat->seat);
    wire_varint(wire, &seat->score);
    arrival_wire(wire, &seat->arrival);
}

void world_update_wire(Wire *wire, WorldUpdate *update) {
    wire_varint(wire, &update->tick);
    day_wire(wire, &update->day);
    wire_varint(wire, &update->avatars);
    WIRE_LIST(wire, &update->summaries, ENTITIES_MAX, summary_wire);
    WIRE_LIST(wire, &update->alerts, ENTITIES_MAX, seat_alert_wire);
    WIRE_LIST(wire, &update->seats, SEATS_MAX, seat_update_wire);
    wire_span(wire, &update->overview);
    wire_span(wire, &update->small_map);
    wire_check(wire, update->overview.size <= OVERVIEW_BYTES_MAX &&
                         update->small_map.size <= OVERVIEW_BYTES_MAX);
}

void world_update_free(WorldUpdate *update) {
    LIST_FREE(&update->summaries);
    LIST_FREE(&update->alerts);
    LIST_FREE(&update->seats);
}

static void seat_rank_wire(Wire *wire, SeatRank *rank) {
    seat_wire(wire, &rank->seat);
    wire_u8(wire, &rank->tenancy);
    wire_u8(wire, &rank->row);
    wire_bool(wire, &rank->assisted);
    wire_varint(wire, &rank->rank);
    wire_varint(wire, &rank->score);
}

void leaderboard_wire(Wire *wire, Leaderboard *board) {
    ranked_table_wire(wire, &board->table);
    wire_bool(wire, &board->just_ended);
    WIRE_LIST(wire, &board->seats, SEATS_MAX, seat_rank_wire);
}

#include "shard/lead/seats/admission.h"

#include "proto/base/hosted.h"
#include "shard/lead/seats/house_names.h"

enum { HOUSE_SEATING_TICKS = 40 }; /* within which any number of house dogs have their seats */

static const Farewell full = {FAREWELL_FULL, "the valley is full (--max-players)"};
static const Farewell busy = {FAREWELL_BUSY,
                              "the valley is running slow, and takes no new players for now"};
static const Farewell queue_full = {FAREWELL_BUSY, "too many players are waiting to join"};
static const Farewell seated_already = {
    FAREWELL_ONE_SEAT, "this identity has a seat on another connection (--one-seat)"};
static const Farewell address_full = {FAREWELL_ADDRESS_SEATS,
                                      "this address has too many seats (--max-per-address)"};

static void send_refusal(SeatTable *table, NodeId gateway, JoinRefusal refusal) {
    table->refusals[refusal.farewell.reason]++;
    *LIST_PUSH(&table->pending_refusals) = (PendingRefusal){gateway, refusal};
}

static void refuse(SeatTable *table, NodeId gateway, const JoinRequest *request, Farewell why) {
    send_refusal(table, gateway, (JoinRefusal){request->ticket, .farewell = why});
}

void admission_queue(SeatTable *table, NodeId gateway, const JoinRequest *request) {
    if (table->joins.count < SEATS_MAX)
        *LIST_PUSH(&table->joins) = (WaitingJoin){gateway, *request};
    else
        refuse(table, gateway, request, queue_full);
}

static void hand_over(SeatTable *table, Seat seat, SeatState state, JoinReplyKind kind) {
    state.held_since = table->frame->tick;
    seat_table_hold(table, seat, state);
    uint32_t applied = seat_queue(&table->queues, seat)->applied;
    queue_reply(table, state.gateway,
                (JoinReply){kind, state.ticket, seat, applied, table->frame->tick});
}

static bool seat_newcomer(SeatTable *table, Join join, SeatState state) {
    join.seat = seat_set_after(&table->vacant, SEAT_NONE);
    if (join.seat == SEAT_NONE)
        return false;
    if (join.seat < table->ledger->seats.count)
        join.tenancy = table->ledger->joins.items[join.seat].tenancy + 1;
    if (join.kind == KIND_HOUSE)
        house_name(join.seat, join.name);
    *LIST_PUSH(&table->frame->joins) = join;
    seat_table_add(table, &join);
    hand_over(table, join.seat, state, REPLY_SEATED);
    return true;
}

static SeatState state_for(NodeId gateway, const JoinRequest *request) {
    return (SeatState){
        .gateway = gateway, .ticket = request->ticket, .address = subnet_parse(request->address)};
}

/* The request's own token opens a seat too: its answer may have been lost with a link. */
static bool has_token(const JoinRequest *request, Key token) {
    return !key_is_blank(token) &&
           (key_equal(token, request->resume) || key_equal(token, request->token));
}

static bool has_identity(const JoinRequest *request, const Join *join) {
    return key_equal(join->identity, request->identity) && join->kind == request->kind &&
           !key_is_blank(request->identity);
}

/* The seat that a connection had before its gateway lost the lead, if its token still opens it. */
static const SeatEntry *seat_claimed_by(SeatTable *table, const JoinRequest *request) {
    const SeatEntry *entry = ledger_seat(table->ledger, request->seat);
    bool opens = entry && entry->kind != KIND_HOUSE &&
                 has_token(request, ledger_join(table->ledger, entry)->token);
    return opens && !seat_state(table, request->seat)->leaving ? entry : NULL;
}

static const SeatEntry *seat_with_token(SeatTable *table, Key token) {
    SEAT_INDEX_EACH (seat, &table->by_token, token.bytes) {
        const SeatEntry *entry = ledger_seat(table->ledger, seat);
        if (entry && !seat_state(table, seat)->leaving &&
            key_equal(ledger_join(table->ledger, entry)->token, token))
            return entry;
    }
    return NULL;
}

/* The seat that the player came back to with that token. Failing that, the lowest that waits for
 * the player, whose token was lost with a closed tab. A lead that restarts forgets the token of a
 * reopened tab, so the seat that the connection had comes before those of the player's other tabs.
 */
static const SeatEntry *seat_of_player(SeatTable *table, const JoinRequest *request,
                                       bool *has_seat) {
    Seat waiting = SEAT_NONE;
    SEAT_INDEX_EACH (seat, &table->by_identity, request->identity.bytes) {
        const SeatEntry *entry = ledger_seat(table->ledger, seat);
        const SeatState *state = seat_state(table, seat);
        if (!entry || state->leaving || !has_identity(request, ledger_join(table->ledger, entry)))
            continue;
        *has_seat = true;
        if (has_token(request, state->token))
            return entry;
        bool comes_first =
            !waiting || seat == request->seat || (seat < waiting && waiting != request->seat);
        if (comes_first && !state->gateway && state->held_since <= request->as_of)
            waiting = seat;
    }
    return ledger_seat(table->ledger, waiting);
}

static const SeatEntry *seat_opened_by(SeatTable *table, const JoinRequest *request,
                                       bool *has_seat) {
    const SeatEntry *entry = seat_claimed_by(table, request);
    entry = entry ? entry : seat_with_token(table, request->resume);
    entry = entry ? entry : seat_with_token(table, request->token);
    return entry ? entry : seat_of_player(table, request, has_seat);
}

/* A player who comes back through the join form may have typed another name there. */
static void take_new_name(SeatTable *table, const JoinRequest *request, const Join *join) {
    PlayerEdit rename = {.kind = EDIT_NAME, .player = join_player(join)};
    text_copy(rename.name, sizeof rename.name, request->name);
    moderation_vet_name(table->moderation, rename.player, rename.name);
    if (request->name[0] && strcmp(rename.name, join->name) != 0 &&
        table->frame->player_edits.count < PLAYER_EDITS_MAX)
        *LIST_PUSH(&table->frame->player_edits) = rename;
}

/* A gateway that was cut off may ask on behalf of a connection that its player has since given up.
 * That must not evict the one that took its place. */
static void resume(SeatTable *table, NodeId gateway, const JoinRequest *request,
                   const SeatEntry *entry) {
    const SeatState *held = seat_state(table, entry->seat);
    if (held->gateway && held->gateway != gateway && held->held_since > request->as_of) {
        queue_reply(table, gateway,
                    (JoinReply){.kind = REPLY_OVERTAKEN, .ticket = request->ticket});
        return;
    }
    SeatState state = state_for(gateway, request);
    state.token = key_is_blank(request->resume) ? request->token : request->resume;
    if (key_is_blank(request->resume))
        take_new_name(table, request, ledger_join(table->ledger, entry));
    hand_over(table, entry->seat, state,
              key_equal(ledger_join(table->ledger, entry)->token, request->token) ? REPLY_SEATED
                                                                                  : REPLY_RESUMED);
}

static Vec place_avatar(const SeatTable *table, Placement placement) {
    return game_leads[table->ledger->game]->place_avatar(table->game_state, table->ledger,
                                                         table->frame, placement);
}

static GroundShare share_of(const SeatTable *table, NodeId gateway) {
    GroundShare share = {.count = (uint8_t)table->gateways.count};
    while (share.index + 1 < share.count && table->gateways.items[share.index] != gateway)
        share.index++;
    return share;
}

/* A gateway with clearly more players than the rest would crowd its share, so it has none. */
static GroundShare share_for(const SeatTable *table, NodeId gateway) {
    enum { SLACK = 64 };
    size_t even = table->players / MAX(table->gateways.count, 1);
    return seat_table_headcount(table, gateway).players <= even + even / 4 + SLACK
               ? share_of(table, gateway)
               : (GroundShare){0};
}

static bool seat_requester(SeatTable *table, NodeId gateway, const JoinRequest *request,
                           Join join) {
    join.place = place_avatar(table, (Placement){.near = request->has_near ? &request->near : NULL,
                                                 .is_person = join.kind == KIND_PLAYER,
                                                 .share = share_for(table, gateway)});
    text_copy(join.name, sizeof join.name, request->name);
    moderation_vet_name(table->moderation, join_player(&join), join.name);
    return seat_newcomer(table, join, state_for(gateway, request));
}

/* A gateway counts only open connections, but a seat outlives its own. Without this, one address
 * could fill the valley by joining and hanging up. */
static bool address_is_full(SeatTable *table, const JoinRequest *request, Subnet address) {
    uint64_t most = (uint64_t)request->seats_most * table->gateways.count, seats = 0;
    if (most == 0 || seat_index_find(&table->by_address, address.first.bytes).count < most)
        return false;
    SEAT_INDEX_EACH (seat, &table->by_address, address.first.bytes)
        seats += subnets_equal(seat_state(table, seat)->address, address);
    return seats >= most;
}

/* Whether a seat is free, beyond those that are kept for people further up the line. */
static bool has_room(SeatTable *table, const JoinRequest *request, uint32_t *place) {
    uint32_t free_seats = table->rules.max_players - MIN(table->players, table->rules.max_players);
    return IS_HOSTED ? waiting_line_admits(&table->line, request, free_seats,
                                           (uint64_t)request->seats_most * table->gateways.count,
                                           mesh_now(table->mesh), place)
                     : free_seats > 0;
}

static bool is_being_seated(const SeatTable *table, const JoinRequest *request) {
    LIST_EACH (join, &table->frame->joins) {
        if (has_identity(request, join))
            return true;
    }
    return false;
}

/* False if it has to wait for the next frame, in which an idle player's seat comes free. */
static bool answer_request(SeatTable *table, NodeId gateway, const JoinRequest *request,
                           bool overloaded) {
    bool has_seat = false;
    const SeatEntry *entry = seat_opened_by(table, request, &has_seat);
    Join join = {.kind = request->kind, .token = request->token, .identity = request->identity};
    Subnet address = subnet_parse(request->address);
    const Ban *ban = moderation_find_ban(
        table->moderation, join_player(entry ? ledger_join(table->ledger, entry) : &join), address);
    Farewell why;
    uint32_t place = 0;
    if (ban)
        refuse(table, gateway, request, ban_farewell(ban, table->moderation->unix_s));
    else if (entry)
        resume(table, gateway, request, entry);
    else if (!moderation_takes_code(table->moderation, request->code, address,
                                    mesh_now(table->mesh), &why))
        refuse(table, gateway, request, why);
    else if (IS_HOSTED && table->rules.one_seat && (has_seat || is_being_seated(table, request)))
        refuse(table, gateway, request, seated_already);
    else if (address_is_full(table, request, address))
        refuse(table, gateway, request, address_full);
    else if (overloaded)
        refuse(table, gateway, request, busy);
    else if (has_room(table, request, &place) && seat_requester(table, gateway, request, join))
        return true;
    else if (IS_HOSTED && seat_table_expel_idle(table))
        return false;
    else
        send_refusal(table, gateway, (JoinRefusal){request->ticket, full, place});
    return true;
}

/* A claim adds no avatar, so it does not queue: after a takeover all are answered in one frame. */
static void answer_requests(SeatTable *table, bool overloaded) {
    size_t answered = 0, kept = 0;
    LIST_EACH (waiting, &table->joins) {
        bool has_turn = seat_claimed_by(table, &waiting->request) || answered++ < JOINS_PER_FRAME;
        if (!has_turn || !answer_request(table, waiting->gateway, &waiting->request, overloaded))
            table->joins.items[kept++] = *waiting;
    }
    table->joins.count = kept;
}

static void keep_house_dogs(SeatTable *table) {
    if (table->gateways.count == 0)
        return;
    SEATS_EACH (seat, &table->unheld) {
        if (!seat_set_has(&table->house, seat))
            continue;
        SeatState held = {.gateway = table->gateways.items[seat % table->gateways.count]};
        hand_over(table, seat, held, REPLY_SEATED);
    }
    size_t joins_most = MAX(JOINS_PER_FRAME, table->rules.house_dogs / HOUSE_SEATING_TICKS + 1);
    while (table->players + table->house_dogs < table->rules.house_dogs &&
           table->frame->joins.count < joins_most) {
        NodeId gateway = table->gateways.items[table->house_dogs % table->gateways.count];
        Placement placement = {.within_m = table->rules.house_within_m,
                               .share = share_of(table, gateway)};
        Join join = {.kind = KIND_HOUSE, .place = place_avatar(table, placement)};
        if (!seat_newcomer(table, join, (SeatState){.gateway = gateway}))
            return;
    }
}

void admission_decide(SeatTable *table, bool overloaded) {
    if (IS_HOSTED)
        waiting_line_expire(&table->line, mesh_now(table->mesh));
    answer_requests(table, overloaded);
    keep_house_dogs(table);
    LIST_EACH (seat, &table->frame->leaves) /* only now, so that no frame has a seat change hands */
        seat_set_add(&table->vacant, *seat);
}

#include "shard/lead/seats/seat_table.h"

/* A gateway whose dial goes unanswered tries again after 5 s. */
enum { RECLAIM_TICKS = 10 * TICKS_PER_S };

void seat_table_free(SeatTable *table) {
    LIST_FREE(&table->gateways);
    LIST_FREE(&table->seats);
    seat_queues_free(&table->queues);
    LIST_FREE(&table->joins);
    seat_index_free(&table->by_token);
    seat_index_free(&table->by_identity);
    seat_index_free(&table->by_address);
    LIST_FREE(&table->line);
    LIST_FREE(&table->pending_replies);
    LIST_FREE(&table->pending_refusals);
    seat_requests_free(&table->requests);
    seat_replies_free(&table->replies);
}

static size_t gateway_index(const SeatTable *table, NodeId gateway) {
    size_t index = 0;
    while (index < table->gateways.count && table->gateways.items[index] != gateway)
        index++;
    return index;
}

static void count_holder(SeatTable *table, const SeatState *state, int change) {
    size_t index = gateway_index(table, state->gateway);
    if (index == table->gateways.count)
        return;
    Headcount *count = &table->headcounts[index];
    *(state->kind == KIND_HOUSE ? &count->house_dogs : &count->players) += change;
    count->bots += state->kind == KIND_BOT ? change : 0;
}

static void release(SeatTable *table, Seat seat) {
    count_holder(table, seat_state(table, seat), -1);
    seat_queues_add(&table->queues, seat); /* the host may expel it before the first frame */
    seat_state(table, seat)->gateway = seat_queue(&table->queues, seat)->gateway = 0;
    seat_set_add(&table->unheld, seat);
}

/* Tells the seat's holder, if it has one, that it has no longer. */
static void evict(SeatTable *table, Seat seat) {
    const SeatState *state = seat_state(table, seat);
    if (state->gateway)
        queue_reply(table, state->gateway,
                    (JoinReply){.kind = REPLY_EVICTED, .ticket = state->ticket, .seat = seat});
    release(table, seat);
}

void seat_table_add(SeatTable *table, const Join *join) {
    seat_state(table, join->seat)->kind = join->kind;
    seat_queues_add(&table->queues, join->seat);
    seat_set_remove(&table->vacant, join->seat);
    seat_set_add(&table->unheld, join->seat);
    if (join->kind == KIND_HOUSE) {
        seat_set_add(&table->house, join->seat);
        table->house_dogs++;
        return;
    }
    seat_index_put(&table->by_token, join->seat, join->token.bytes);
    seat_index_put(&table->by_identity, join->seat, join->identity.bytes);
    table->players++;
}

void seat_table_hold(SeatTable *table, Seat seat, SeatState state) {
    evict(table, seat);
    state.kind = seat_state(table, seat)->kind;
    *seat_state(table, seat) = state;
    const SeatEntry *entry = ledger_seat(table->ledger, seat);
    seat_queues_restart(&table->queues, seat, state.gateway, entry ? entry->applied : 0);
    count_holder(table, &state, 1);
    seat_set_remove(&table->unheld, seat);
    seat_index_put(&table->by_address, seat, state.address.first.bytes);
}

void seat_table_remove_gateway(SeatTable *table, NodeId gateway) {
    for (size_t seat = 1; seat < table->seats.count; seat++) {
        if (table->seats.items[seat].gateway == gateway)
            release(table, (Seat)seat);
    }
    size_t index = gateway_index(table, gateway);
    if (index < table->gateways.count) {
        for (size_t later = index + 1; later < table->gateways.count; later++)
            SWAP(table->headcounts[later - 1], table->headcounts[later]);
        LIST_REMOVE(&table->gateways, index);
        table->introduced -= index < table->introduced;
    }
    size_t kept = 0;
    LIST_EACH (waiting, &table->joins) {
        if (waiting->gateway != gateway)
            table->joins.items[kept++] = *waiting;
    }
    table->joins.count = kept;
}

void seat_table_disconnect(SeatTable *table, NodeId gateway, const Disconnect *disconnect) {
    SeatState *state = seat_state(table, disconnect->seat);
    if (state->gateway == gateway && state->ticket == disconnect->ticket) {
        release(table, disconnect->seat);
        state->closed = true;
        state->leaving = disconnect->for_good;
    }
}

void seat_table_expel(SeatTable *table, Seat seat, Farewell why) {
    SeatState *state = seat_state(table, seat);
    if (state->gateway)
        *LIST_PUSH(&table->pending_refusals) =
            (PendingRefusal){state->gateway, {state->ticket, .farewell = why}};
    release(table, seat);
    state->leaving = true;
    seat_queue(&table->queues, seat)->queued = 0;
}

bool seat_table_expel_idle(SeatTable *table) {
    static const Farewell idle = {FAREWELL_IDLE,
                                  "the valley was full, and this seat had been idle (--idle)"};
    Seat longest = SEAT_NONE;
    uint32_t most_ticks = 0;
    for (size_t i = 0; i < table->idle.count; i++) {
        const InputQueue *queue = seat_queue(&table->queues, table->idle.seats[i]);
        if (seat_is_idle(table, queue) && queue->activity.idle_ticks > most_ticks) {
            longest = table->idle.seats[i];
            most_ticks = queue->activity.idle_ticks;
        }
    }
    if (longest != SEAT_NONE)
        seat_table_expel(table, longest, idle);
    return longest != SEAT_NONE;
}

/* When the lead has restarted or lost a gateway, the player may still be connected, so the gateway
 * gets time to ask for the seat again. No time passes while requests queue, since the seat's own
 * may be among them. */
static bool outlives_grace(const SeatTable *table, SeatState *state) {
    if (table->joins.count > JOINS_PER_FRAME)
        return false;
    return state->unheld_ticks++ >=
           MAX(table->rules.grace_ticks, state->closed ? 0 : RECLAIM_TICKS);
}

static void index_seats(SeatTable *table) {
    table->indexed = true;
    for (unsigned seat = 1; seat <= SEATS_MAX; seat++)
        seat_set_add(&table->vacant, (Seat)seat);
    LIST_EACH (entry, &table->ledger->seats) {
        if (entry->taken)
            seat_table_add(table, ledger_join(table->ledger, entry));
    }
}

/* They give way to players, the highest seat first. */
static void dismiss_house_dogs(SeatTable *table) {
    for (; table->house_dogs > 0 && table->players + table->house_dogs > table->rules.house_dogs;
         table->house_dogs--) {
        Seat seat = seat_set_highest(&table->house);
        seat_set_remove(&table->house, seat);
        evict(table, seat);
        seat_state(table, seat)->leaving = true;
    }
}

void seat_table_expire(SeatTable *table) {
    if (!table->indexed)
        index_seats(table);
    SEATS_EACH (seat, &table->unheld) {
        SeatState *state = seat_state(table, seat);
        state->leaving =
            state->kind != KIND_HOUSE && (state->leaving || outlives_grace(table, state));
        table->players -= state->leaving;
    }
    dismiss_house_dogs(table);
    SEATS_EACH (seat, &table->unheld) {
        if (!seat_state(table, seat)->leaving)
            continue;
        *LIST_PUSH(&table->frame->leaves) = seat;
        seat_queue(&table->queues, seat)->queued = 0;
        seat_set_remove(&table->unheld, seat);
        seat_index_remove(&table->by_token, seat);
        seat_index_remove(&table->by_identity, seat);
        seat_index_remove(&table->by_address, seat);
    }
}

static void send_replies(SeatTable *table, NodeId gateway, bool introduced) {
    SeatReplies *replies = &table->replies;
    replies->house = table->rules.house;
    replies->names.count = replies->replies.count = replies->refusals.count = 0;
    for (size_t seat = 1; !introduced && seat < table->ledger->seats.count; seat++) {
        if (table->ledger->seats.items[seat].taken)
            *LIST_PUSH(&replies->names) = join_seat_name(&table->ledger->joins.items[seat]);
    }
    LIST_EACH (join, &table->frame->joins)
        *LIST_PUSH(&replies->names) = join_seat_name(join);
    LIST_EACH (sent, &table->pending_replies) {
        if (sent->gateway == gateway)
            *LIST_PUSH(&replies->replies) = sent->reply;
    }
    LIST_EACH (sent, &table->pending_refusals) {
        if (sent->gateway == gateway)
            *LIST_PUSH(&replies->refusals) = sent->refusal;
    }
    if (replies->names.count || replies->renamed.count || replies->replies.count ||
        replies->refusals.count) {
        Wire wire = mesh_send(table->mesh, gateway, CLUSTER_SEAT_REPLIES);
        seat_replies_wire(&wire, replies);
    }
}

static void list_renamed(SeatTable *table) {
    table->replies.renamed.count = 0;
    LIST_EACH (edit, &table->frame->player_edits) {
        LIST_EACH (entry, &table->ledger->seats) {
            const Join *join = ledger_join(table->ledger, entry);
            if (edit->kind != EDIT_NAME || !entry->taken ||
                !key_equal(join_player(join), edit->player) ||
                table->replies.renamed.count == SEATS_MAX)
                continue;
            SeatName *seat_name = LIST_PUSH(&table->replies.renamed);
            *seat_name = join_seat_name(join);
            text_copy(seat_name->name, sizeof seat_name->name, edit->name);
        }
    }
}

void seat_table_reply(SeatTable *table) {
    list_renamed(table);
    for (size_t i = 0; i < table->gateways.count; i++)
        send_replies(table, table->gateways.items[i], i < table->introduced);
    table->introduced = table->gateways.count;
    table->pending_replies.count = table->pending_refusals.count = 0;
}

Headcount seat_table_headcount(const SeatTable *table, NodeId gateway) {
    Headcount count = {0};
    for (size_t i = 0; i < table->gateways.count; i++) {
        if (gateway && table->gateways.items[i] != gateway)
            continue;
        count.players += table->headcounts[i].players;
        count.bots += table->headcounts[i].bots;
        count.house_dogs += table->headcounts[i].house_dogs;
    }
    return count;
}

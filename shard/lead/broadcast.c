#include "shard/lead/broadcast.h"

#include "shard/lead/seats/input_queue.h"

enum { SEATS_AHEAD = 24 };

static Wire send_to(Broadcast *broadcast, unsigned slot, ClusterType type) {
    return mesh_send(broadcast->mesh, broadcast->watchers->gateways[slot], type);
}

/* A lone gateway watches most of the valley anyway, so it is told everything, and has it at hand
 * as soon as a view moves or a player joins. */
static SlotSet audience(const Broadcast *broadcast, SlotSet watching) {
    SlotSet present = broadcast->watchers->present;
    return present & (present - 1) ? watching : present;
}

static SlotSet audience_of_seat(const Broadcast *broadcast, Seat seat) {
    return audience(broadcast, watchers_of_seat(broadcast->watchers, seat));
}

static SlotSet audience_of_place(const Broadcast *broadcast, Vec place) {
    return audience(broadcast,
                    watchers_of_chunk(broadcast->watchers, chunk_at(broadcast->side, place)));
}

/* An owner's small map shows it wherever it is. */
static void share_summaries(Broadcast *broadcast) {
    LIST_EACH (summary, &broadcast->update.summaries) {
        SlotSet told = audience_of_place(broadcast, summary->place) |
                       audience_of_seat(broadcast, summary->owner);
        SLOTS_EACH (slot, told)
            *LIST_PUSH(&broadcast->updates[slot].summaries) = *summary;
    }
}

/* Whoever can see the rival must know not to leave it out of a crowd. */
static void share_alerts(Broadcast *broadcast, const Ledger *ledger) {
    LIST_EACH (alert, &broadcast->update.alerts) {
        const SeatEntry *rival = ledger_seat(ledger, alert->alert.rival);
        SlotSet told = audience_of_seat(broadcast, alert->seat) |
                       (rival ? audience_of_place(broadcast, rival->place) : 0);
        SLOTS_EACH (slot, told)
            *LIST_PUSH(&broadcast->updates[slot].alerts) = *alert;
    }
}

static void share_seats(Broadcast *broadcast, const Ledger *ledger, SeatTable *seat_table) {
    LIST_EACH (entry, &ledger->seats) {
        if (!entry->taken)
            continue;
        Seat seat = (Seat)(entry - ledger->seats.items);
        seat_queue_prefetch(&seat_table->queues, (size_t)seat + SEATS_AHEAD);
        SeatUpdate news = {seat, entry->score, input_queue_take_arrival(seat_table, seat)};
        SlotSet told = audience_of_seat(broadcast, seat);
        SLOTS_EACH (slot, told)
            *LIST_PUSH(&broadcast->updates[slot].seats) = news;
        broadcast->update.avatars++;
    }
}

static void add_overviews(Broadcast *broadcast, const Ledger *ledger) {
    WorldUpdate *update = &broadcast->update;
    uint32_t second = ledger->tick / TICKS_PER_S;
    if (second == broadcast->overviews_second && ledger->day.number == broadcast->overviews_day) {
        update->overview = update->small_map = (Span){0};
        return;
    }
    broadcast->overviews_second = second;
    broadcast->overviews_day = ledger->day.number;
    overviews_draw(&broadcast->overviews, broadcast->side, ledger, update);
    update->overview = span_of(&broadcast->overviews.overview);
    update->small_map = span_of(&broadcast->overviews.small_map);
}

void broadcast_world_update(Broadcast *broadcast, const Ledger *ledger, SeatTable *seat_table) {
    WorldUpdate *whole = &broadcast->update;
    whole->tick = ledger->tick;
    whole->summaries.count = whole->alerts.count = whole->avatars = 0;
    game_leads[ledger->game]->summarize(ledger, whole);
    share_summaries(broadcast);
    share_alerts(broadcast, ledger);
    share_seats(broadcast, ledger, seat_table);
    add_overviews(broadcast, ledger);
    SLOTS_EACH (slot, broadcast->watchers->present) {
        WorldUpdate *part = &broadcast->updates[slot];
        part->tick = ledger->tick;
        part->day = ledger->day;
        part->avatars = whole->avatars;
        part->overview = whole->overview;
        part->small_map = whole->small_map;
        Wire wire = send_to(broadcast, slot, CLUSTER_WORLD_UPDATE);
        world_update_wire(&wire, part);
        part->summaries.count = part->alerts.count = part->seats.count = 0;
    }
}

static uint32_t shown_score(const RankedRow *row) {
    return (uint32_t)MIN(row->score, UINT32_MAX);
}

/* STANDINGS_MAX if it is not among them. */
static uint8_t row_among(const RankedRows *best, const RankedRow *row) {
    for (uint8_t index = 0; row->rank <= STANDINGS_MAX && index < best->count; index++) {
        if (best->items[index].kind == row->kind &&
            key_equal(best->items[index].player, row->player))
            return index;
    }
    return STANDINGS_MAX;
}

void leaderboard_fill(Leaderboard *board, const Ranking *ranking, const Ledger *ledger) {
    RankedTable *table = &board->table;
    Standing *shown = table->standings.best;
    RankedRows best = ranking_list(ranking, STANDINGS_MAX);
    table->scorers = ranking->scorers;
    table->leaders = ranking->leaders;
    table->standings.count = (uint8_t)MIN(best.count, ranking->scorers);
    table->unranked = (uint8_t)(best.count - table->standings.count);
    for (size_t index = 0; index < best.count; index++) {
        const RankedRow *row = &best.items[index];
        table->ranks[index] = row->rank;
        table->assisted |= (uint32_t)row->assisted << index;
        shown[index] = (Standing){.who.kind = row->kind, .score = shown_score(row)};
        text_copy(shown[index].who.name, NAME_CAPACITY, row->name);
    }

    board->seats.count = 0;
    LIST_EACH (entry, &ledger->seats) {
        const Join *join = ledger_join(ledger, entry);
        const RankedRow *row =
            entry->taken ? ranking_find(ranking, join_player(join), join->kind) : NULL;
        if (!row)
            continue;
        uint8_t index = row_among(&best, row);
        *LIST_PUSH(&board->seats) = (SeatRank){join->seat,    join->tenancy, index,
                                               row->assisted, row->rank,     shown_score(row)};
        if (index < STANDINGS_MAX) {
            shown[index].who.seat = join->seat;
            shown[index].who.tenancy = join->tenancy;
        }
    }
    LIST_FREE(&best);
}

static void send_table(Broadcast *broadcast, const Ledger *ledger, const Ranking *ranking,
                       Period period, Standings heading) {
    broadcast->board.table = (RankedTable){.period = period, .standings = heading};
    leaderboard_fill(&broadcast->board, ranking, ledger);
    LIST_EACH (rank, &broadcast->board.seats) {
        SlotSet told = audience_of_seat(broadcast, rank->seat);
        SLOTS_EACH (slot, told)
            *LIST_PUSH(&broadcast->boards[slot].seats) = *rank;
    }
    SLOTS_EACH (slot, broadcast->watchers->present) {
        Leaderboard *part = &broadcast->boards[slot];
        part->table = broadcast->board.table;
        part->just_ended = broadcast->board.just_ended;
        Wire wire = send_to(broadcast, slot, CLUSTER_STANDINGS);
        leaderboard_wire(&wire, part);
        part->seats.count = 0;
    }
}

static void send_last_day(Broadcast *broadcast, const Ledger *ledger) {
    const Results *results = &broadcast->results;
    if (results->last_day > 0)
        send_table(broadcast, ledger, &results->of_last_day, PERIOD_LAST_DAY,
                   (Standings){.day = results->last_day,
                               .final = true,
                               .avatars = broadcast->avatars_at_end});
}

void broadcast_standings(Broadcast *broadcast, const Ledger *ledger) {
    ledger_rank(ledger, broadcast->ranks_assisted, &broadcast->today);
    send_table(broadcast, ledger, &broadcast->today, PERIOD_TODAY,
               (Standings){.day = ledger->day.number, .avatars = ledger_seats_taken(ledger)});
    send_last_day(broadcast, ledger);
}

void broadcast_day_ended(Broadcast *broadcast, const Ledger *ledger) {
    broadcast->results.last_day = ledger->day.number;
    broadcast->avatars_at_end = ledger_seats_taken(ledger);
    ledger_rank(ledger, broadcast->ranks_assisted, &broadcast->results.of_last_day);
    broadcast->board.just_ended = true;
    send_last_day(broadcast, ledger);
    broadcast->board.just_ended = false;
}

void broadcast_take_results(Broadcast *broadcast, const Ledger *ledger, Results *stored) {
    Results *results = &broadcast->results;
    SWAP(results->of_all_time, stored->of_all_time);
    /* The day that has just ended may still be waiting for the disk. */
    if (stored->last_day >= results->last_day) {
        results->last_day = stored->last_day;
        SWAP(results->of_last_day, stored->of_last_day);
    }
    broadcast_results(broadcast, ledger);
}

void broadcast_results(Broadcast *broadcast, const Ledger *ledger) {
    static const Ledger no_seats;
    send_table(broadcast, &no_seats, &broadcast->results.of_all_time, PERIOD_ALL_TIME,
               (Standings){0});
    send_last_day(broadcast, ledger);
}

void broadcast_announcement(Broadcast *broadcast) {
    SLOTS_EACH (slot, broadcast->watchers->present) {
        Wire wire = send_to(broadcast, slot, CLUSTER_ANNOUNCEMENT);
        announcement_wire(&wire, &broadcast->announcement);
    }
}

void broadcast_announce(Broadcast *broadcast, const char *text, Micros lasting) {
    broadcast->announcement.number++;
    text_copy(broadcast->announcement.text, sizeof broadcast->announcement.text, text);
    broadcast->announced_until = mesh_now(broadcast->mesh) + lasting;
    broadcast_announcement(broadcast);
}

void broadcast_pause(Broadcast *broadcast, bool day_paused) {
    if (broadcast->announcement.day_paused == day_paused)
        return;
    broadcast->announcement.day_paused = day_paused;
    broadcast_announcement(broadcast);
}

void broadcast_poll(Broadcast *broadcast, Micros now) {
    if (broadcast->announcement.text[0] && now >= broadcast->announced_until)
        broadcast_announce(broadcast, "", 0);
}

void broadcast_free(Broadcast *broadcast) {
    results_free(&broadcast->results);
    world_update_free(&broadcast->update);
    ranking_free(&broadcast->today);
    LIST_FREE(&broadcast->board.seats);
    overviews_free(&broadcast->overviews);
    for (unsigned slot = 0; slot < GATEWAYS_MAX; slot++) {
        world_update_free(&broadcast->updates[slot]);
        LIST_FREE(&broadcast->boards[slot].seats);
    }
}

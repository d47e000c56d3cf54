#include "common/state/ledger.h"

#include "proto/base/hash.h"
#include "proto/base/prefetch.h"

static void begin_day(Ledger *ledger, const Frame *frame) {
    ledger->day = frame->day;
    ledger->dawn_at = frame->tick;
    ledger->next_entity = ledger->spawned = ledger->home = ledger->peak_players = 0;
    ledger->departed.count = 0;
    index_map_clear(&ledger->have_left);
    LIST_EACH (entry, &ledger->seats) {
        entry->score = 0;
        entry->assisted = false;
    }
}

static Score score_of(const Ledger *ledger, const SeatEntry *entry) {
    Score score = score_for(ledger_join(ledger, entry), entry->score);
    score.assisted = entry->assisted;
    return score;
}

static uint64_t player_hash(Key player) {
    return hash_span((Span){player.bytes, sizeof player.bytes});
}

static void leave_seat(Ledger *ledger, Seat seat) {
    SeatEntry *entry = ledger_seat(ledger, seat);
    if (!entry)
        return;
    if (entry->score > 0 && ledger->departed.count < DEPARTED_MAX) {
        *LIST_PUSH(&ledger->departed) = score_of(ledger, entry);
        index_map_add(&ledger->have_left, player_hash(join_player(ledger_join(ledger, entry))));
    }
    ledger->players -= seat_has_player(entry);
    *entry = (SeatEntry){0};
    ledger->joins.items[seat] = (Join){.tenancy = ledger->joins.items[seat].tenancy};
}

static Score take_back_score(Ledger *ledger, const Join *join) {
    bool has_left = !key_is_blank(join->identity) &&
                    index_map_find(&ledger->have_left, player_hash(join->identity)) != NO_INDEX;
    for (size_t i = 0; has_left && i < ledger->departed.count; i++) {
        Score left = ledger->departed.items[i];
        if (left.kind == join->kind && key_equal(left.player, join->identity)) {
            LIST_REMOVE(&ledger->departed, i);
            return left;
        }
    }
    return (Score){0};
}

static void take_seat(Ledger *ledger, const Join *join) {
    Score before = take_back_score(ledger, join);
    ledger->players +=
        (join->kind != KIND_HOUSE) - seat_has_player(LIST_AT(&ledger->seats, join->seat));
    *LIST_AT(&ledger->seats, join->seat) = (SeatEntry){.taken = true,
                                                       .seat = join->seat,
                                                       .kind = join->kind,
                                                       .score = before.score,
                                                       .assisted = before.assisted,
                                                       .place = join->place};
    *LIST_AT(&ledger->joins, join->seat) = *join;
}

static void apply_edit(const PlayerEdit *edit, char name[NAME_CAPACITY], uint32_t *score) {
    if (edit->kind == EDIT_NAME)
        text_copy(name, NAME_CAPACITY, edit->name);
    else
        *score = 0;
}

void ledger_edit_players(Ledger *ledger, const Frame *frame) {
    LIST_EACH (edit, &frame->player_edits) {
        LIST_EACH (entry, &ledger->seats) {
            if (entry->taken && key_equal(join_player(ledger_join(ledger, entry)), edit->player))
                apply_edit(edit, ledger_join(ledger, entry)->name, &entry->score);
        }
        for (size_t i = ledger->departed.count; i-- > 0;) {
            Score *left = &ledger->departed.items[i];
            if (key_equal(left->player, edit->player))
                apply_edit(edit, left->name, &left->score);
            if (left->score == 0)
                LIST_REMOVE(&ledger->departed, i);
        }
    }
}

PREFETCHER prefetch_seat(const Ledger *ledger, Seat seat) {
    if (seat < ledger->seats.count)
        __builtin_prefetch(&ledger->seats.items[seat]);
}

void ledger_apply(Ledger *ledger, const Frame *frame) {
    ledger->tick = frame->tick;
    if (frame->dawn)
        begin_day(ledger, frame);
    ledger->paused = frame->paused;
    ledger->dawn_at += frame->paused;
    ledger->day.ends_at += frame->paused;
    if (frame->has_plan)
        ledger->plan = frame->plan;
    if (ledger->plan.schedule.due)
        ledger->day.ends_at = ledger->plan.schedule.due;
    LIST_EACH (seat, &frame->leaves)
        leave_seat(ledger, *seat);
    LIST_EACH (step, &frame->steps) {
        prefetch_seat(ledger, LIST_AHEAD(&frame->steps, step, 128)->seat);
        SeatEntry *entry = ledger_seat(ledger, step->seat);
        if (!entry)
            continue;
        entry->applied++;
        entry->assisted |= step->input.buttons & BUTTON_AUTOPILOT && ledger_in_play(ledger);
    }
    LIST_EACH (join, &frame->joins)
        take_seat(ledger, join);
    if (frame->dawn || frame->joins.count > 0)
        ledger->peak_players = MAX(ledger->peak_players, ledger->players);
    LIST_EACH (spawn, &frame->spawns) {
        ledger->spawned += spawn->count;
        ledger->next_entity = spawn->first_id + spawn->count;
    }
}

void ledger_add_score(Ledger *ledger, Seat seat, uint32_t points) {
    SeatEntry *entry = ledger_seat(ledger, seat);
    if (entry)
        entry->score += points;
}

/* One shard's seats lie far apart, so each is asked for a batch ahead of its turn. */
void ledger_read_sightings(Ledger *ledger, Wire *census) {
    AvatarSighting batch[32] = {0};
    for (size_t left = wire_count(census, 0, SEATS_MAX), size; left > 0; left -= size) {
        size = MIN(left, COUNT_OF(batch));
        for (size_t i = 0; i < size; i++) {
            avatar_sighting_wire(census, &batch[i]);
            prefetch_seat(ledger, batch[i].seat);
        }
        for (size_t i = 0; i < size && !census->failed; i++) {
            SeatEntry *entry = ledger_seat(ledger, batch[i].seat);
            if (entry) {
                entry->place = batch[i].place;
                entry->avatar_state = batch[i].game_state;
            }
        }
    }
}

uint32_t ledger_seats_taken(const Ledger *ledger) {
    uint32_t taken = 0;
    LIST_EACH (entry, &ledger->seats)
        taken += entry->taken;
    return taken;
}

void ledger_scores(const Ledger *ledger, Scores *scores) {
    LIST_COPY(scores, &ledger->departed);
    LIST_EACH (entry, &ledger->seats) {
        if (entry->score > 0)
            *LIST_PUSH(scores) = score_of(ledger, entry);
    }
}

void ledger_rank(const Ledger *ledger, bool ranks_assisted, Ranking *ranking) {
    ranking_clear(ranking);
    LIST_EACH (left, &ledger->departed)
        ranking_add(ranking, left->player, left->kind, left->name, left->score, left->assisted);
    LIST_EACH (entry, &ledger->seats) {
        const Join *join = ledger_join(ledger, entry);
        if (entry->score > 0)
            ranking_add(ranking, join_player(join), join->kind, join->name, entry->score,
                        entry->assisted);
    }
    ranking_finish(ranking, ranks_assisted);
}

static void seat_entry_wire(Wire *wire, SeatEntry *entry, Join *join) {
    enum { FREE, TAKEN, ASSISTED, USES };
    unsigned use = wire_choice(wire, entry->assisted ? ASSISTED : entry->taken, USES);
    entry->taken = use != FREE;
    entry->assisted = use == ASSISTED;
    if (!entry->taken) {
        wire_u8(wire, &join->tenancy);
        return;
    }
    join_wire(wire, join);
    entry->seat = join->seat;
    entry->kind = join->kind;
    wire_u32(wire, &entry->applied);
    wire_u32(wire, &entry->score);
    vec_wire(wire, &entry->place);
    wire_u32(wire, &entry->avatar_state);
    wire_u32(wire, &entry->game_state);
}

static void seats_wire(Wire *wire, Ledger *ledger) {
    size_t count = wire_count(wire, ledger->seats.count, SEATS_MAX + 1);
    if (wire_reading(wire)) {
        LIST_ZERO(&ledger->seats, count);
        LIST_ZERO(&ledger->joins, count);
    }
    for (size_t seat = 0; seat < count; seat++)
        seat_entry_wire(wire, &ledger->seats.items[seat], &ledger->joins.items[seat]);
}

/* Works out what is not stored. False if a seat is out of its place. */
static bool take_stock(Ledger *ledger) {
    index_map_clear(&ledger->have_left);
    LIST_EACH (left, &ledger->departed)
        index_map_add(&ledger->have_left, player_hash(left->player));
    ledger->players = 0;
    LIST_EACH (entry, &ledger->seats) {
        if (entry->taken && entry->seat != entry - ledger->seats.items)
            return false;
        ledger->players += seat_has_player(entry);
    }
    return true;
}

void ledger_wire(Wire *wire, Ledger *ledger) {
    wire_u32(wire, &ledger->tick);
    day_wire(wire, &ledger->day);
    day_plan_wire(wire, &ledger->plan);
    wire_u32(wire, &ledger->dawn_at);
    wire_u32(wire, &ledger->next_entity);
    wire_u32(wire, &ledger->spawned);
    wire_u32(wire, &ledger->home);
    wire_u32(wire, &ledger->peak_players);
    seats_wire(wire, ledger);
    WIRE_LIST(wire, &ledger->departed, DEPARTED_MAX, score_wire);
    if (wire_reading(wire))
        wire_check(wire, take_stock(ledger));
    game_leads[ledger->game]->wire_state(wire, ledger);
}

uint64_t ledger_hash(Ledger *ledger) {
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    ledger_wire(&wire, ledger);
    uint64_t hash = hash_span(span_of(&bytes));
    LIST_FREE(&bytes);
    return hash;
}

void ledger_free(Ledger *ledger) {
    LIST_FREE(&ledger->seats);
    LIST_FREE(&ledger->joins);
    LIST_FREE(&ledger->departed);
    index_map_free(&ledger->have_left);
    if (game_leads[ledger->game]->free_state)
        game_leads[ledger->game]->free_state(ledger);
}

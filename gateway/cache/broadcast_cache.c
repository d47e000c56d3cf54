#include "gateway/cache/broadcast_cache.h"

enum { RENAMED_KEPT = 2 * WHO_MAX };

void broadcast_cache_free(BroadcastCache *cache) {
    world_free(&cache->world);
    LIST_FREE(&cache->world_bytes);
    name_table_free(&cache->names);
    LIST_FREE(&cache->renamed);
    LIST_FREE(&cache->seats);
    world_update_free(&cache->update);
    world_update_free(&cache->incoming);
    LIST_FREE(&cache->seat_numbers);
    LIST_FREE(&cache->board.seats);
    for (Period period = 0; period < PERIOD_COUNT; period++)
        LIST_FREE(&cache->tables[period].seats);
    for (int kind = 0; kind < CACHED_COUNT; kind++)
        LIST_FREE(&cache->messages[kind].message);
}

bool broadcast_cache_read_world(BroadcastCache *cache, Wire *wire, bool *changed) {
    Span bytes = wire->in;
    World world = {0};
    world_wire(wire, &world);
    bool valid = wire_done(wire);
    *changed = valid && !span_equal(bytes, span_of(&cache->world_bytes));
    if (*changed) {
        SWAP(cache->world, world);
        bytes_set(&cache->world_bytes, bytes);
    }
    if (valid) {
        /* It opens a link, perhaps to a lead that has started over. */
        cache->has_update = false;
        name_table_free(&cache->names);
        cache->renamed.count = cache->seat_numbers.count = 0;
        cache->tables[PERIOD_TODAY].known = cache->tables[PERIOD_LAST_DAY].known = false;
        cache->messages[CACHED_OVERVIEW].message.count = 0;
        cache->messages[CACHED_SMALL_MAP].message.count = 0;
    }
    world_free(&world);
    return valid;
}

static CachedSeat *find_seat(const BroadcastCache *cache, Seat seat) {
    unsigned number = seat < cache->seat_numbers.count ? cache->seat_numbers.items[seat] : 0;
    return number ? &cache->seats.items[number - 1] : NULL;
}

static void add_owned(CachedSeat *seat, MapDot dot) {
    for (size_t i = 0; i < OWNED_DOTS_MAX; i++) {
        if (dot.count > seat->owned[i].count)
            SWAP(dot, seat->owned[i]);
    }
}

static void index_seats(BroadcastCache *cache) {
    const WorldUpdate *update = &cache->update;
    cache->seats.count = cache->seat_numbers.count = 0;
    LIST_EACH (entry, &update->seats) {
        *LIST_PUSH(&cache->seats) = (CachedSeat){.score = entry->score, .arrival = entry->arrival};
        *LIST_AT(&cache->seat_numbers, entry->seat) = (uint16_t)cache->seats.count;
    }
    LIST_EACH (alert, &update->alerts) {
        CachedSeat *seat = find_seat(cache, alert->seat);
        if (seat && (!seat->has_alert || alert->alert.progress > seat->alert.progress)) {
            seat->alert = alert->alert;
            seat->has_alert = true;
        }
    }
    LIST_EACH (summary, &update->summaries) {
        CachedSeat *seat = find_seat(cache, summary->owner);
        if (seat)
            add_owned(seat, map_dot(cache->world.side, summary->place, summary->count));
    }
}

/* Takes it out of the update, whose bytes will not last. */
static void take_message(CachedMessage *cached, Span *message) {
    if (message->size == 0)
        return;
    cached->edition++;
    bytes_set(&cached->message, *message);
    *message = (Span){0};
}

bool broadcast_cache_read_update(BroadcastCache *cache, Wire *wire) {
    WorldUpdate *update = &cache->incoming;
    world_update_wire(wire, update);
    for (size_t i = 1; i < update->summaries.count; i++)
        wire_check(wire, update->summaries.items[i - 1].id < update->summaries.items[i].id);
    if (!wire_done(wire))
        return false;
    take_message(&cache->messages[CACHED_OVERVIEW], &update->overview);
    take_message(&cache->messages[CACHED_SMALL_MAP], &update->small_map);
    SWAP(cache->update, *update);
    cache->has_update = true;
    index_seats(cache);
    return true;
}

static Wire new_edition(CachedMessage *cached, ServerType type) {
    cached->edition++;
    cached->message.count = 0;
    return message_start(wire_writer(&cached->message), type);
}

bool broadcast_cache_read_standings(BroadcastCache *cache, Wire *wire) {
    Leaderboard *board = &cache->board;
    leaderboard_wire(wire, board);
    if (!wire_done(wire))
        return false;
    CachedTable *cached = &cache->tables[board->table.period];
    cached->edition++;
    cached->known = true;
    cached->table = board->table;
    LIST_COPY(&cached->seats, &board->seats);
    cache->days_ended += board->just_ended;
    return true;
}

bool broadcast_cache_read_announcement(BroadcastCache *cache, Wire *wire) {
    Span bytes = wire->in;
    Announcement announcement = {0};
    announcement_wire(wire, &announcement);
    CachedMessage *cached = &cache->messages[CACHED_ANNOUNCEMENT];
    if (!wire_done(wire))
        return false;
    Wire last = wire_reader(span_of(&cached->message));
    message_type(&last);
    if ((announcement.number > 0 || announcement.day_paused || cached->message.count > 0) &&
        !span_equal(bytes, last.in))
        bytes_append(new_edition(cached, SERVER_ANNOUNCEMENT).out, bytes.data, bytes.size);
    return true;
}

void broadcast_cache_set_rules(BroadcastCache *cache, DayRules rules) {
    CachedMessage *cached = &cache->messages[CACHED_DAY_RULES];
    if (cached->edition > 0 && rules.autopilot == cache->rules.autopilot &&
        rules.starts_unix_s == cache->rules.starts_unix_s &&
        rules.recorded == cache->rules.recorded)
        return;
    cache->rules = rules;
    Wire wire = new_edition(cached, SERVER_DAY_RULES);
    day_rules_wire(&wire, &rules);
}

void broadcast_cache_add_names(BroadcastCache *cache, const SeatNames *names) {
    LIST_EACH (name, names)
        name_table_put(&cache->names, name);
}

void broadcast_cache_rename(BroadcastCache *cache, const SeatNames *names) {
    if (names->count == 0)
        return;
    broadcast_cache_add_names(cache, names);
    LIST_EACH (name, names) {
        if (cache->renamed.count == RENAMED_KEPT)
            LIST_REMOVE(&cache->renamed, 0);
        *LIST_PUSH(&cache->renamed) = *name;
    }
    /* A seat may have been renamed again since, or have passed to somebody else. */
    LIST_EACH (name, &cache->renamed)
        *name = name_table_find(&cache->names, name->seat);
    Wire wire = new_edition(&cache->messages[CACHED_RENAMED], SERVER_NAMES);
    names_wire(&wire, &cache->renamed);
}

const CachedSeat *broadcast_cache_seat(const BroadcastCache *cache, Seat seat, Tick since) {
    return cache->update.tick >= since ? find_seat(cache, seat) : NULL;
}

static bool is_tenant(const BroadcastCache *cache, Seat seat, uint8_t tenancy) {
    SeatName seat_name = name_table_find(&cache->names, seat);
    return seat_name.seat != SEAT_NONE && seat_name.tenancy == tenancy;
}

static int by_seat(const void *seat, const void *rank) {
    return ORDER(*(const Seat *)seat, ((const SeatRank *)rank)->seat);
}

static SeatRank find_rank(const CachedTable *cached, Seat seat) {
    const SeatRank *rank =
        bsearch(&seat, cached->seats.items, cached->seats.count, sizeof *rank, by_seat);
    return rank ? *rank : (SeatRank){0};
}

RankedTable broadcast_cache_table(const BroadcastCache *cache, Period period, Seat reader) {
    const CachedTable *cached = &cache->tables[period];
    RankedTable table = cached->table;
    SeatRank own = cached->seats.count > 0 ? find_rank(cached, reader) : (SeatRank){0};
    if (!is_tenant(cache, own.seat, own.tenancy))
        own = (SeatRank){.row = STANDINGS_MAX};
    table.own_rank = own.rank;
    table.own_score = own.score;
    table.assisted |= (uint32_t)own.assisted << OWN_ROW;
    for (uint8_t row = 0; row < table.standings.count + table.unranked; row++) {
        SeatName *who = &table.standings.best[row].who;
        if (row == own.row) {
            who->seat = own.seat;
            who->tenancy = own.tenancy;
        } else if (!is_tenant(cache, who->seat, who->tenancy)) {
            who->seat = who->tenancy = 0;
        }
    }
    return table;
}

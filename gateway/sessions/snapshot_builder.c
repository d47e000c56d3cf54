#include "gateway/sessions/snapshot_builder.h"

#include "proto/base/hash.h"
#include "proto/base/prefetch.h"

enum { SKIPPED_MAX = SKIPPED_MAX_S * TICKS_PER_S / TICKS_PER_SNAPSHOT };

/* Takes in a session's avatar, and says whether there is a snapshot for it. A player's first one
 * waits for its avatar, and no tick is shown twice. */
static bool update_avatar(Session *session, const TickAssembler *assembler) {
    if (session->state != SESSION_PLAYING ||
        (session->sent.any_snapshot && assembler->tick <= session->sent.tick))
        return false;
    if (session->kind == KIND_WATCHER)
        return true;
    const AvatarState *state = tick_assembler_avatar(assembler, session->seat);
    if (!state || assembler->tick < session->seated_at)
        return false;
    session->has_avatar = true;
    session->avatar = state->motion;
    if (state->applied > session->inputs.applied)
        input_ring_confirm(&session->inputs, state->applied);
    return true;
}

/* Selects the session's chunks, and returns the header, which then counts as sent. */
static Snapshot prepare_snapshot(const SnapshotBuilder *builder, Session *session) {
    const BroadcastCache *broadcasts = builder->sessions->broadcasts;
    if (session->recent_drops <= DROPS_MAX)
        session->view = session->next_view;
    viewport_select(&session->viewport, builder->assembler->chunk_cache, &session->view,
                    session->has_avatar ? &session->avatar.place : NULL);
    session->recent_drops += (uint32_t)session->viewport.gone.count;

    SentState *sent = &session->sent;
    Snapshot snapshot = {.tick = builder->assembler->tick,
                         .has_avatar = session->has_avatar,
                         .applied = session->inputs.applied,
                         .avatar = session->avatar,
                         .bulletin = span_of(&builder->assembler->bulletin)};
    const CachedSeat *cached = broadcast_cache_seat(broadcasts, session->seat, session->seated_at);
    if (cached) {
        snapshot.has_score = !sent->any_score || sent->score != cached->score;
        snapshot.score = sent->score = cached->score;
        snapshot.has_alert = cached->has_alert;
        snapshot.alert = cached->alert;
        sent->any_score = true;
    }
    if (broadcasts->has_update) {
        Day day = broadcasts->update.day;
        snapshot.has_day = !day_equal(sent->day, day);
        snapshot.day = sent->day = day;
    }
    sent->tick = snapshot.tick;
    sent->any_snapshot = true;
    sent->paused = false;
    return snapshot;
}

static void write_snapshot(SnapshotBuilder *builder, Session *session, Snapshot *snapshot,
                           Wire wire) {
    size_t start = wire.out->count;
    wire = message_start(wire, SERVER_SNAPSHOT);
    snapshot_wire(&wire, snapshot);
    viewport_write(&session->viewport, builder->assembler->chunk_cache, &wire);
    builder->sessions->counts.snapshots++;
    builder->sessions->counts.snapshot_bytes += wire.out->count - start;
}

static void send_bytes(const Sessions *sessions, const Session *session, const Bytes *message) {
    Wire wire = outbox_add(mesh_outbox(sessions->mesh), EFFECT_PLAYER_SEND, session->id);
    bytes_append(wire.out, message->items, message->count);
}

/* Null if the session has had it. Otherwise it counts as sent. */
static const Bytes *take_cached(const Sessions *sessions, Session *session, CachedKind kind) {
    const CachedMessage *cached = &sessions->broadcasts->messages[kind];
    if (cached->message.count == 0 || session->sent.editions[kind] == cached->edition)
        return NULL;
    session->sent.editions[kind] = cached->edition;
    return &cached->message;
}

static void send_cached(const Sessions *sessions, Session *session, CachedKind kind) {
    const Bytes *message = take_cached(sessions, session, kind);
    if (message)
        send_bytes(sessions, session, message);
}

static void send_small_map(const Sessions *sessions, Session *session) {
    const Bytes *message = take_cached(sessions, session, CACHED_SMALL_MAP);
    if (!message)
        return;
    Wire wire = outbox_add(mesh_outbox(sessions->mesh), EFFECT_PLAYER_SEND, session->id);
    bytes_append(wire.out, message->items, message->count);
    const CachedSeat *cached =
        broadcast_cache_seat(sessions->broadcasts, session->seat, session->seated_at);
    CachedSeat seat = cached ? *cached : (CachedSeat){0};
    MapDots owned = {.items = seat.owned};
    while (owned.count < OWNED_DOTS_MAX && seat.owned[owned.count].count > 0)
        owned.count++;
    if (message->items[0] == SERVER_SMALL_MAP)
        map_dots_wire(&wire, &owned);
}

static void send_arrival(const Sessions *sessions, Session *session) {
    const CachedSeat *cached =
        broadcast_cache_seat(sessions->broadcasts, session->seat, session->seated_at);
    Arrival arrival = cached && !sessions->config->untimed ? cached->arrival : (Arrival){0};
    if (arrival.input == 0 || arrival.input == session->sent.arrival)
        return;
    session->sent.arrival = arrival.input;
    Wire wire = session_send(session, mesh_outbox(sessions->mesh), SERVER_ARRIVAL);
    arrival_wire(&wire, &arrival);
}

/* Sends it only if it differs from the one that this session was last sent. */
static void send_table(SnapshotBuilder *builder, Session *session, Period period) {
    const Sessions *sessions = builder->sessions;
    const CachedTable *cached = &sessions->broadcasts->tables[period];
    SentState *sent = &session->sent;
    if (!cached->known || sent->table_editions[period] == cached->edition)
        return;
    sent->table_editions[period] = cached->edition;

    RankedTable table = broadcast_cache_table(sessions->broadcasts, period, session->seat);
    Bytes *message = &builder->scratch;
    message->count = 0;
    ServerType unranked = period == PERIOD_ALL_TIME ? SERVER_ALL_TIME : SERVER_STANDINGS;
    bool ranked = session->view.wants & WANT_RANKS;
    Wire wire = message_start(wire_writer(message), ranked ? SERVER_RANKED_TABLE : unranked);
    if (ranked)
        ranked_table_wire(&wire, &table);
    else
        standings_wire(&wire, &table.standings);
    uint64_t hash = hash_span(span_of(message));
    if (hash != sent->table_hashes[period])
        send_bytes(sessions, session, message);
    sent->table_hashes[period] = hash;
}

/* A client that does not ask for ranks takes a final table to mean that the day has just ended. */
static void send_tables(SnapshotBuilder *builder, Session *session) {
    const BroadcastCache *broadcasts = builder->sessions->broadcasts;
    if (session->view.wants & WANT_RANKS || session->sent.days_ended != broadcasts->days_ended)
        send_table(builder, session, PERIOD_LAST_DAY);
    session->sent.days_ended = broadcasts->days_ended;
    if (session->view.wants & WANT_STANDINGS)
        send_table(builder, session, PERIOD_TODAY);
    if (session->view.wants & WANT_ALL_TIME)
        send_table(builder, session, PERIOD_ALL_TIME);
}

/* One that reads but does not acknowledge is a hidden tab, and costs nothing, so it may stay. */
static void skip(SnapshotBuilder *builder, Session *session) {
    builder->sessions->counts.skipped++;
    viewport_keep(&session->viewport, builder->assembler->chunk_cache);
    session->skipped = session->backed_up ? session->skipped + 1 : 0;
    if (session->skipped >= SKIPPED_MAX)
        sessions_disconnect(builder->sessions, session, FAREWELL_TOO_SLOW,
                            "snapshots have not been read for too long");
}

static void serve_connection(SnapshotBuilder *builder, Session *session) {
    const Sessions *sessions = builder->sessions;
    if (session_is_behind(session)) {
        skip(builder, session);
        return;
    }
    session->skipped = 0;
    session->snapshots_sent++;
    Snapshot snapshot = prepare_snapshot(builder, session);
    if (crowd_message_write(&builder->crowd_writer, session))
        send_bytes(sessions, session, &builder->crowd_writer.message);
    write_snapshot(builder, session, &snapshot,
                   outbox_add(mesh_outbox(sessions->mesh), EFFECT_PLAYER_SEND, session->id));
    send_arrival(sessions, session);
    send_cached(sessions, session, CACHED_RENAMED);
    send_cached(sessions, session, CACHED_ANNOUNCEMENT);
    if (session->view.wants & WANT_RANKS)
        send_cached(sessions, session, CACHED_DAY_RULES);
    send_tables(builder, session);
    if (session->view.wants & WANT_OVERVIEW)
        send_cached(sessions, session, CACHED_OVERVIEW);
    else if (session->view.wants & WANT_SMALL_MAP)
        send_small_map(sessions, session);
}

static void prepare_house_dog(SnapshotBuilder *builder, Session *session) {
    Tick elapsed = builder->assembler->tick - session->sent.tick;
    session->inputs_due = session->sent.any_snapshot ? elapsed : TICKS_PER_SNAPSHOT;
    Snapshot snapshot = prepare_snapshot(builder, session);
    if (builder->sessions->config->house_snapshots) {
        builder->scratch.count = 0;
        write_snapshot(builder, session, &snapshot, wire_writer(&builder->scratch));
    }
}

/* The bots think together, so that the clock is read twice and not twice for each. */
static void serve_house_dogs(SnapshotBuilder *builder) {
    Sessions *sessions = builder->sessions;
    LIST_EACH (session, &sessions->seated) {
        if (*session && (*session)->kind == KIND_HOUSE &&
            update_avatar(*session, builder->assembler))
            prepare_house_dog(builder, *session);
    }

    uint64_t (*clock_ns)(void) = sessions->config->clock_ns;
    uint64_t started_ns = clock_ns ? clock_ns() : 0;
    LIST_EACH (session, &sessions->seated) {
        if (!*session || (*session)->inputs_due == 0)
            continue;
        house_dog_play(*session, builder->assembler, sessions->broadcasts, &builder->seen);
        sessions_forward(sessions, *session);
    }
    if (clock_ns)
        sessions->counts.ai_ns += clock_ns() - started_ns;
}

/* The watch changes only here, when every shard has finished the same tick. Otherwise the tick at
 * which a change took effect would depend on the shard. */
static void update_watch(SnapshotBuilder *builder) {
    builder->seats.count = builder->crowd.lifts_shown.count = 0;
    LIST_EACH (session, &builder->sessions->seated) {
        if (!*session)
            continue;
        bit_set(&builder->seats, (*session)->seat);
        /* A client that reads no crowd message would lose sight of what it has lifted. */
        if ((*session)->kind != KIND_HOUSE && !(*session)->takes_crowd)
            bit_set(&builder->crowd.lifts_shown, (*session)->seat);
    }
    LIST_EACH (session, &builder->sessions->connections) {
        if ((*session)->state == SESSION_WAITING && (*session)->seat != SEAT_NONE)
            bit_set(&builder->seats, (*session)->seat);
        if ((*session)->state != SESSION_CLOSED && (*session)->friend != SEAT_NONE)
            bit_set(&builder->seats, (*session)->friend);
    }
    chunk_cache_end_round(builder->assembler->chunk_cache);
    tick_assembler_watch(builder->assembler, &builder->seats);
}

void snapshot_builder_run(SnapshotBuilder *builder) {
    builder->sessions->published = builder->assembler->tick;
    const BroadcastCache *broadcasts = builder->sessions->broadcasts;
    crowd_thin(&builder->crowd, builder->assembler->chunk_cache, &broadcasts->world,
               &broadcasts->update);
    LIST_EACH (session, &builder->sessions->connections) {
        const Session *next = *LIST_AHEAD(&builder->sessions->connections, session, 1);
        const Session *after_next = *LIST_AHEAD(&builder->sessions->connections, session, 2);
        LIST_PREFETCH(&next->viewport.chunks);
        prefetch(after_next, SESSION_HOT_BYTES);
        if (update_avatar(*session, builder->assembler))
            serve_connection(builder, *session);
    }
    serve_house_dogs(builder);
    update_watch(builder);
}

void snapshot_builder_free(SnapshotBuilder *builder) {
    LIST_FREE(&builder->seats);
    LIST_FREE(&builder->scratch);
    LIST_FREE(&builder->seen);
    crowd_free(&builder->crowd);
    crowd_writer_free(&builder->crowd_writer);
}

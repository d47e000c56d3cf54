#include "gateway/recording/playback.h"

#include "common/math/vec.h"

static bool fail(Playback *playback, const char *why) {
    playback->error = why;
    return false;
}

static bool read_block(Playback *playback, ByteRange range, Span *block) {
    if (playback->error || !playback->hooks.read(playback->hooks.context, range, block))
        return false;
    if (block->size < range.size)
        return fail(playback, RECORDING_CUT_SHORT);
    return recording_unseal(block) || fail(playback, RECORDING_DAMAGED);
}

bool playback_open(Playback *playback) {
    Span bytes;
    ByteRange range = {0, RECORDING_HEADER_SIZE};
    if (playback->error || !playback->hooks.read(playback->hooks.context, range, &bytes))
        return false;
    playback->error = recording_header_read(bytes, &range);
    if (!read_block(playback, range, &bytes))
        return false;
    Wire wire = wire_reader(bytes);
    recording_index_wire(&wire, &playback->index);
    if (!wire_done(&wire))
        return fail(playback, RECORDING_DAMAGED);
    size_t side = playback->index.side;
    LIST_ZERO(&playback->parts, recording_segment_parts((int)side));
    LIST_ZERO(&playback->chunks, side * side);
    return true;
}

void playback_free(Playback *playback) {
    LIST_EACH (part, &playback->parts)
        LIST_FREE(&part->bytes);
    LIST_EACH (chunk, &playback->chunks)
        chunk_state_free(chunk);
    recording_index_free(&playback->index);
    overview_free(&playback->overview);
    LIST_FREE(&playback->parts);
    LIST_FREE(&playback->chunks);
    LIST_FREE(&playback->head.names);
    LIST_FREE(&playback->names);
    LIST_FREE(&playback->message);
    LIST_FREE(&playback->body);
}

bool playback_check(Playback *playback) {
    LIST_EACH (part, &playback->index.parts)
        if (!read_block(playback, *part, &(Span){0}))
            return false;
    return true;
}

static ByteRange part_range(const Playback *playback, uint32_t frame, unsigned number) {
    return playback->index.parts.items[frame / SEGMENT_FRAMES * playback->parts.count + number];
}

static Wire begin(Playback *playback, ServerType type) {
    playback->message.count = 0;
    return message_start(wire_writer(&playback->message), type);
}

static void send(const Playback *playback) {
    playback->hooks.send(playback->hooks.context, span_of(&playback->message));
}

static void send_names(Playback *playback, SeatNames *names) {
    Wire wire = begin(playback, SERVER_NAMES);
    names_wire(&wire, names);
    send(playback);
}

static void read_head(Playback *playback, Wire *wire) {
    frame_head_wire(wire, &playback->head);
    if (playback->head.table.size > 0) {
        Wire table = wire_reader(playback->head.table);
        playback->table = (RankedTable){0};
        ranked_table_wire(&table, &playback->table);
        wire_check(wire, !table.failed);
        playback->table_due = true;
    }
    if (wire->failed || playback->head.names.count == 0)
        return;
    LIST_EACH (name, &playback->head.names)
        *LIST_AT(&playback->names, name->seat) = *name;
    send_names(playback, &playback->head.names);
}

/* Brings one part's tracks to that frame. */
static bool advance(Playback *playback, uint32_t frame, unsigned number) {
    PlaybackPart *part = &playback->parts.items[number];
    uint32_t segment = frame / SEGMENT_FRAMES, wanted = frame % SEGMENT_FRAMES + 1;
    bool held = part->bytes.count > 0 && part->segment == segment;
    if (!held) {
        Span block;
        if (!read_block(playback, part_range(playback, frame, number), &block))
            return false;
        bytes_set(&part->bytes, block);
        part->segment = segment;
    }
    int side = playback->index.side;
    if (!held || part->frames_read > wanted) {
        part->rest = span_of(&part->bytes);
        part->frames_read = 0;
        recording_tracks_clear(side, number, playback->chunks.items);
    }
    for (; part->frames_read < wanted; part->frames_read++) {
        Wire wire = wire_reader(part->rest);
        if (number == 0)
            read_head(playback, &wire);
        Span tracks = {0};
        wire_span(&wire, &tracks);
        part->rest = wire.in;
        if (wire.failed || !recording_tracks_read(tracks, side, number, playback->chunks.items))
            return fail(playback, RECORDING_DAMAGED);
    }
    return true;
}

void playback_welcome(Playback *playback) {
    Wire wire = begin(playback, SERVER_WELCOME);
    welcome_wire(&wire, &(Welcome){0});
    bytes_append(wire.out, playback->index.world.items, playback->index.world.count);
    send(playback);
}

/* The day's last table is also its result. */
static void send_table(Playback *playback) {
    RankedTable table = playback->table;
    Period last = table.standings.final ? PERIOD_LAST_DAY : PERIOD_TODAY;
    for (table.period = PERIOD_TODAY; table.period <= last; table.period++) {
        Wire wire = begin(playback, SERVER_RANKED_TABLE);
        ranked_table_wire(&wire, &table);
        send(playback);
    }
    playback->table_due = false;
}

static void send_overview(Playback *playback, Tick tick) {
    Overview *overview = &playback->overview;
    overview->tick = tick;
    overview->summaries.count = overview->avatars.count = 0;
    for (ChunkId id = 0; id < playback->chunks.count; id++) {
        Vec corner = chunk_corner(playback->index.side, id);
        LIST_EACH (track, &playback->chunks.items[id].summaries) {
            Vec place = summary_place(corner, track);
            *LIST_PUSH(&overview->summaries) =
                (SummaryDot){track->id, (uint16_t)place.x, (uint16_t)place.y,
                             track->traits[SUMMARY_COUNT], track->traits[SUMMARY_OWNER]};
        }
        LIST_EACH (track, &playback->chunks.items[id].avatars) {
            Vec place = detail_place(corner, track);
            *LIST_PUSH(&overview->avatars) =
                (AvatarDot){(Seat)track->id, (uint16_t)place.x, (uint16_t)place.y};
        }
    }
    Wire wire = begin(playback, SERVER_OVERVIEW);
    overview_wire(&wire, overview);
    send(playback);
}

static void write_chunk(Playback *playback, Wire *wire, ChunkId chunk, RecordAction action) {
    for (ChunkLayer layer = 0; layer < CHUNK_LAYER_COUNT; layer++) {
        if (action == RECORD_FULL)
            chunk_state_full(&playback->body, layer, &playback->chunks.items[chunk]);
        chunk_record_wire(wire, &(ChunkRecord){chunk, layer, action, span_of(&playback->body)});
    }
}

/* These bytes cross no network, so every chunk goes in full. */
static void send_snapshot(Playback *playback, uint32_t frame, Tick tick, ChunkRange range) {
    int side = playback->index.side;
    Day day = playback->head.day;
    day.ends_at += tick - recording_tick(&playback->index, frame);
    Wire wire = begin(playback, SERVER_SNAPSHOT);
    snapshot_wire(
        &wire, &(Snapshot){
                   .tick = tick, .has_day = true, .day = day, .bulletin = playback->head.bulletin});
    if (playback->seeing && memcmp(&range, &playback->range, sizeof range) != 0)
        CHUNKS_EACH (chunk, side, playback->range)
            write_chunk(playback, &wire, chunk, RECORD_DROP);
    CHUNKS_EACH (chunk, side, range)
        write_chunk(playback, &wire, chunk, RECORD_FULL);
    send(playback);
}

static ChunkRange range_of(const Playback *playback, Box view) {
    Vec size = vec_sub(view.high, view.low), centre = vec_along(view.low, size, 0.5f);
    size = (Vec){CLAMP(size.x, 0, VIEW_MAX_M), CLAMP(size.y, 0, VIEW_MAX_M)};
    return chunks_under(playback->index.side,
                        (Box){vec_along(centre, size, -0.5f), vec_along(centre, size, 0.5f)});
}

bool playback_show(Playback *playback, uint32_t frame, Tick tick, Box view) {
    REQUIRE(frame < playback->index.frames);
    ChunkRange range = range_of(playback, view);
    bool ready = !playback->error && advance(playback, frame, 0);
    for (int row = range.top; row <= range.bottom && !playback->error; row++)
        ready &= advance(playback, frame, recording_part_of_row(row));
    if (!ready)
        return false;
    if (!playback->seeing || tick / TICKS_PER_S != playback->tick / TICKS_PER_S)
        send_overview(playback, tick);
    send_snapshot(playback, frame, tick, range);
    if (playback->table_due)
        send_table(playback);
    playback->seeing = true;
    playback->tick = tick;
    playback->range = range;
    return true;
}

void playback_prefetch(const Playback *playback, uint32_t frame, Box view) {
    const PlaybackHooks *hooks = &playback->hooks;
    ChunkRange range = range_of(playback, view);
    if (frame >= playback->index.frames)
        return;
    hooks->read(hooks->context, part_range(playback, frame, 0), NULL);
    for (int row = range.top; row <= range.bottom; row++)
        hooks->read(hooks->context, part_range(playback, frame, recording_part_of_row(row)), NULL);
}

void playback_receive(Playback *playback, Span message) {
    Wire wire = wire_reader(message);
    if (message_type(&wire) != CLIENT_WHO)
        return;
    Seats asked = {0};
    SeatNames known = {0};
    who_wire(&wire, &asked);
    LIST_EACH (seat, &asked)
        if (*seat < playback->names.count && playback->names.items[*seat].seat != SEAT_NONE)
            *LIST_PUSH(&known) = playback->names.items[*seat];
    send_names(playback, &known);
    LIST_FREE(&asked);
    LIST_FREE(&known);
}

#include "gateway/sessions/crowd_message.h"

static void count_more(CrowdWriter *writer, const Viewport *viewport) {
    LIST_EACH (entry, &viewport->chunks) {
        const CachedChunk *chunk = &writer->assembler->chunk_cache->chunks.items[entry->chunk];
        size_t more = chunk->layers[CHUNK_DETAIL].state.avatars.count -
                      chunk_cache_sent(chunk, CHUNK_DETAIL)->state.avatars.count;
        if (entry->detailed && more > 0)
            *LIST_PUSH(&writer->counts) = (CrowdCount){entry->chunk, (uint32_t)more};
    }
}

static void put_extra(CrowdWriter *writer, ChunkId chunk, Track track, bool is_avatar) {
    ChunkState state = {0};
    *(is_avatar ? &state.avatars : &state.entities) = (Tracks){&track, 1, 1};
    chunk_state_full(&writer->body, CHUNK_DETAIL, &state);
    Wire wire = wire_writer(&writer->message);
    chunk_record_wire(&wire,
                      &(ChunkRecord){chunk, CHUNK_DETAIL, RECORD_FULL, span_of(&writer->body)});
}

/* The avatar is the last of a seat's, and goes however many entities come before it. */
static void put_hidden(CrowdWriter *writer, Seat seat) {
    unsigned entities = 0;
    for (const HiddenTrack *each = NULL; (each = crowd_hidden(writer->crowd, seat, each));)
        if (each->is_avatar || ++entities < CROWD_EXTRAS_MAX / 2)
            put_extra(writer, each->chunk, each->track, each->is_avatar);
}

static bool is_in_view(const CrowdWriter *writer, const Viewport *viewport, uint32_t seat) {
    LIST_EACH (entry, &viewport->chunks) {
        const CachedChunk *chunk = &writer->assembler->chunk_cache->chunks.items[entry->chunk];
        if (entry->detailed && tracks_find(&chunk->layers[CHUNK_DETAIL].state.avatars, seat))
            return true;
    }
    return false;
}

static void put_friend(CrowdWriter *writer, const Session *session) {
    Seat seat = session->friend;
    const AvatarState *state = tick_assembler_avatar(writer->assembler, seat);
    SeatName seat_name = name_table_find(&writer->broadcasts->names, seat);
    int side = writer->assembler->chunk_cache->side;
    if (is_in_view(writer, &session->viewport, seat)) {
        put_hidden(writer, seat);
    } else if (state && seat_name.seat != SEAT_NONE && chunks_cover(side, state->motion.place)) {
        Track track;
        detail_track_set(&track, seat, state->motion.place, 0, seat_name.tenancy);
        put_extra(writer, chunk_at(side, state->motion.place), track, true);
    }
}

bool crowd_message_write(CrowdWriter *writer, Session *session) {
    const BroadcastCache *broadcasts = writer->broadcasts;
    SentState *sent = &session->sent;
    /* A small map names no seats, so a friend can be found only by asking. */
    bool offering = !session->takes_crowd && !sent->crowd_offered &&
                    (broadcasts->update.avatars > crowd_shown(&broadcasts->world) ||
                     session->view.wants & WANT_SMALL_MAP);
    if (!offering && !session->takes_crowd)
        return false;
    sent->crowd_offered = true;

    writer->counts.count = writer->message.count = 0;
    if (writer->crowd->hidden.count > 0)
        count_more(writer, &session->viewport);
    bool has_more = writer->counts.count > 0;
    bool repeats = has_more && sent->has_more && sent->tick % TICKS_PER_CENSUS != 0;
    sent->has_more = has_more;
    Wire wire = message_start(wire_writer(&writer->message), SERVER_CROWD);
    crowd_counts_wire(&wire, &writer->counts, &repeats);

    size_t start = writer->message.count;
    put_hidden(writer, session->seat);
    if (session->friend != SEAT_NONE && session->friend != session->seat)
        put_friend(writer, session);
    return offering || has_more || writer->message.count > start;
}

void crowd_writer_free(CrowdWriter *writer) {
    LIST_FREE(&writer->message);
    LIST_FREE(&writer->counts);
    LIST_FREE(&writer->body);
}

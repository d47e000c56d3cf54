#include "gateway/album.h"

#include "proto/feed.h"

enum {
    LINGER_ROUNDS = 15,   /* a chunk stays watched after the last look, in case of another */
    REST_ROUNDS = 2,      /* and then unwatched, so that the shards notice and start afresh */
    PATIENCE_ROUNDS = 30, /* for a full copy to come */
    FLOCK_DELTAS_PER_CHECKSUM = 16,
};

static void free_chunks(Album *album) {
    LIST_EACH (chunk, &album->chunks) {
        for (int kind = 0; kind < PICTURE_KIND_COUNT; kind++) {
            picture_free(&chunk->pictures[kind].picture);
            LIST_FREE(&chunk->pictures[kind].delta);
            LIST_FREE(&chunk->pictures[kind].full);
        }
    }
}

void album_reset(Album *album, int side) {
    free_chunks(album);
    album->side = side;
    album->round = REST_ROUNDS;
    album->watched.count = 0;
    LIST_ZERO(&album->chunks, (size_t)side * (size_t)side);
    summaries_update(&album->summaries, side, &(News){0});
}

void album_free(Album *album) {
    free_chunks(album);
    LIST_FREE(&album->chunks);
    LIST_FREE(&album->watched);
    LIST_FREE(&album->body);
    summaries_free(&album->summaries);
    picture_free(&album->drawing);
}

static void set_watched(const Album *album, AlbumChunk *chunk, bool watched) {
    chunk->watched = watched;
    chunk->switched_in = album->round;
    chunk->source = 0;
}

void album_lose_animals(Album *album) {
    LIST_EACH (chunk, &album->chunks)
        set_watched(album, chunk, chunk->watched);
}

/* A shard starts a chunk afresh for a new watcher, so stop watching for a moment. */
static void repair(Album *album, ChunkId id, const char *why) {
    outbox_log(album->log, LOG_WARNING, "chunk %u %s; asking for it afresh", id, why);
    set_watched(album, &album->chunks.items[id], false);
    album->repairs++;
}

static void keep_bytes(Bytes *kept, Span bytes) {
    kept->count = 0;
    bytes_append(kept, bytes.data, bytes.size);
}

void album_apply(Album *album, NodeId from, const Record *record, Span bytes) {
    if (record->chunk >= album->chunks.count || !album->chunks.items[record->chunk].watched)
        return;
    AlbumChunk *chunk = &album->chunks.items[record->chunk];
    if (record->action == RECORD_DROP) {
        /* It may be from a new owner that has yet to hear what is watched. */
        if (chunk->source != 0)
            set_watched(album, chunk, true);
        return;
    }
    if (record->action == RECORD_DELTA && chunk->source != from) {
        repair(album, record->chunk, "got a delta with nothing to apply it to");
        return;
    }

    SharedPicture *shared = &chunk->pictures[PICTURE_ANIMALS];
    Applied applied = picture_apply(&shared->picture, record);
    if (applied == APPLY_MISMATCH || applied == APPLY_MALFORMED) {
        repair(album, record->chunk,
               applied == APPLY_MISMATCH ? "failed its checksum" : "got a malformed record");
        return;
    }
    chunk->source = from;
    shared->version++;
    if (record->action == RECORD_DELTA) {
        keep_bytes(&shared->delta, bytes);
    } else {
        keep_bytes(&shared->full, bytes);
        shared->full_version = shared->version;
        shared->delta.count = 0;
    }
}

void album_miss(Album *album, NodeId from, const Record *record) {
    if (record->chunk < album->chunks.count && album->chunks.items[record->chunk].source == from)
        repair(album, record->chunk, "missed a record that came late");
}

static void write_record(Bytes *out, Record record) {
    out->count = 0;
    Wire wire = wire_writer(out);
    record_wire(&wire, &record);
}

static void draw_flocks(Album *album, ChunkId id, SharedPicture *shared) {
    summaries_draw(&album->summaries, id, &shared->picture.flocks, &album->drawing.flocks);
    bool checked = (shared->version + id) % FLOCK_DELTAS_PER_CHECKSUM == 0;
    TrackDelta delta =
        picture_delta(&album->body, PICTURE_FLOCKS, &shared->picture, &album->drawing, checked);
    if (!delta.changed && shared->version != 0)
        return;
    SWAP(shared->picture, album->drawing);
    shared->version++;
    write_record(&shared->delta, (Record){id, PICTURE_FLOCKS, RECORD_DELTA, span_of(&album->body)});
}

const AlbumChunk *album_want(Album *album, ChunkId id) {
    AlbumChunk *chunk = &album->chunks.items[id];
    chunk->wanted_until = album->round + LINGER_ROUNDS;
    if (chunk->flock_edition != album->summaries.edition) {
        chunk->flock_edition = album->summaries.edition;
        draw_flocks(album, id, &chunk->pictures[PICTURE_FLOCKS]);
    }
    return chunk;
}

Span album_record(Album *album, ChunkId chunk, PictureKind kind, uint32_t version) {
    SharedPicture *shared = &album->chunks.items[chunk].pictures[kind];
    if (version != 0 && version + 1 == shared->version && shared->delta.count > 0)
        return span_of(&shared->delta);
    if (shared->full_version != shared->version) {
        shared->full_version = shared->version;
        picture_full(&album->body, kind, &shared->picture);
        write_record(&shared->full, (Record){chunk, kind, RECORD_FULL, span_of(&album->body)});
    }
    return span_of(&shared->full);
}

void album_end_round(Album *album) {
    album->watched.count = 0;
    for (ChunkId id = 0; id < album->chunks.count; id++) {
        AlbumChunk *chunk = &album->chunks.items[id];
        bool wanted = album->round < chunk->wanted_until;
        uint32_t rounds = album->round - chunk->switched_in;
        if (wanted != chunk->watched && (chunk->watched || rounds >= REST_ROUNDS))
            set_watched(album, chunk, wanted);
        else if (chunk->watched && chunk->source == 0 && rounds >= PATIENCE_ROUNDS)
            repair(album, id, "was not sent");
        if (chunk->watched)
            bit_set(&album->watched, id);
        /* A delta goes out with one tick only, which lets a swarm's bots share their decoding. */
        for (int kind = 0; kind < PICTURE_KIND_COUNT; kind++)
            chunk->pictures[kind].delta.count = 0;
    }
    album->round++;
}

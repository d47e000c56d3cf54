#include "gateway/gallery.h"

#include "proto/feed.h"

enum {
    LINGER_ROUNDS = 15,   /* a chunk stays watched after the last look, in case of another */
    REST_ROUNDS = 2,      /* and then unwatched, so that the shards notice and start afresh */
    PATIENCE_ROUNDS = 30, /* for a full copy to come */
    FLOCK_DELTAS_PER_CHECKSUM = 16,
};

static void free_chunks(Gallery *gallery) {
    LIST_EACH (chunk, &gallery->chunks) {
        for (int kind = 0; kind < PICTURE_KIND_COUNT; kind++) {
            picture_free(&chunk->pictures[kind].picture);
            LIST_FREE(&chunk->pictures[kind].delta);
            LIST_FREE(&chunk->pictures[kind].full);
        }
    }
}

void gallery_reset(Gallery *gallery, int side) {
    free_chunks(gallery);
    gallery->side = side;
    gallery->round = REST_ROUNDS;
    gallery->watched.count = 0;
    LIST_ZERO(&gallery->chunks, (size_t)side * (size_t)side);
    summaries_update(&gallery->summaries, side, &(News){0});
}

void gallery_free(Gallery *gallery) {
    free_chunks(gallery);
    LIST_FREE(&gallery->chunks);
    LIST_FREE(&gallery->watched);
    LIST_FREE(&gallery->body);
    summaries_free(&gallery->summaries);
    picture_free(&gallery->drawing);
}

static void set_watched(const Gallery *gallery, GalleryChunk *chunk, bool watched) {
    chunk->watched = watched;
    chunk->switched_in = gallery->round;
    chunk->source = 0;
}

void gallery_lose_animals(Gallery *gallery) {
    LIST_EACH (chunk, &gallery->chunks)
        set_watched(gallery, chunk, chunk->watched);
}

/* A shard starts a chunk afresh for a new watcher, so stop watching for a moment. */
static void repair(Gallery *gallery, ChunkId id, const char *why) {
    outbox_log(gallery->log, LOG_WARNING, "chunk %u %s; asking for it afresh", id, why);
    set_watched(gallery, &gallery->chunks.items[id], false);
    gallery->repairs++;
}

static void keep_bytes(Bytes *kept, Span bytes) {
    kept->count = 0;
    bytes_append(kept, bytes.data, bytes.size);
}

void gallery_apply(Gallery *gallery, NodeId from, const Record *record, Span bytes) {
    if (record->chunk >= gallery->chunks.count || !gallery->chunks.items[record->chunk].watched)
        return;
    GalleryChunk *chunk = &gallery->chunks.items[record->chunk];
    if (record->action == RECORD_DROP) {
        if (chunk->source == from)
            set_watched(gallery, chunk, true);
        return;
    }
    if (record->action == RECORD_DELTA && chunk->source != from) {
        repair(gallery, record->chunk, "got a delta with nothing to apply it to");
        return;
    }

    SharedPicture *shared = &chunk->pictures[PICTURE_ANIMALS];
    Applied applied = picture_apply(&shared->picture, record);
    if (applied == APPLY_MISMATCH || applied == APPLY_MALFORMED) {
        repair(gallery, record->chunk,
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

void gallery_miss(Gallery *gallery, NodeId from, const Record *record) {
    if (record->chunk < gallery->chunks.count &&
        gallery->chunks.items[record->chunk].source == from)
        repair(gallery, record->chunk, "missed a record that came late");
}

static void write_record(Bytes *out, Record record) {
    out->count = 0;
    Wire wire = wire_writer(out);
    record_wire(&wire, &record);
}

static void draw_flocks(Gallery *gallery, ChunkId id, SharedPicture *shared) {
    summaries_draw(&gallery->summaries, id, &shared->picture.flocks, &gallery->drawing.flocks);
    bool checked = (shared->version + id) % FLOCK_DELTAS_PER_CHECKSUM == 0;
    TrackDelta delta =
        picture_delta(&gallery->body, PICTURE_FLOCKS, &shared->picture, &gallery->drawing, checked);
    if (!delta.changed && shared->version != 0)
        return;
    SWAP(shared->picture, gallery->drawing);
    shared->version++;
    write_record(&shared->delta,
                 (Record){id, PICTURE_FLOCKS, RECORD_DELTA, span_of(&gallery->body)});
}

const GalleryChunk *gallery_want(Gallery *gallery, ChunkId id) {
    GalleryChunk *chunk = &gallery->chunks.items[id];
    chunk->wanted_until = gallery->round + LINGER_ROUNDS;
    if (chunk->flock_edition != gallery->summaries.edition) {
        chunk->flock_edition = gallery->summaries.edition;
        draw_flocks(gallery, id, &chunk->pictures[PICTURE_FLOCKS]);
    }
    return chunk;
}

Span gallery_record(Gallery *gallery, ChunkId chunk, PictureKind kind, uint32_t version) {
    SharedPicture *shared = &gallery->chunks.items[chunk].pictures[kind];
    if (version != 0 && version + 1 == shared->version && shared->delta.count > 0)
        return span_of(&shared->delta);
    if (shared->full_version != shared->version) {
        shared->full_version = shared->version;
        picture_full(&gallery->body, kind, &shared->picture);
        write_record(&shared->full, (Record){chunk, kind, RECORD_FULL, span_of(&gallery->body)});
    }
    return span_of(&shared->full);
}

void gallery_end_round(Gallery *gallery) {
    gallery->watched.count = 0;
    for (ChunkId id = 0; id < gallery->chunks.count; id++) {
        GalleryChunk *chunk = &gallery->chunks.items[id];
        bool wanted = gallery->round < chunk->wanted_until;
        uint32_t rounds = gallery->round - chunk->switched_in;
        if (wanted != chunk->watched && (chunk->watched || rounds >= REST_ROUNDS))
            set_watched(gallery, chunk, wanted);
        else if (chunk->watched && chunk->source == 0 && rounds >= PATIENCE_ROUNDS)
            repair(gallery, id, "was not sent");
        if (chunk->watched)
            bit_set(&gallery->watched, id);
    }
    gallery->round++;
}

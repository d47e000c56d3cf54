#include "common/view/mirror.h"

static Gallery *gallery_of(Mirror *mirror) {
    return mirror->shared ? mirror->shared : &mirror->own;
}

static const Picture **picture_of(SeenChunk *seen, PictureKind kind) {
    return kind == PICTURE_ANIMALS ? &seen->animals : &seen->flocks;
}

static SeenChunk *find(Mirror *mirror, ChunkId chunk) {
    LIST_EACH (seen, &mirror->chunks)
        if (seen->chunk == chunk)
            return seen;
    return NULL;
}

static void release(Mirror *mirror, SeenChunk *seen, PictureKind kind) {
    if (*picture_of(seen, kind))
        gallery_release(gallery_of(mirror), seen->chunk, kind);
    *picture_of(seen, kind) = NULL;
}

static void drop(Mirror *mirror, SeenChunk *seen, PictureKind kind) {
    release(mirror, seen, kind);
    if (!seen->animals && !seen->flocks)
        *seen = mirror->chunks.items[--mirror->chunks.count];
}

static void hold(Mirror *mirror, SeenChunk *seen, const Record *record) {
    if (!seen) {
        seen = LIST_PUSH(&mirror->chunks);
        *seen = (SeenChunk){.chunk = record->chunk};
    }
    *picture_of(seen, record->kind) = gallery_hold(gallery_of(mirror), record->chunk, record->kind);
}

static bool apply(Mirror *mirror, const Record *record, Tick tick) {
    SeenChunk *seen = find(mirror, record->chunk);
    if (record->action == RECORD_DROP) {
        if (seen)
            drop(mirror, seen, record->kind);
        return true;
    }
    if (!seen || !*picture_of(seen, record->kind)) {
        if (record->action == RECORD_DELTA)
            return false;
        hold(mirror, seen, record);
    }
    Applied applied = gallery_apply(gallery_of(mirror), record, tick);
    mirror->verified += applied == APPLIED_AND_VERIFIED;
    mirror->mismatches += applied == APPLY_MISMATCH;
    return applied != APPLY_MALFORMED;
}

bool mirror_read(Mirror *mirror, Wire *records, const Layout *layout, Tick tick) {
    while (wire_has_more(records)) {
        Record record = {0};
        record_wire(records, &record);
        if (records->failed || record.chunk >= layout_chunk_count(layout) ||
            !apply(mirror, &record, tick))
            return false;
    }
    return wire_done(records);
}

void mirror_reset(Mirror *mirror, Gallery *shared) {
    LIST_EACH (seen, &mirror->chunks) {
        release(mirror, seen, PICTURE_ANIMALS);
        release(mirror, seen, PICTURE_FLOCKS);
    }
    mirror->chunks.count = 0;
    mirror->shared = shared;
}

void mirror_free(Mirror *mirror) {
    mirror_reset(mirror, NULL);
    gallery_free(&mirror->own);
    LIST_FREE(&mirror->chunks);
}

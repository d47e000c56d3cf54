#include "common/view/gallery.h"

typedef struct Exhibit {
    uint64_t stale_at; /* the first tick whose record is news to it */
    Tick changed_at;
    uint32_t holders;
    Picture picture;
} Exhibit;

static size_t index_of(ChunkId chunk, PictureKind kind) {
    return (size_t)chunk * PICTURE_KIND_COUNT + kind;
}

const Picture *gallery_hold(Gallery *gallery, ChunkId chunk, PictureKind kind) {
    size_t index = index_of(chunk, kind);
    while (gallery->exhibits.count <= index)
        *LIST_PUSH(&gallery->exhibits) = NULL;
    Exhibit **exhibit = &gallery->exhibits.items[index];
    if (!*exhibit)
        *exhibit = NEW(Exhibit, 1);
    (*exhibit)->holders++;
    return &(*exhibit)->picture;
}

void gallery_release(Gallery *gallery, ChunkId chunk, PictureKind kind) {
    Exhibit **exhibit = &gallery->exhibits.items[index_of(chunk, kind)];
    if (--(*exhibit)->holders > 0)
        return;
    picture_free(&(*exhibit)->picture);
    free(*exhibit);
    *exhibit = NULL;
}

static bool same_tracks(const Tracks *a, const Tracks *b) {
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

static bool same_picture(const Picture *a, const Picture *b) {
    return same_tracks(&a->sheep, &b->sheep) && same_tracks(&a->dogs, &b->dogs) &&
           same_tracks(&a->flocks, &b->flocks);
}

Applied gallery_apply(Gallery *gallery, const Record *record, Tick since, Tick tick) {
    Exhibit *exhibit = gallery->exhibits.items[index_of(record->chunk, record->kind)];
    if (tick < exhibit->stale_at)
        return APPLIED;
    exhibit->stale_at = (uint64_t)tick + 1;

    if (record->action == RECORD_DELTA) {
        /* A client that skipped snapshots is sent a delta later than the others were, if that is
         * the only change that it missed. Any change made here meanwhile was that very one. */
        if (exhibit->changed_at > since)
            return APPLIED;
        exhibit->changed_at = tick;
        return picture_apply(&exhibit->picture, record);
    }
    Applied applied = picture_apply(&gallery->spare, record);
    if (!same_picture(&gallery->spare, &exhibit->picture)) {
        SWAP(gallery->spare, exhibit->picture);
        exhibit->changed_at = tick;
    }
    return applied;
}

void gallery_free(Gallery *gallery) {
    LIST_EACH (exhibit, &gallery->exhibits)
        REQUIRE(!*exhibit);
    LIST_FREE(&gallery->exhibits);
    picture_free(&gallery->spare);
}

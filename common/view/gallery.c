#include "common/view/gallery.h"

typedef struct Exhibit {
    uint64_t stale_at; /* the first tick whose record is news to it */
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

Applied gallery_apply(Gallery *gallery, const Record *record, Tick tick) {
    Exhibit *exhibit = gallery->exhibits.items[index_of(record->chunk, record->kind)];
    if (tick < exhibit->stale_at)
        return APPLIED;
    exhibit->stale_at = (uint64_t)tick + 1;
    return picture_apply(&exhibit->picture, record);
}

void gallery_free(Gallery *gallery) {
    LIST_EACH (exhibit, &gallery->exhibits)
        REQUIRE(!*exhibit);
    LIST_FREE(&gallery->exhibits);
}

#include "gateway/viewport.h"

#include "common/sim/vec.h"

enum {
    EDGE_SLACK_M = 2, /* a chunk is kept until it is this far out of view */
    FAVOUR_M = 8,     /* a detailed chunk gives way only to one that is this much nearer */
    SHEEP_SLACK = 48, /* the room that a chunk must leave under the limit to become detailed */
    STEPS_PER_M = 16,
    CHUNK_ID_BITS = 16,
};
_Static_assert(CHUNKS_MAX <= 1 << CHUNK_ID_BITS, "a chunk's id breaks ties in its nearness");

static Box view_box(const View *view, Vec centre, float margin_m) {
    Vec half = {(float)MAX(view->width_m, VIEW_MIN_M) / 2 + margin_m,
                (float)MAX(view->height_m, VIEW_MIN_M) / 2 + margin_m};
    return (Box){vec_sub(centre, half), vec_add(centre, half)};
}

static bool range_holds(ChunkRange range, int side, ChunkId chunk) {
    int column = (int)chunk % side, row = (int)chunk / side;
    return column >= range.left && column <= range.right && row >= range.top && row <= range.bottom;
}

static void move_range(Viewport *viewport, int side, const View *view, Vec centre) {
    bool fresh = viewport->panes.count == 0;
    ChunkRange old = viewport->range, range = chunks_under(side, view_box(view, centre, 0));
    if (!fresh) {
        ChunkRange widest = chunks_under(side, view_box(view, centre, EDGE_SLACK_M));
        range = (ChunkRange){CLAMP(old.left, widest.left, range.left),
                             CLAMP(old.top, widest.top, range.top),
                             CLAMP(old.right, range.right, widest.right),
                             CLAMP(old.bottom, range.bottom, widest.bottom)};
        if (memcmp(&range, &old, sizeof range) == 0)
            return;
    }
    viewport->range = range;

    size_t kept = 0;
    LIST_EACH (pane, &viewport->panes) {
        if (range_holds(range, side, pane->chunk))
            viewport->panes.items[kept++] = *pane;
        else
            *LIST_PUSH(&viewport->gone) = *pane;
    }
    viewport->panes.count = kept;
    CHUNKS_EACH (chunk, side, range) {
        if (fresh || !range_holds(old, side, chunk))
            *LIST_PUSH(&viewport->panes) =
                (Pane){.chunk = chunk, .corner = chunk_corner(side, chunk)};
    }
}

/* Sorts the panes, and returns the nearness of the farthest that always goes. They are nearly in
 * order from last time, which suits an insertion sort. */
static uint32_t rank_panes(Viewport *viewport, Vec focus) {
    uint32_t nearest[VIEW_CHUNKS_ALWAYS];
    memset(nearest, 0xff, sizeof nearest);
    Pane *panes = viewport->panes.items;
    for (size_t i = 0; i < viewport->panes.count; i++) {
        Pane pane = panes[i];
        Box ground = {pane.corner, vec_add(pane.corner, (Vec){CHUNK_M, CHUNK_M})};
        float distance_m = box_distance(ground, focus);
        pane.nearness = (uint32_t)(distance_m * STEPS_PER_M) << CHUNK_ID_BITS | pane.chunk;
        pane.rank = pane.nearness + (pane.detailed ? 0 : FAVOUR_M * STEPS_PER_M << CHUNK_ID_BITS);

        uint32_t carried = pane.nearness;
        for (int place = 0; place < VIEW_CHUNKS_ALWAYS; place++) {
            uint32_t farther = MAX(nearest[place], carried);
            nearest[place] = MIN(nearest[place], carried);
            carried = farther;
        }
        size_t at = i;
        for (; at > 0 && panes[at - 1].rank > pane.rank; at--)
            panes[at] = panes[at - 1];
        panes[at] = pane;
    }
    return nearest[VIEW_CHUNKS_ALWAYS - 1];
}

static uint32_t sheep_in(const AlbumChunk *chunk) {
    return (uint32_t)chunk->pictures[PICTURE_ANIMALS].picture.sheep.count;
}

/* A chunk that does not fit is passed over for thinner ones behind it, which fills the limit. */
static void choose_detail(Viewport *viewport, Album *album, uint32_t always) {
    uint32_t total = 0;
    LIST_EACH (pane, &viewport->panes) {
        const AlbumChunk *chunk = album_want(album, pane->chunk);
        if (pane->nearness <= always && chunk->source != 0)
            total += sheep_in(chunk);
    }
    LIST_EACH (pane, &viewport->panes) {
        const AlbumChunk *chunk = &album->chunks.items[pane->chunk];
        if (pane->nearness <= always || chunk->source == 0) {
            pane->detailed = chunk->source != 0;
            continue;
        }
        uint32_t sheep = sheep_in(chunk);
        uint32_t limit = VIEW_SHEEP_MAX - (pane->detailed ? 0 : SHEEP_SLACK);
        pane->detailed = sheep == 0 || total + sheep <= limit;
        total += pane->detailed ? sheep : 0;
    }
    viewport->sheep = total;
}

void viewport_aim(Viewport *viewport, Album *album, const View *view, const Vec *dog) {
    float edge_m = (float)(album->side * CHUNK_M);
    Vec centre = view->has_centre ? view->centre : dog ? *dog : (Vec){edge_m / 2, edge_m / 2};
    centre = (Vec){CLAMP(centre.x, 0, edge_m), CLAMP(centre.y, 0, edge_m)};
    bool dog_in_view = dog && box_distance(view_box(view, centre, 0), *dog) == 0;

    viewport->gone.count = 0;
    move_range(viewport, album->side, view, centre);
    uint32_t always = rank_panes(viewport, dog_in_view ? *dog : centre);
    choose_detail(viewport, album, always);
}

static void drop(Pane *pane, PictureKind kind, Wire *wire) {
    if (pane->held[kind] != 0)
        record_wire(wire, &(Record){.chunk = pane->chunk, .kind = kind, .action = RECORD_DROP});
    pane->held[kind] = 0;
}

static void update(Pane *pane, PictureKind kind, Album *album, Wire *wire) {
    uint32_t version = album->chunks.items[pane->chunk].pictures[kind].version;
    if (pane->held[kind] == version)
        return;
    Span record = album_record(album, pane->chunk, kind, pane->held[kind]);
    bytes_append(wire->out, record.data, record.size);
    pane->held[kind] = version;
}

void viewport_write(Viewport *viewport, Album *album, Wire *wire) {
    LIST_EACH (pane, &viewport->gone) {
        drop(pane, PICTURE_ANIMALS, wire);
        drop(pane, PICTURE_FLOCKS, wire);
    }
    LIST_EACH (pane, &viewport->panes) {
        if (pane->detailed)
            update(pane, PICTURE_ANIMALS, album, wire);
        else
            drop(pane, PICTURE_ANIMALS, wire);
        update(pane, PICTURE_FLOCKS, album, wire);
    }
}

void viewport_keep(const Viewport *viewport, Album *album) {
    LIST_EACH (pane, &viewport->panes)
        album_want(album, pane->chunk);
}

void viewport_clear(Viewport *viewport) {
    viewport->panes.count = viewport->gone.count = 0;
}

void viewport_free(Viewport *viewport) {
    LIST_FREE(&viewport->panes);
    LIST_FREE(&viewport->gone);
}

/* viewport.h: which chunks one player is sent, and which versions of them it holds.
 * Every chunk in view goes as flock summaries, and the nearest go as animals too, up to
 * VIEW_SHEEP_MAX sheep. Both edges are sticky, since each change costs a full copy. */
#pragma once

#include "gateway/album.h"

enum {
    VIEW_MIN_M = 2 * CHUNK_M, /* a smaller view is widened, so that it holds the nearest chunks */
    VIEW_CHUNKS_ALWAYS = 4,
};

typedef struct {
    ChunkId chunk;
    Vec corner;
    bool detailed;                     /* its animals are sent */
    uint32_t nearness, rank;           /* lower is nearer; the rank favours what is detailed */
    uint32_t held[PICTURE_KIND_COUNT]; /* the versions that the player has; 0 for none */
} Pane;

typedef struct {
    ChunkRange range;
    LIST(Pane) panes; /* in order of rank */
    LIST(Pane) gone;  /* what the last aim left out */
    uint32_t sheep;   /* in the detailed panes */
} Viewport;

/* Chooses the chunks for one snapshot. `dog` is null for somebody who has none. */
void viewport_aim(Viewport *viewport, Album *album, const View *view, const Vec *dog);

/* Writes the records that bring the player up to the last aim. */
void viewport_write(Viewport *viewport, Album *album, Wire *wire);

/* Keeps its chunks watched through a snapshot that is skipped. */
void viewport_keep(const Viewport *viewport, Album *album);

/* The player holds nothing. */
void viewport_clear(Viewport *viewport);
void viewport_free(Viewport *viewport);

/* chunks.h: the square grid of chunks that covers a valley, `side` of them along each edge. */
#pragma once

#include "proto/base/units.h"

typedef LIST(ChunkId) ChunkIds;

typedef struct {
    Vec low, high;
} Box;

static inline bool boxes_touch(Box a, Box b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

static inline bool chunks_cover(int side, Vec place) {
    float size_m = (float)(side * CHUNK_M);
    return place.x >= 0 && place.x < size_m && place.y >= 0 && place.y < size_m;
}

/* The row or column of chunks at a coordinate; the nearest, if it lies outside. */
static inline int chunk_line(int side, float metres) {
    int line = (int)(metres * (1.0f / CHUNK_M));
    return CLAMP(line, 0, side - 1);
}

static inline ChunkId chunk_at(int side, Vec place) {
    return (ChunkId)(chunk_line(side, place.y) * side + chunk_line(side, place.x));
}

static inline bool chunk_holds(int side, ChunkId chunk, Vec place) {
    return chunks_cover(side, place) && chunk_at(side, place) == chunk;
}

static inline Vec chunk_corner(int side, ChunkId chunk) {
    int column = (int)chunk % side, row = (int)chunk / side;
    return (Vec){(float)(column * CHUNK_M), (float)(row * CHUNK_M)};
}

/* A rectangle of chunks, edges included. */
typedef struct {
    int left, top, right, bottom;
} ChunkRange;

static inline ChunkRange chunks_under(int side, Box box) {
    return (ChunkRange){chunk_line(side, box.low.x), chunk_line(side, box.low.y),
                        chunk_line(side, box.high.x), chunk_line(side, box.high.y)};
}

static inline ChunkId chunk_after(int side, ChunkRange range, ChunkId chunk) {
    REQUIRE(side > 0);
    bool row_ends = (int)chunk % side == range.right;
    return chunk + (ChunkId)(row_ends ? side - range.right + range.left : 1);
}

/* Declares `chunk` as each chunk of a range in turn, row by row. */
#define CHUNKS_EACH(chunk, side, range)                                                            \
    for (ChunkId chunk = (ChunkId)((range).top * (side) + (range).left);                           \
         chunk <= (ChunkId)((range).bottom * (side) + (range).right);                              \
         chunk = chunk_after(side, range, chunk))

/* terrain.h: a layout's hedges, fences, ponds and trees, sorted by chunk for quick questions.
 * A chunk's ground is worked out when it is first asked for, so a shard keeps only its own. So even
 * a const Terrain belongs to one thread. */
#pragma once

#include "common/games/sheep/world/layout.h"

enum {
    CELL_M = 2, /* of the pressure grid and of the census */
    CHUNK_CELLS = CHUNK_M / CELL_M,
};

/* The neighbours that come after a cell in reading order. Every touching pair is met once. */
static const struct { int columns, rows; } CELLS_AHEAD[] = {{1, 0}, {-1, 1}, {0, 1}, {1, 1}};

#define WALL_REACH_M 2.5f /* from its surface, within which a sheep minds a wall */

typedef enum { WALL_HEDGE, WALL_OBSTACLE, WALL_EDGE } WallKind;

/* Everything within `radius_m` of a line, which for a pond or a tree has no length. */
typedef struct {
    Vec from, to;
    float radius_m;
    float per_length_squared; /* 0 if it has none */
    WallKind kind;
    Vec opening;    /* of a hedge: the middle of the nearest */
    float funnel_m; /* from there, within which the hedge turns sheep toward it */
} Wall;

static inline Box wall_box(const Wall *wall, float margin_m) {
    return (Box){
        {MIN(wall->from.x, wall->to.x) - margin_m, MIN(wall->from.y, wall->to.y) - margin_m},
        {MAX(wall->from.x, wall->to.x) + margin_m, MAX(wall->from.y, wall->to.y) + margin_m}};
}

/* What the sheep of one chunk can meet. */
typedef struct {
    bool known;
    bool touches_goal; /* a sheep that was here a tick ago may be home */
    LIST(Wall) walls;
    Vec fold;             /* the middle of the nearest, and the only one whose band can be here */
    LIST(Vec) gates;      /* in the band: just inside each gate that may be the nearest */
    uint8_t *disconnects; /* for each cell, a bit for each neighbour; null if no hedge is near */
} Ground;

typedef struct Terrain Terrain;

/* The layout must outlive it. */
Terrain *terrain_create(const Layout *layout);
void terrain_destroy(Terrain *terrain);

const Ground *terrain_ground(const Terrain *terrain, ChunkId chunk);
/* Frees that, until it is asked for again. */
void terrain_forget(Terrain *terrain, ChunkId chunk);

/* Whether `place` is on the ground with no wall within `clearance_m`, which is at most 16. */
bool terrain_is_clear(const Terrain *terrain, Vec place, float clearance_m);

/* For each cell of a chunk, in reading order: a bit for each of CELLS_AHEAD that is beyond a hedge
 * or fence. */
const uint8_t *terrain_partings(const Terrain *terrain, ChunkId chunk);

/* Whether a hedge or fence runs between two touching cells, numbered from the valley's corner. */
bool terrain_parts(const Terrain *terrain, int column, int row, int next_column, int next_row);

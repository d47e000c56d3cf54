/* terrain.h: a layout's hedges, fence, ponds and trees, sorted by chunk for quick questions. */
#pragma once

#include "proto/layout.h"

enum {
    CELL_M = 2, /* of the pressure grid and of the census */
    CHUNK_CELLS = CHUNK_M / CELL_M,
};

typedef struct Terrain Terrain;

/* The layout must outlive it. */
Terrain *terrain_create(const Layout *layout);
void terrain_destroy(Terrain *terrain);

/* Whether `place` is on the ground with no wall within `clearance_m`, which is at most 16. */
bool terrain_is_clear(const Terrain *terrain, Vec place, float clearance_m);

/* Whether a hedge or fence runs between two touching cells, numbered from the valley's corner. */
bool terrain_parts(const Terrain *terrain, int column, int row, int next_column, int next_row);

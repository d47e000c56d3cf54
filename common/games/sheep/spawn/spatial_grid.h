/* spatial_grid.h: round things on the ground, sorted by chunk, to ask how much room a place has. */
#pragma once

#include "common/games/sheep/world/layout.h"

#define SPOTS_SIGHT_M 64.0f

typedef struct {
    Vec place;
    float radius_m;
    uint32_t next; /* in its chunk, counted from 1 */
} GridCircle;

typedef struct {
    int side;
    float largest_m;      /* of their radii */
    LIST(uint32_t) first; /* by chunk, likewise */
    LIST(GridCircle) all;
} SpatialGrid;

void spatial_grid_reset(SpatialGrid *grid, int side);
void spatial_grid_add(SpatialGrid *grid, Vec place, float radius_m);
/* Takes out all but the first `count` that were added. */
void spatial_grid_truncate(SpatialGrid *grid, size_t count);
void spatial_grid_free(SpatialGrid *grid);

/* The distance to the nearest one's edge, or SPOTS_SIGHT_M if none is that near. */
float spatial_grid_room_m(const SpatialGrid *grid, Vec place);
/* Whether that is more than `needed_m`, which is quicker to find out on crowded ground. */
bool spatial_grid_have_room(const SpatialGrid *grid, Vec place, float needed_m);

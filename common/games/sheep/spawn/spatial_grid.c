#include "common/games/sheep/spawn/spatial_grid.h"

#include "common/math/vec.h"

#define ROUNDING_M 0.1f

void spatial_grid_reset(SpatialGrid *grid, int side) {
    grid->side = side;
    grid->largest_m = 0;
    grid->all.count = 0;
    LIST_ZERO(&grid->first, (size_t)(side * side));
}

void spatial_grid_add(SpatialGrid *grid, Vec place, float radius_m) {
    uint32_t *first = &grid->first.items[chunk_at(grid->side, place)];
    *LIST_PUSH(&grid->all) = (GridCircle){place, radius_m, *first};
    *first = (uint32_t)grid->all.count;
    grid->largest_m = MAX(grid->largest_m, radius_m);
}

void spatial_grid_truncate(SpatialGrid *grid, size_t count) {
    while (grid->all.count > count) {
        const GridCircle *last = &grid->all.items[--grid->all.count];
        grid->first.items[chunk_at(grid->side, last->place)] = last->next;
    }
}

void spatial_grid_free(SpatialGrid *grid) {
    LIST_FREE(&grid->first);
    LIST_FREE(&grid->all);
}

typedef struct {
    Vec place;
    float room_m;
    float too_little_m; /* at which the search ends */
} Search;

static void search_chunk(const SpatialGrid *grid, ChunkId chunk, Search *search) {
    float room_m = search->room_m;
    for (uint32_t next = grid->first.items[chunk]; next && room_m > search->too_little_m;) {
        const GridCircle *spot = &grid->all.items[next - 1];
        float gap_m = vec_distance(search->place, spot->place) - spot->radius_m;
        room_m = MIN(room_m, gap_m);
        next = spot->next;
    }
    search->room_m = room_m;
}

/* On crowded ground, what is in the place's own chunk rules most of the others out. */
static float find_room_m(const SpatialGrid *grid, Vec place, float too_little_m) {
    Search search = {place, SPOTS_SIGHT_M, too_little_m};
    ChunkId own = chunk_at(grid->side, place);
    search_chunk(grid, own, &search);
    float reach_m = MIN(search.room_m + grid->largest_m + ROUNDING_M, SPOTS_SIGHT_M);
    ChunkRange range = chunks_under(grid->side, box_around(place, reach_m));
    CHUNKS_EACH (chunk, grid->side, range) {
        if (chunk != own)
            search_chunk(grid, chunk, &search);
    }
    return search.room_m;
}

float spatial_grid_room_m(const SpatialGrid *grid, Vec place) {
    return find_room_m(grid, place, -INFINITY);
}

bool spatial_grid_have_room(const SpatialGrid *grid, Vec place, float needed_m) {
    return find_room_m(grid, place, needed_m) > needed_m;
}

#include "common/games/sheep/world/terrain.h"

#include "common/math/vec.h"

#define SAG_M 0.1f        /* how far a straight piece may stray from its circle */
#define FUNNEL_M 10.0f    /* of hedge on either side of an opening */
#define GATE_DEPTH_M 3.0f /* sheep aim this far in, so that they walk right through */
#define PIECE_M 16.0f     /* a longer wall would be listed in chunks that it only passes by */
#define EDGE_RADIUS_M 1.0f
#define CHUNK_DIAGONAL_M (1.415f * CHUNK_M)

/* One wall's place in one chunk's list. */
typedef struct {
    uint32_t wall;   /* among the layout's obstacles, and then among `walls` */
    uint32_t before; /* the chunk's previous listing, counted from 1; or 0 */
} Listing;

struct Terrain {
    const Layout *layout;
    size_t chunk_count;
    LIST(Wall) walls; /* but for the obstacles, which are many, and which the layout has */
    LIST(Listing) listings;
    uint32_t *last_listings; /* by ChunkId, counted from 1 */
    Ground *grounds;         /* by ChunkId */
};

static Vec cell_middle(int column, int row) {
    return (Vec){((float)column + 0.5f) * CELL_M, ((float)row + 0.5f) * CELL_M};
}

/* Each pair of touching cells is kept once, with the one that comes first in reading order. */
static unsigned parting_bit(int across, int down) {
    return 1u << (down * 3 + across - 1);
}

static unsigned cell_index(unsigned column, unsigned row) {
    return row % CHUNK_CELLS * CHUNK_CELLS + column % CHUNK_CELLS;
}

static void part_cell(Ground *ground, const Wall *wall, int column, int row) {
    for (size_t way = 0; way < COUNT_OF(CELLS_AHEAD); way++) {
        int across = CELLS_AHEAD[way].columns, down = CELLS_AHEAD[way].rows;
        Vec here = cell_middle(column, row), next = cell_middle(column + across, row + down);
        if (!lines_cross(wall->from, wall->to, here, next))
            continue;
        if (!ground->disconnects)
            ground->disconnects = NEW(uint8_t, (size_t)CHUNK_CELLS * CHUNK_CELLS);
        ground->disconnects[cell_index((unsigned)column, (unsigned)row)] |=
            parting_bit(across, down);
    }
}

static void part_cells(Ground *ground, const Wall *hedge, Vec corner) {
    Box box = wall_box(hedge, 2 * CELL_M);
    int left = (int)MAX(box.low.x, corner.x) / CELL_M, top = (int)MAX(box.low.y, corner.y) / CELL_M;
    int right = (int)MIN(box.high.x, corner.x + CHUNK_M - 1) / CELL_M;
    int bottom = (int)MIN(box.high.y, corner.y + CHUNK_M - 1) / CELL_M;
    for (int row = top; row <= bottom; row++)
        for (int column = left; column <= right; column++)
            part_cell(ground, hedge, column, row);
}

static Wall wall_at(const Terrain *terrain, size_t index) {
    size_t obstacles = terrain->layout->obstacles.count;
    if (index >= obstacles)
        return terrain->walls.items[index - obstacles];
    const Obstacle *obstacle = &terrain->layout->obstacles.items[index];
    return (Wall){.from = obstacle->centre,
                  .to = obstacle->centre,
                  .radius_m = obstacle->radius_m,
                  .kind = WALL_OBSTACLE};
}

static void list_wall(Terrain *terrain, size_t index) {
    int side = terrain->layout->side;
    REQUIRE(side > 0);
    Wall wall = wall_at(terrain, index);
    ChunkRange near = chunks_under(side, wall_box(&wall, wall.radius_m + WALL_REACH_M));
    CHUNKS_EACH (chunk, side, near) {
        *LIST_PUSH(&terrain->listings) = (Listing){(uint32_t)index, terrain->last_listings[chunk]};
        terrain->last_listings[chunk] = (uint32_t)terrain->listings.count;
    }
}

static void add_wall(Terrain *terrain, Wall wall) {
    Vec line = vec_sub(wall.to, wall.from);
    wall.per_length_squared = vec_dot(line, line) > 0 ? 1 / vec_dot(line, line) : 0;
    *LIST_PUSH(&terrain->walls) = wall;
    list_wall(terrain, terrain->layout->obstacles.count + terrain->walls.count - 1);
}

/* Straight pieces like `wall`, from its `from` round `centre`. Returns their end. */
static Vec add_arc(Terrain *terrain, Wall wall, Vec centre, float radians) {
    Vec spoke = vec_sub(wall.from, centre);
    int pieces = 1 + (int)(radians * sqrtf(vec_length(spoke) / (8 * SAG_M)));
    for (int piece = 1; piece <= pieces; piece++) {
        Vec turn = vec_bearing(radians * (float)piece / (float)pieces);
        wall.to = vec_add(centre, vec_turn(spoke, turn));
        add_wall(terrain, wall);
        wall.from = wall.to;
    }
    return wall.from;
}

/* The hedge between two openings is laid in halves, each leading to the nearer. */
static void add_ring(Terrain *terrain, Vec fold, const Ring *ring, const Vec *openings) {
    float to_hedge = (ring->opening_m + ring->thickness_m) / 2 / ring->radius_m;
    float half = MAX(TURN / 2 / (float)ring->opening_count - to_hedge, 0.0f);
    for (int index = 0; index < ring->opening_count; index++) {
        Vec spoke = vec_turn(openings[index], vec_bearing(to_hedge));
        Wall wall = {.from = vec_add(fold, spoke),
                     .radius_m = ring->thickness_m / 2,
                     .kind = WALL_HEDGE,
                     .opening = vec_add(fold, openings[index]),
                     .funnel_m = ring->opening_m / 2 + FUNNEL_M};
        wall.from = add_arc(terrain, wall, fold, half);
        wall.opening = vec_add(fold, openings[(index + 1) % ring->opening_count]);
        add_arc(terrain, wall, fold, half);
    }
}

static void add_hedge(Terrain *terrain, const Hedge *hedge) {
    Vec line = vec_sub(hedge->to, hedge->from);
    int pieces = 1 + (int)(vec_length(line) / PIECE_M);
    Wall wall = {.to = hedge->from, .radius_m = HEDGE_RADIUS_M, .kind = WALL_HEDGE};
    for (int piece = 1; piece <= pieces; piece++) {
        wall.from = wall.to;
        wall.to = vec_along(hedge->from, line, (float)piece / (float)pieces);
        float nearest_m = INFINITY;
        LIST_EACH (gap, &terrain->layout->gaps) {
            float apart_m = line_distance(wall.from, wall.to, gap->place);
            if (apart_m < nearest_m) {
                nearest_m = apart_m;
                wall.opening = gap->place;
                wall.funnel_m = gap->width_m / 2 + FUNNEL_M;
            }
        }
        add_wall(terrain, wall);
    }
}

static void find_fold(Ground *ground, const Layout *layout, ChunkId chunk) {
    const Ring *fence = &layout->rings.items[0];
    Vec middle = vec_along(chunk_corner(layout->side, chunk), (Vec){1, 1}, CHUNK_M / 2.0f);
    Vec fold = ground->fold = layout_fold_near(layout, middle), offset = vec_sub(middle, fold);
    if (box_distance(box_around(middle, CHUNK_M / 2.0f), fold) > fence->radius_m + layout->band_m)
        return;
    const Vec *gates = layout_openings(layout, 0);
    float nearest_m = VALLEY_MAX_M;
    for (int gate = 0; gate < fence->opening_count; gate++)
        nearest_m = MIN(nearest_m, vec_distance(offset, gates[gate]));
    for (int gate = 0; gate < fence->opening_count; gate++)
        if (vec_distance(offset, gates[gate]) <= nearest_m + CHUNK_DIAGONAL_M)
            *LIST_PUSH(&ground->gates) =
                vec_along(vec_add(fold, gates[gate]), vec_unit(gates[gate]), -GATE_DEPTH_M);
}

static void add_paddock(Terrain *terrain, const Paddock *paddock) {
    for (const Fence *fence = paddock->fences; fence < paddock->fences + paddock->fence_count;
         fence++)
        add_wall(terrain, (Wall){.from = fence->from,
                                 .to = fence->to,
                                 .radius_m = FENCE_RADIUS_M,
                                 .kind = WALL_HEDGE});
    Box box = paddock->bounds;
    const Vec corners[] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    for (size_t corner = 0; corner < COUNT_OF(corners); corner++)
        add_wall(terrain, (Wall){.from = corners[corner],
                                 .to = corners[(corner + 1) % COUNT_OF(corners)],
                                 .radius_m = FENCE_RADIUS_M,
                                 .kind = WALL_EDGE});
}

Terrain *terrain_create(const Layout *layout) {
    Terrain *terrain = NEW(Terrain, 1);
    size_t chunk_count = layout_chunk_count(layout);
    *terrain = (Terrain){layout, chunk_count, .last_listings = NEW(uint32_t, chunk_count),
                         .grounds = NEW(Ground, chunk_count)};
    LIST_EACH (fold, &layout->folds)
        for (size_t ring = 0; !layout_is_pasture(layout) && ring < layout->rings.count; ring++)
            add_ring(terrain, *fold, &layout->rings.items[ring], layout_openings(layout, ring));
    LIST_EACH (hedge, &layout->hedges)
        add_hedge(terrain, hedge);
    for (size_t obstacle = 0; obstacle < layout->obstacles.count; obstacle++)
        list_wall(terrain, obstacle);
    if (layout_is_field(layout)) {
        add_paddock(terrain, &layout->paddock);
        return terrain;
    }
    Vec centre = layout_centre(layout);
    Vec east = vec_add(centre, (Vec){layout->radius_m - VERGE_M + EDGE_RADIUS_M, 0});
    add_arc(terrain, (Wall){.from = east, .radius_m = EDGE_RADIUS_M, .kind = WALL_EDGE}, centre,
            TURN);
    return terrain;
}

void terrain_forget(Terrain *terrain, ChunkId chunk) {
    Ground *ground = &terrain->grounds[chunk];
    if (!ground->known)
        return;
    LIST_FREE(&ground->walls);
    LIST_FREE(&ground->gates);
    free(ground->disconnects);
    *ground = (Ground){0};
}

void terrain_destroy(Terrain *terrain) {
    if (!terrain)
        return;
    for (ChunkId chunk = 0; chunk < terrain->chunk_count; chunk++)
        terrain_forget(terrain, chunk);
    LIST_FREE(&terrain->walls);
    LIST_FREE(&terrain->listings);
    free(terrain->last_listings);
    free(terrain->grounds);
    free(terrain);
}

static bool touches_goal(const Layout *layout, ChunkId chunk) {
    if (layout->goal.kind != GOAL_FOLD)
        return layout->goal.kind == GOAL_PEN;
    Vec corner = chunk_corner(layout->side, chunk);
    Box box = {corner, {corner.x + CHUNK_M, corner.y + CHUNK_M}};
    return box_distance(box, layout_fold_near(layout, corner)) <= layout->rings.items[0].radius_m;
}

static void work_out_ground(const Terrain *terrain, ChunkId chunk, Ground *ground) {
    const Layout *layout = terrain->layout;
    const Listing *listings = terrain->listings.items;
    ground->known = true;
    ground->touches_goal = touches_goal(layout, chunk);
    for (uint32_t at = terrain->last_listings[chunk]; at; at = listings[at - 1].before)
        *LIST_PUSH(&ground->walls) = wall_at(terrain, listings[at - 1].wall);
    for (size_t i = 0; i < ground->walls.count / 2; i++) /* back into the order they were laid */
        SWAP(ground->walls.items[i], ground->walls.items[ground->walls.count - 1 - i]);
    LIST_EACH (wall, &ground->walls)
        if (wall->kind == WALL_HEDGE)
            part_cells(ground, wall, chunk_corner(layout->side, chunk));
    if (!layout_is_field(layout) && layout->rings.count > 0)
        find_fold(ground, layout, chunk);
}

const Ground *terrain_ground(const Terrain *terrain, ChunkId chunk) {
    Ground *ground = &terrain->grounds[chunk];
    if (!ground->known)
        work_out_ground(terrain, chunk, ground);
    return ground;
}

bool terrain_is_clear(const Terrain *terrain, Vec place, float clearance_m) {
    const Layout *layout = terrain->layout;
    if (layout_is_field(layout)
            ? box_distance(layout->paddock.bounds, place) > 0
            : vec_distance(place, layout_centre(layout)) > layout->radius_m - VERGE_M)
        return false;
    REQUIRE(layout->side > 0);
    ChunkRange near = chunks_under(layout->side, box_around(place, clearance_m));
    CHUNKS_EACH (chunk, layout->side, near) {
        const Ground *ground = terrain_ground(terrain, chunk);
        LIST_EACH (wall, &ground->walls)
            if (line_distance(wall->from, wall->to, place) - wall->radius_m < clearance_m)
                return false;
    }
    return true;
}

const uint8_t *terrain_partings(const Terrain *terrain, ChunkId chunk) {
    static const uint8_t none[CHUNK_CELLS * CHUNK_CELLS];
    const Ground *ground = terrain_ground(terrain, chunk);
    return ground->disconnects ? ground->disconnects : none;
}

bool terrain_parts(const Terrain *terrain, int column, int row, int next_column, int next_row) {
    if (next_row < row || (next_row == row && next_column < column)) {
        SWAP(column, next_column);
        SWAP(row, next_row);
    }
    int side = terrain->layout->side;
    if (MIN(column, row) < 0 || MAX(column, row) >= side * CHUNK_CELLS ||
        (column == next_column && row == next_row))
        return false;
    ChunkId chunk = (ChunkId)(row / CHUNK_CELLS * side + column / CHUNK_CELLS);
    return terrain_partings(terrain, chunk)[cell_index((unsigned)column, (unsigned)row)] &
           parting_bit(next_column - column, next_row - row);
}

#include "shard/census.h"

#include "common/sim/vec.h"
#include "proto/picture.h"
#include "shard/groups.h"
#include "shard/tallies.h"

typedef struct {
    uint16_t column, row;
    uint32_t partings; /* a bit for each of CELLS_AHEAD that lies beyond a hedge */
} Cell;

enum { GRID_ROWS = 2 * CHUNK_CELLS };

/* Two cells that touch, by index. */
typedef struct {
    uint32_t cell, ahead;
} Touch;

/* Sheep that are next to each other in a herd, and share a piece, a mark and an old flock. A herd
 * is in order of id and a flock is born with consecutive ids, so runs are long. */
typedef struct {
    ChunkId chunk;
    uint32_t from, to;
    uint32_t piece;
} Run;

struct Census {
    const Terrain *terrain;
    int side;
    Vec fold;
    float band_edge_m; /* from the middle of the fold */

    /* For the cells of two rows of chunks, used in turn, with a rim on either side: 1 + each one's
     * index in `cells`, or 0. */
    uint32_t *grid;
    int grid_width;
    LIST(Cell) cells;           /* those that are occupied */
    LIST(uint32_t) sheep_cells; /* each sheep's index in `cells`, herd after herd */
    Groups groups;              /* of cells; once numbered, each cell's piece */
    LIST(Touch) touches;
    LIST(Run) runs;
    Tallies tallies;
    Pieces message;
    Verdict verdict;
};

Census *census_create(const Layout *layout, const Terrain *terrain) {
    Census *census = NEW(Census, 1);
    census->terrain = terrain;
    census->side = layout->side;
    census->fold = layout_centre(layout);
    if (layout->rings.count > 0)
        census->band_edge_m = layout->rings.items[0].radius_m + layout->band_m;
    census->grid_width = layout->side * CHUNK_CELLS + 2;
    census->grid = NEW(uint32_t, (size_t)census->grid_width * GRID_ROWS);
    return census;
}

void census_destroy(Census *census) {
    if (!census)
        return;
    free(census->grid);
    LIST_FREE(&census->cells);
    LIST_FREE(&census->sheep_cells);
    LIST_FREE(&census->groups);
    LIST_FREE(&census->touches);
    LIST_FREE(&census->runs);
    tallies_free(&census->tallies);
    pieces_free(&census->message);
    LIST_FREE(&census->verdict);
    free(census);
}

static uint32_t *grid_at(const Census *census, int column, int row) {
    return &census->grid[(row & (GRID_ROWS - 1)) * census->grid_width + column + 1];
}

static int cell_within_chunk(float metres) {
    return (int)(metres * (1.0f / CELL_M)) & (CHUNK_CELLS - 1);
}

static void occupy_cells(Census *census, ChunkId chunk, const Herd *herd) {
    int left = (int)chunk % census->side * CHUNK_CELLS;
    int top = (int)chunk / census->side * CHUNK_CELLS;
    size_t first = census->sheep_cells.count;
    LIST_RESIZE(&census->sheep_cells, first + herd->count);
    LIST_RESERVE(&census->cells, census->cells.count + herd->count);
    const uint8_t *partings = terrain_partings(census->terrain, chunk);
    uint32_t *corner = grid_at(census, left, top), count = (uint32_t)census->cells.count;
    const int width = census->grid_width;
    for (size_t i = 0; i < herd->count; i++) {
        int column = cell_within_chunk(herd->x[i]), row = cell_within_chunk(herd->y[i]);
        uint32_t *entry = &corner[row * width + column];
        /* Whether a cell is new is a coin toss, so this is written without a branch. */
        uint32_t is_new = *entry == 0;
        census->cells.items[count] = (Cell){(uint16_t)(left + column), (uint16_t)(top + row),
                                            partings[row * CHUNK_CELLS + column]};
        count += is_new;
        *entry += is_new * count;
        census->sheep_cells.items[first + i] = *entry - 1;
    }
    census->cells.count = count;
}

/* Joins the cells between two indices to those ahead of them, and takes them off the grid. */
static void join_cells(Census *census, uint32_t from, uint32_t to) {
    LIST_RESERVE(&census->touches, (to - from) * COUNT_OF(CELLS_AHEAD));
    Touch *next = census->touches.items;
    for (uint32_t index = from; index < to; index++) {
        Cell cell = census->cells.items[index];
        const uint32_t *rows[] = {grid_at(census, cell.column, cell.row),
                                  grid_at(census, cell.column, cell.row + 1)};
#pragma GCC unroll 4
        for (size_t way = 0; way < COUNT_OF(CELLS_AHEAD); way++) {
            uint32_t entry = rows[CELLS_AHEAD[way].rows][CELLS_AHEAD[way].columns];
            *next = (Touch){index, entry - 1};
            next += (entry != 0) & ~cell.partings >> way;
        }
    }
    groups_extend(&census->groups, census->cells.count);
    for (const Touch *touch = census->touches.items; touch < next; touch++)
        groups_join(&census->groups, touch->cell, touch->ahead);
    for (uint32_t index = from; index < to; index++)
        *grid_at(census, census->cells.items[index].column, census->cells.items[index].row) = 0;
}

/* A row of chunks is joined as soon as the row below is on the grid. */
static void group_cells(Census *census, const Herd *herds, const ChunkIds *chunks) {
    census->cells.count = census->sheep_cells.count = census->groups.count = 0;
    size_t next = 0;
    for (uint32_t row = 0, joined = 0; next < chunks->count || joined < census->cells.count;
         row++) {
        uint32_t above = (uint32_t)census->cells.count,
                 row_end = (row + 1) * (uint32_t)census->side;
        for (; next < chunks->count && chunks->items[next] < row_end; next++) {
            const ChunkId *chunk = &chunks->items[next];
            REQUIRE(next == 0 || chunk[-1] < *chunk);
            HERD_PREFETCH(&herds[*LIST_AHEAD(chunks, chunk, 2)], x, y);
            occupy_cells(census, *chunk, &herds[*chunk]);
        }
        join_cells(census, joined, above);
        joined = above;
    }
}

static bool touches_another_shard(int side, Cell cell, const uint8_t *owners, uint8_t self) {
    int left = MAX(cell.column - 1, 0) / CHUNK_CELLS, top = MAX(cell.row - 1, 0) / CHUNK_CELLS;
    int right = MIN((cell.column + 1) / CHUNK_CELLS, side - 1);
    int bottom = MIN((cell.row + 1) / CHUNK_CELLS, side - 1);
    return owners[top * side + left] != self || owners[top * side + right] != self ||
           owners[bottom * side + left] != self || owners[bottom * side + right] != self;
}

static bool is_beside_another_shard(int side, ChunkId chunk, const uint8_t *owners, uint8_t self) {
    ChunkRange near = chunks_under(side, box_around(chunk_corner(side, chunk), CHUNK_M));
    bool beside = false;
    for (int row = near.top; row <= near.bottom; row++)
        for (int column = near.left; column <= near.right; column++)
            beside |= owners[row * side + column] != self;
    return beside;
}

/* A herd's cells are numbered as its sheep first meet them, so the first sheep's is the lowest. */
static void list_border_cells(Census *census, const uint32_t *cells, size_t sheep_count,
                              const uint8_t *owners, uint8_t self) {
    uint32_t last = 0;
    for (size_t i = 0; i < sheep_count; i++)
        last = MAX(last, cells[i]);
    for (uint32_t index = cells[0]; index <= last; index++) {
        Cell cell = census->cells.items[index];
        if (touches_another_shard(census->side, cell, owners, self))
            *LIST_PUSH(&census->message.cells) =
                (BorderCell){cell.column, cell.row, census->groups.items[index]};
    }
}

static int32_t in_units(float value) {
    return (int32_t)(value * CENSUS_UNITS);
}

static Vec slanted(Vec place) {
    return (Vec){place.x + place.y, place.x - place.y};
}

static Box box_with(Box box, Vec place) {
    return (Box){{MIN(box.low.x, place.x), MIN(box.low.y, place.y)},
                 {MAX(box.high.x, place.x), MAX(box.high.y, place.y)}};
}

static Piece sum_run(const Herd *herd, Run run) {
    Vec first = herd_place(herd, run.from);
    Piece part = {.count = run.to - run.from,
                  .lowest_id = herd->id[run.from],
                  .box = {first, first},
                  .slant = {slanted(first), slanted(first)}};
    uint32_t bell = run.from;
    float liveliest = herd->reactivity[bell];
    for (uint32_t i = run.from; i < run.to; i++) {
        Vec place = herd_place(herd, i);
        part.place.x += in_units(place.x);
        part.place.y += in_units(place.y);
        part.velocity.x += in_units(herd->velocity_x[i]);
        part.velocity.y += in_units(herd->velocity_y[i]);
        part.push.x += in_units(herd->felt_x[i]);
        part.push.y += in_units(herd->felt_y[i]);
        part.box = box_with(part.box, place);
        part.slant = box_with(part.slant, slanted(place));
        bell = herd->reactivity[i] > liveliest ? i : bell;
        liveliest = MAX(liveliest, herd->reactivity[i]);
    }
    part.bell = (Bellwether){herd->id[bell], liveliest, herd_place(herd, bell)};
    return part;
}

static void tally_pressure(Census *census, const Herd *herd, Run run) {
    Tally tally = {.piece = run.piece, .kind = TALLY_PRESSURE};
    for (uint32_t i = run.from; i < run.to; i++) {
        uint32_t presser = herd->presser[i], is_pressed = presser != SEAT_NONE;
        /* Sheep that nobody presses do not break a stretch of one dog's. */
        if (is_pressed & (presser != tally.key)) {
            tallies_add(&census->tallies, tally);
            tally.key = presser;
            tally.amount = 0;
        }
        tally.amount += is_pressed * (uint32_t)in_units(herd->pressure[i]);
    }
    tallies_add(&census->tallies, tally);
}

static uint32_t count_in_band(const Census *census, const Herd *herd, Run run, Box box) {
    if (box_distance(box, census->fold) >= census->band_edge_m)
        return 0;
    uint32_t count = 0;
    for (uint32_t i = run.from; i < run.to; i++)
        count += vec_distance(herd_place(herd, i), census->fold) < census->band_edge_m;
    return count;
}

static void count_run(Census *census, const Herd *herd, Run run) {
    Piece part = sum_run(herd, run);
    piece_join(&census->message.pieces.items[run.piece], &part);
    tally_pressure(census, herd, run);
    uint32_t in_band = count_in_band(census, herd, run, part.box);
    tallies_add(&census->tallies,
                (Tally){run.piece, TALLY_MARK, herd->mark[run.from], part.count, in_band});
    tallies_add(&census->tallies,
                (Tally){run.piece, TALLY_ORIGIN, herd->flock[run.from], part.count, 0});
}

/* `cells` are those of the herd's sheep. */
static void count_herd(Census *census, ChunkId chunk, const Herd *herd, const uint32_t *cells) {
    const uint32_t *pieces = census->groups.items, *marks = herd->mark, *flocks = herd->flock;
    for (uint32_t from = 0, to = 0; from < herd->count; from = to) {
        uint32_t piece = pieces[cells[from]];
        while (to < herd->count && pieces[cells[to]] == piece && marks[to] == marks[from] &&
               flocks[to] == flocks[from])
            to++;
        Run run = {chunk, from, to, piece};
        *LIST_PUSH(&census->runs) = run;
        count_run(census, herd, run);
    }
}

void census_take(Census *census, const Herd *herds, const ChunkIds *chunks, const Dogs *dogs,
                 const uint8_t *owners, uint8_t self, Wire *out) {
    Pieces *message = &census->message;
    group_cells(census, herds, chunks);
    uint32_t piece_count = groups_number(&census->groups);
    LIST_ZERO(&message->pieces, piece_count);
    tallies_clear(&census->tallies);
    message->cells.count = census->runs.count = 0;
    const uint32_t *cells = census->sheep_cells.items;
    LIST_EACH (chunk, chunks) {
        const Herd *herd = &herds[*chunk], *next = &herds[*LIST_AHEAD(chunks, chunk, 1)];
        HERD_PREFETCH(next, id, presser);
        HERD_PREFETCH(next, mark, flock);
        count_herd(census, *chunk, herd, cells);
        if (herd->count > 0 && is_beside_another_shard(census->side, *chunk, owners, self))
            list_border_cells(census, cells, herd->count, owners, self);
        cells += herd->count;
    }
    LIST_COPY(&message->tallies, &census->tallies.all);

    message->dogs.count = 0;
    LIST_EACH (dog, dogs)
        *LIST_PUSH(&message->dogs) = (DogSighting){dog->seat, dog->motion.place, dog->barked_at};
    pieces_wire(out, message);
}

static void answer_run(Herd *herd, Run run, Answer answer) {
    for (uint32_t i = run.from; i < run.to; i++) {
        herd->flock[i] = answer.flock;
        herd->flock_root[i] = answer.root;
        herd->flock_x[i] = answer.centre.x;
        herd->flock_y[i] = answer.centre.y;
        herd->flock_velocity_x[i] = answer.velocity.x;
        herd->flock_velocity_y[i] = answer.velocity.y;
        herd->flock_push_x[i] = answer.push.x;
        herd->flock_push_y[i] = answer.push.y;
        herd->bell_x[i] = answer.bell.x;
        herd->bell_y[i] = answer.bell.y;
        uint32_t bell = herd->id[i] == answer.bell_id ? LOOK_BELL : 0;
        herd->look[i] = (herd->look[i] & ~(uint32_t)LOOK_BELL) | bell;
        if (answer.mark != SEAT_NONE)
            herd->mark[i] = answer.mark;
    }
}

bool census_apply(Census *census, Herd *herds, Wire *verdict) {
    verdict_wire(verdict, &census->verdict);
    if (verdict->failed || census->verdict.count != census->message.pieces.count)
        return false;
    /* A verdict that comes out of turn may find that the sheep have gone. */
    LIST_EACH (run, &census->runs)
        if (run->to > herds[run->chunk].count)
            return false;
    LIST_EACH (run, &census->runs) {
        const Run *soon = LIST_AHEAD(&census->runs, run, 4);
        if (soon->from == 0)
            HERD_PREFETCH(&herds[soon->chunk], look, bell_y);
        answer_run(&herds[run->chunk], *run, census->verdict.items[run->piece]);
    }
    return true;
}

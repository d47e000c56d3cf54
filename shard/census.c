#include "shard/census.h"

#include "common/sim/vec.h"
#include "proto/picture.h"
#include "shard/groups.h"
#include "shard/tallies.h"

typedef struct {
    uint16_t column, row;
} Cell;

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

    /* For every cell of the valley and a rim round it: 1 + its index in `cells`, or 0. */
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
    census->grid = NEW(uint32_t, (size_t)census->grid_width * (size_t)census->grid_width);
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
    return &census->grid[(row + 1) * census->grid_width + column + 1];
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
    uint32_t count = (uint32_t)census->cells.count;
    for (size_t i = 0; i < herd->count; i++) {
        int column = left + cell_within_chunk(herd->x[i]);
        int row = top + cell_within_chunk(herd->y[i]);
        uint32_t *entry = grid_at(census, column, row);
        /* Whether a cell is new is a coin toss, so this is written without a branch. */
        uint32_t is_new = *entry == 0;
        census->cells.items[count] = (Cell){(uint16_t)column, (uint16_t)row};
        count += is_new;
        *entry += is_new * count;
        census->sheep_cells.items[first + i] = *entry - 1;
    }
    census->cells.count = count;
}

/* Leaves the grid empty again. */
static void find_touches(Census *census) {
    LIST_RESERVE(&census->touches, census->cells.count * COUNT_OF(CELLS_AHEAD));
    Touch *next = census->touches.items;
    for (uint32_t index = 0; index < census->cells.count; index++) {
        Cell cell = census->cells.items[index];
        const uint32_t *here = grid_at(census, cell.column, cell.row);
        const ptrdiff_t width = census->grid_width;
#pragma GCC unroll 4
        for (size_t way = 0; way < COUNT_OF(CELLS_AHEAD); way++) {
            uint32_t entry = here[CELLS_AHEAD[way].rows * width + CELLS_AHEAD[way].columns];
            *next = (Touch){index, entry - 1};
            next += entry != 0;
        }
    }
    census->touches.count = (size_t)(next - census->touches.items);
    LIST_EACH (cell, &census->cells)
        *grid_at(census, cell->column, cell->row) = 0;
}

static void join_cells(Census *census) {
    Groups *groups = &census->groups;
    groups_start(groups, census->cells.count);
    LIST_EACH (touch, &census->touches) {
        Cell cell = census->cells.items[touch->cell], ahead = census->cells.items[touch->ahead];
        if (!terrain_parts(census->terrain, cell.column, cell.row, ahead.column, ahead.row))
            groups_join(groups, touch->cell, touch->ahead);
    }
}

static bool touches_another_shard(int side, Cell cell, const uint8_t *owners, uint8_t self) {
    int left = MAX(cell.column - 1, 0) / CHUNK_CELLS, top = MAX(cell.row - 1, 0) / CHUNK_CELLS;
    int right = MIN((cell.column + 1) / CHUNK_CELLS, side - 1);
    int bottom = MIN((cell.row + 1) / CHUNK_CELLS, side - 1);
    return owners[top * side + left] != self || owners[top * side + right] != self ||
           owners[bottom * side + left] != self || owners[bottom * side + right] != self;
}

static void list_border_cells(Census *census, const uint8_t *owners, uint8_t self) {
    census->message.cells.count = 0;
    for (size_t index = 0; index < census->cells.count; index++) {
        Cell cell = census->cells.items[index];
        if (touches_another_shard(census->side, cell, owners, self))
            *LIST_PUSH(&census->message.cells) =
                (BorderCell){cell.column, cell.row, census->groups.items[index]};
    }
}

static void find_runs(Census *census, const Herd *herds, const ChunkIds *chunks) {
    const uint32_t *cells = census->sheep_cells.items, *pieces = census->groups.items;
    census->runs.count = 0;
    LIST_EACH (chunk, chunks) {
        const uint32_t *marks = herds[*chunk].mark, *flocks = herds[*chunk].flock;
        uint32_t count = (uint32_t)herds[*chunk].count;
        for (uint32_t from = 0, to = 0; from < count; from = to) {
            uint32_t piece = pieces[cells[from]];
            while (to < count && pieces[cells[to]] == piece && marks[to] == marks[from] &&
                   flocks[to] == flocks[from])
                to++;
            *LIST_PUSH(&census->runs) = (Run){*chunk, from, to, piece};
        }
        cells += count;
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

void census_take(Census *census, const Herd *herds, const ChunkIds *chunks, const Dogs *dogs,
                 const uint8_t *owners, uint8_t self, Wire *out) {
    Pieces *message = &census->message;
    census->cells.count = census->sheep_cells.count = 0;
    LIST_EACH (chunk, chunks)
        occupy_cells(census, *chunk, &herds[*chunk]);
    find_touches(census);
    join_cells(census);
    uint32_t piece_count = groups_number(&census->groups);
    list_border_cells(census, owners, self);
    find_runs(census, herds, chunks);

    LIST_ZERO(&message->pieces, piece_count);
    tallies_clear(&census->tallies);
    LIST_EACH (run, &census->runs)
        count_run(census, &herds[run->chunk], *run);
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
    LIST_EACH (run, &census->runs)
        answer_run(&herds[run->chunk], *run, census->verdict.items[run->piece]);
    return true;
}

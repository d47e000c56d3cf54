#include "common/games/sheep/census/census.h"

#include "common/games/sheep/census/cells.h"
#include "common/games/sheep/census/keyed_sums.h"
#include "common/math/vec.h"
#include "proto/codec/chunk_state.h"

/* Sheep that are next to each other in a herd, and share a piece, a mark and an old flock. A herd
 * is in order of id and a flock is born with consecutive ids, so runs are long. */
typedef struct {
    ChunkId chunk;
    uint32_t from, to;
    uint32_t piece;
} Run;

struct Census {
    const Terrain *terrain;
    float band_edge_m; /* from the middle of a fold */

    Cells cells;
    LIST(Run) runs;
    LIST(Piece) pieces;
    LIST(uint32_t) numbers; /* that they have in the message */
    KeyedSums sums;
    Pieces message;
    Verdict verdict;
    LIST(PieceGoal) goals; /* by those numbers */
};

Census *census_create(const Layout *layout, const Terrain *terrain) {
    Census *census = NEW(Census, 1);
    cells_init(&census->cells, layout, terrain);
    census->terrain = terrain;
    if (layout->rings.count > 0)
        census->band_edge_m = layout->rings.items[0].radius_m + layout->band_m;
    return census;
}

void census_destroy(Census *census) {
    if (!census)
        return;
    cells_free(&census->cells);
    LIST_FREE(&census->runs);
    keyed_sums_free(&census->sums);
    pieces_free(&census->message);
    LIST_FREE(&census->pieces);
    LIST_FREE(&census->numbers);
    verdict_free(&census->verdict);
    LIST_FREE(&census->goals);
    free(census);
}

static int32_t in_units(float value) {
    return (int32_t)(value * CENSUS_UNITS);
}

static Vec slanted(Vec place) {
    return (Vec){place.x + place.y, place.x - place.y};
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
        part.box = box_join(part.box, (Box){place, place});
        part.slant = box_join(part.slant, (Box){slanted(place), slanted(place)});
        bell = herd->reactivity[i] > liveliest ? i : bell;
        liveliest = MAX(liveliest, herd->reactivity[i]);
    }
    part.bell = (Bellwether){herd->id[bell], liveliest, herd_place(herd, bell)};
    return part;
}

static void sum_pressure(Census *census, const Herd *herd, Run run) {
    PieceSum sum = {.piece = run.piece, .kind = SUM_PRESSURE};
    for (uint32_t i = run.from; i < run.to; i++) {
        uint32_t presser = herd->presser[i], is_pressed = presser != SEAT_NONE;
        /* Sheep that nobody presses do not break a stretch of one dog's. */
        if (is_pressed & (presser != sum.key)) {
            keyed_sums_add(&census->sums, sum);
            sum.key = presser;
            sum.amount = 0;
        }
        sum.amount += is_pressed * (uint32_t)in_units(herd->pressure[i]);
    }
    keyed_sums_add(&census->sums, sum);
}

static uint32_t count_in_band(const Census *census, const Herd *herd, Run run, Box box) {
    Vec fold = terrain_ground(census->terrain, run.chunk)->fold;
    if (box_distance(box, fold) >= census->band_edge_m)
        return 0;
    uint32_t count = 0;
    for (uint32_t i = run.from; i < run.to; i++)
        count += vec_distance(herd_place(herd, i), fold) < census->band_edge_m;
    return count;
}

static void count_run(Census *census, const Herd *herd, Run run) {
    Piece part = sum_run(herd, run);
    piece_join(&census->pieces.items[run.piece], &part);
    sum_pressure(census, herd, run);
    uint32_t in_band = count_in_band(census, herd, run, part.box);
    keyed_sums_add(&census->sums,
                   (PieceSum){run.piece, SUM_MARK, herd->mark[run.from], part.count, in_band});
    keyed_sums_add(&census->sums,
                   (PieceSum){run.piece, SUM_ORIGIN, herd->flock[run.from], part.count, 0});
}

/* `cells` are those of the herd's sheep. */
static void count_herd(Census *census, ChunkId chunk, const Herd *herd, const uint32_t *cells) {
    const uint32_t *pieces = census->cells.pieces.items, *marks = herd->mark, *flocks = herd->flock;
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

/* Sorts the pieces into whole flocks and cut ones, and numbers them afresh. */
static void fill_message(Census *census) {
    Pieces *message = &census->message;
    uint32_t count = (uint32_t)census->pieces.count;
    LIST_ZERO(&census->numbers, count);
    uint32_t *numbers = census->numbers.items, whole_count = count;
    LIST_EACH (cell, &message->cells) {
        whole_count -= numbers[cell->piece] != NO_INDEX;
        numbers[cell->piece] = NO_INDEX;
    }
    message->whole.count = message->cut.count = 0;
    for (uint32_t piece = 0; piece < count; piece++) {
        if (numbers[piece] == NO_INDEX) {
            numbers[piece] = whole_count + (uint32_t)message->cut.count;
            *LIST_PUSH(&message->cut) = census->pieces.items[piece];
        } else {
            numbers[piece] = (uint32_t)message->whole.count;
            *LIST_PUSH(&message->whole) = piece_shape(&census->pieces.items[piece]);
        }
    }
    LIST_EACH (cell, &message->cells)
        cell->piece = numbers[cell->piece] - whole_count;
    LIST_EACH (sum, &census->sums.all)
        sum->piece = numbers[sum->piece];
    for (PieceSumKind kind = 0; kind < SUM_KIND_COUNT; kind++)
        message->sums[kind].count = 0;
    keyed_sums_sort(&census->sums, count, message->sums);
}

void census_take(Census *census, const Herd *herds, const ChunkIds *chunks, const uint8_t *owners,
                 uint8_t self, Wire *out) {
    Pieces *message = &census->message;
    uint32_t piece_count = cells_join(&census->cells, herds, chunks);
    cells_list_border(&census->cells, owners, self, message);
    LIST_ZERO(&census->pieces, piece_count);
    keyed_sums_clear(&census->sums);
    census->runs.count = 0;
    const uint32_t *cells = census->cells.of_sheep.items;
    LIST_EACH (chunk, chunks) {
        const Herd *herd = &herds[*chunk], *next = &herds[*LIST_AHEAD(chunks, chunk, 1)];
        HERD_PREFETCH(next, id, presser);
        HERD_PREFETCH(next, mark, flock);
        count_herd(census, *chunk, herd, cells);
        cells += herd->count;
    }
    fill_message(census);
    pieces_wire(out, message);
}

static void apply_to_run(Herd *herd, Run run, PieceAnswer answer, PieceGoal goal) {
    for (uint32_t i = run.from; i < run.to; i++) {
        herd->flock[i] = answer.flock;
        herd->flock_root[i] = goal.root;
        herd->flock_x[i] = goal.centre.x;
        herd->flock_y[i] = goal.centre.y;
        herd->flock_velocity_x[i] = goal.velocity.x;
        herd->flock_velocity_y[i] = goal.velocity.y;
        herd->flock_push_x[i] = goal.push.x;
        herd->flock_push_y[i] = goal.push.y;
        herd->bell_x[i] = goal.bell.x;
        herd->bell_y[i] = goal.bell.y;
        uint32_t bell = herd->id[i] == goal.bell_id ? LOOK_BELL : 0;
        herd->look[i] = (herd->look[i] & ~(uint32_t)LOOK_BELL) | bell;
        if (answer.mark != SEAT_NONE)
            herd->mark[i] = answer.mark;
    }
}

/* False unless every piece then has one. */
static bool gather_goals(Census *census) {
    const FlockShapes *whole = &census->message.whole;
    LIST_ZERO(&census->goals, census->pieces.count);
    for (uint32_t piece = 0; piece < whole->count; piece++)
        census->goals.items[piece] = piece_goal(piece, &whole->items[piece], &whole->items[piece]);
    LIST_EACH (goal, &census->verdict.goals)
        census->goals.items[goal->piece] = *goal;
    LIST_EACH (goal, &census->goals)
        if (goal->root == 0)
            return false;
    return true;
}

bool census_apply(Census *census, Herd *herds, Wire *verdict) {
    verdict_wire(verdict, &census->verdict);
    if (verdict->failed || census->verdict.answers.count != census->pieces.count ||
        !gather_goals(census))
        return false;
    /* A verdict that comes out of turn may find that the sheep have gone. */
    LIST_EACH (run, &census->runs)
        if (run->to > herds[run->chunk].count)
            return false;
    LIST_EACH (run, &census->runs) {
        const Run *soon = LIST_AHEAD(&census->runs, run, 4);
        if (soon->from == 0)
            HERD_PREFETCH(&herds[soon->chunk], look, bell_y);
        uint32_t piece = census->numbers.items[run->piece];
        apply_to_run(&herds[run->chunk], *run, census->verdict.answers.items[piece],
                     census->goals.items[piece]);
    }
    return true;
}

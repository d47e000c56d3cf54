#include "common/games/sheep/census/flock_merge.h"

#include "common/games/sheep/census/contest.h"
#include "common/games/sheep/census/flock_tracking.h"
#include "common/games/sheep/census/keyed_sums.h"
#include "common/games/sheep/census/union_find.h"

/* Where one shard's pieces are among everybody's. */
typedef struct {
    bool heard;
    uint32_t first_whole, whole_count; /* in `found` */
    uint32_t first_cut, cut_count;     /* in `cut` */
} ShardCensus;

struct FlockMerge {
    const Terrain *terrain;
    int side;

    ShardCensus shards[SHARDS_MAX];
    size_t sheep_heard;
    FlockShapes found; /* the whole flocks as they came, and then those that were cut */
    PieceSums sums[SUM_KIND_COUNT]; /* by index in `found`, in order */
    LIST(PieceAnswer) answers;      /* beside `found` */

    LIST(Piece) cut;
    PieceSums cut_sums; /* these two number the pieces as `cut` does */
    BorderCells cells;
    IndexMap border;  /* gives a cell's index */
    UnionFind groups; /* of those pieces; in the end, each one's index in `found` */

    FlockTracking tracking;
    Contests contests;

    /* Scratch. */
    Pieces message;
    LIST(Piece) joined;
    KeyedSums joined_sums;
    Verdict verdict;
};

FlockMerge *flock_merge_create(const Layout *layout, const Terrain *terrain,
                               const MarkRules *rules) {
    FlockMerge *merge = NEW(FlockMerge, 1);
    merge->terrain = terrain;
    merge->side = layout->side;
    merge->contests.rules = *rules;
    return merge;
}

void flock_merge_destroy(FlockMerge *merge) {
    if (!merge)
        return;
    LIST_FREE(&merge->found);
    for (PieceSumKind kind = 0; kind < SUM_KIND_COUNT; kind++)
        LIST_FREE(&merge->sums[kind]);
    LIST_FREE(&merge->answers);
    LIST_FREE(&merge->cut);
    LIST_FREE(&merge->cut_sums);
    LIST_FREE(&merge->cells);
    index_map_free(&merge->border);
    LIST_FREE(&merge->groups);
    flock_tracking_free(&merge->tracking);
    contests_free(&merge->contests);
    pieces_free(&merge->message);
    LIST_FREE(&merge->joined);
    keyed_sums_free(&merge->joined_sums);
    verdict_free(&merge->verdict);
    free(merge);
}

/* A shard that has not been heard counts as one that saw nothing. */
void flock_merge_begin(FlockMerge *merge) {
    memset(merge->shards, 0, sizeof merge->shards);
    merge->sheep_heard = merge->found.count = 0;
    for (PieceSumKind kind = 0; kind < SUM_KIND_COUNT; kind++)
        merge->sums[kind].count = 0;
    merge->cut.count = merge->cut_sums.count = merge->cells.count = 0;
    index_map_clear(&merge->border);
}

static uint64_t cell_key(int column, int row) {
    return (uint64_t)(uint32_t)row << 32 | (uint32_t)column;
}

static ShardCensus take_message(FlockMerge *merge, const Pieces *message) {
    ShardCensus shard = {true, (uint32_t)merge->found.count, (uint32_t)message->whole.count,
                         (uint32_t)merge->cut.count, (uint32_t)message->cut.count};
    LIST_EACH (shape, &message->whole)
        *LIST_PUSH(&merge->found) = *shape;
    LIST_EACH (piece, &message->cut)
        *LIST_PUSH(&merge->cut) = *piece;
    for (PieceSumKind kind = 0; kind < SUM_KIND_COUNT; kind++) {
        LIST_EACH (sum, &message->sums[kind]) {
            bool is_cut = sum->piece >= shard.whole_count;
            PieceSum *kept = is_cut ? LIST_PUSH(&merge->cut_sums) : LIST_PUSH(&merge->sums[kind]);
            *kept = *sum;
            kept->piece =
                sum->piece + (is_cut ? shard.first_cut - shard.whole_count : shard.first_whole);
        }
    }
    LIST_EACH (cell, &message->cells)
        if (index_map_add(&merge->border, cell_key(cell->column, cell->row)) == merge->cells.count)
            *LIST_PUSH(&merge->cells) =
                (BorderCell){cell->column, cell->row, shard.first_cut + cell->piece};
    return shard;
}

bool flock_merge_read(FlockMerge *merge, unsigned slot, Wire *census) {
    if (slot >= SHARDS_MAX || merge->shards[slot].heard)
        return false;
    Pieces *message = &merge->message;
    pieces_wire(census, message);
    LIST_EACH (cell, &message->cells)
        wire_check(census, MAX(cell->column, cell->row) < merge->side * CHUNK_CELLS);
    uint64_t sheep = merge->sheep_heard;
    LIST_EACH (shape, &message->whole)
        sheep += shape->count;
    LIST_EACH (piece, &message->cut)
        sheep += piece->count;
    if (census->failed || sheep > ENTITIES_MAX)
        return false;
    merge->sheep_heard = (size_t)sheep;
    merge->shards[slot] = take_message(merge, message);
    return true;
}

static void join_across_borders(FlockMerge *merge) {
    union_find_start(&merge->groups, merge->cut.count);
    LIST_EACH (cell, &merge->cells) {
        for (size_t way = 0; way < COUNT_OF(CELLS_AHEAD); way++) {
            int column = cell->column + CELLS_AHEAD[way].columns;
            int row = cell->row + CELLS_AHEAD[way].rows;
            uint32_t next = index_map_find(&merge->border, cell_key(column, row));
            if (next != NO_INDEX && merge->cells.items[next].piece != cell->piece &&
                !terrain_parts(merge->terrain, cell->column, cell->row, column, row))
                union_find_join(&merge->groups, cell->piece, merge->cells.items[next].piece);
        }
    }
}

static void add_cut_flocks(FlockMerge *merge) {
    uint32_t count = union_find_number(&merge->groups);
    LIST_ZERO(&merge->joined, count);
    for (size_t piece = 0; piece < merge->cut.count; piece++) {
        piece_join(&merge->joined.items[merge->groups.items[piece]], &merge->cut.items[piece]);
        merge->groups.items[piece] += (uint32_t)merge->found.count;
    }
    LIST_EACH (whole, &merge->joined)
        *LIST_PUSH(&merge->found) = piece_shape(whole);
    keyed_sums_clear(&merge->joined_sums);
    LIST_EACH (sum, &merge->cut_sums) {
        sum->piece = merge->groups.items[sum->piece];
        keyed_sums_add(&merge->joined_sums, *sum);
    }
    keyed_sums_sort(&merge->joined_sums, merge->found.count, merge->sums);
}

/* Takes a flock's sums off the front of the rest. */
static FlockSums take_sums(FlockSums *rest, uint32_t flock) {
    FlockSums taken = {rest->items, 0};
    for (; rest->count > 0 && rest->items->piece == flock; rest->items++, rest->count--)
        taken.count++;
    return taken;
}

void flock_merge_decide(FlockMerge *merge, Ledger *ledger) {
    join_across_borders(merge);
    add_cut_flocks(merge);
    flock_tracking_begin(&merge->tracking, &merge->found, &merge->sums[SUM_ORIGIN],
                         flocks_of(ledger), ledger->tick);
    contests_begin(&merge->contests, ledger, merge->side);
    FlockSums pressures = {merge->sums[SUM_PRESSURE].items, merge->sums[SUM_PRESSURE].count};
    FlockSums marks = {merge->sums[SUM_MARK].items, merge->sums[SUM_MARK].count};
    LIST_RESIZE(&merge->answers, merge->found.count);
    for (uint32_t index = 0; index < merge->found.count; index++) {
        Flock *flock = flock_tracking_update(&merge->tracking, index);
        Seat mark = contest_decide(&merge->contests, flock, merge->found.items[index].box,
                                   take_sums(&pressures, index), take_sums(&marks, index));
        merge->answers.items[index] = (PieceAnswer){flock->id, mark};
    }
    flock_tracking_end(&merge->tracking);
    contests_end(&merge->contests);
}

void flock_merge_write_verdict(FlockMerge *merge, unsigned slot, Wire *wire) {
    REQUIRE(slot < SHARDS_MAX);
    ShardCensus shard = merge->shards[slot];
    Verdict *verdict = &merge->verdict;
    verdict->goals.count = 0;
    LIST_RESIZE(&verdict->answers, shard.whole_count + shard.cut_count);
    for (uint32_t piece = 0; piece < verdict->answers.count; piece++) {
        bool is_cut = piece >= shard.whole_count;
        uint32_t index = is_cut ? merge->groups.items[shard.first_cut + piece - shard.whole_count]
                                : shard.first_whole + piece;
        uint32_t follows = merge->tracking.lineages.items[index].follows;
        verdict->answers.items[piece] = merge->answers.items[index];
        if (is_cut || follows != index)
            *LIST_PUSH(&verdict->goals) =
                piece_goal(piece, &merge->found.items[index], &merge->found.items[follows]);
    }
    verdict_wire(wire, verdict);
}

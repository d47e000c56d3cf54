#include "shard/lead/judge.h"

#include "common/sim/marks.h"
#include "common/sim/vec.h"
#include "shard/groups.h"
#include "shard/lead/heirs.h"

typedef struct {
    bool heard;
    Pieces message;
    uint32_t first_piece; /* in the numbering of all shards' pieces */
} Hearing;

/* Who presses a flock, and whose marks are in it. */
typedef struct {
    Leader pressure;
    Leader marks;
    Leader rival_marks; /* leaving out the claimant's */
    uint32_t marked;
    Claim claim;
    bool captured;
} Contest;

struct Judge {
    const Terrain *terrain;
    MarkRules rules;
    int cells_per_side;

    Hearing hearings[SHARDS_MAX];
    size_t sheep_heard;

    Numbering border;             /* every shard's border cells */
    LIST(uint32_t) border_pieces; /* by that number */
    Groups groups;                /* of pieces; once numbered, each piece's index in `found` */
    FoundFlocks found;
    LIST(Contest) contests; /* beside `found` */
    TallyList tallies;
    Tallies split; /* of the flocks that lie across a border */
    Heirs heirs;
    Verdict verdict;
};

Judge *judge_create(const Layout *layout, const Terrain *terrain, const MarkRules *rules) {
    Judge *judge = NEW(Judge, 1);
    judge->terrain = terrain;
    judge->rules = *rules;
    judge->cells_per_side = layout->side * CHUNK_CELLS;
    return judge;
}

void judge_destroy(Judge *judge) {
    if (!judge)
        return;
    for (size_t slot = 0; slot < SHARDS_MAX; slot++)
        pieces_free(&judge->hearings[slot].message);
    numbering_free(&judge->border);
    LIST_FREE(&judge->border_pieces);
    LIST_FREE(&judge->groups);
    LIST_FREE(&judge->found);
    LIST_FREE(&judge->contests);
    LIST_FREE(&judge->tallies);
    tallies_free(&judge->split);
    heirs_free(&judge->heirs);
    LIST_FREE(&judge->verdict);
    free(judge);
}

/* A shard that has not been heard counts as one that saw nothing. */
static void forget(Hearing *hearing) {
    Pieces *message = &hearing->message;
    message->pieces.count = message->tallies.count = message->cells.count = message->dogs.count = 0;
    hearing->heard = false;
}

void judge_begin(Judge *judge) {
    for (size_t slot = 0; slot < SHARDS_MAX; slot++)
        forget(&judge->hearings[slot]);
    judge->sheep_heard = 0;
}

bool judge_hear(Judge *judge, unsigned slot, Wire *census) {
    if (slot >= SHARDS_MAX || judge->hearings[slot].heard)
        return false;
    Hearing *hearing = &judge->hearings[slot];
    pieces_wire(census, &hearing->message);
    LIST_EACH (cell, &hearing->message.cells)
        wire_check(census, MAX(cell->column, cell->row) < judge->cells_per_side);
    uint64_t sheep = judge->sheep_heard;
    LIST_EACH (piece, &hearing->message.pieces)
        sheep += piece->count;
    if (census->failed || sheep > SHEEP_MAX) {
        forget(hearing);
        return false;
    }
    judge->sheep_heard = (size_t)sheep;
    hearing->heard = true;
    return true;
}

static void note_dogs(const Hearing *hearing, Ledger *ledger) {
    LIST_EACH (dog, &hearing->message.dogs) {
        SeatEntry *entry = ledger_seat(ledger, dog->seat);
        if (entry) {
            entry->place = dog->place;
            entry->barked_at = dog->barked_at;
        }
    }
}

static uint64_t cell_key(int column, int row) {
    return (uint64_t)(uint32_t)row << 32 | (uint32_t)column;
}

static void index_border(Judge *judge, const Hearing *hearing) {
    LIST_EACH (cell, &hearing->message.cells) {
        uint32_t number = numbering_add(&judge->border, cell_key(cell->column, cell->row));
        if (number == judge->border_pieces.count)
            *LIST_PUSH(&judge->border_pieces) = hearing->first_piece + cell->piece;
    }
}

static void join_across_border(Judge *judge, const Hearing *hearing) {
    LIST_EACH (cell, &hearing->message.cells) {
        for (size_t way = 0; way < COUNT_OF(CELLS_AHEAD); way++) {
            int column = cell->column + CELLS_AHEAD[way].columns;
            int row = cell->row + CELLS_AHEAD[way].rows;
            uint32_t next = numbering_find(&judge->border, cell_key(column, row));
            if (next != UNNUMBERED &&
                !terrain_parts(judge->terrain, cell->column, cell->row, column, row))
                groups_join(&judge->groups, hearing->first_piece + cell->piece,
                            judge->border_pieces.items[next]);
        }
    }
}

static uint32_t flock_of(const Judge *judge, const Hearing *hearing, uint32_t piece) {
    return judge->groups.items[hearing->first_piece + piece];
}

static void add_up_pieces(Judge *judge, const Hearing *hearing) {
    const Pieces *message = &hearing->message;
    for (uint32_t piece = 0; piece < message->pieces.count; piece++)
        piece_join(&judge->found.items[flock_of(judge, hearing, piece)].whole,
                   &message->pieces.items[piece]);
}

/* Nearly every flock is one piece, whose tallies need no adding up. A dog that has left counts as
 * nobody, whatever sheep still say of it. */
static void add_up_tallies(Judge *judge, const Hearing *hearing, const Ledger *ledger) {
    const Pieces *message = &hearing->message;
    LIST_EACH (part, &message->tallies) {
        Tally tally = *part;
        tally.piece = flock_of(judge, hearing, part->piece);
        if (tally.kind != TALLY_ORIGIN && !ledger_seat(ledger, (Seat)tally.key))
            continue;
        if (judge->found.items[tally.piece].whole.count == message->pieces.items[part->piece].count)
            *LIST_PUSH(&judge->tallies) = tally;
        else
            tallies_add(&judge->split, tally);
    }
}

static void find_flocks(Judge *judge, const Ledger *ledger) {
    uint32_t piece_count = 0;
    numbering_clear(&judge->border);
    judge->border_pieces.count = 0;
    for (size_t slot = 0; slot < SHARDS_MAX; slot++) {
        Hearing *hearing = &judge->hearings[slot];
        hearing->first_piece = piece_count;
        piece_count += (uint32_t)hearing->message.pieces.count;
        index_border(judge, hearing);
    }
    groups_start(&judge->groups, piece_count);
    for (size_t slot = 0; slot < SHARDS_MAX; slot++)
        join_across_border(judge, &judge->hearings[slot]);

    uint32_t flock_count = groups_number(&judge->groups);
    LIST_ZERO(&judge->found, flock_count);
    for (size_t slot = 0; slot < SHARDS_MAX; slot++)
        add_up_pieces(judge, &judge->hearings[slot]);
    judge->tallies.count = 0;
    tallies_clear(&judge->split);
    for (size_t slot = 0; slot < SHARDS_MAX; slot++)
        add_up_tallies(judge, &judge->hearings[slot], ledger);
    LIST_EACH (tally, &judge->split.all)
        *LIST_PUSH(&judge->tallies) = *tally;
}

static void choose_claimants(Judge *judge) {
    LIST_EACH (tally, &judge->tallies)
        if (tally->kind == TALLY_PRESSURE)
            leader_offer(&judge->contests.items[tally->piece].pressure, (Seat)tally->key,
                         tally->amount);
    for (size_t index = 0; index < judge->found.count; index++) {
        const Flock *flock = &judge->found.items[index].flock;
        Contest *contest = &judge->contests.items[index];
        Seat controller = marks_controller(&judge->rules, contest->pressure, flock->count);
        contest->claim.in_control = controller != SEAT_NONE;
        contest->claim.seat = contest->claim.in_control ? controller : flock->taker;
    }
}

static void count_marks(Judge *judge) {
    LIST_EACH (tally, &judge->tallies) {
        if (tally->kind != TALLY_MARK)
            continue;
        Contest *contest = &judge->contests.items[tally->piece];
        leader_offer(&contest->marks, (Seat)tally->key, tally->amount);
        contest->marked += tally->amount;
        if (tally->key == contest->claim.seat)
            continue;
        leader_offer(&contest->rival_marks, (Seat)tally->key, tally->amount);
        contest->claim.taken += tally->amount;
        contest->claim.taken_in_band += tally->in_band;
    }
}

/* Of the claimant and the defender, where there are both. */
static void weigh_pressures(Judge *judge) {
    LIST_EACH (tally, &judge->tallies) {
        Contest *contest = &judge->contests.items[tally->piece];
        Seat claimant = contest->claim.seat, rival = contest->rival_marks.seat;
        if (tally->kind != TALLY_PRESSURE || claimant == SEAT_NONE || rival == SEAT_NONE)
            continue;
        if (tally->key == claimant)
            contest->claim.pressure = tally->amount;
        if (tally->key == rival)
            contest->claim.defender.pressure = tally->amount;
    }
}

static void judge_contest(Judge *judge, uint32_t index, const Ledger *ledger) {
    Found *found = &judge->found.items[index];
    Contest *contest = &judge->contests.items[index];
    Claim *claim = &contest->claim;
    claim->unmarked = found->whole.count - MIN(contest->marked, found->whole.count);
    claim->box = found->whole.box;
    Seat rival = contest->rival_marks.seat;
    const SeatEntry *defender = ledger_seat(ledger, rival);
    if (claim->seat != SEAT_NONE && defender) {
        claim->defender.seat = rival;
        claim->defender.place = defender->place;
        claim->defender.barked_at = defender->barked_at;
    }
    found->flock.owner = contest->marks.seat;
    contest->captured = marks_judge(&judge->rules, claim, ledger->tick, &found->flock);
}

static void record_flocks(const Judge *judge, Ledger *ledger) {
    ledger->flocks.all.count = 0;
    LIST_EACH (index, &judge->heirs.order) {
        const Flock *flock = &judge->found.items[*index].flock;
        *LIST_PUSH(&ledger->flocks.all) = *flock;
        SeatEntry *owner = ledger_seat(ledger, flock->owner);
        if (owner)
            owner->busy_at = ledger->tick;
    }
}

void judge_decide(Judge *judge, Ledger *ledger) {
    for (size_t slot = 0; slot < SHARDS_MAX; slot++)
        note_dogs(&judge->hearings[slot], ledger);
    find_flocks(judge, ledger);
    heirs_settle(&judge->heirs, &judge->found, &judge->tallies, &ledger->flocks, ledger->tick);
    LIST_ZERO(&judge->contests, judge->found.count);
    choose_claimants(judge);
    count_marks(judge);
    weigh_pressures(judge);
    for (uint32_t index = 0; index < judge->found.count; index++)
        judge_contest(judge, index, ledger);
    record_flocks(judge, ledger);
}

static Answer answer_for(const Judge *judge, uint32_t index) {
    const Found *own = &judge->found.items[index], *goal = &judge->found.items[own->follows];
    return (Answer){
        .flock = own->flock.id,
        .root = sqrtf((float)goal->whole.count),
        .centre = goal->flock.centre,
        .velocity = sum_over(goal->whole.velocity, (float)goal->whole.count),
        .push = sum_over(own->whole.push, sqrtf((float)own->whole.count)),
        .bell = goal->whole.bell.place,
        .bell_id = goal->whole.bell.id,
        .mark = judge->contests.items[index].captured ? own->flock.owner : SEAT_NONE,
    };
}

void judge_answer(Judge *judge, unsigned slot, Wire *verdict) {
    REQUIRE(slot < SHARDS_MAX);
    const Hearing *hearing = &judge->hearings[slot];
    LIST_RESIZE(&judge->verdict, hearing->message.pieces.count);
    for (uint32_t piece = 0; piece < judge->verdict.count; piece++)
        judge->verdict.items[piece] = answer_for(judge, flock_of(judge, hearing, piece));
    verdict_wire(verdict, &judge->verdict);
}

#include "common/games/piano/play/chalk.h"

#include "common/games/piano/world/mover.h"

enum {
    PROGRESS_COST = 12, /* a gain of less is only jostling */
    HINTS_PER_ROUTE = 5,
    STEPS_AHEAD_LEAST = 3,
    STEPS_AHEAD_MOST = 24,
    REDRAW_TICKS = 6 * TICKS_PER_S, /* sooner, and the chalk would follow a load that drifts */
};
#define ARRIVED_M 0.3f
#define ROOMY_M 0.15f

static void restart_patience(PianoState *state) {
    state->round.stalled_ticks = 0;
    state->marked_cost = 0;
}

/* Volunteers take turns in order of seat. With none, nobody is foreman. */
static void pass_on(Ledger *ledger) {
    PianoState *state = piano_state(ledger);
    Round *round = &state->round;
    size_t last = round->foreman;
    round->foreman = SEAT_NONE;
    if (round->chalked_by == CHALK_FOREMAN)
        round->chalked_by = CHALK_NONE;
    for (size_t i = 1; i <= ledger->seats.count && !round->foreman; i++) {
        SeatEntry *entry = &ledger->seats.items[(last + i) % ledger->seats.count];
        if (entry->game_state & SEAT_VOLUNTEERS) {
            entry->game_state &= ~(uint32_t)SEAT_VOLUNTEERS;
            round->foreman = entry->seat;
            restart_patience(state);
        }
    }
}

static void take_request(Ledger *ledger, SeatEntry *entry, Request request) {
    Round *round = &piano_state(ledger)->round;
    Seat seat = entry->seat;
    if (request.kind == REQUEST_RESIGN) {
        entry->game_state &= ~(uint32_t)SEAT_VOLUNTEERS;
        if (seat == round->foreman)
            pass_on(ledger);
    }
    if (request.kind != REQUEST_VOLUNTEER && request.kind != REQUEST_CHALK)
        return;
    if (seat != round->foreman)
        entry->game_state |= SEAT_VOLUNTEERS;
    if (!round->foreman)
        pass_on(ledger);
    if (request.kind == REQUEST_CHALK && seat == round->foreman &&
        round->phase != ROUND_DELIVERED) {
        round->chalked_by = CHALK_FOREMAN;
        round->chalk = request.pose;
        entry->game_state |= SEAT_TOOK_PART;
    }
}

void chalk_take_frame(Ledger *ledger, const Frame *frame) {
    LIST_EACH (seat, &frame->leaves)
        if (*seat == piano_state(ledger)->round.foreman)
            pass_on(ledger);
    LIST_EACH (step, &frame->steps) {
        SeatEntry *entry = ledger_seat(ledger, step->seat);
        if (entry && step->input.buttons & BUTTON_GRAB)
            take_request(ledger, entry, mover_request(step->input));
    }
}

/* Whether the load can go straight there, and stay about as far from the walls as at the ends. */
static bool is_in_sight(const Planner *planner, Pose from, Pose to, unsigned steps) {
    const Collider *collider = &planner->collider;
    float least_m = MIN(collider_gap(collider, from, ROOMY_M), collider_gap(collider, to, ROOMY_M));
    for (unsigned step = 1; step < steps; step++) {
        Pose pose = pose_between(from, to, (float)step / (float)steps);
        if (collider_gap(collider, pose, ROOMY_M) < least_m / 2)
            return false;
    }
    return true;
}

/* As far along the route as the load can go straight. */
static Pose next_mark(const Planner *planner, Pose pose, Cell cell) {
    for (unsigned steps = 1; steps <= STEPS_AHEAD_MOST; steps++) {
        Cell next = planner_next(planner, cell, steps);
        if (next == CELL_NONE || (steps > STEPS_AHEAD_LEAST &&
                                  !is_in_sight(planner, pose, planner_pose(planner, next), steps)))
            break;
        cell = next;
    }
    return planner_pose(planner, cell);
}

/* People get a hint when they are stuck, and then the puzzle is theirs again. A crowd of bots has
 * no puzzle to spoil, and is shown the whole way. */
static void chalk_for_house(PianoState *state, const Planner *planner, uint16_t cost, Tick tick) {
    Round *round = &state->round;
    bool drawn = round->chalked_by == CHALK_HOUSE;
    if (drawn && round->led && cost <= state->hint_ends_at_cost) {
        round->chalked_by = CHALK_NONE;
        return;
    }
    if (!drawn) {
        bool stuck = round->stalled_ticks >= HOUSE_PATIENCE_S * TICKS_PER_S;
        if (round->foreman || (round->led && !stuck))
            return;
        state->hint_ends_at_cost = (uint16_t)MAX(cost - state->start_cost / HINTS_PER_ROUTE, 0);
        restart_patience(state);
    }
    if (drawn && tick - state->chalked_at < REDRAW_TICKS &&
        twist_length(load_twist(&planner->load, round->pose, round->chalk)) > ARRIVED_M)
        return;
    round->chalked_by = CHALK_HOUSE;
    round->chalk = next_mark(planner, round->pose, state->cell);
    state->chalked_at = tick;
}

/* Progress is measured afresh for each foreman and each hint, so that leading the load back out of
 * a dead end counts. */
void chalk_follow_load(Ledger *ledger, const Planner *planner, bool trying) {
    PianoState *state = piano_state(ledger);
    Round *round = &state->round;
    uint16_t cost = planner_cost(planner, state->cell);
    if (cost + PROGRESS_COST <= state->marked_cost)
        restart_patience(state);
    if (state->marked_cost == 0)
        state->marked_cost = cost;
    if (trying && round->stalled_ticks < UINT16_MAX)
        round->stalled_ticks++;
    if (round->foreman && round->stalled_ticks >= FOREMAN_PATIENCE_S * TICKS_PER_S)
        pass_on(ledger);
    if (cost > 0 && round->chalked_by != CHALK_FOREMAN)
        chalk_for_house(state, planner, cost, ledger->tick);
}

void chalk_end_level(Ledger *ledger) {
    PianoState *state = piano_state(ledger);
    state->round.chalked_by = CHALK_NONE;
    restart_patience(state);
    if (state->round.volunteers > 0)
        pass_on(ledger);
}

#include "shard/lead/seats/input_queue.h"

#include "proto/base/hosted.h"
#include "proto/base/prefetch.h"

enum { TICK_US = TICK_TIME, SPARE_TICKS = 4, SEATS_AHEAD = 12 };

/* Nothing happens for a seat that has no state. */
PREFETCHER prefetch_queue(const SeatTable *table, size_t seat) {
    if (seat >= table->seats.count)
        return;
    prefetch(&table->seats.items[seat], offsetof(SeatState, ticket));
    for (size_t place = 0; place < TICKS_PER_SNAPSHOT && seat < table->inputs[place].count; place++)
        __builtin_prefetch(&table->inputs[place].items[seat]);
}

static int64_t lateness_us(Arrival arrival) {
    return ((int64_t)arrival.tick - arrival.input) * TICK_US - (int64_t)arrival.early_ms * 1000;
}

/* It is timed by when frames are due, since a client cannot count on one being late. */
static void note_arrival(SeatState *state, uint32_t input, Tick tick, int64_t closes_in_us) {
    int64_t overdue_ticks = closes_in_us < 0 ? -closes_in_us / TICK_US + 1 : 0;
    int64_t early_ms = (closes_in_us + overdue_ticks * TICK_US) / 1000;
    Arrival arrival = {input, tick + (Tick)overdue_ticks, (uint8_t)MIN(early_ms, UINT8_MAX)};
    Arrival *tardiest = &state->tardiest[input % TICKS_PER_SNAPSHOT];
    if (tardiest->input == 0 || lateness_us(arrival) > lateness_us(*tardiest))
        *tardiest = arrival;
}

static void add_run(SeatTable *table, NodeId gateway, const SeatRun *run, const Input *inputs,
                    int64_t closes_in_us) {
    SeatState *state = seat_state(table, run->seat);
    uint32_t next = state->applied + state->queued + 1;
    int64_t repeated = (int64_t)next - run->first, fresh = run->count - repeated;
    if (state->gateway != gateway || run->first == 0 || repeated < 0 || fresh <= 0 ||
        state->queued + fresh > INPUTS_UNACKED_MAX)
        return;
    for (int64_t i = repeated; i < run->count; i++, state->queued++)
        *LIST_AT(&table->inputs[state->queued], run->seat) = inputs[i];
    state->sends_singly = fresh == 1;
    if (state->sends_singly)
        note_arrival(state, next, table->ledger->tick + 1, closes_in_us);
}

void input_queue_add(SeatTable *table, NodeId gateway, int64_t closes_in_us) {
    size_t first = 0;
    LIST_EACH (run, &table->requests.runs) {
        prefetch_queue(table, LIST_AHEAD(&table->requests.runs, run, SEATS_AHEAD)->seat);
        add_run(table, gateway, run, &table->requests.inputs.items[first], closes_in_us);
        first += run->count;
    }
}

/* An avatar should keep an even pace. So two waiting are no backlog if they came as a pair, nor if
 * the second may only be early. They are one after a frame that had none, or if it goes on. */
static unsigned steps_wanted(SeatState *state, unsigned waiting) {
    if (waiting < 2) {
        state->spare_ticks = waiting * SPARE_TICKS;
        return waiting;
    }
    if (waiting > 2 || (state->sends_singly && state->spare_ticks == 0))
        return AVATAR_STEPS_MAX;
    state->spare_ticks -= state->spare_ticks > 0;
    return 1;
}

static void count_idle_tick(SeatTable *table, Seat seat, SeatState *state) {
    state->activity.idle_ticks++;
    if (IS_HOSTED && seat_is_idle(table, state) && table->idle.count < IDLE_SEATS_LISTED &&
        ledger_seat(table->ledger, seat))
        table->idle.seats[table->idle.count++] = seat;
}

static Input take_first(SeatTable *table, Seat seat, SeatState *state) {
    Input first = table->inputs[0].items[seat];
    for (size_t place = 1; place < state->queued; place++)
        table->inputs[place - 1].items[seat] = table->inputs[place].items[seat];
    state->queued--;
    state->applied++;
    return first;
}

void input_queue_take(SeatTable *table) {
    table->idle.count = 0;
    for (size_t seat = 1; seat < table->seats.count; seat++) {
        SeatState *state = &table->seats.items[seat];
        __builtin_prefetch(LIST_AHEAD(&table->seats, state, 2 * SEATS_AHEAD));
        state->credit = MIN(state->credit + 1, INPUT_CREDIT_MAX);
        unsigned steps = steps_wanted(state, state->leaving ? 0 : state->queued);
        for (steps = MIN(steps, state->credit); steps > 0; steps--, state->credit--) {
            Input input = take_first(table, (Seat)seat, state);
            *LIST_PUSH(&table->frame->steps) = (SeatInput){(Seat)seat, input};
            activity_note(&state->activity, input);
        }
        count_idle_tick(table, (Seat)seat, state);
    }
}

/* Only the inputs for a snapshot's frame count. The others come while gateways are busy sending,
 * and one that is late is made up for before anybody sees it. */
Arrival input_queue_take_arrival(SeatTable *table, Seat seat) {
    SeatState *state = seat_state(table, seat);
    Arrival arrival = state->tardiest[state->applied % TICKS_PER_SNAPSHOT];
    for (size_t i = 0; i < COUNT_OF(state->tardiest); i++) {
        if (state->tardiest[i].input == 0) /* so its client keeps no pace */
            arrival = (Arrival){0};
    }
    memset(state->tardiest, 0, sizeof state->tardiest);
    return arrival;
}

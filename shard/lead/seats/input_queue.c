#include "shard/lead/seats/input_queue.h"

#include "proto/base/hosted.h"
#include "proto/base/prefetch.h"

enum { TICK_US = TICK_TIME, SPARE_TICKS = 4, SEATS_AHEAD = 12 };

/* Nothing happens for a seat that has no state. */
PREFETCHER prefetch_queue(const SeatTable *table, size_t seat, uint32_t input) {
    if (seat >= table->seats.count)
        return;
    __builtin_prefetch(&table->seats.items[seat]);
    __builtin_prefetch(&table->seats.items[seat].inputs.inputs[input % INPUT_RING_SIZE]);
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

static void add_run(SeatTable *table, NodeId gateway, const SeatInputs *inputs,
                    int64_t closes_in_us) {
    SeatState *state = seat_state(table, inputs->seat);
    uint32_t next = state->inputs.newest + 1;
    if (state->gateway != gateway || !input_ring_add_run(&state->inputs, &inputs->run) ||
        state->inputs.newest < next)
        return;
    state->sends_singly = state->inputs.newest == next;
    if (state->sends_singly)
        note_arrival(state, next, table->ledger->tick + 1, closes_in_us);
}

void input_queue_add(SeatTable *table, NodeId gateway, int64_t closes_in_us) {
    LIST_EACH (inputs, &table->requests.inputs) {
        const SeatInputs *soon = LIST_AHEAD(&table->requests.inputs, inputs, SEATS_AHEAD);
        prefetch_queue(table, soon->seat, soon->run.first);
        add_run(table, gateway, inputs, closes_in_us);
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

void input_queue_take(SeatTable *table) {
    table->idle.count = 0;
    for (size_t seat = 1; seat < table->seats.count; seat++) {
        SeatState *state = &table->seats.items[seat];
        prefetch_queue(table, seat + SEATS_AHEAD,
                       LIST_AHEAD(&table->seats, state, SEATS_AHEAD)->inputs.applied + 1);
        __builtin_prefetch(LIST_AHEAD(&table->seats, state, 2 * SEATS_AHEAD));
        state->credit = MIN(state->credit + 1, INPUT_CREDIT_MAX);
        unsigned steps = steps_wanted(state, state->leaving ? 0 : input_ring_count(&state->inputs));
        for (steps = MIN(steps, state->credit); steps > 0; steps--, state->credit--) {
            state->inputs.sent = ++state->inputs.applied;
            Input input = input_ring_at(&state->inputs, state->inputs.applied);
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
    Arrival arrival = state->tardiest[state->inputs.applied % TICKS_PER_SNAPSHOT];
    for (size_t i = 0; i < COUNT_OF(state->tardiest); i++) {
        if (state->tardiest[i].input == 0) /* so its client keeps no pace */
            arrival = (Arrival){0};
    }
    memset(state->tardiest, 0, sizeof state->tardiest);
    return arrival;
}

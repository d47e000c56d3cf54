#include "shard/lead/seats/input_queue.h"

#include "proto/base/hosted.h"

enum { TICK_US = TICK_TIME, SPARE_TICKS = 4, SEATS_AHEAD = 16 };

static int64_t lateness_us(Arrival arrival) {
    return ((int64_t)arrival.tick - arrival.input) * TICK_US - (int64_t)arrival.early_ms * 1000;
}

/* It is timed by when frames are due, since a client cannot count on one being late. */
static void note_arrival(InputQueue *queue, uint32_t input, Tick tick, int64_t closes_in_us) {
    int64_t overdue_ticks = closes_in_us < 0 ? -closes_in_us / TICK_US + 1 : 0;
    int64_t early_ms = (closes_in_us + overdue_ticks * TICK_US) / 1000;
    Arrival arrival = {input, tick + (Tick)overdue_ticks, (uint8_t)MIN(early_ms, UINT8_MAX)};
    Arrival *tardiest = &queue->tardiest[input % TICKS_PER_SNAPSHOT];
    if (tardiest->input == 0 || lateness_us(arrival) > lateness_us(*tardiest))
        *tardiest = arrival;
}

static void add_run(SeatTable *table, InputQueue *queue, const SeatRun *run, const Input *inputs,
                    int64_t closes_in_us) {
    uint32_t next = queue->applied + queue->queued + 1;
    int64_t repeated = (int64_t)next - run->first, fresh = run->count - repeated;
    if (run->first == 0 || repeated < 0 || fresh <= 0 || queue->queued + fresh > INPUTS_UNACKED_MAX)
        return;
    for (int64_t i = repeated; i < run->count; i++, queue->queued++)
        *seat_queue_input(&table->queues, queue, queue->queued) = inputs[i];
    queue->sends_singly = fresh == 1;
    if (queue->sends_singly)
        note_arrival(queue, next, table->ledger->tick + 1, closes_in_us);
}

void input_queue_add(SeatTable *table, NodeId gateway, int64_t closes_in_us) {
    const SeatQueues *queues = &table->queues;
    size_t first = 0;
    LIST_EACH (run, &table->requests.runs) {
        Seat later = LIST_AHEAD(&table->requests.runs, run, 2 * SEATS_AHEAD)->seat;
        if (later < queues->places.count)
            __builtin_prefetch(&queues->places.items[later]);
        seat_queue_prefetch(queues, LIST_AHEAD(&table->requests.runs, run, SEATS_AHEAD)->seat);
        InputQueue *queue = seat_queue(queues, run->seat);
        if (queue && queue->gateway == gateway)
            add_run(table, queue, run, &table->requests.inputs.items[first], closes_in_us);
        first += run->count;
    }
}

/* An avatar should keep an even pace. So two waiting are no backlog if they came as a pair, nor if
 * the second may only be early. They are one after a frame that had none, or if it goes on. */
static unsigned steps_wanted(InputQueue *queue) {
    unsigned waiting = queue->queued;
    if (waiting < 2) {
        queue->spare_ticks = waiting * SPARE_TICKS;
        return waiting;
    }
    if (waiting > 2 || (queue->sends_singly && queue->spare_ticks == 0))
        return AVATAR_STEPS_MAX;
    queue->spare_ticks -= queue->spare_ticks > 0;
    return 1;
}

static void count_idle_tick(SeatTable *table, InputQueue *queue) {
    queue->activity.idle_ticks++;
    if (IS_HOSTED && table->idle.count < IDLE_SEATS_LISTED && seat_is_idle(table, queue) &&
        ledger_seat(table->ledger, queue->seat))
        table->idle.seats[table->idle.count++] = queue->seat;
}

static void take_first(SeatTable *table, InputQueue *queue) {
    *LIST_PUSH(&table->frame->steps) = (SeatInput){queue->seat, queue->front[0]};
    activity_note(&queue->activity, queue->front[0]);
    for (size_t place = 1; place < queue->queued; place++)
        *seat_queue_input(&table->queues, queue, place - 1) =
            *seat_queue_input(&table->queues, queue, place);
    queue->queued--;
    queue->applied++;
}

void input_queue_take(SeatTable *table) {
    table->idle.count = 0;
    for (size_t seat = 1; seat < table->queues.places.count; seat++) {
        seat_queue_prefetch(&table->queues, seat + 2 * SEATS_AHEAD);
        InputQueue *queue = seat_queue(&table->queues, seat);
        queue->credit = MIN(queue->credit + 1, INPUT_CREDIT_MAX);
        unsigned steps = steps_wanted(queue);
        for (steps = MIN(steps, queue->credit); steps > 0; steps--, queue->credit--)
            take_first(table, queue);
        count_idle_tick(table, queue);
    }
}

/* Only the inputs for a snapshot's frame count. The others come while gateways are busy sending,
 * and one that is late is made up for before anybody sees it. */
Arrival input_queue_take_arrival(SeatTable *table, Seat seat) {
    InputQueue *queue = seat_queue(&table->queues, seat);
    if (!queue)
        return (Arrival){0};
    Arrival arrival = queue->tardiest[queue->applied % TICKS_PER_SNAPSHOT];
    for (size_t i = 0; i < COUNT_OF(queue->tardiest); i++) {
        if (queue->tardiest[i].input == 0) /* so its client keeps no pace */
            arrival = (Arrival){0};
    }
    memset(queue->tardiest, 0, sizeof queue->tardiest);
    return arrival;
}

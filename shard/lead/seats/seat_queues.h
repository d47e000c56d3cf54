/* seat_queues.h: where each seat's input queue lies in memory.
 * Inputs come a gateway at a time, and one gateway's seats are scattered among everybody's. In
 * order of seat, each of its queues would be on another page, and finding the page would cost more
 * than all the rest. So the queues that one gateway fills lie together. */
#pragma once

#include "proto/base/prefetch.h"
#include "proto/player/player.h"
#include "shard/lead/seats/idle_seats.h"

enum { QUEUE_FRONT = TICKS_PER_SNAPSHOT }; /* a queue is seldom longer */

typedef struct {
    NodeId gateway; /* that may add to it, or 0 */
    uint32_t applied;
    Seat seat;
    uint8_t queued; /* inputs, which follow the one numbered `applied` */
    uint8_t credit;
    uint8_t spare_ticks; /* for which one input may still wait behind another */
    bool sends_singly;   /* its latest input came alone */
    Activity activity;
    Input front[QUEUE_FRONT];
    Arrival tardiest[TICKS_PER_SNAPSHOT]; /* by number, in turn; since its gateway was last told */
} InputQueue;

typedef struct {
    uint16_t group, index;
} QueuePlace;

typedef LIST(InputQueue) QueueGroup;

/* It starts zeroed. */
typedef struct {
    LIST(QueuePlace) places;         /* by seat */
    QueueGroup groups[GATEWAYS_MAX]; /* by gateway's id, in turn, so two may share one */
    LIST(Input) backlog[INPUTS_UNACKED_MAX - QUEUE_FRONT]; /* by place behind the front, and seat */
} SeatQueues;

/* Null for a seat above all that have been added. */
static inline InputQueue *seat_queue(const SeatQueues *queues, size_t seat) {
    if (seat >= queues->places.count)
        return NULL;
    QueuePlace place = queues->places.items[seat];
    return &queues->groups[place.group].items[place.index];
}

PREFETCHER seat_queue_prefetch(const SeatQueues *queues, size_t seat) {
    const InputQueue *queue = seat_queue(queues, seat);
    if (queue) {
        __builtin_prefetch(queue);
        __builtin_prefetch((const char *)(queue + 1) - 1);
    }
}

/* Room for the input that is so many from a queue's head. */
static inline Input *seat_queue_input(SeatQueues *queues, InputQueue *queue, size_t place) {
    return place < QUEUE_FRONT ? &queue->front[place]
                               : LIST_AT(&queues->backlog[place - QUEUE_FRONT], queue->seat);
}

/* These two may move any queue. The first makes sure that every seat up to this one has its own. */
void seat_queues_add(SeatQueues *queues, Seat seat);
/* Starts a seat's queue afresh for a gateway. Only its credit is kept. */
void seat_queues_restart(SeatQueues *queues, Seat seat, NodeId gateway, uint32_t applied);

void seat_queues_free(SeatQueues *queues);

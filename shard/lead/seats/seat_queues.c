#include "shard/lead/seats/seat_queues.h"

_Static_assert(SEATS_MAX <= UINT16_MAX, "one group may hold every queue");

static void put(SeatQueues *queues, InputQueue queue) {
    uint16_t group = queue.gateway % COUNT_OF(queues->groups);
    *LIST_AT(&queues->places, queue.seat) =
        (QueuePlace){group, (uint16_t)queues->groups[group].count};
    *LIST_PUSH(&queues->groups[group]) = queue;
}

void seat_queues_add(SeatQueues *queues, Seat seat) {
    while (queues->places.count <= seat)
        put(queues, (InputQueue){.seat = (Seat)queues->places.count});
}

/* Gateways come and go, so a group gives back the room that it no longer needs. */
static void take_out(SeatQueues *queues, Seat seat) {
    QueuePlace place = queues->places.items[seat];
    QueueGroup *group = &queues->groups[place.group];
    group->items[place.index] = group->items[--group->count];
    queues->places.items[group->items[place.index].seat] = place;
    if (group->capacity > 4 * group->count + 64)
        group->items = list_grow(group->items, &group->capacity, group->count, sizeof(InputQueue));
}

void seat_queues_restart(SeatQueues *queues, Seat seat, NodeId gateway, uint32_t applied) {
    seat_queues_add(queues, seat);
    uint8_t credit = seat_queue(queues, seat)->credit;
    take_out(queues, seat);
    put(queues, (InputQueue){gateway, applied, seat, .credit = credit});
}

void seat_queues_free(SeatQueues *queues) {
    LIST_FREE(&queues->places);
    for (size_t group = 0; group < COUNT_OF(queues->groups); group++)
        LIST_FREE(&queues->groups[group]);
    for (size_t place = 0; place < COUNT_OF(queues->backlog); place++)
        LIST_FREE(&queues->backlog[place]);
}

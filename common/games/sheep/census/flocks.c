#include "common/games/sheep/census/flocks.h"

#include "proto/base/seat_set.h"

static void flock_wire(Wire *wire, Flock *flock) {
    wire_u32(wire, &flock->id);
    wire_u32(wire, &flock->count);
    vec_wire(wire, &flock->centre);
    wire_f32(wire, &flock->radius_m);
    seat_wire(wire, &flock->owner);
    seat_wire(wire, &flock->taker);
    seat_wire(wire, &flock->robbed);
    wire_u32(wire, &flock->ring_ticks);
    wire_u32(wire, &flock->ring_full_ticks);
    wire_u32(wire, &flock->parent);
    wire_u32(wire, &flock->parted_at);
    wire_check(wire, flock->count <= ENTITIES_MAX && flock->radius_m >= 0);
    wire_check(wire, flock->taker == SEAT_NONE || flock->ring_ticks < flock->ring_full_ticks);
}

void flocks_wire(Wire *wire, Flocks *flocks) {
    wire_u32(wire, &flocks->last_id);
    WIRE_LIST(wire, &flocks->all, ENTITIES_MAX, flock_wire);
    uint32_t before = 0;
    LIST_EACH (flock, &flocks->all) {
        wire_check(wire, flock->id > before && flock->id <= flocks->last_id);
        before = flock->id;
    }
}

void flocks_forget(Flocks *flocks, const Seats *seats) {
    SeatSet gone = {0};
    LIST_EACH (seat, seats)
        seat_set_add(&gone, *seat);
    LIST_EACH (flock, &flocks->all) {
        if (seat_set_has(&gone, flock->owner))
            flock->owner = SEAT_NONE;
        if (seat_set_has(&gone, flock->robbed))
            flock->robbed = SEAT_NONE;
        if (seat_set_has(&gone, flock->taker))
            flock_drop_ring(flock);
    }
}

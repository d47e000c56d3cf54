#include "shard/lead/frame_router.h"

void frame_router_reset(FrameRouter *router, SlotSet restored) {
    router->readers.count = 0;
    router->restored = restored;
}

void frame_router_note(FrameRouter *router, unsigned slot, const Seats *toggled) {
    router->restored &= ~slot_bit(slot);
    LIST_EACH (seat, toggled)
        *LIST_AT(&router->readers, *seat) ^= slot_bit(slot);
}

void frame_router_split(FrameRouter *router, const Frame *frame) {
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++)
        router->steps[slot].count = 0;
    LIST_EACH (step, &frame->steps) {
        for (SlotSet rest = *LIST_AT(&router->readers, step->seat); rest; rest &= rest - 1) {
            Steps *steps = &router->steps[slot_from(rest, 0)];
            *LIST_PUSH(steps) = *step;
        }
    }
}

void frame_router_write(const FrameRouter *router, const Frame *frame, unsigned slot, Wire *wire) {
    Frame share = *frame;
    if (!(router->restored & slot_bit(slot)))
        share.steps = router->steps[slot];
    frame_wire(wire, &share);
}

void frame_router_free(FrameRouter *router) {
    LIST_FREE(&router->readers);
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++)
        LIST_FREE(&router->steps[slot]);
}

#include "shard/watchers.h"

_Static_assert((int)GATEWAYS_MAX == (int)SHARDS_MAX, "a SlotSet holds every gateway");

static unsigned slot_of(const Watchers *watchers, NodeId gateway) {
    SLOTS_EACH (slot, watchers->present) {
        if (watchers->gateways[slot] == gateway)
            return slot;
    }
    return GATEWAYS_MAX;
}

unsigned watchers_add(Watchers *watchers, NodeId gateway) {
    unsigned slot = slot_from(~watchers->present, 0);
    if (slot < GATEWAYS_MAX) {
        watchers->present |= slot_bit(slot);
        watchers->gateways[slot] = gateway;
    }
    return slot;
}

unsigned watchers_remove(Watchers *watchers, NodeId gateway) {
    unsigned slot = slot_of(watchers, gateway);
    if (slot == GATEWAYS_MAX)
        return slot;
    watchers->present &= ~slot_bit(slot);
    LIST_EACH (set, &watchers->by_chunk)
        *set &= watchers->present;
    LIST_EACH (set, &watchers->by_seat)
        *set &= watchers->present;
    return slot;
}

unsigned watchers_change(Watchers *watchers, NodeId gateway, const Watch *watch) {
    unsigned slot = slot_of(watchers, gateway);
    if (slot == GATEWAYS_MAX)
        return slot;
    LIST_EACH (chunk, &watch->chunks)
        *LIST_AT(&watchers->by_chunk, *chunk) ^= slot_bit(slot);
    LIST_EACH (seat, &watch->seats)
        *LIST_AT(&watchers->by_seat, *seat) ^= slot_bit(slot);
    return slot;
}

void watchers_free(Watchers *watchers) {
    LIST_FREE(&watchers->by_chunk);
    LIST_FREE(&watchers->by_seat);
}

#include "shard/numbering.h"

enum { SLOTS_PER_KEY = 4, SLOTS_LEAST = 64 };

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *slot_for(const Numbering *numbering, uint64_t key) {
    size_t mask = numbering->slots.count - 1;
    uint64_t mixed = (key ^ key >> 29) * 0x9e3779b97f4a7c15u;
    for (size_t at = (size_t)(mixed >> 36);; at++) {
        uint32_t *slot = &numbering->slots.items[at & mask];
        if (*slot == UNNUMBERED || numbering->keys.items[*slot] == key)
            return slot;
    }
}

static void empty_slots(Numbering *numbering, size_t count) {
    LIST_RESIZE(&numbering->slots, count);
    memset(numbering->slots.items, 0xff, count * sizeof *numbering->slots.items);
}

static void grow(Numbering *numbering) {
    empty_slots(numbering, MAX(2 * numbering->slots.count, SLOTS_LEAST));
    for (uint32_t number = 0; number < numbering->keys.count; number++)
        *slot_for(numbering, numbering->keys.items[number]) = number;
}

uint32_t numbering_add(Numbering *numbering, uint64_t key) {
    if (numbering->keys.count * SLOTS_PER_KEY >= numbering->slots.count)
        grow(numbering);
    uint32_t *slot = slot_for(numbering, key);
    if (*slot == UNNUMBERED) {
        *slot = (uint32_t)numbering->keys.count;
        *LIST_PUSH(&numbering->keys) = key;
    }
    return *slot;
}

uint32_t numbering_find(const Numbering *numbering, uint64_t key) {
    return numbering->keys.count ? *slot_for(numbering, key) : UNNUMBERED;
}

void numbering_clear(Numbering *numbering) {
    numbering->keys.count = 0;
    empty_slots(numbering, numbering->slots.count);
}

void numbering_free(Numbering *numbering) {
    LIST_FREE(&numbering->keys);
    LIST_FREE(&numbering->slots);
}

/* prefetch.h: asking for memory a moment before it is needed.
 * A big valley does not fit the processor's cache, and each chunk's lists are too short for the
 * processor to see them coming. So a loop over chunks asks for the next one's. Nothing here changes
 * any result. */
#pragma once

#include "proto/memory.h"

enum { CACHE_LINE_BYTES = 64 };

/* Always inlined: gcc sees no effect in a function that only prefetches, and drops its calls. */
#define PREFETCHER static inline __attribute__((always_inline)) void

PREFETCHER prefetch(const void *start, size_t size) {
    size_t skew = (uintptr_t)start % CACHE_LINE_BYTES;
    for (size_t line = 0; size > 0 && line < skew + size; line += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + MIN(line, size - 1));
}

#define LIST_PREFETCH(list) prefetch((list)->items, (list)->count * sizeof *(list)->items)

/* Points `turns` items past `item`, or at the last if there are not so many. */
#define LIST_AHEAD(list, item, turns)                                                              \
    ((item) + MIN((ptrdiff_t)(turns), (list)->items + (list)->count - 1 - (item)))

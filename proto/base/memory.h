/* memory.h: allocation, growable lists and the assertion that stays on.
 * Every size is bounded before it gets here, so running out of memory is a crash, not an outcome.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

/* For broken invariants only: no bytes from outside may reach one. */
#define REQUIRE(condition) ((condition) ? (void)0 : require_failed(#condition, __FILE__, __LINE__))
_Noreturn void require_failed(const char *condition, const char *file, int line);

/* Zeroed, and never null. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
#define NEW(type, count) ((type *)allocate(count, sizeof(type)))

/* Copies as much of `text` as fits, and always terminates it. */
void text_copy(char *to, size_t capacity, const char *text);

static inline bool text_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* A list starts zeroed and keeps its room when emptied, so a steady tick allocates nothing.
 * The macros evaluate `list` more than once. Growing moves the items. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

__attribute__((returns_nonnull)) void *list_grow(void *items, size_t *capacity, size_t wanted,
                                                 size_t item_size);

#define LIST_RESERVE(list, wanted)                                                                 \
    ((list)->items && (wanted) <= (list)->capacity                                                 \
         ? (void)0                                                                                 \
         : (void)((list)->items =                                                                  \
                      list_grow((list)->items, &(list)->capacity, wanted, sizeof *(list)->items)))

/* Items beyond the old count hold whatever was there. */
#define LIST_RESIZE(list, size) (LIST_RESERVE(list, size), (void)((list)->count = (size)))

/* Resizes, and zeroes every item. */
#define LIST_ZERO(list, size)                                                                      \
    (LIST_RESIZE(list, size), (void)memset((list)->items, 0, (list)->count * sizeof *(list)->items))

/* Makes room for one more item and points at it. */
#define LIST_PUSH(list) (LIST_RESERVE(list, (list)->count + 1), &(list)->items[(list)->count++])

/* Points at an item, first adding zeroed ones if the list does not reach that far. */
#define LIST_AT(list, index)                                                                       \
    ((size_t)(index) < (list)->count                                                               \
         ? (void)0                                                                                 \
         : (LIST_RESERVE(list, (size_t)(index) + 1),                                               \
            memset((list)->items + (list)->count, 0,                                               \
                   ((size_t)(index) + 1 - (list)->count) * sizeof *(list)->items),                 \
            (void)((list)->count = (size_t)(index) + 1)),                                          \
     &(list)->items[index])

/* Keeps the order of the rest. */
#define LIST_REMOVE(list, index)                                                                   \
    ((list)->count--, (void)memmove(&(list)->items[index], &(list)->items[(index) + 1],            \
                                    ((list)->count - (index)) * sizeof *(list)->items))

#define LIST_COPY(to, from)                                                                        \
    (LIST_RESIZE(to, (from)->count),                                                               \
     (from)->count ? (void)memcpy((to)->items, (from)->items, (to)->count * sizeof *(to)->items)   \
                   : (void)0)

#define LIST_SORT(list, compare)                                                                   \
    ((list)->count ? qsort((list)->items, (list)->count, sizeof *(list)->items, compare) : (void)0)

#define LIST_FREE(list) (free((list)->items), (void)memset(list, 0, sizeof *(list)))

/* Empties a list that is filled afresh each tick. If a burst has left it with far more room than
 * its last filling needed, it gives that back. */
#define LIST_DRAIN(list)                                                                           \
    ((list)->capacity > 8 * (list)->count + 65536 / sizeof *(list)->items                          \
         ? LIST_FREE(list)                                                                         \
         : (void)((list)->count = 0))

/* `item` is declared as a pointer to each item in turn. The list must not grow meanwhile. */
#define LIST_EACH(item, list)                                                                      \
    for (__typeof__(*(list)->items) *item = (list)->items;                                         \
         item && item < (list)->items + (list)->count; item++)

#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __typeof__(a) swapped = (a);                                                               \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

/* -1, 0 or 1, for a qsort comparison. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Bytes that are owned, and bytes that are borrowed. */
typedef LIST(uint8_t) Bytes;
typedef struct {
    const uint8_t *data;
    size_t size;
} Span;

static inline Span span_of(const Bytes *bytes) {
    return (Span){bytes->items, bytes->count};
}

static inline Span span_of_text(const char *text) {
    return (Span){(const uint8_t *)text, strlen(text)};
}

static inline bool span_equal(Span a, Span b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline void bytes_append(Bytes *bytes, const void *data, size_t size) {
    if (size == 0)
        return;
    LIST_RESERVE(bytes, bytes->count + size);
    memcpy(bytes->items + bytes->count, data, size);
    bytes->count += size;
}

static inline void bytes_set(Bytes *bytes, Span span) {
    bytes->count = 0;
    bytes_append(bytes, span.data, span.size);
}

/* wire.h: fields to and from bytes, little-endian.
 * A Wire either writes or reads, so one function describes a message in both directions and the
 * two cannot disagree. A reader checks before it reads and remembers failure: after one, every
 * field reads as zero, and the caller asks once, at the end. */
#pragma once

#include "proto/base/memory.h"

typedef struct {
    Bytes *out; /* set when writing */
    Span in;    /* what is left, when reading */
    bool failed;
} Wire;

static inline Wire wire_writer(Bytes *out) {
    return (Wire){.out = out};
}

static inline Wire wire_reader(Span in) {
    return (Wire){.in = in};
}

static inline bool wire_reading(const Wire *wire) {
    return wire->out == NULL;
}

static inline bool wire_has_more(const Wire *wire) {
    return !wire->failed && wire->in.size > 0;
}

/* True when everything was read and all of it was well formed. */
static inline bool wire_done(const Wire *wire) {
    return !wire->failed && wire->in.size == 0;
}

/* States a field's range. */
static inline void wire_check(Wire *wire, bool holds) {
    wire->failed |= !holds;
}

static inline void wire_bytes(Wire *wire, void *data, size_t size) {
    if (wire->out) {
        bytes_append(wire->out, data, size);
    } else if (wire->failed || size > wire->in.size) {
        wire->failed = true;
        memset(data, 0, size);
    } else if (size > 0) {
        memcpy(data, wire->in.data, size);
        wire->in = (Span){wire->in.data + size, wire->in.size - size};
    }
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "fields are copied as they lie");

static inline void wire_u8(Wire *wire, uint8_t *value) {
    wire_bytes(wire, value, sizeof *value);
}

static inline void wire_u16(Wire *wire, uint16_t *value) {
    wire_bytes(wire, value, sizeof *value);
}

static inline void wire_i16(Wire *wire, int16_t *value) {
    wire_bytes(wire, value, sizeof *value);
}

static inline void wire_u32(Wire *wire, uint32_t *value) {
    wire_bytes(wire, value, sizeof *value);
}

static inline void wire_u64(Wire *wire, uint64_t *value) {
    wire_bytes(wire, value, sizeof *value);
}

static inline void wire_i64(Wire *wire, int64_t *value) {
    wire_bytes(wire, value, sizeof *value);
}

/* No quantity in a valley comes near this, and anything within it converts to an integer. */
#define WIRE_FLOAT_MAX 1e6f

static inline void wire_f32(Wire *wire, float *value) {
    wire_bytes(wire, value, sizeof *value);
    if (wire_reading(wire) && !(*value >= -WIRE_FLOAT_MAX && *value <= WIRE_FLOAT_MAX)) {
        wire->failed = true;
        *value = 0;
    }
}

void wire_bool(Wire *wire, bool *value);

/* Seven bits a byte, lowest first. */
void wire_varint(Wire *wire, uint32_t *value);

/* A varint length and the bytes. When read, `span` points into the message. */
void wire_span(Wire *wire, Span *span);

/* A span that holds no NUL and fits `capacity` with its terminator. */
void wire_text(Wire *wire, char *text, size_t capacity);

/* Carries a list's count. A count over `limit`, or over the bytes left, fails and reads as 0. */
size_t wire_count(Wire *wire, size_t count, size_t limit);

/* One byte that names one of an enum's `count` values. */
unsigned wire_choice(Wire *wire, unsigned value, unsigned count);
#define WIRE_ENUM(wire, value, count) (*(value) = wire_choice(wire, *(value), count))

/* For long lists whose items have no padding. The caller checks what was read. */
#define WIRE_AS_IT_LIES(wire, list, limit)                                                         \
    do {                                                                                           \
        size_t wired = wire_count(wire, (list)->count, limit);                                     \
        if (wire_reading(wire))                                                                    \
            LIST_RESIZE(list, wired);                                                              \
        wire_bytes(wire, (list)->items, wired * sizeof *(list)->items);                            \
    } while (0)

/* A count and then each item, through `void item_wire(Wire *, Item *)`. Items are read into
 * zeroed memory, so they cannot own lists of their own. */
#define WIRE_LIST(wire, list, limit, item_wire)                                                    \
    do {                                                                                           \
        size_t wired = wire_count(wire, (list)->count, limit);                                     \
        if (wire_reading(wire))                                                                    \
            LIST_ZERO(list, wired);                                                                \
        for (size_t index = 0; index < wired; index++)                                             \
            item_wire(wire, &(list)->items[index]);                                                \
    } while (0)

#include "proto/base/wire.h"

void wire_bool(Wire *wire, bool *value) {
    *value = wire_choice(wire, !wire_reading(wire) && *value, 2);
}

enum { VARINT_BYTES_MAX = 5 };

static inline void write_varint(Bytes *out, uint32_t value) {
    LIST_RESERVE(out, out->count + VARINT_BYTES_MAX);
    uint8_t *next = out->items + out->count;
    for (; value >= 0x80; value >>= 7)
        *next++ = (uint8_t)(value | 0x80);
    *next++ = (uint8_t)value;
    out->count = (size_t)(next - out->items);
}

static inline uint32_t read_varint(Wire *wire) {
    uint64_t value = 0;
    for (size_t at = 0; !wire->failed && at < MIN(wire->in.size, VARINT_BYTES_MAX); at++) {
        uint8_t byte = wire->in.data[at];
        value |= (uint64_t)(byte & 0x7f) << 7 * at;
        if (byte < 0x80 && value <= UINT32_MAX) {
            wire->in = (Span){wire->in.data + at + 1, wire->in.size - at - 1};
            return (uint32_t)value;
        }
    }
    wire->failed = true;
    return 0;
}

void wire_varint(Wire *wire, uint32_t *value) {
    if (wire_reading(wire))
        *value = read_varint(wire);
    else
        write_varint(wire->out, *value);
}

size_t wire_count(Wire *wire, size_t count, size_t limit) {
    if (!wire_reading(wire)) {
        REQUIRE(count <= limit);
        write_varint(wire->out, (uint32_t)count);
        return count;
    }
    count = read_varint(wire);
    wire_check(wire, count <= limit && count <= wire->in.size);
    return wire->failed ? 0 : count;
}

void wire_span(Wire *wire, Span *span) {
    size_t size = wire_count(wire, wire_reading(wire) ? 0 : span->size, UINT32_MAX);
    if (!wire_reading(wire)) {
        bytes_append(wire->out, span->data, size);
        return;
    }
    *span = (Span){wire->in.data, size};
    if (size > 0)
        wire->in = (Span){wire->in.data + size, wire->in.size - size};
}

void wire_text(Wire *wire, char *text, size_t capacity) {
    size_t length = wire_count(wire, wire_reading(wire) ? 0 : strlen(text), capacity - 1);
    wire_bytes(wire, text, length);
    text[length] = '\0';
    wire_check(wire, strlen(text) == length);
}

unsigned wire_choice(Wire *wire, unsigned value, unsigned count) {
    uint8_t byte = (uint8_t)value;
    wire_u8(wire, &byte);
    wire_check(wire, byte < count);
    return byte < count ? byte : 0;
}

#include "gateway/websocket_frame.h"

#include <sodium.h>
#include <wslay/wslay.h>

enum { FRAME_FINAL = 0x80, FRAME_MASKED = 0x80 };

/* Masks must be unpredictable, and a system call for each would cost as much as the write. */
void websocket_draw_mask(uint8_t *mask, size_t size) {
    static _Thread_local uint8_t pool[1024];
    static _Thread_local size_t left;
    if (left < size) {
        randombytes_buf(pool, sizeof pool);
        left = sizeof pool;
    }
    left -= size;
    memcpy(mask, pool + left, size);
}

Span websocket_frame(uint8_t opcode, Span payload, bool masked) {
    static _Thread_local Bytes frame;
    uint8_t header[14] = {FRAME_FINAL | opcode};
    size_t size = 2;
    size_t length_bytes = payload.size < 126 ? 0 : payload.size <= UINT16_MAX ? 2 : 8;
    header[1] = length_bytes == 0 ? (uint8_t)payload.size : length_bytes == 2 ? 126 : 127;
    while (length_bytes > 0)
        header[size++] = (uint8_t)((uint64_t)payload.size >> (8 * --length_bytes));
    const uint8_t *mask = header + size;
    if (masked) {
        header[1] |= FRAME_MASKED;
        websocket_draw_mask(header + size, 4);
        size += 4;
    }

    frame.count = 0;
    bytes_append(&frame, header, size);
    bytes_append(&frame, payload.data, payload.size);
    for (size_t i = 0; masked && i < payload.size; i++)
        frame.items[size + i] ^= mask[i % 4];
    return span_of(&frame);
}

Span websocket_close_frame(uint16_t code, const char *reason, bool masked) {
    uint8_t payload[WEBSOCKET_CONTROL_MAX] = {code >> 8, code & 0xFF};
    size_t length = strnlen(reason, sizeof payload - 2);
    while (length > 0 && (reason[length] & 0xC0) == 0x80) /* never cut inside a character */
        length--;
    memcpy(payload + 2, reason, length);
    return websocket_frame(WSLAY_CONNECTION_CLOSE, (Span){payload, length + 2}, masked);
}

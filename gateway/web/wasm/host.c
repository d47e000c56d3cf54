#include "gateway/web/wasm/host.h"

static Bytes received;

uint8_t *inbox_reserve(size_t size) {
    LIST_RESIZE(&received, size);
    return received.items;
}

Span inbox(void) {
    return span_of(&received);
}

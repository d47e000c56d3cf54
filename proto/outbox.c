#include "proto/outbox.h"

#include <stdarg.h>
#include <stdio.h>

Wire outbox_post(Outbox *outbox, PostKind kind, uint32_t to) {
    *LIST_PUSH(&outbox->posts) = (Post){kind, to, outbox->bytes.count};
    LIST_RESERVE(&outbox->bytes, 1);
    return wire_writer(&outbox->bytes);
}

void outbox_text(Outbox *outbox, PostKind kind, uint32_t to, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    Wire wire = outbox_post(outbox, kind, to);
    wire_bytes(&wire, text, strlen(text) + 1);
    if (kind == POST_LOG)
        bytes_append(wire.out, format, strlen(format) + 1);
}

Span outbox_bytes(const Outbox *outbox, size_t index) {
    const Post *post = &outbox->posts.items[index];
    size_t end = index + 1 < outbox->posts.count ? post[1].start : outbox->bytes.count;
    return (Span){outbox->bytes.items + post->start, end - post->start};
}

void outbox_clear(Outbox *outbox) {
    outbox->posts.count = 0;
    outbox->bytes.count = 0;
}

void outbox_free(Outbox *outbox) {
    LIST_FREE(&outbox->posts);
    LIST_FREE(&outbox->bytes);
}

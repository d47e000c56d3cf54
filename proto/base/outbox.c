#include "proto/base/outbox.h"

#include "proto/base/hosted.h"

#include <stdarg.h>
#include <stdio.h>

Wire outbox_add(Outbox *outbox, EffectKind kind, uint32_t to) {
    *LIST_PUSH(&outbox->effects) = (Effect){kind, to, outbox->bytes.count};
    LIST_RESERVE(&outbox->bytes, 1);
    return wire_writer(&outbox->bytes);
}

__attribute__((format(printf, 2, 0))) static void write_text(Wire wire, const char *format,
                                                             va_list arguments) {
    char text[512];
    (void)vsnprintf(text, sizeof text, format, arguments);
    wire_bytes(&wire, text, strlen(text) + 1);
}

void outbox_text(Outbox *outbox, EffectKind kind, uint32_t to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_text(outbox_add(outbox, kind, to), format, arguments);
    va_end(arguments);
}

void outbox_log(Outbox *outbox, LogLevel level, const char *event, const char *format, ...) {
    if (!IS_HOSTED)
        return;
    va_list arguments;
    va_start(arguments, format);
    write_text(outbox_add(outbox, EFFECT_LOG, level), format, arguments);
    va_end(arguments);
    bytes_append(&outbox->bytes, event, strlen(event) + 1);
}

Span outbox_bytes(const Outbox *outbox, size_t index) {
    const Effect *effect = &outbox->effects.items[index];
    size_t end = index + 1 < outbox->effects.count ? effect[1].start : outbox->bytes.count;
    return (Span){outbox->bytes.items + effect->start, end - effect->start};
}

void outbox_clear(Outbox *outbox) {
    outbox->effects.count = 0;
    outbox->bytes.count = 0;
    if (outbox->bytes.capacity > OUTBOX_KEPT_MAX)
        LIST_FREE(&outbox->bytes);
}

void outbox_free(Outbox *outbox) {
    LIST_FREE(&outbox->effects);
    LIST_FREE(&outbox->bytes);
}

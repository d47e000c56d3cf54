/* websocket_frame.h: writes RFC 6455 frames, each in one piece. wslay would copy the message, and
 * write its header apart from its body. A frame lasts until the thread makes its next. */
#pragma once

#include "proto/memory.h"

enum { WEBSOCKET_CONTROL_MAX = 125 };

Span websocket_frame(uint8_t opcode, Span payload, bool masked);
Span websocket_close_frame(uint16_t code, const char *reason, bool masked);
void websocket_draw_mask(uint8_t *mask, size_t size);

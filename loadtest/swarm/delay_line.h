/* delay_line.h: one direction of a slow network, which keeps messages in order as TCP does.
 * It holds no more than the protocol lets either side send unacknowledged. */
#pragma once

#include "loadtest/measure/counters.h"
#include "proto/base/hash.h"

static inline Micros slow_network_one_way(SlowNetwork network, Rng *rng) {
    return (network.delay + rng_below(rng, (uint32_t)network.jitter + 1)) / 2;
}

typedef struct {
    Micros due_at;
    Bytes bytes;
} DelayedMessage;

/* Starts zeroed. */
typedef struct {
    LIST(DelayedMessage) waiting; /* oldest first */
    Bytes taken;
} DelayLine;

void delay_line_put(DelayLine *line, Span message, Micros due_at);

/* NEVER if it is empty. */
Micros delay_line_due_at(const DelayLine *line);

/* False unless the oldest is due. The message is good until the next is taken. */
bool delay_line_take(DelayLine *line, Micros now, Span *message);

/* Drops every message. The line can be used again. */
void delay_line_clear(DelayLine *line);

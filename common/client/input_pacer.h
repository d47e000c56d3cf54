/* input_pacer.h: when a client makes its inputs: one a tick, each just in time for a frame.
 * The lead reports how early inputs reach it. From that and from when they left, the pacer learns
 * the last safe moment in a tick, and reaches it by running a little fast or slow. It also keeps a
 * few of the inputs that snapshots allow in reserve, so that a late snapshot holds nothing up. */
#pragma once

#include "common/client/client.h"

enum { DEADLINE_SAMPLES = 15, SENT_TIMES = 2 * INPUT_RING_SIZE };

/* Starts zeroed. The caller may read any field. */
typedef struct {
    bool running;               /* or else it waits for a snapshot to allow an input */
    bool has_reserve;           /* it has been given its first, since the last welcome */
    Micros next_at, period;     /* when the next input should leave, and how long after the last */
    int64_t shift_us;           /* by which the clock has yet to be put back */
    Micros sent_at[SENT_TIMES]; /* by number */
    int64_t
        deadlines_us[DEADLINE_SAMPLES]; /* a ring: the last moment to send, less its tick's time */
    size_t samples;
} InputPacer;

/* Call after each client_receive. */
void input_pacer_receive(InputPacer *pacer, Client *client, Received received);

/* Whether to make an input now, and send it; call until false. A caller that cannot look again for
 * `horizon` is given those that fall due meanwhile. */
bool input_pacer_take(InputPacer *pacer, const Client *client, Micros now, Micros horizon);

/* input_ring.h: one seat's numbered inputs that the valley has yet to apply.
 * A client and its gateway each keep one. They keep an input after sending it on, until it is
 * confirmed, so that they can send it again when a link has been lost. */
#pragma once

#include "proto/player/input.h"

enum { INPUT_RING_SIZE = INPUTS_UNACKED_MAX + 1 };

typedef struct {
    uint32_t applied, sent, newest; /* the last number at each stage, in rising order */
    Input inputs[INPUT_RING_SIZE];
} InputRing;

/* An empty ring, whose first input will follow `applied`. */
static inline InputRing input_ring_after(uint32_t applied) {
    return (InputRing){.applied = applied, .sent = applied, .newest = applied};
}

static inline uint32_t input_ring_count(const InputRing *ring) {
    return ring->newest - ring->applied;
}

static inline uint32_t input_ring_room(const InputRing *ring) {
    return INPUTS_UNACKED_MAX - input_ring_count(ring);
}

static inline bool input_ring_has_unsent(const InputRing *ring) {
    return ring->sent != ring->newest;
}

/* Whether it holds every input after that one. */
static inline bool input_ring_covers(const InputRing *ring, uint32_t number) {
    return number - ring->applied <= input_ring_count(ring);
}

static inline Input input_ring_at(const InputRing *ring, uint32_t number) {
    return ring->inputs[number % INPUT_RING_SIZE];
}

/* There must be room. */
void input_ring_push(InputRing *ring, Input input);

/* Adds those that are new. False, with nothing added, if they leave a hole or overflow. */
bool input_ring_add_run(InputRing *ring, const InputRun *run);

/* The inputs that have not been sent yet, which then count as sent. */
InputRun input_ring_take_unsent(InputRing *ring);

/* Forgets the inputs up to `applied`, or all of them if it does not cover that number. */
void input_ring_confirm(InputRing *ring, uint32_t applied);

/* Likewise, and the rest are to be sent again. */
void input_ring_resend_after(InputRing *ring, uint32_t applied);

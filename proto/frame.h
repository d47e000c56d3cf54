/* frame.h: everything that happens to the valley from outside in one tick.
 * Nothing else ever changes it: a seed and the frames give the same valley on any shards. */
#pragma once

#include "proto/animals.h"

typedef struct {
    Seat seat;
    uint8_t tenancy;
    Kind kind;
    Vec place;
    Key token, identity; /* digests */
    char name[NAME_CAPACITY];
} Join;
void join_wire(Wire *wire, Join *join);
Nameplate join_nameplate(const Join *join);

typedef struct {
    Seat seat;
    Input input;
} Step;

/* A release, and the dog that it is meant for, if any. */
typedef struct {
    Release release;
    Seat seat;
} Delivery;

/* In the order that they take effect. */
typedef struct {
    Tick tick;
    bool dawn; /* the valley is cleared of sheep, and `day` begins */
    Day day;
    Seats leaves;
    LIST(Step) steps; /* in order of seat, up to two each */
    LIST(Join) joins;
    LIST(Delivery) deliveries;
} Frame;
void frame_wire(Wire *wire, Frame *frame);
void frame_clear(Frame *frame);
void frame_free(Frame *frame);

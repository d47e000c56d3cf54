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

/* What the host has settled about days to come. */
typedef struct {
    uint32_t next_ticks; /* the length of the day that a countdown leads to; 0 for the usual */
    bool then_hold;      /* the valley is held when that day, or the one under way, ends */
} DayPlan;
void day_plan_wire(Wire *wire, DayPlan *plan);

typedef enum { AMEND_NAME, AMEND_STRIKE_SCORE, AMEND_KIND_COUNT } AmendmentKind;
enum { AMENDMENTS_MAX = 64 }; /* in one frame */

/* The host's change to every seat and score of one player's. */
typedef struct {
    AmendmentKind kind;
    Key player;
    char name[NAME_CAPACITY];
} Amendment;
typedef LIST(Amendment) Amendments;

/* In the order that they take effect. */
typedef struct {
    Tick tick;
    Amendments amendments;
    bool dawn; /* the valley is cleared of sheep, and `day` begins, or a hold or a countdown */
    Day day;
    bool has_plan;
    DayPlan plan;
    Seats leaves;
    LIST(Step) steps; /* in order of seat, up to two each */
    LIST(Join) joins;
    LIST(Delivery) deliveries;
} Frame;
void frame_wire(Wire *wire, Frame *frame);
void frame_clear(Frame *frame);
void frame_free(Frame *frame);

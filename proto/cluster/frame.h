/* frame.h: everything that happens to the valley from outside in one tick.
 * Nothing else ever changes it: a seed and the frames give the same valley on any shards. */
#pragma once

#include "proto/cluster/avatar.h"

typedef struct {
    Seat seat;
    uint8_t tenancy;
    Kind kind;
    Vec place;
    Key token, identity; /* digests */
    char name[NAME_CAPACITY];
} Join;
void join_wire(Wire *wire, Join *join);
SeatName join_seat_name(const Join *join);

typedef struct {
    Seat seat;
    Input input;
} SeatInput;
typedef LIST(SeatInput) Steps;

/* Entities that come into the valley together, with consecutive ids. */
typedef struct {
    uint32_t first_id;
    uint16_t count;
    Vec place;
    Seat seat; /* that they are meant for, if any */
} Spawn;

/* A day that starts at a set time. */
typedef struct {
    uint32_t unix_s;          /* 0 if there is none */
    uint32_t countdown_ticks; /* a day in play ends this long before */
    uint32_t ticks;           /* these two become the plan's when its countdown begins */
    bool then_hold;
    Tick due; /* 0 until then; afterwards, when that countdown ends */
} Schedule;

/* What the host has settled about days to come. */
typedef struct {
    uint32_t next_ticks; /* the length of the day that a countdown leads to; 0 for the usual */
    bool then_hold;      /* the valley is held when that day, or the one under way, ends */
    Schedule schedule;
} DayPlan;
void day_plan_wire(Wire *wire, DayPlan *plan);

typedef enum { EDIT_NAME, EDIT_STRIKE_SCORE, EDIT_KIND_COUNT } PlayerEditKind;
enum { PLAYER_EDITS_MAX = 64 }; /* in one frame */

/* The host's change to every seat and score of one player's. */
typedef struct {
    PlayerEditKind kind;
    Key player;
    char name[NAME_CAPACITY];
} PlayerEdit;
typedef LIST(PlayerEdit) PlayerEdits;

/* In the order that they take effect. */
typedef struct {
    Tick tick;
    PlayerEdits player_edits;
    bool dawn; /* the valley is cleared of entities, and `day` begins, or a hold or a countdown */
    Day day;
    bool paused; /* seats may change hands, but nothing moves and the day's clock stands still */
    bool has_plan;
    DayPlan plan;
    Seats leaves;
    Steps steps; /* in order of seat, up to two each */
    LIST(Join) joins;
    LIST(Spawn) spawns;
} Frame;
void frame_wire(Wire *wire, Frame *frame);
void frame_clear(Frame *frame);
void frame_free(Frame *frame);

#include "proto/cluster/frame.h"

static void taken_seat_wire(Wire *wire, Seat *seat) {
    seat_wire(wire, seat);
    wire_check(wire, *seat != SEAT_NONE);
}

void join_wire(Wire *wire, Join *join) {
    taken_seat_wire(wire, &join->seat);
    wire_u8(wire, &join->tenancy);
    WIRE_ENUM(wire, &join->kind, KIND_COUNT);
    vec_wire(wire, &join->place);
    key_wire(wire, &join->token);
    key_wire(wire, &join->identity);
    wire_text(wire, join->name, sizeof join->name);
}

SeatName join_seat_name(const Join *join) {
    SeatName seat_name = {.seat = join->seat, .tenancy = join->tenancy, .kind = join->kind};
    text_copy(seat_name.name, sizeof seat_name.name, join->name);
    return seat_name;
}

static void step_wire(Wire *wire, SeatInput *step) {
    taken_seat_wire(wire, &step->seat);
    input_wire(wire, &step->input);
}

/* The lead writes every player's input twice a tick, so the usual kind takes a short cut. */
static void steps_wire(Wire *wire, Steps *steps) {
    enum {
        STEPS_MAX = SEATS_MAX * AVATAR_STEPS_MAX,
        AIM_AND_BUTTONS = offsetof(Input, buttons) + 1,
        PLAIN_SIZE = sizeof(Seat) + AIM_AND_BUTTONS,
    };
    if (wire_reading(wire)) {
        WIRE_LIST(wire, steps, STEPS_MAX, step_wire);
        return;
    }
    wire_count(wire, steps->count, STEPS_MAX);
    if (steps->count == 0)
        return;
    Bytes *out = wire->out;
    for (SeatInput *step = steps->items, *end = step + steps->count; step < end;) {
        LIST_RESERVE(out, out->count + (size_t)(end - step) * PLAIN_SIZE);
        uint8_t *next = out->items + out->count;
        for (; step < end && !(step->input.buttons & (BUTTON_GRAB | BUTTON_SWING)); step++) {
            memcpy(next, &step->seat, sizeof step->seat);
            memcpy(next + sizeof step->seat, &step->input, AIM_AND_BUTTONS);
            next += PLAIN_SIZE;
        }
        out->count = (size_t)(next - out->items);
        if (step < end)
            step_wire(wire, step++);
    }
}

static void spawn_wire(Wire *wire, Spawn *spawn) {
    wire_u32(wire, &spawn->first_id);
    wire_u16(wire, &spawn->count);
    vec_wire(wire, &spawn->place);
    seat_wire(wire, &spawn->seat);
}

void day_plan_wire(Wire *wire, DayPlan *plan) {
    wire_varint(wire, &plan->next_ticks);
    enum { THEN_HOLD = 1, SCHEDULED = 2, CHOICES = 4 };
    Schedule *schedule = &plan->schedule;
    unsigned flags =
        wire_choice(wire, plan->then_hold | (schedule->unix_s ? SCHEDULED : 0), CHOICES);
    plan->then_hold = flags & THEN_HOLD;
    if (!(flags & SCHEDULED)) {
        *schedule = (Schedule){0};
        return;
    }
    wire_u32(wire, &schedule->unix_s);
    wire_varint(wire, &schedule->countdown_ticks);
    wire_varint(wire, &schedule->ticks);
    wire_bool(wire, &schedule->then_hold);
    wire_varint(wire, &schedule->due);
    wire_check(wire, schedule->unix_s != 0);
}

static void player_edit_wire(Wire *wire, PlayerEdit *edit) {
    WIRE_ENUM(wire, &edit->kind, EDIT_KIND_COUNT);
    key_wire(wire, &edit->player);
    wire_text(wire, edit->name, sizeof edit->name);
}

void frame_wire(Wire *wire, Frame *frame) {
    wire_u32(wire, &frame->tick);
    WIRE_LIST(wire, &frame->player_edits, PLAYER_EDITS_MAX, player_edit_wire);
    unsigned kind = wire_choice(wire, frame->dawn ? 1 : 2 * frame->paused, 3);
    frame->dawn = kind == 1;
    frame->paused = kind == 2;
    if (frame->dawn)
        day_wire(wire, &frame->day);
    wire_bool(wire, &frame->has_plan);
    if (frame->has_plan)
        day_plan_wire(wire, &frame->plan);
    WIRE_LIST(wire, &frame->leaves, SEATS_MAX, taken_seat_wire);
    steps_wire(wire, &frame->steps);
    WIRE_LIST(wire, &frame->joins, SEATS_MAX, join_wire);
    WIRE_LIST(wire, &frame->spawns, ENTITIES_MAX, spawn_wire);
}

void frame_clear(Frame *frame) {
    frame->dawn = frame->paused = frame->has_plan = false;
    frame->player_edits.count = 0;
    frame->leaves.count = frame->steps.count = frame->joins.count = frame->spawns.count = 0;
}

void frame_free(Frame *frame) {
    LIST_FREE(&frame->player_edits);
    LIST_FREE(&frame->leaves);
    LIST_FREE(&frame->steps);
    LIST_FREE(&frame->joins);
    LIST_FREE(&frame->spawns);
}

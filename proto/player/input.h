/* input.h: one step of a player's pointer. Every game is played with it, and gives it a meaning. */
#pragma once

#include "proto/base/units.h"

enum {
    INPUTS_UNACKED_MAX = 15,
    AIM_UNITS_PER_M = 64,
    SWING_UNITS_PER_M_S = 64,
};

enum {
    BUTTON_ACTION = 1,     /* pressed in this step */
    BUTTON_HOLD = 2,       /* held down */
    BUTTON_GRAB = 4,       /* with BUTTON_HOLD: it goes down now, on the grip's entity */
    BUTTON_SWING = 8,      /* without BUTTON_HOLD: it comes up now, with the grip's swing */
    BUTTON_AUTOPILOT = 16, /* the client says that its AI made this input */
    BUTTONS_ALL = 31,
};

/* The pointer's velocity, as the client measured it. Any value is a fair one. */
typedef struct {
    int16_t x, y;
} Swing;

/* What follows an input's buttons. Each field is sent only with its button, and is otherwise 0. */
typedef struct {
    uint32_t entity;
    Swing swing;
} Grip;

/* The aim is the pointer's offset from the player's avatar, so any value is a fair one. */
typedef struct {
    int16_t aim_x, aim_y;
    uint8_t buttons;
    Grip grip;
} Input;
void input_wire(Wire *wire, Input *input);
void input_array_wire(Wire *wire, Input *inputs, size_t count);

/* The same input for one more step. An action, a grab and a swing are each one press. */
static inline Input input_again(Input input) {
    return (Input){
        .aim_x = input.aim_x, .aim_y = input.aim_y, .buttons = input.buttons & BUTTON_HOLD};
}

/* Inputs are numbered from 1 for the life of a seat. */
typedef struct {
    uint32_t first;
    uint8_t count;
    Input inputs[INPUTS_UNACKED_MAX];
} InputRun;
void input_run_wire(Wire *wire, InputRun *run);

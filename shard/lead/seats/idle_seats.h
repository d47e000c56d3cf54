/* idle_seats.h: finds players who have stopped playing, so that they can give way in a full valley.
 * A forgotten tab may go on sending inputs. So only a change of buttons or a real move of the
 * pointer counts, and nothing that the autopilot does. Paused ticks do not count at all. */
#pragma once

#include "proto/player/input.h"

enum {
    IDLE_SEATS_LISTED = 256,
    POINTER_MOVE_LEAST = AIM_UNITS_PER_M / 2, /* less may be only the camera settling */
};

typedef struct {
    uint32_t idle_ticks;
    int16_t aim_x, aim_y; /* these are of the last input that counted */
    uint8_t buttons;
} Activity;

static inline void activity_note(Activity *activity, Input input) {
    bool changed = input.buttons != activity->buttons ||
                   abs(input.aim_x - activity->aim_x) >= POINTER_MOVE_LEAST ||
                   abs(input.aim_y - activity->aim_y) >= POINTER_MOVE_LEAST;
    if (changed && !(input.buttons & BUTTON_AUTOPILOT))
        *activity = (Activity){0, input.aim_x, input.aim_y, input.buttons};
}

/* Some of those that were idle in the latest frame that took inputs. */
typedef struct {
    Seat seats[IDLE_SEATS_LISTED];
    size_t count;
} IdleSeats;

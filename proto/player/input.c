#include "proto/player/input.h"

static inline void grip_wire(Wire *wire, uint8_t buttons, Grip *grip) {
    wire_check(wire, !(buttons & (buttons & BUTTON_HOLD ? BUTTON_SWING : BUTTON_GRAB)));
    if (wire_reading(wire))
        *grip = (Grip){0};
    if (buttons & BUTTON_GRAB)
        wire_varint(wire, &grip->entity);
    if (buttons & BUTTON_SWING) {
        wire_i16(wire, &grip->swing.x);
        wire_i16(wire, &grip->swing.y);
    }
}

void input_wire(Wire *wire, Input *input) {
    _Static_assert(offsetof(Input, buttons) == 2 * sizeof(int16_t), "they go as they lie");
    wire_bytes(wire, input, offsetof(Input, buttons) + sizeof input->buttons);
    wire_check(wire, input->buttons <= BUTTONS_ALL);
    grip_wire(wire, input->buttons, &input->grip);
}

/* The lead reads every player's, so those without a grip take a short cut. */
void input_array_wire(Wire *wire, Input *inputs, size_t count) {
    enum {
        SIZE = offsetof(Input, buttons) + 1,
        PLAIN = BUTTONS_ALL & ~BUTTON_GRAB & ~BUTTON_SWING
    };
    for (Input *input = inputs, *end = inputs + count; input < end;) {
        Span in = wire->failed ? (Span){0} : wire->in;
        for (; input < end && in.size >= SIZE && !(in.data[SIZE - 1] & ~PLAIN); input++) {
            memset(input, 0, sizeof *input); /* its padding too, unlike an assignment */
            memcpy(input, in.data, SIZE);
            in = (Span){in.data + SIZE, in.size - SIZE};
        }
        wire->in = in;
        if (input < end)
            input_wire(wire, input++);
    }
}

void input_run_wire(Wire *wire, InputRun *run) {
    wire_varint(wire, &run->first);
    run->count = (uint8_t)wire_count(wire, run->count, COUNT_OF(run->inputs));
    input_array_wire(wire, run->inputs, run->count);
}

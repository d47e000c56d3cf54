#include "gateway/web/wasm/handler.h"

#include "common/sim/dog.h"
#include "common/sim/vec.h"
#include "gateway/web/wasm/playhead.h"

#define HASTE_PER_INPUT 0.02f

enum { BARK_SPARE_STEPS = 2 }; /* the valley counts ticks, which may run behind the steps */

static void step(Handler *handler, Client *client) {
    handler->before = prediction_dog(&client->prediction);
    Input input = {0};
    if (handler->brain)
        input = handler->thought;
    else if (handler->has_cursor)
        input = dog_aim(vec_sub(handler->cursor, handler->before.place), 0);

    bool barks = (handler->bark_wanted || input.buttons & BUTTON_BARK) && !handler->hoarse_steps;
    if (barks)
        handler->hoarse_steps = client->layout.dog.bark_cooldown_ticks + BARK_SPARE_STEPS;
    handler->hoarse_steps -= handler->hoarse_steps > 0;
    handler->barked |= barks;
    handler->bark_wanted = false;
    input.buttons = barks ? BUTTON_BARK : 0;
    client_step(client, input);
}

void handler_advance(Handler *handler, Client *client, double now_ms, float in_hand) {
    if (now_ms <= handler->now_ms)
        return;
    float haste = 1 + HASTE_PER_INPUT * ((float)client_inputs_due(client) - in_hand);
    handler->phase += (float)((now_ms - handler->now_ms) / TICK_MS) * haste;
    handler->now_ms = now_ms;
    while (handler->phase >= 1 && client_inputs_due(client) > 0) {
        step(handler, client);
        handler->phase--;
    }
    handler->phase = MIN(handler->phase, 1);
}

Motion handler_dog(const Handler *handler, const Client *client, double now_ms) {
    Motion after = prediction_dog(&client->prediction);
    Vec stride = vec_sub(after.place, handler->before.place);
    if (handler->phase == 1 || vec_length(stride) > dog_longest_move_m(&client->layout.dog))
        return (Motion){after.place, {0, 0}};
    /* A frame's time can be a little before that of a message which was handled ahead of it. */
    float share = handler->phase + (float)MAX((now_ms - handler->now_ms) / TICK_MS, -1);
    return (Motion){vec_along(handler->before.place, stride, share), after.velocity};
}

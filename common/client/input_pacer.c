#include "common/client/input_pacer.h"

enum {
    TICK_US = TICK_TIME,
    SLEW_MOST_US = TICK_US / 20, /* in one step */
    SPARE_US = 2000,
    RESERVE_INPUTS = 2,
    FIRST_RESERVE_INPUTS = RESERVE_INPUTS + TICKS_PER_SNAPSHOT,
};

/* The same moment of a tick, by the shorter way. */
static int64_t nearest_in_phase(int64_t shift_us) {
    int64_t later_us = (shift_us % TICK_US + TICK_US) % TICK_US;
    return later_us > TICK_US / 2 ? later_us - TICK_US : later_us;
}

/* The second earliest, so that one mishap does not delay every input after it. */
static int64_t safe_deadline_us(const InputPacer *pacer) {
    int64_t earliest = INT64_MAX, second = INT64_MAX;
    for (size_t i = 0; i < MIN(pacer->samples, DEADLINE_SAMPLES); i++) {
        second = MIN(second, MAX(earliest, pacer->deadlines_us[i]));
        earliest = MIN(earliest, pacer->deadlines_us[i]);
    }
    return (pacer->samples > 1 ? second : earliest) - SPARE_US;
}

static void steer(InputPacer *pacer, Arrival arrival) {
    Micros deadline = pacer->sent_at[arrival.input % SENT_TIMES] + MILLISECONDS(arrival.early_ms);
    pacer->deadlines_us[pacer->samples++ % DEADLINE_SAMPLES] =
        (int64_t)deadline - (int64_t)arrival.tick * TICK_US;
    int64_t planned_us = (int64_t)pacer->next_at + pacer->shift_us;
    pacer->shift_us += nearest_in_phase(safe_deadline_us(pacer) - planned_us);
    pacer->shift_us = pacer->shift_us % (2 * (int64_t)TICK_US);
}

/* The first reserve is given. To save it up, the clock would run slow for two seconds, and pass
 * three times through the moments that just miss a frame. */
static void note_snapshot(InputPacer *pacer, Client *client) {
    if (client_inputs_due(client) == 0)
        return;
    if (!pacer->has_reserve)
        prediction_allow(&client->prediction, FIRST_RESERVE_INPUTS);
    pacer->has_reserve = true;
    client_acknowledge_with_next_input(client);
}

void input_pacer_receive(InputPacer *pacer, Client *client, Received received) {
    if (received == RECEIVED_WELCOME) {
        pacer->samples = 0;
        pacer->has_reserve = false;
    } else if (received == RECEIVED_SNAPSHOT) {
        note_snapshot(pacer, client);
    } else if (received == RECEIVED_ARRIVAL &&
               client->prediction.inputs.newest - client->arrival.input < SENT_TIMES) {
        steer(pacer, client->arrival);
    }
}

/* The time that was lost is not made up. */
static void resume(InputPacer *pacer, Micros now) {
    Micros lost = now - MIN(now, pacer->next_at);
    pacer->shift_us = nearest_in_phase(pacer->shift_us - (int64_t)lost);
    pacer->next_at += lost;
}

bool input_pacer_take(InputPacer *pacer, const Client *client, Micros now, Micros horizon) {
    if (now + horizon < pacer->next_at)
        return false;
    unsigned allowed = client_inputs_due(client);
    if (!pacer->running && allowed > 0)
        resume(pacer, now + horizon);
    pacer->running = allowed > 0;
    if (!pacer->running)
        return false;

    /* A caller's own lateness counts as the network's, and is allowed for in the same way. */
    pacer->sent_at[(client->prediction.inputs.newest + 1) % SENT_TIMES] = MIN(now, pacer->next_at);
    if (allowed <= RESERVE_INPUTS && pacer->shift_us < SLEW_MOST_US)
        pacer->shift_us += TICK_US;
    int64_t slew_us = CLAMP(pacer->shift_us, -SLEW_MOST_US, SLEW_MOST_US);
    pacer->shift_us -= slew_us;
    pacer->period = (Micros)(TICK_US + slew_us);
    pacer->next_at += pacer->period;
    return true;
}

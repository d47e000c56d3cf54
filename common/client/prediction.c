#include "common/client/prediction.h"

enum {
    /* Inputs beyond what the lead lets an avatar work off would stay queued there, and at one a
     * tick they would delay every later one for good. So a stall is made up for only this far. */
    CATCH_UP_MAX = INPUT_CREDIT_MAX,
    DELAY_REVIEW_SNAPSHOTS = 15,
};

static bool same_motion(Motion a, Motion b) {
    return a.place.x == b.place.x && a.place.y == b.place.y && a.velocity.x == b.velocity.x &&
           a.velocity.y == b.velocity.y;
}

static Motion *motion_after(Prediction *prediction, uint32_t number) {
    return &prediction->after[number % INPUT_RING_SIZE];
}

static void restart(Prediction *prediction, uint32_t applied) {
    *prediction = (Prediction){
        .inputs = input_ring_after(applied),
        .delay = {.least = INPUTS_UNACKED_MAX, .usual = INPUTS_UNACKED_MAX},
        .corrections = prediction->corrections,
    };
}

bool prediction_welcome(Prediction *prediction, const Welcome *welcome) {
    if (!welcome->resumed || !prediction->placed ||
        !input_ring_covers(&prediction->inputs, welcome->applied)) {
        restart(prediction, welcome->applied);
        return false;
    }
    input_ring_resend_after(&prediction->inputs, welcome->applied);
    prediction->due = 0;
    return true;
}

static void replay(Prediction *prediction, const World *world, Motion avatar) {
    const InputRing *inputs = &prediction->inputs;
    *motion_after(prediction, inputs->applied) = avatar;
    for (uint32_t number = inputs->applied; number != inputs->newest;) {
        world_move(world, &avatar, input_ring_at(inputs, ++number));
        *motion_after(prediction, number) = avatar;
    }
}

/* The fewest inputs that were unapplied of late is how many the network holds. If that has risen,
 * either they are queued at the lead, and skipping as many drains them, or the network has become
 * slower, and `usual` must follow. Nothing here can tell which, so it does some of each. */
static void review_delay(Prediction *prediction) {
    InputDelay *delay = &prediction->delay;
    delay->least = MIN(delay->least, input_ring_count(&prediction->inputs));
    if (++delay->snapshots < DELAY_REVIEW_SNAPSHOTS)
        return;
    uint32_t rise = delay->least > delay->usual + 1 ? delay->least - delay->usual : 0;
    uint32_t usual = rise ? delay->usual + rise / 2 : MIN(delay->usual, delay->least);
    *delay = (InputDelay){.least = INPUTS_UNACKED_MAX, .usual = usual, .to_skip = rise};
}

void prediction_allow(Prediction *prediction, uint32_t ticks) {
    if (ticks > 0 && prediction->delay.to_skip > 0) {
        prediction->delay.to_skip--;
        ticks--;
    }
    uint32_t window = MIN(prediction->delay.usual + CATCH_UP_MAX, INPUTS_UNACKED_MAX);
    uint32_t room = window - MIN(input_ring_count(&prediction->inputs), window);
    prediction->due = MIN(prediction->due + MIN(ticks, CATCH_UP_MAX), MIN(room, CATCH_UP_MAX));
}

void prediction_confirm(Prediction *prediction, const World *world, const Snapshot *snapshot,
                        uint32_t ticks) {
    bool covered = input_ring_covers(&prediction->inputs, snapshot->applied);
    bool exact = prediction->placed && covered &&
                 same_motion(*motion_after(prediction, snapshot->applied), snapshot->avatar);
    prediction->corrections += prediction->placed && !exact;
    if (!covered)
        restart(prediction, snapshot->applied);

    bool advanced = snapshot->applied != prediction->inputs.applied;
    input_ring_confirm(&prediction->inputs, snapshot->applied);
    prediction->placed = true;
    if (!exact)
        replay(prediction, world, snapshot->avatar);

    if (advanced)
        review_delay(prediction);
    prediction_allow(prediction, ticks);
}

void prediction_step(Prediction *prediction, const World *world, Input input) {
    REQUIRE(prediction->due > 0);
    Motion avatar = prediction_motion(prediction);
    world_move(world, &avatar, input);
    input_ring_push(&prediction->inputs, input);
    *motion_after(prediction, prediction->inputs.newest) = avatar;
    prediction->due--;
}

Motion prediction_motion(const Prediction *prediction) {
    return prediction->after[prediction->inputs.newest % INPUT_RING_SIZE];
}

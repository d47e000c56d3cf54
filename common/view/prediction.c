#include "common/view/prediction.h"

#include "common/sim/dog.h"

enum {
    /* After a gap, no more are made up than the lead will let a dog work off. */
    OWED_MAX = 3 * TICKS_PER_SNAPSHOT,
    BACKLOG_REVIEW_SNAPSHOTS = 15,
};

static bool same_motion(Motion a, Motion b) {
    return a.place.x == b.place.x && a.place.y == b.place.y && a.velocity.x == b.velocity.x &&
           a.velocity.y == b.velocity.y;
}

static bool covers(const Prediction *prediction, uint32_t number) {
    return number - prediction->applied <= prediction->made - prediction->applied;
}

static void restart(Prediction *prediction, uint32_t applied) {
    *prediction = (Prediction){
        .applied = applied,
        .sent = applied,
        .made = applied,
        .backlog = {.least = INPUTS_UNACKED_MAX, .usual = INPUTS_UNACKED_MAX},
        .corrections = prediction->corrections,
    };
}

bool prediction_welcome(Prediction *prediction, const Welcome *welcome) {
    if (!welcome->resumed || !prediction->placed || !covers(prediction, welcome->applied)) {
        restart(prediction, welcome->applied);
        return false;
    }
    prediction->applied = prediction->sent = welcome->applied;
    prediction->owed = 0;
    return true;
}

static void replay(Prediction *prediction, const Layout *layout, Motion dog) {
    prediction->steps[prediction->applied % PREDICTION_STEPS].after = dog;
    for (uint32_t number = prediction->applied; number != prediction->made;) {
        size_t slot = ++number % PREDICTION_STEPS;
        dog_move(&dog, layout, prediction->steps[slot].input);
        prediction->steps[slot].after = dog;
    }
}

/* A stall can leave more inputs queued at the lead than it will work off, and at one a tick they
 * would delay every later one for good. So when more stay unapplied than usual, skip that many.
 * `usual` creeps up each time, in case it is the network that has become slower. */
static void review_backlog(Prediction *prediction) {
    uint32_t least = MIN(prediction->backlog.least, prediction->made - prediction->applied);
    uint32_t usual = prediction->backlog.usual;
    prediction->backlog.least = least;
    if (++prediction->backlog.snapshots < BACKLOG_REVIEW_SNAPSHOTS)
        return;
    bool queued = least > usual + 1;
    if (queued)
        prediction->owed -= (int)(least - usual);
    prediction->backlog.usual = queued ? usual + 1 : MIN(usual, least);
    prediction->backlog.least = INPUTS_UNACKED_MAX;
    prediction->backlog.snapshots = 0;
}

void prediction_confirm(Prediction *prediction, const Layout *layout, const Snapshot *snapshot,
                        uint32_t ticks) {
    bool exact =
        prediction->placed && covers(prediction, snapshot->applied) &&
        same_motion(prediction->steps[snapshot->applied % PREDICTION_STEPS].after, snapshot->dog);
    prediction->corrections += prediction->placed && !exact;
    if (!covers(prediction, snapshot->applied))
        restart(prediction, snapshot->applied);

    uint32_t advance = snapshot->applied - prediction->applied;
    if (advance > prediction->sent - prediction->applied)
        prediction->sent = snapshot->applied;
    prediction->applied = snapshot->applied;
    prediction->placed = true;
    if (!exact)
        replay(prediction, layout, snapshot->dog);

    int room = INPUTS_UNACKED_MAX - (int)(prediction->made - prediction->applied);
    int earned = prediction->owed + (int)MIN(ticks, OWED_MAX);
    prediction->owed = MIN(earned, MIN(room, OWED_MAX));
    if (advance > 0)
        review_backlog(prediction);
}

unsigned prediction_due(const Prediction *prediction) {
    return (unsigned)MAX(prediction->owed, 0);
}

void prediction_step(Prediction *prediction, const Layout *layout, Input input) {
    REQUIRE(prediction->owed > 0);
    Motion dog = prediction_dog(prediction);
    dog_move(&dog, layout, input);
    size_t slot = ++prediction->made % PREDICTION_STEPS;
    prediction->steps[slot].input = input;
    prediction->steps[slot].after = dog;
    prediction->owed--;
}

InputRun prediction_take_unsent(Prediction *prediction) {
    InputRun run = {.first = prediction->sent + 1};
    while (prediction->sent != prediction->made)
        run.inputs[run.count++] = prediction->steps[++prediction->sent % PREDICTION_STEPS].input;
    return run;
}

Motion prediction_dog(const Prediction *prediction) {
    return prediction->steps[prediction->made % PREDICTION_STEPS].after;
}

/* stage.h: every sheep, dog and flock as it is drawn, between one keyframe and the next.
 * Nothing appears or vanishes: it fades. What is seen to happen is listed for the host. */
#pragma once

#include "gateway/web/wasm/loft.h"
#include "gateway/web/wasm/reel.h"

#define LONG_AGO_S 1000.0f

/* How an animal carries itself, worked out from how it moves. */
typedef struct {
    Vec velocity, heading;
    float speed, gait;
} Carriage;

void carriage_move(Carriage *carriage, Vec velocity, float elapsed_s);

typedef struct {
    Pose pose; /* in the keyframe ahead */
    Vec from;  /* its place in the keyframe behind */
    Vec eased; /* follows the line between the two, without its corners */
    Vec shove; /* out of a dog's way, or ahead into the present */
    Vec place; /* drawn: the sum of those two */
    Carriage carriage;
    float seed, opacity;
    float summary, ring, radius_m; /* of a flock */
    float changed_s;               /* since a sheep's mark changed, or a dog barked */
    Loft loft;
    Seat former_mark;
    Seat taker; /* the player's, while present.h moves this sheep */
    bool leaving;
} Actor;
typedef LIST(Actor) Actors;

typedef enum {
    HAPPENING_BARK,
    HAPPENING_MARK,
    HAPPENING_HOME,
    HAPPENING_LIFT,
    HAPPENING_TOSS,
    HAPPENING_SET_DOWN,
    HAPPENING_LANDING,
    HAPPENING_SLIP, /* a sheep that the player seemed to hold turns out not to be held */
} HappeningKind;

typedef struct {
    HappeningKind kind;
    Seat seat, former;
    uint32_t count;
    Vec place;
} Happening;

/* Starts zeroed. */
typedef struct {
    Actors layers[LAYER_COUNT]; /* by rising id */
    Actors spare;
    Tick from, to;
    double tick; /* last played */
    bool hands;
    LIST(Happening) happenings; /* the caller empties it */
} Stage;

/* Makes `keyframe` the one ahead. After a `cut`, everything is simply where that has it. */
void stage_cue(Stage *stage, const Keyframe *keyframe, const Layout *layout, bool cut);

/* `player` is the predicted dog, or null; it stands in for the actor with that `seat`. */
void stage_play(Stage *stage, double tick, float elapsed_s, Seat seat, const Motion *player);

/* Null if it is not on the stage. */
Actor *stage_sheep(Stage *stage, uint32_t id);

/* Moves a sheep in a valley of hands, which may be in the air, on by `ticks` of its flight. */
void stage_carry(Stage *stage, Actor *sheep, Vec place, float elapsed_s, float ticks);

void stage_note(Stage *stage, HappeningKind kind, Seat seat, const Actor *actor);

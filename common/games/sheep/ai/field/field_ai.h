/* field_ai.h: the AI's job on a field: every sheep of one flock into a pen or a circle. */
#pragma once

#include "common/games/sheep/ai/field/sheep_memory.h"
#include "common/games/sheep/ai/herding/drive.h"
#include "proto/base/hash.h"

/* Starts zeroed. Its memory is to be updated before either function, once a snapshot. */
typedef struct {
    SheepMemory memory;
    Huddle huddle; /* in hand: the flock, or a straggler and her company */
    Drive drive;
    Vec flock_centre;
    float reach_m; /* from that centre, beyond which a sheep is a straggler; 0 with none in sight */
    Vec way, heading; /* in which the sheep in hand, and the dog, were last to go */
    bool has_lifted;  /* it has been behind the flock, so the outrun is over */
    bool fetches;
    uint32_t straggler;
    Tick fetch_ends_at, fetch_again_at;
    uint32_t searches;
    Vec post; /* of the last search */
} FieldAi;

/* `standoff` is a share of the flight zone, or 0 to leave it to the dog. */
Move field_ai_look(FieldAi *work, Scene *scene, float standoff, Rng *rng);

/* Changes a velocity so that the dog touches no sheep, even one that runs at it. */
Vec field_ai_keep_clear(const FieldAi *work, const Scene *scene, Vec velocity);

/* Leaves it ready for another day. */
void field_ai_free(FieldAi *work);

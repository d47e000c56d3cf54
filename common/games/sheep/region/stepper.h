/* stepper.h: holds the sheep of every chunk, and steps them.
 * A sheep's next state depends only on the last tick's sheep and dogs within the reaches below, so
 * any set of chunks, given ghosts of what stands round it, steps exactly as the whole would.
 * That holds for MODEL_GRID. The other models must be given every chunk that holds sheep. */
#pragma once

#include "common/games/sheep/sim/birth.h"
#include "common/games/sheep/sim/herd.h"
#include "common/games/sheep/world/terrain.h"
#include "common/math/simd.h"

typedef struct Stepper Stepper;

/* The layout and terrain must outlive it. */
Stepper *stepper_create(const Layout *layout, const Terrain *terrain, uint32_t seed, Simd simd);
void stepper_destroy(Stepper *stepper);

/* Every chunk's herd, by ChunkId. */
Herd *stepper_herds(Stepper *stepper);
/* Frees a chunk's herd, and all that was kept for stepping it. */
void stepper_forget(Stepper *stepper, ChunkId chunk);

/* Steps the sheep of `chunks`, which are in order, in place. Moving strays is left to the caller.
 * `dogs` is every dog within reach, in any order. If `work` is given, each chunk's counted work,
 * roughly in nanoseconds and the same on every path, is added to work[chunk]. */
void stepper_step(Stepper *stepper, const ChunkIds *chunks, const SheepGhosts *ghosts,
                  const AvatarGhosts *dogs, Tick tick, uint32_t *work);

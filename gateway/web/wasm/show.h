/* show.h: hands the host one frame of the stage, in the form that src/scene.ts describes. */
#pragma once

#include "gateway/web/wasm/stage.h"

/* `player` is the predicted dog, or null; it replaces the stage's, barks and all. As `remoteness`
 * goes from 0 to 1, every sheep gives way to its flock's summary. */
void show_stage(const Stage *stage, const Actor *player, bool barked, float remoteness);

/* census.h: a shard's half of the census.
 * It joins the shard's occupied cells into pieces of flock, sums them for the lead, and measures
 * those that are whole flocks. Then it gives each sheep the verdict on its piece. Nothing may move
 * in between. */
#pragma once

#include "common/games/sheep/sim/herd.h"
#include "common/games/sheep/world/terrain.h"

typedef struct Census Census;

Census *census_create(const Layout *layout, const Terrain *terrain);
void census_destroy(Census *census);

/* Writes this shard's pieces. `chunks` are those that it owns and that hold sheep, in
 * order, and it owns chunk c when owners[c] == self. */
void census_take(Census *census, const Herd *herds, const ChunkIds *chunks, const uint8_t *owners,
                 uint8_t self, Wire *out);

/* Reads the verdict on the last census taken. False if it is malformed. */
bool census_apply(Census *census, Herd *herds, Wire *verdict);

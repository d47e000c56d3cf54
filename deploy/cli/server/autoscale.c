#include "deploy/cli/server/autoscale.h"

#include "proto/base/memory.h"

/* Of a core, for each shard: as they are, and as they would be with one fewer. */
#define BUSY 0.5f
#define IDLE 0.25f

/* A moment of the opposite sets it back only by as long, since load comes unevenly. */
static void count(unsigned *held_ms, bool holds, unsigned elapsed_ms) {
    *held_ms = holds ? *held_ms + elapsed_ms : *held_ms - MIN(*held_ms, elapsed_ms);
}

unsigned autoscale_decide(Autoscale *autoscale, unsigned shards, unsigned most, float cores,
                          unsigned elapsed_ms) {
    count(&autoscale->busy_ms, shards < most && cores > BUSY * (float)shards, elapsed_ms);
    count(&autoscale->idle_ms, cores < IDLE * (float)(shards - 1), elapsed_ms);
    unsigned wanted = autoscale->busy_ms >= AUTOSCALE_ADD_MS     ? shards + 1
                      : autoscale->idle_ms >= AUTOSCALE_DRAIN_MS ? shards - 1
                                                                 : shards;
    if (wanted != shards)
        *autoscale = (Autoscale){0};
    return wanted;
}

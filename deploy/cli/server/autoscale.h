/* autoscale.h: decides when one machine's cluster gains or loses a shard.
 * It is quick to add one and slow to drain one, and leaves so wide a gap between the two loads that
 * neither change can bring on the other. */
#pragma once

enum { AUTOSCALE_ADD_MS = 3000, AUTOSCALE_DRAIN_MS = 30000 };

/* Starts zeroed. */
typedef struct {
    unsigned busy_ms, idle_ms; /* for which each has held */
} Autoscale;

/* `cores` is what all the shards, with the lead, have used over the last `elapsed_ms`.
 * Returns how many there should be, from 1 to `most`: as many as now, or one more or fewer. */
unsigned autoscale_decide(Autoscale *autoscale, unsigned shards, unsigned most, float cores,
                          unsigned elapsed_ms);

/* frame_router.h: gives each shard only the inputs that it needs from a frame.
 * A shard needs those of its own avatars and of its ghosts. Each of its reports says how that set
 * has changed, so the next frame finds an avatar wherever it has just gone. */
#pragma once

#include "proto/cluster/frame.h"
#include "proto/cluster/map.h"

/* It starts zeroed. */
typedef struct {
    LIST(SlotSet) readers; /* by seat */
    SlotSet restored;      /* shards that have yet to say what they hold, and so get everything */
    Steps steps[SHARDS_MAX];
} FrameRouter;

/* Those shards start again from a checkpoint. Any that join later start empty. */
void frame_router_reset(FrameRouter *router, SlotSet restored);
/* From a shard's report. */
void frame_router_note(FrameRouter *router, unsigned slot, const Seats *toggled);

void frame_router_split(FrameRouter *router, const Frame *frame);
/* Then writes that frame, as the shard in that slot should have it. */
void frame_router_write(const FrameRouter *router, const Frame *frame, unsigned slot, Wire *wire);

void frame_router_free(FrameRouter *router);

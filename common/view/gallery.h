/* gallery.h: decoded pictures, which any number of mirrors may share.
 * A gateway sends everyone the same record for a chunk and tick, so its clients in one process need
 * decode it only once. A picture is as new as the foremost of them, and lasts while any holds it.
 */
#pragma once

#include "proto/picture.h"

/* Starts zeroed. All of its mirrors must be fed by one gateway. */
typedef struct {
    LIST(struct Exhibit *) exhibits; /* by chunk, then kind; null where nobody holds one */
} Gallery;

/* The picture stays at this address until it is released. */
const Picture *gallery_hold(Gallery *gallery, ChunkId chunk, PictureKind kind);
void gallery_release(Gallery *gallery, ChunkId chunk, PictureKind kind);

/* Applies a record to a picture that is held, unless it is already as new as `tick`. */
Applied gallery_apply(Gallery *gallery, const Record *record, Tick tick);

/* Every picture must have been released. */
void gallery_free(Gallery *gallery);

/* crowd.h: thins the chunks where avatars crowd, so that a view costs no more for a larger crowd.
 * Such a chunk is sent as a sample of its avatars, without the entities that the others have
 * lifted. Each seat has a fixed turn to be left out, so the sample is fair and stays the same while
 * the crowd does. It is drawn once a round, for everybody. House dogs still see the whole chunk. */
#pragma once

#include "common/game.h"
#include "gateway/cache/chunk_cache.h"

/* About how many avatars are kept in a square 160 m across. One that grabs costs about three times
 * as much.
 */
enum { CROWD_SHOWN = 320, CROWD_SHOWN_GRABBING = 128 };

/* An avatar that was left out, or an entity that it has lifted. */
typedef struct {
    ChunkId chunk;
    bool is_avatar;
    Track track;
    uint32_t next; /* of the same seat, counted from 1; 0 at the end */
} HiddenTrack;

/* Starts zeroed. */
typedef struct {
    Bytes lifts_shown; /* the caller's: a bit for each seat whose entities are never left out */
    LIST(HiddenTrack) hidden;
    LIST(uint32_t) first, first_before; /* by seat, its first of those; and a round ago */

    /* Scratch. */
    LIST(uint32_t) counts; /* of avatars, by chunk */
    ChunkIds crowded;
    Bytes rivals;
    ChunkState sample;
} Crowd;

/* Once a round, after the feeds have been applied. The rival in any alert is never left out. */
void crowd_thin(Crowd *crowd, ChunkCache *cache, const World *world, const WorldUpdate *update);

/* What was left out of one seat's in this round: its first, or with `after`, its next; or null. */
const HiddenTrack *crowd_hidden(const Crowd *crowd, Seat seat, const HiddenTrack *after);

static inline uint32_t crowd_shown(const World *world) {
    return world->grabbing ? CROWD_SHOWN_GRABBING : CROWD_SHOWN;
}

void crowd_free(Crowd *crowd);

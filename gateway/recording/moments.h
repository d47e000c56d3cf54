/* moments.h: picks the moments of a day that are worth seeing: the best few of each kind, and each
 * player's own best. The game finds all but arrivals and changes of leader. */
#pragma once

#include "common/state/ledger.h"
#include "gateway/recording/format.h"

enum { MARKED_PER_KIND = 12 };

typedef struct {
    Moment moment;
    Key player;
    uint32_t size;
} RankedMoment;
typedef LIST(RankedMoment) RankedMoments;

/* It starts zeroed. */
typedef struct {
    RankedMoments marked, personal;
} Moments;

/* Of equal sizes, the one that was offered first stays. */
void moments_offer(Moments *moments, RankedMoment offered);
/* Adds them to the index, in order. */
void moments_list(const Moments *moments, RecordingIndex *index);
void moments_free(Moments *moments);

/* overviews.h: the two pictures of the whole valley, as messages for players.
 * Each holds an even sample of what will not fit, so it is no larger for a larger valley. */
#pragma once

#include "common/state/ledger.h"

/* Starts zeroed. */
typedef struct {
    Bytes overview;  /* at most OVERVIEW_BYTES_MAX */
    Bytes small_map; /* all but the reader's own part; or the overview, if that is as small */

    /* Scratch. */
    Overview dots;
    MapDots map_dots;
} Overviews;

/* From the update's tick, summaries and count of avatars, and from the ledger's seats. */
void overviews_draw(Overviews *overviews, int side, const Ledger *ledger,
                    const WorldUpdate *update);
void overviews_free(Overviews *overviews);

/* info_poller.h: asks one valley for its /info, again and again, and notes what comes of it.
 * Each has a thread of its own, so that a slow valley delays neither visitors nor other valleys. */
#pragma once

#include "gateway/lobby/directory.h"

enum { INFO_GAP_MS = 500, INFO_WAIT_MS = 2000 };

typedef struct InfoPoller InfoPoller;

InfoPoller *info_poller_start(uv_loop_t *loop, ListedValley *valley);
/* It keeps the loop running until a request that is under way has ended. */
void info_poller_stop(InfoPoller *poller);
/* Once the loop has been closed. */
void info_poller_free(InfoPoller *poller);

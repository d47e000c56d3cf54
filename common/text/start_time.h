/* start_time.h: the time at which something is to start, as people write it. */
#pragma once

#include "common/text/error.h"

#include <time.h>

enum { START_AHEAD_MAX_S = 366 * 24 * 3600 };

/* Takes 19:30[:00] or 2030-06-01T19:30[:00], in local time unless Z or an offset such as +02:00
 * follows. A clock time is the nearest such, so it may be tomorrow's. It must be ahead of `now`. */
bool start_time_parse(const char *text, time_t now, time_t *start, Error *error);

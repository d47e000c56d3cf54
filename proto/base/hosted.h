/* hosted.h: whether this is a server, or the valley that a browser runs in its tab.
 * That one has one player, and no visitors, addresses, disk, standby or log. Whatever is reached
 * only under `if (IS_HOSTED)` is left out of its download. */
#pragma once

#include <stdbool.h>

#ifdef __wasm__
enum { IS_HOSTED = false };
#else
enum { IS_HOSTED = true };
#endif

/* up_valleys.h: `hirsel up --valleys`: an `up --only` for each valley, and a lobby. Each valley has
 * a supervisor of its own, so that whatever befalls one leaves the others alone. */
#pragma once

#include "deploy/cli/server_settings.h"

/* `argv` is up's own, which each valley's `up` is given again. */
int up_valleys(const Usage *usage, ServerSettings *settings, int argc, char **argv);

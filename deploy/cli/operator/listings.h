/* listings.h: what a command that changes a list prints when it is given nothing to change. */
#pragma once

#include "deploy/cli/server_settings.h"

/* Prints what the route of that name gives, and returns the exit status. */
int listing_show(const ServerSettings *settings, const char *key);

/* Likewise for "season" or "event": the list of them, and the totals of one. */
int totals_show(const ServerSettings *settings, const char *kind);

/* config_check.h: --check-config, which finds what would stop a server without starting it.
 * It binds nothing and writes nothing, so it may run beside the valley that it checks. */
#pragma once

#include "deploy/cli/server_settings.h"

/* For settings that have passed their command's own checks; `role` is one FOR_ bit, and `lead`
 * is null unless it leads. Prints the settings and their sources, or a complaint, and returns the
 * exit status. */
int config_check(const Usage *usage, unsigned role, const ServerSettings *settings,
                 const LeadConfig *lead);

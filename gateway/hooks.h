/* hooks.h: the tokens, digests and name cleaning that a real gateway lends its core. */
#pragma once

#include "gateway/gateway.h"

enum { NAME_CHARACTERS_MAX = 24, NAME_MARKS_MAX = 2 /* stacked on one letter */ };

GatewayHooks gateway_system_hooks(void);

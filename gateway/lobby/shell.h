/* shell.h: a lobby as a process. It lists valleys and sends visitors to them. It keeps nothing,
 * knows no secret and relays no play. */
#pragma once

#include "gateway/lobby/directory.h"
#include "gateway/transport/address_limits.h"

typedef struct {
    Address listen, monitor;
    AddressLimitsSettings address_limits;
    Directory *directory;
    ValleyTexts texts; /* the lobby's own title, welcome and contact */
} LobbyConfig;

/* Runs until it is stopped, and returns the exit status. */
int lobby_shell_run(const LobbyConfig *config);

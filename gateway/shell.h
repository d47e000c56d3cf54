/* shell.h: a gateway as a process: its core, its links, and the port that players dial. */
#pragma once

#include "gateway/lobby/site_link.h"
#include "gateway/transport/address_limits.h"

typedef struct {
    Addresses join;
    Address listen, monitor;
    AddressLimitsSettings address_limits;
    uint32_t watchers_most;
    const char *secret_path;
    const char *path; /* that a proxy leaves on its requests, with no final slash; or null */
    SiteLink lobby;   /* empty if there is none */
} GatewayShellConfig;

/* Runs until it is drained or stopped, and returns the exit status. */
int gateway_shell_run(const GatewayShellConfig *config);

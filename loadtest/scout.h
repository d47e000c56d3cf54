/* scout.h: one look at a gateway before the swarm sets out, so that a wrong address is one clear
 * line and not a thousand failures. */
#pragma once

#include "common/os/address.h"
#include "proto/layout.h"

/* Blocks until the gateway has taken a WebSocket. If `layout` is not null, it also joins as a
 * watcher for long enough to learn it. */
bool scout_gateway(const Url *url, Layout *layout, Problem *problem);

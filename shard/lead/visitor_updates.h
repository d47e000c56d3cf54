/* visitor_updates.h: keeps the gateways told of what they need to answer those who have no seat:
 * the public info, and the join code and bans if those hold for watchers. */
#pragma once

#include "shard/lead/lead_config.h"

/* To a gateway that has just come, before it can let anybody in. */
void visitor_updates_greet(const Lead *lead, NodeId gateway);

/* Sends whatever has changed. */
void visitor_updates_poll(Lead *lead, Micros now);

/* host.h: a host's requests, through the admin port's real routes to a lead, with the pass.
 * Each gets exactly one answer, and one that is refused changes none of the warden's rules. */
#pragma once

#include "shard/lead/lead.h"

/* A request is "METHOD TARGET", a line feed, and its body. Returns the answer's status, or 0 if
 * that makes no HTTP request. */
int host_ask(Lead *lead, Span request);

/* One that is granted for each route, in order and a tick apart, while seat 1 is a player's. */
extern const char *const host_requests[];
extern const size_t host_request_count;

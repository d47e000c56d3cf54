/* lead_finder.h: which of several admin ports is the lead's. It asks each for its status, which
 * changes nothing, so a command itself goes to one of them only. */
#pragma once

#include "common/http/http_client.h"

/* If there is no choice it asks nobody. It waits until `until` for a takeover to end. */
bool lead_find(const Addresses *candidates, Micros until, Address *lead, Error *error);

/* Whether it is a standby's refusal, which is then explained. */
bool lead_is_elsewhere(const HttpResponse *response, Error *error);

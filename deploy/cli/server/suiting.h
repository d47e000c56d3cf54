/* suiting.h: chooses a valley's size to suit its seats, or its seats to suit its size.
 * Only a new run is suited. One that goes on keeps what it started with. */
#pragma once

#include "shard/lead/lead_config.h"

enum { SEATS_DEFAULT = 2000 }; /* as `max-players` has it */

/* For a new run; 0 if the valley's own size will do, or no other would. */
uint32_t suited_size_m(const LeadConfig *config);

/* Each is a LeadConfig's `suit`. */
void suit_size(LeadConfig *config, const Setup *stored);
void suit_seats(LeadConfig *config, const Setup *stored);

/* valley_sizing.h: chooses a valley's size to suit its seats, or its seats to suit its size.
 * It chooses only for a new run. One that goes on keeps what it started with. */
#pragma once

#include "shard/lead/lead_config.h"

/* For a new run; 0 if the valley's own size will do, or no other would. */
uint32_t valley_sizing_width_m(const LeadConfig *config);

/* Each is a LeadConfig's `suit`. */
void valley_sizing_set_width(LeadConfig *config, const Setup *stored);
void valley_sizing_set_seats(LeadConfig *config, const Setup *stored);

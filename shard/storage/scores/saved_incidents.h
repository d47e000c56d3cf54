/* saved_incidents.h: incidents as JSON, and in the score store. Calls that take a store block. */
#pragma once

#include "shard/status/incident_log.h"
#include "shard/storage/scores/sql.h"

enum { INCIDENTS_STORED_MAX = 100000 };

/* Those still kept from number `first` on, as docs/admin-api.md has them, with a `number`. */
json_t *incidents_json(const IncidentLog *incident_log, uint64_t first);
/* `boot` tells one start of the lead from another. Storing an incident twice stores it once. */
bool saved_incidents_add(sqlite3 *store, int64_t boot, const json_t *incidents, Error *error);

/* Adds the latest that earlier leads stored. A failure is logged, and stops nothing. */
void saved_incidents_read(sqlite3 *store, IncidentLog *incident_log);

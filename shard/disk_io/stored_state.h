/* stored_state.h: a data directory, opened, and all that a lead reads from it as it starts. */
#pragma once

#include "shard/lead/lead_config.h"
#include "shard/storage/data_dir.h"
#include "shard/storage/scores/score_store.h"

typedef struct {
    DataDir data_dir;
    Bytes valley_file;
    sqlite3 *store;
    Recovery recovery;
    IncidentLog earlier_incidents;
    Results results; /* as last read, until there is a lead to take them */
    Moderation moderation;
} StoredState;

/* It starts zeroed, and must be closed even if this fails. `config` is pointed at what was read.
 * `valley_file` may be null. */
bool stored_state_open(StoredState *stored, const char *path, const char *valley_file,
                       LeadConfig *config, Error *error);
void stored_state_close(StoredState *stored);

/* schema.h: the tables of the score store, and the steps from each of its formats to the next. */
#pragma once

#include "shard/storage/scores/sql.h"

enum {
    SCORES_FORMAT = 2,
    SCORES_APPLICATION = 0x48697273, /* "Hirs" */
};

/* Fails for another program's file, or a later format. An empty file is at format 0. */
bool schema_read_format(sqlite3 *store, int64_t *format, Error *error);

/* Takes every step from that format on, or none of them. */
bool schema_migrate(sqlite3 *store, int64_t format, Error *error);

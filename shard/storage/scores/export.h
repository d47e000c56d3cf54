/* export.h: finished days, their standings and the incidents, as JSON or as tables. */
#pragma once

#include "shard/storage/scores/sql.h"

enum { EXPORT_FORMAT = 1, EXPORT_ROWS_MAX = 250000 };

typedef enum {
    TABLE_STANDINGS,
    TABLE_DAYS,
    TABLE_INCIDENTS,
    TABLE_SEASON,
    TABLE_EVENT
} ExportTable;

typedef struct {
    uint32_t latest; /* how many days, at most */
    uint32_t number; /* which they must have; 0 for any */
} DayFilter;

/* Each of these blocks. The second is null on failure. */
bool export_fits(sqlite3 *store, DayFilter days, Error *error);
json_t *export_json(sqlite3 *store, DayFilter days, Error *error);

/* One table of that JSON, or of what series_add_totals makes. No text in it is a formula to a
 * spreadsheet. */
void export_csv(const json_t *export, ExportTable table, Bytes *out);

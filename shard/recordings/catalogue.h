/* catalogue.h: the recordings that a data directory has, or is meant to have. Every call blocks.
 * What the host has asked for is in the score store, so standbys and backups know it too. The rest
 * is told by the files in the folder: N.hirsel is day N's recording, N.making says that one is
 * being made, and N.failed says why the last attempt left none. */
#pragma once

#include "shard/storage/score_change.h"
#include "shard/storage/scores/sql.h"

#include <limits.h>

#define RECORDINGS_FOLDER "recordings"
#define RECORDING_SUFFIX ".hirsel"
#define MAKING_SUFFIX ".making"
#define FAILED_SUFFIX ".failed"

typedef struct {
    char text[PATH_MAX];
} RecordingPath;
RecordingPath recording_path(const char *data, uint32_t day, const char *suffix);
/* The day of a name such as "recordings/12.hirsel", with nothing before or after it; or 0. */
uint32_t recording_day_named(const char *name, size_t length);

/* Stores a wish, with the later of its time and that of the one before. */
bool catalogue_wish(sqlite3 *store, const RecordingWish *wish, Error *error);

typedef struct {
    uint32_t day;
    bool kept;
    bool due;       /* no attempt that began after it was asked for has ended */
    uint64_t bytes; /* 0 if there is no recording */
    char failure[256];
} CatalogueEntry;
typedef LIST(CatalogueEntry) Catalogue;

/* Replaces the list, oldest first. The `latest` few days count as asked for. */
bool catalogue_read(sqlite3 *store, const char *data, unsigned latest, Catalogue *catalogue,
                    Error *error);

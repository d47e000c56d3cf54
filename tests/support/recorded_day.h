/* recorded_day.h: a valley that is played in memory and saved in a real data directory, and a
 * watcher of a recording, to be compared with what its live watchers were sent. */
#pragma once

#include "gateway/recording/playback.h"
#include "shard/storage/data_dir.h"
#include "shard/storage/scores/sql.h"
#include "tests/support/scratch.h"
#include "tests/support/test_clients.h"

/* All that one watcher held after one snapshot, as hashes. */
typedef struct {
    Tick tick;
    Day day;
    Vec centre;
    uint64_t bulletin;
    uint64_t table; /* 0 until it has had one of this day */
    LIST(struct SeenPicture {
        ChunkId chunk;
        ChunkLayer layer;
        uint64_t hash;
    })
    pictures;
} Sighting;

/* One at a time. */
typedef struct {
    Path data;
    DataDir data_dir;
    sqlite3 *store;
    Recovery recovery;
    Outbox posted; /* for the disk */
    TestClients *group;
    TestClient *watcher;
    LIST(Sighting) sightings;
} SavedValley;

/* `valley` is a name or a file. It has a watcher, and house dogs. */
SavedValley *saved_valley_start(Path data, const char *valley, uint32_t house_dogs, uint32_t day_s,
                                uint32_t keep_loose);
void saved_valley_destroy(SavedValley *valley);
void saved_valley_run(SavedValley *valley, unsigned ticks);
/* Until the day's scores are stored. It keeps a sighting of every `gap`th snapshot. */
void saved_valley_finish_day(SavedValley *valley, unsigned gap);

typedef struct {
    Span file;
    Playback playback;
    Client client;
    Tick tick;
    RankedTable tables[PERIOD_COUNT];
    SeatNames names; /* by seat */
    bool refused;    /* the client could make no sense of a message */
} RecordingWatcher;

/* False, with the playback's error, if it cannot be opened. Free it either way. */
bool recording_watcher_open(RecordingWatcher *watcher, Span file);
void recording_watcher_free(RecordingWatcher *watcher);
/* With the widest view that there is. */
bool recording_watcher_show(RecordingWatcher *watcher, uint32_t frame, Vec centre);
Sighting recording_watcher_sighting(const RecordingWatcher *watcher);

/* Fails the test unless it shows each of the valley's sightings of that day, which it visits out
 * of order. Returns how many pictures it compared. */
size_t recording_watcher_compare(RecordingWatcher *watcher, const SavedValley *valley);

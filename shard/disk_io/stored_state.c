#include "shard/disk_io/stored_state.h"

#include "common/os/clock.h"
#include "shard/moderation/unicode.h"
#include "shard/storage/scores/saved_incidents.h"
#include "shard/storage/scores/saved_moderation.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

/* How long ago a frame was last written; or 0. A lead that stops before its first tick leaves a
 * journal with no frame, which does not count. */
static Micros measure_outage(const DataDir *data_dir, const Recovery *recovery) {
    const StoredFile *latest = NULL;
    LIST_EACH (file, &recovery->files) {
        if (file->kind == FILE_JOURNAL && file->size > FILE_HEADER_SIZE)
            latest = file;
    }
    struct stat about;
    if (!latest || fstatat(data_dir->directory, stored_file_entry(latest).name, &about, 0) != 0)
        return 0;
    Micros now = clock_read_ns(CLOCK_REALTIME) / 1000;
    Micros written_at = SECONDS(about.st_mtim.tv_sec) + (Micros)about.st_mtim.tv_nsec / 1000;
    return now - MIN(written_at, now);
}

/* A day is stored before any checkpoint that follows it. SQLite says nothing of a log that is
 * damaged or gone, and what that costs is always the latest days. */
static void report_lost_days(Recovery *recovery, uint32_t last_stored) {
    Ledger ledger = {.game = recovery->setup.world.game};
    Wire wire = wire_reader(span_of(&recovery->replay.kept.ledger));
    ledger_wire(&wire, &ledger);
    if (ledger.day.number > last_stored + ledger_in_play(&ledger))
        outbox_log(&recovery->notes, LOG_ERROR, "the_score_store_lacks_finished_days",
                   "the score store lacks finished days %u to %u, and perhaps recent "
                   "bans; " SCORES_LOG_FILE " may have been damaged or removed",
                   last_stored + 1, ledger.day.number - ledger_in_play(&ledger));
    ledger_free(&ledger);
}

static bool read_directory(StoredState *stored, const char *path, LeadConfig *config,
                           Error *error) {
    if (!data_dir_open(&stored->data_dir, path, true, error))
        return false;
    if (!recovery_open(&stored->recovery, data_dir_storage_reader(&stored->data_dir)) ||
        !recovery_load_latest(&stored->recovery))
        return FAIL(error, "in %s, %s", path, stored->recovery.error);
    bool had_store = data_dir_holds(&stored->data_dir, SCORES_FILE);
    if (stored->recovery.found && !had_store)
        outbox_log(&stored->recovery.notes, LOG_ERROR, "the_score_store_is_missing_or",
                   "the score store is missing or empty, so finished days and bans are lost");
    char scores_path[PATH_MAX];
    (void)snprintf(scores_path, sizeof scores_path, "%s/" SCORES_FILE, path);
    stored->store = score_store_open(scores_path, true, error);
    config->recovery = &stored->recovery;
    config->moderation = &stored->moderation;
    if (!stored->store || !saved_moderation_read(stored->store, &stored->moderation, error))
        return false;
    saved_incidents_read(stored->store, &stored->earlier_incidents);
    config->incidents = &stored->earlier_incidents;
    config->outage = measure_outage(&stored->data_dir, &stored->recovery);
    moderation_start_with_code(&stored->moderation, config->join_code);
    bool read = score_store_results(stored->store, &stored->results, error);
    config->days_before = stored->results.last_day;
    if (read && had_store && stored->recovery.found)
        report_lost_days(&stored->recovery, stored->results.last_day);
    return read;
}

/* Now, since it may be edited while the valley runs. A pipe cannot be read a second time. */
static bool keep_valley_file(StoredState *stored, const char *path, Error *error) {
    struct stat about;
    if (!path || stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return true;
    DataDir here = {.directory = AT_FDCWD};
    const char *why = data_dir_storage_reader(&here).read(&here, path, &stored->valley_file);
    return !why || FAIL(error, "cannot read %s: %s", path, why);
}

bool stored_state_open(StoredState *stored, const char *path, const char *valley_file,
                       LeadConfig *config, Error *error) {
    stored->moderation.skeleton_of = name_skeleton;
    stored->moderation.normalize_code = code_normalize;
    return keep_valley_file(stored, valley_file, error) &&
           read_directory(stored, path, config, error);
}

void stored_state_close(StoredState *stored) {
    LIST_FREE(&stored->valley_file);
    results_free(&stored->results);
    moderation_free(&stored->moderation);
    recovery_free(&stored->recovery);
    sqlite3_close(stored->store);
    data_dir_close(&stored->data_dir);
}

#include "gateway/recording/recorder.h"

#include "common/text/error.h"
#include "gateway/local/local_cluster.h"
#include "gateway/recording/writer.h"
#include "shard/lead/lead_state.h"
#include "shard/moderation/unicode.h"
#include "shard/storage/data_dir.h"
#include "shard/storage/scores/saved_moderation.h"
#include "shard/storage/scores/score_store.h"

#include <limits.h>
#include <unistd.h>

typedef struct {
    const StoredDay *day;
    int file;
    RecorderProgress *progress;
    Error *error;
    Recovery recovery;
    LocalCluster *cluster;
    RecordingWriter writer;
    uint32_t ticks_left;
    bool failed;
} Recorder;

static bool read_store(const char *data, uint32_t number, StoredDay *day, Moderation *moderation,
                       Error *error) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" SCORES_FILE, data);
    sqlite3 *store = score_store_open(path, false, error);
    bool read = store && saved_moderation_read(store, moderation, error) &&
                stored_day_read(store, number, day, error);
    sqlite3_close(store);
    return read;
}

static bool is_dawn_of(const Recovery *recovery, const StoredDay *day) {
    Ledger ledger = {.game = recovery->setup.world.game};
    Wire wire = wire_reader(span_of(&recovery->replay.kept.ledger));
    ledger_wire(&wire, &ledger);
    bool is = recovery->setup.run_id == day->run_id && ledger.day.number == day->number &&
              ledger_in_play(&ledger) && ledger.dawn_at == ledger.tick;
    ledger_free(&ledger);
    return is;
}

/* It may be of an earlier run. */
static bool load_dawn(Recovery *recovery, const StoredDay *day, Error *error) {
    for (size_t i = recovery->files.count; i-- > 0;) {
        const StoredFile *file = &recovery->files.items[i];
        if (file->kind != FILE_DAWN)
            continue;
        recovery->run = file->run;
        if (!recovery_load_from(recovery, file->tick))
            return FAIL(error, "%s", recovery->error);
        if (recovery->found && is_dawn_of(recovery, day))
            return true;
    }
    return FAIL(error, "the directory has no whole checkpoint of day %u's dawn", day->number);
}

static bool flush(Recorder *recorder, Bytes *bytes) {
    int code = file_write_all(recorder->file, span_of(bytes));
    bytes->count = 0;
    return data_dir_succeeded(code, "cannot write it", recorder->error);
}

static bool play_entry(Recorder *recorder, const JournalEntry *entry) {
    const StoredDay *day = recorder->day;
    Node *node = local_cluster_node(recorder->cluster, 0);
    if (!entry->same_rules)
        return FAIL(recorder->error, "day %u was played under another version of the rules",
                    day->number);
    if (!entry->is_frame)
        return local_cluster_hash(recorder->cluster) == entry->hash ||
               FAIL(recorder->error, "the replay differs from live play at tick %u", entry->tick);
    lead_play(node->lead, entry->frame);
    local_cluster_tick(recorder->cluster);
    const Ledger *ledger = lead_ledger(node->lead);
    if (ledger->day.number != day->number || !ledger_in_play(ledger))
        return FAIL(recorder->error, "the journal's day %u is not the one in " SCORES_FILE,
                    day->number);
    uint32_t done = ledger->tick + 1 - ledger->dawn_at;
    recorder->ticks_left = day->ticks - done;
    recording_writer_add(&recorder->writer, ledger, shard_region(node->shard),
                         span_of(&node->lead->game_bytes), recorder->ticks_left);
    return flush(recorder, &recorder->writer.out) &&
           (recorder->progress(done, day->ticks) || FAIL(recorder->error, "it was interrupted"));
}

static void visit(void *context, const JournalEntry *entry) {
    Recorder *recorder = context;
    recorder->failed = !play_entry(recorder, entry);
    recorder->recovery.walk_ended = recorder->failed || recorder->ticks_left == 0;
}

static bool play_day(Recorder *recorder) {
    Recovery *recovery = &recorder->recovery;
    Tick dawn_at = recovery->replay.kept.tick;
    recorder->ticks_left = recorder->day->ticks - 1;
    recorder->cluster = local_cluster_create(
        &(LocalClusterConfig){.lead = {.recovery = recovery, .playback = true}, .shards = 1});
    bool readable = recovery_walk(recovery, dawn_at, visit, recorder);
    local_cluster_destroy(recorder->cluster);
    if (!readable)
        return FAIL(recorder->error, "%s", recovery->error);
    if (!recorder->failed && recorder->ticks_left > 0)
        return FAIL(recorder->error, "the journal lacks the last %u of day %u's %u ticks",
                    recorder->ticks_left, recorder->day->number, recorder->day->ticks);
    return !recorder->failed;
}

/* The header goes in last, since it says where the index is. */
static bool record(Recorder *recorder) {
    Bytes header = {0};
    LIST_ZERO(&header, RECORDING_HEADER_SIZE);
    bool written = flush(recorder, &header) && play_day(recorder) &&
                   (recording_writer_finish(&recorder->writer, &header) ||
                    FAIL(recorder->error, "the day is too large for a recording")) &&
                   flush(recorder, &recorder->writer.out);
    written = written && (lseek(recorder->file, 0, SEEK_SET) == 0 ||
                          FAIL(recorder->error, "it is not an ordinary file"));
    written = written && flush(recorder, &header);
    LIST_FREE(&header);
    return written;
}

bool recorder_run(const char *data, uint32_t number, int file, RecorderProgress *progress,
                  StoredDay *day, Error *error) {
    *day = (StoredDay){0};
    Moderation moderation = {.skeleton_of = name_skeleton};
    Recorder recorder = {day, file, progress, error,
                         .writer = {&moderation, .result = &day->ranking}};
    DataDir data_dir;
    bool recorded = data_dir_open(&data_dir, data, false, error) &&
                    read_store(data, number, day, &moderation, error) &&
                    (day->ticks > TICKS_PER_SNAPSHOT ||
                     FAIL(error, "day %u ended before its first picture", day->number)) &&
                    (recovery_open(&recorder.recovery, data_dir_storage_reader(&data_dir)) ||
                     FAIL(error, "%s", recorder.recovery.error)) &&
                    load_dawn(&recorder.recovery, day, error) && record(&recorder);
    recording_writer_free(&recorder.writer);
    recovery_free(&recorder.recovery);
    moderation_free(&moderation);
    data_dir_close(&data_dir);
    return recorded;
}

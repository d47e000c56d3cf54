#include "shard/storage/backup/backup.h"

#include "proto/base/hash.h"
#include "shard/recordings/catalogue.h"
#include "shard/storage/recovery.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

enum { STEPS_PER_CANCEL_CHECK = 1000 };

/* A stretch of the backup: bytes in memory, a recording, or one of SQLite's files. Those are read
 * through SQLite, since closing a descriptor of our own would drop the process's locks on the file.
 */
typedef struct {
    Bytes bytes;
    FILE *recording;
    sqlite3_file *file;
    uint64_t size;
} Part;

struct Backup {
    sqlite3 *reader; /* in a transaction, until the end */
    LIST(Part) parts;
    uint64_t size, checksum; /* the size is without the checksum */
    size_t part;             /* where reading has reached */
    uint64_t offset;
};

static void add_part(Backup *backup, Part part) {
    part.size += part.bytes.count;
    backup->size += part.size;
    *LIST_PUSH(&backup->parts) = part;
}

static void add_member(Backup *backup, const char *name, Part contents) {
    Part heading = {0};
    Wire wire = wire_writer(&heading.bytes);
    wire_span(&wire, &(Span){(const uint8_t *)name, strlen(name)});
    wire_u64(&wire, &(uint64_t){contents.size + contents.bytes.count});
    add_part(backup, heading);
    add_part(backup, contents);
}

static bool add_file(Backup *backup, StorageReader reader, const StoredFile *file, Error *error) {
    FileEntry entry = stored_file_entry(file);
    Part contents = {0};
    const char *why = reader.read(reader.context, entry.name, &contents.bytes);
    add_member(backup, entry.name, contents);
    return !why || FAIL(error, "cannot read %s: %s", entry.name, why);
}

/* From the newest file back, until there is a checkpoint and a journal that reaches back to it. */
static bool add_files(Backup *backup, const Recovery *recovery, Error *error) {
    const StoredFile *checkpoint = NULL;
    LIST_EACH (file, &recovery->files)
        checkpoint = file->run == recovery->run && file->kind != FILE_JOURNAL ? file : checkpoint;
    if (!checkpoint)
        return FAIL(error, "no checkpoint has been saved yet");
    if (!add_file(backup, recovery->reader, checkpoint, error))
        return false;
    for (size_t i = recovery->files.count; i-- > 0;) {
        const StoredFile *file = &recovery->files.items[i];
        if (file->run != recovery->run || file->kind != FILE_JOURNAL)
            continue;
        if (!add_file(backup, recovery->reader, file, error))
            return false;
        if (file->tick <= checkpoint->tick)
            break;
    }
    return true;
}

/* Reads them as a lead would, so that nobody learns too late that a backup is no use. */
static bool add_sound_files(Backup *backup, DataDir *data_dir, Error *error) {
    Recovery recovery;
    bool added = ((recovery_open(&recovery, data_dir_storage_reader(data_dir)) &&
                   recovery_load_latest(&recovery)) ||
                  FAIL(error, "%s", recovery.error)) &&
                 (!recovery.damaged || FAIL(error, "its checkpoint or journal is damaged")) &&
                 add_files(backup, &recovery, error);
    recovery_free(&recovery);
    return added;
}

static bool add_sqlite_file(Backup *backup, const char *name, int which, Error *error) {
    sqlite3_file *file = NULL;
    sqlite3_int64 size = 0;
    if (sqlite3_file_control(backup->reader, "main", which, &file) != SQLITE_OK ||
        file->pMethods->xFileSize(file, &size) != SQLITE_OK)
        return FAIL(error, "cannot read %s", name);
    add_member(backup, name, (Part){.file = file, .size = (uint64_t)size});
    return true;
}

/* While a read transaction lasts, SQLite moves nothing later from its log into the database. So
 * once all that is earlier has been moved, the database is whole and holds still. If another
 * program's older transaction prevents that, the log only grows, and the two go together. */
static bool add_scores(Backup *backup, sqlite3 *store, Error *error) {
    sqlite3 *reader = score_store_open(sqlite3_db_filename(store, "main"), false, error);
    backup->reader = reader;
    if (!reader)
        return false;
    if (sqlite3_exec(reader, "BEGIN; SELECT 1 FROM days LIMIT 1", NULL, NULL, NULL) != SQLITE_OK)
        return sql_failed(reader, error);
    int logged = 0, moved = 0;
    if (sqlite3_wal_checkpoint_v2(store, "main", SQLITE_CHECKPOINT_PASSIVE, &logged, &moved) !=
        SQLITE_OK)
        return sql_failed(store, error);
    return add_sqlite_file(backup, SCORES_FILE, SQLITE_FCNTL_FILE_POINTER, error) &&
           (moved == logged ||
            add_sqlite_file(backup, SCORES_LOG_FILE, SQLITE_FCNTL_JOURNAL_POINTER, error));
}

/* One that is open stays as it is, even if the day is recorded again. */
static bool add_kept_recordings(Backup *backup, Error *error) {
    char path[PATH_MAX];
    text_copy(path, sizeof path, sqlite3_db_filename(backup->reader, "main"));
    const char *data = dirname(path);
    Catalogue catalogue = {0};
    bool added = catalogue_read(backup->reader, data, 0, &catalogue, error);
    LIST_EACH (entry, &catalogue) {
        if (!added || !entry->kept || entry->bytes == 0)
            continue;
        RecordingPath recording = recording_path(data, entry->day, RECORDING_SUFFIX);
        const char *name = recording.text + strlen(data) + 1;
        FILE *file = fopen(recording.text, "re");
        added = data_dir_succeeded(file ? 0 : errno, name, error);
        if (file)
            add_member(
                backup, name,
                (Part){.recording = file, .size = (uint64_t)lseek(fileno(file), 0, SEEK_END)});
    }
    LIST_FREE(&catalogue);
    return added;
}

Backup *backup_open(DataDir *data_dir, sqlite3 *store, Span valley_file, Error *error) {
    Backup *backup = NEW(Backup, 1);
    Part header = {0}, valley = {0};
    bytes_append(&header.bytes, BACKUP_MAGIC, strlen(BACKUP_MAGIC));
    Wire wire = wire_writer(&header.bytes);
    wire_u16(&wire, &(uint16_t){BACKUP_FORMAT});
    add_part(backup, header);
    if (valley_file.size > 0) {
        bytes_append(&valley.bytes, valley_file.data, valley_file.size);
        add_member(backup, BACKUP_VALLEY_FILE, valley);
    }
    if (add_sound_files(backup, data_dir, error) && add_scores(backup, store, error) &&
        add_kept_recordings(backup, error)) {
        backup->checksum = backup->size;
        return backup;
    }
    error_set(error, "cannot back the valley up: %s", error->text);
    backup_close(backup);
    return NULL;
}

void backup_close(Backup *backup) {
    sqlite3_close(backup->reader);
    LIST_EACH (part, &backup->parts) {
        LIST_FREE(&part->bytes);
        if (part->recording)
            (void)fclose(part->recording);
    }
    LIST_FREE(&backup->parts);
    free(backup);
}

static int is_cancelled(void *cancelled) {
    return *(atomic_bool *)cancelled;
}

bool backup_check_scores(Backup *backup, atomic_bool *cancelled, Error *error) {
    sqlite3_progress_handler(backup->reader, STEPS_PER_CANCEL_CHECK, is_cancelled, cancelled);
    return score_store_check(backup->reader, error) ||
           FAIL(error, "cannot back the valley up: %s", error->text);
}

uint64_t backup_size(const Backup *backup) {
    return backup->size + sizeof backup->checksum;
}

static bool read_part(const Part *part, uint64_t offset, uint8_t *to, size_t size) {
    if (part->recording)
        return pread(fileno(part->recording), to, size, (off_t)offset) == (ssize_t)size;
    if (part->file)
        return part->file->pMethods->xRead(part->file, to, (int)size, (sqlite3_int64)offset) ==
               SQLITE_OK;
    if (size > 0)
        memcpy(to, part->bytes.items + offset, size);
    return true;
}

bool backup_read(Backup *backup, Bytes *block, Error *error) {
    block->count = 0;
    if (backup->part == backup->parts.count)
        return true;
    LIST_RESERVE(block, BACKUP_BLOCK_BYTES);
    while (block->count < BACKUP_BLOCK_BYTES && backup->part < backup->parts.count) {
        const Part *part = &backup->parts.items[backup->part];
        size_t size = MIN(part->size - backup->offset, BACKUP_BLOCK_BYTES - block->count);
        if (!read_part(part, backup->offset, block->items + block->count, size))
            return FAIL(error, "cannot read %s", part->recording ? "a recording" : SCORES_FILE);
        block->count += size;
        backup->offset += size;
        if (backup->offset == part->size) {
            backup->part++;
            backup->offset = 0;
        }
    }
    backup->checksum = hash_extend(backup->checksum, span_of(block));
    Wire wire = wire_writer(block);
    if (backup->part == backup->parts.count)
        wire_u64(&wire, &backup->checksum);
    return true;
}

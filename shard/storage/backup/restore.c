#include "shard/storage/backup/restore.h"

#include "proto/base/hash.h"
#include "shard/recordings/catalogue.h"
#include "shard/storage/data_files.h"
#include "shard/storage/recovery.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAGIC_SIZE = sizeof BACKUP_MAGIC - 1, HEADER_SIZE = MAGIC_SIZE + 2, CHECKSUM_SIZE = 8 };

typedef struct {
    FileEntry entry;
    uint64_t offset;
} Member;

typedef struct {
    int file;
    LIST(Member) members;
    Bytes block;
} Reader;

/* Replaces `bytes`, and returns 0 or an errno. */
static int read_at(int file, uint64_t offset, size_t size, Bytes *bytes) {
    LIST_RESIZE(bytes, size);
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(file, bytes->items + done, size - done, (off_t)(offset + done));
        if (got <= 0)
            return got < 0 ? errno : ENODATA;
        done += (size_t)got;
    }
    return 0;
}

/* Reads as much as a block holds of the bytes from `offset` to `end`. */
static bool read_block(Reader *reader, uint64_t offset, uint64_t end, Error *error) {
    int code = read_at(reader->file, offset, MIN(end - offset, BACKUP_BLOCK_BYTES), &reader->block);
    return !code || FAIL(error, "%s", strerror(code));
}

static bool verify_checksum(Reader *reader, uint64_t sealed, Error *error) {
    uint64_t hash = sealed, checksum = 0;
    for (uint64_t offset = 0; offset < sealed; offset += reader->block.count) {
        if (!read_block(reader, offset, sealed, error))
            return false;
        hash = hash_extend(hash, span_of(&reader->block));
    }
    if (!read_block(reader, sealed, sealed + CHECKSUM_SIZE, error))
        return false;
    Wire wire = wire_reader(span_of(&reader->block));
    wire_u64(&wire, &checksum);
    return checksum == hash || FAIL(error, "it is cut short or damaged");
}

static bool may_be_member(const char *name) {
    return data_file_holds_play(name) || strcmp(name, SCORES_LOG_FILE) == 0 ||
           strcmp(name, BACKUP_VALLEY_FILE) == 0 || recording_day_named(name, strlen(name));
}

static bool list_members(Reader *reader, uint16_t format, uint64_t sealed, Error *error) {
    for (uint64_t offset = HEADER_SIZE; offset < sealed;) {
        if (!read_block(reader, offset, sealed, error))
            return false;
        Member member = {0};
        uint32_t short_size = 0;
        Wire wire = wire_reader(span_of(&reader->block));
        wire_text(&wire, member.entry.name, sizeof member.entry.name);
        if (format == 1)
            wire_varint(&wire, &short_size);
        else
            wire_u64(&wire, &member.entry.size);
        member.entry.size += short_size;
        member.offset = offset + reader->block.count - wire.in.size;
        if (wire.failed || member.entry.size > sealed - member.offset ||
            !may_be_member(member.entry.name))
            return FAIL(error, "it holds a file that is no part of a valley");
        *LIST_PUSH(&reader->members) = member;
        offset = member.offset + member.entry.size;
    }
    return true;
}

static bool read_index(Reader *reader, Error *error) {
    uint64_t size = (uint64_t)MAX(lseek(reader->file, 0, SEEK_END), 0);
    if (!read_block(reader, 0, size, error))
        return false;
    if (size < MAGIC_SIZE || memcmp(reader->block.items, BACKUP_MAGIC, MAGIC_SIZE) != 0)
        return FAIL(error, "it is not a backup that hirsel made");
    if (size < HEADER_SIZE + CHECKSUM_SIZE)
        return FAIL(error, "it is cut short or damaged");
    uint16_t format = 0;
    Wire wire = wire_reader((Span){reader->block.items + MAGIC_SIZE, sizeof format});
    wire_u16(&wire, &format);
    return verify_checksum(reader, size - CHECKSUM_SIZE, error) &&
           (format <= BACKUP_FORMAT || FAIL(error, "a newer version of hirsel wrote it")) &&
           list_members(reader, format, size - CHECKSUM_SIZE, error);
}

static const Member *find_member(const Reader *reader, const char *name) {
    LIST_EACH (member, &reader->members) {
        if (strcmp(member->entry.name, name) == 0)
            return member;
    }
    return NULL;
}

static const char *list_for_recovery(void *context, FileEntries *files) {
    const Reader *reader = context;
    files->count = 0;
    LIST_EACH (member, &reader->members)
        *LIST_PUSH(files) = member->entry;
    return NULL;
}

static const char *read_for_recovery(void *context, const char *name, Bytes *bytes) {
    const Reader *reader = context;
    const Member *member = find_member(reader, name);
    int code = member ? read_at(reader->file, member->offset, member->entry.size, bytes) : ENOENT;
    return code ? strerror(code) : NULL;
}

static bool inspect(Reader *reader, BackupLabel *label, Error *error) {
    if (!read_index(reader, error))
        return false;
    Recovery recovery;
    bool readable =
        recovery_open(&recovery, (StorageReader){reader, list_for_recovery, read_for_recovery}) &&
        recovery_load_latest(&recovery);
    bool sound = readable && recovery.found && !recovery.damaged;
    if (sound)
        *label = (BackupLabel){recovery.setup.game, recovery.setup.seed,
                               replay_buffer_head(&recovery.replay),
                               find_member(reader, BACKUP_VALLEY_FILE) != NULL};
    else
        error_set(error, "%s", readable ? "its checkpoint or journal is damaged" : recovery.error);
    recovery_free(&recovery);
    return sound;
}

static void reader_free(Reader *reader) {
    LIST_FREE(&reader->members);
    LIST_FREE(&reader->block);
}

bool backup_check(int file, BackupLabel *label, Error *error) {
    Reader reader = {.file = file};
    bool sound = inspect(&reader, label, error);
    reader_free(&reader);
    return sound;
}

/* Recordings that no restore has left are another valley's, and would be served as this one's days.
 * Returns why the directory cannot be used, or null. */
static const char *clear_recordings(const char *directory, bool restore_left_them) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" RECORDINGS_FOLDER, directory);
    const char *why = NULL;
    DIR *folder = opendir(path);
    for (const struct dirent *file; folder && !why && (file = readdir(folder));) {
        if (strtoul(file->d_name, NULL, 10) == 0)
            continue;
        if (!restore_left_them)
            why = "it already holds a valley's recordings; choose an empty directory";
        else if (unlinkat(dirfd(folder), file->d_name, 0) != 0)
            why = strerror(errno);
    }
    if (folder)
        closedir(folder);
    if (restore_left_them)
        (void)rmdir(path);
    return why;
}

/* Removes what a restore that was cut off has left, but never a valley. A stray log of SQLite's
 * goes too, or it would be played into the restored scores. */
static bool clear_directory(DataDir *data_dir, const char *directory, Error *error) {
    FileEntries files = {0};
    const char *why = data_dir_storage_reader(data_dir).list(data_dir, &files);
    bool cut_off = data_dir_holds(data_dir, RESTORE_MARKER);
    LIST_EACH (file, &files) {
        if (data_file_holds_play(file->name) && !cut_off)
            why = "it already holds a valley; choose an empty directory";
    }
    why = why ? why : clear_recordings(directory, cut_off);
    LIST_EACH (file, &files) {
        int code =
            !why && data_file_is_stored(file->name) ? data_dir_remove(data_dir, file->name) : 0;
        why = code ? strerror(code) : why;
    }
    LIST_FREE(&files);
    return !why || FAIL(error, "%s: %s", directory, why);
}

static int save_member(Reader *reader, const Member *member, const DataDir *data_dir) {
    if (strchr(member->entry.name, '/'))
        (void)mkdirat(data_dir->directory, RECORDINGS_FOLDER, 0700); /* or the save fails */
    int draft = data_dir_draft(data_dir), code = draft < 0 ? errno : 0;
    for (uint64_t done = 0; !code && done < member->entry.size; done += reader->block.count) {
        code = read_at(reader->file, member->offset + done,
                       MIN(member->entry.size - done, BACKUP_BLOCK_BYTES), &reader->block);
        code = code ? code : file_write_all(draft, span_of(&reader->block));
    }
    return data_dir_finish_draft(data_dir, draft, member->entry.name, code);
}

static bool save_members(Reader *reader, DataDir *data_dir, Error *error) {
    static const char note[] = "`hirsel restore` did not finish here. Run it again.\n";
    const char *name = RESTORE_MARKER;
    int code = data_dir_append(data_dir, name, span_of_text(note));
    code = code ? code : data_dir_sync(data_dir, name);
    LIST_EACH (member, &reader->members) {
        if (code)
            break;
        name = member->entry.name;
        code = save_member(reader, member, data_dir);
    }
    return !code || FAIL(error, "cannot write %s: %s", name, strerror(code));
}

/* SQLite can read the scores only once they are files of their own. */
static bool check_scores(const char *directory, Error *error) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" SCORES_FILE, directory);
    sqlite3 *store = score_store_open(path, false, error);
    bool sound = store && score_store_check(store, error);
    sqlite3_close(store);
    return sound;
}

static bool unpack(Reader *reader, DataDir *data_dir, const char *directory, Error *error) {
    if (save_members(reader, data_dir, error) &&
        (!find_member(reader, SCORES_FILE) || check_scores(directory, error))) {
        int code = data_dir_remove(data_dir, RESTORE_MARKER);
        return data_dir_succeeded(code ? code : data_dir_sync_names(data_dir), RESTORE_MARKER,
                                  error);
    }
    if (find_member(reader, BACKUP_VALLEY_FILE))
        data_dir_remove(data_dir, BACKUP_VALLEY_FILE);
    if (clear_directory(data_dir, directory, &(Error){""}))
        data_dir_remove(data_dir, RESTORE_MARKER);
    return false;
}

bool backup_restore(int file, const char *directory, BackupLabel *label, Error *error) {
    Reader reader = {.file = file};
    bool restored = inspect(&reader, label, error);
    if (restored) {
        DataDir data_dir;
        restored = data_dir_open(&data_dir, directory, true, error) &&
                   clear_directory(&data_dir, directory, error) &&
                   unpack(&reader, &data_dir, directory, error);
        data_dir_close(&data_dir);
    }
    reader_free(&reader);
    return restored;
}

#include "shard/data/backup.h"

#include "shard/lead/store/past.h"

static bool failed(sqlite3 *database, Problem *problem) {
    return FAIL(problem, "%s", sqlite3_errmsg(database));
}

/* Close the copy whatever this returns. */
static bool copy_to_memory(sqlite3 *from, sqlite3 **copy, Problem *problem) {
    sqlite3_backup *copying = sqlite3_open(":memory:", copy) == SQLITE_OK
                                  ? sqlite3_backup_init(*copy, "main", from, "main")
                                  : NULL;
    bool whole = copying && sqlite3_backup_step(copying, -1) == SQLITE_DONE;
    return (sqlite3_backup_finish(copying) == SQLITE_OK && whole) || failed(*copy, problem);
}

static bool serialise(sqlite3 *database, Bytes *bytes, Problem *problem) {
    sqlite3_int64 size = 0;
    unsigned char *image = sqlite3_serialize(database, "main", &size, 0);
    if (!image)
        return failed(database, problem);
    bytes_append(bytes, image, (size_t)size);
    sqlite3_free(image);
    return true;
}

static bool add_file(sqlite3 *copy, Shelf shelf, const StoredFile *file, Problem *problem) {
    FileEntry entry = stored_file_entry(file);
    Bytes bytes = {0};
    const char *why = shelf.read(shelf.context, entry.name, &bytes);
    sqlite3_stmt *insert = NULL;
    bool added =
        !why &&
        sqlite3_prepare_v2(copy, "INSERT INTO files VALUES (?1, ?2)", -1, &insert, NULL) ==
            SQLITE_OK &&
        sqlite3_bind_text(insert, 1, entry.name, -1, SQLITE_STATIC) == SQLITE_OK &&
        sqlite3_bind_blob64(insert, 2, bytes.items, bytes.count, SQLITE_STATIC) == SQLITE_OK &&
        sqlite3_step(insert) == SQLITE_DONE;
    if (!added)
        problem_set(problem, "%s: %s", entry.name, why ? why : sqlite3_errmsg(copy));
    sqlite3_finalize(insert);
    LIST_FREE(&bytes);
    return added;
}

/* From the newest file back, until there is a checkpoint and a journal that reaches back to it. */
static bool add_files(sqlite3 *copy, const Past *past, Problem *problem) {
    const StoredFile *checkpoint = NULL;
    LIST_EACH (file, &past->files)
        checkpoint = file->run == past->run && file->kind != FILE_JOURNAL ? file : checkpoint;
    if (!checkpoint)
        return FAIL(problem, "no checkpoint has been saved yet");
    if (!add_file(copy, past->shelf, checkpoint, problem))
        return false;
    for (size_t i = past->files.count; i-- > 0;) {
        const StoredFile *file = &past->files.items[i];
        if (file->run != past->run || file->kind != FILE_JOURNAL)
            continue;
        if (!add_file(copy, past->shelf, file, problem))
            return false;
        if (file->tick <= checkpoint->tick)
            break;
    }
    return true;
}

bool backup_make(Folder *folder, sqlite3 *store, Bytes *backup, Problem *problem) {
    Past past;
    sqlite3 *copy = NULL;
    bool made = (past_open(&past, folder_shelf(folder)) || FAIL(problem, "%s", past.error)) &&
                copy_to_memory(store, &copy, problem) &&
                (sqlite3_exec(copy, "CREATE TABLE files (name TEXT PRIMARY KEY, bytes BLOB)", NULL,
                              NULL, NULL) == SQLITE_OK ||
                 failed(copy, problem)) &&
                add_files(copy, &past, problem) && serialise(copy, backup, problem);
    sqlite3_close(copy);
    past_free(&past);
    return made;
}

static bool is_vacant(Folder *folder, Problem *problem) {
    FileEntries files = {0};
    const char *why = folder_shelf(folder).list(folder, &files);
    LIST_EACH (file, &files) {
        if (stored_file_parse(file, &(StoredFile){0}) || strcmp(file->name, SCORES_FILE) == 0)
            why = "the data directory already holds a valley; choose an empty one";
    }
    LIST_FREE(&files);
    return !why || FAIL(problem, "%s", why);
}

static bool save(const Folder *folder, const char *name, Span bytes, Problem *problem) {
    int error = folder_save(folder, name, bytes);
    return !error || FAIL(problem, "cannot write %s: %s", name, strerror(error));
}

static bool extract_files(sqlite3 *copy, const Folder *folder, Problem *problem) {
    sqlite3_stmt *query = NULL;
    if (sqlite3_prepare_v2(copy, "SELECT name, bytes FROM files", -1, &query, NULL) != SQLITE_OK)
        return FAIL(problem, "it is a score store, and not a backup");
    bool saved = true;
    while (saved && sqlite3_step(query) == SQLITE_ROW) {
        FileEntry entry = {0};
        const unsigned char *name = sqlite3_column_text(query, 0);
        text_copy(entry.name, sizeof entry.name, name ? (const char *)name : "");
        Span bytes = {.data = sqlite3_column_blob(query, 1)};
        bytes.size = (size_t)sqlite3_column_bytes(query, 1);
        saved = stored_file_parse(&entry, &(StoredFile){0})
                    ? save(folder, entry.name, bytes, problem)
                    : FAIL(problem, "it holds a file that is no checkpoint or journal");
    }
    return (sqlite3_finalize(query) == SQLITE_OK || failed(copy, problem)) && saved;
}

bool backup_restore(const char *backup_path, Folder *folder, Problem *problem) {
    sqlite3 *backup = score_store_open(backup_path, false, problem), *copy = NULL;
    Bytes scores = {0};
    bool restored =
        backup && is_vacant(folder, problem) && copy_to_memory(backup, &copy, problem) &&
        extract_files(copy, folder, problem) &&
        (sqlite3_exec(copy, "DROP TABLE files; VACUUM", NULL, NULL, NULL) == SQLITE_OK ||
         failed(copy, problem)) &&
        serialise(copy, &scores, problem) && save(folder, SCORES_FILE, span_of(&scores), problem);
    LIST_FREE(&scores);
    sqlite3_close(copy);
    sqlite3_close(backup);
    return restored;
}

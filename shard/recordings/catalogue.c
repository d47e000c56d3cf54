#include "shard/recordings/catalogue.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

RecordingPath recording_path(const char *data, uint32_t day, const char *suffix) {
    RecordingPath path;
    (void)snprintf(path.text, sizeof path.text, "%s/" RECORDINGS_FOLDER "/%u%s", data, day, suffix);
    return path;
}

uint32_t recording_day_named(const char *name, size_t length) {
    size_t folder = strlen(RECORDINGS_FOLDER "/");
    uint32_t day = length > folder ? (uint32_t)strtoul(name + folder, NULL, 10) : 0;
    RecordingPath path = recording_path("", day, RECORDING_SUFFIX);
    return strlen(path.text + 1) == length && memcmp(path.text + 1, name, length) == 0 ? day : 0;
}

bool catalogue_wish(sqlite3 *store, const RecordingWish *wish, Error *error) {
    static const char sql[] = "INSERT INTO recordings VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE"
                              " SET kept = ?2, asked_ms = max(asked_ms, ?3)";
    sqlite3_stmt *insert = sql_prepare(store, sql, wish->day, wish->kept);
    sqlite3_bind_int64(insert, 3, wish->asked_ms);
    return sql_run(insert, NULL) || sql_failed(store, error);
}

/* When it was last changed, or -1 if it is not there. */
static int64_t look_at(RecordingPath path, uint64_t *bytes) {
    struct stat about;
    if (stat(path.text, &about) != 0)
        return -1;
    *bytes = (uint64_t)about.st_size;
    return (int64_t)about.st_mtim.tv_sec * 1000 + about.st_mtim.tv_nsec / 1000000;
}

/* It is the last line of that file. */
static void read_failure(RecordingPath path, char *failure, int capacity) {
    FILE *file = fopen(path.text, "re");
    while (file && fgets(failure, capacity, file))
        failure[strcspn(failure, "\n")] = '\0';
    if (file)
        (void)fclose(file);
}

static void add_entry(Catalogue *catalogue, const char *data, uint32_t day, bool kept,
                      int64_t asked_ms) {
    CatalogueEntry *entry = LIST_PUSH(catalogue);
    *entry = (CatalogueEntry){day, .kept = kept};
    int64_t made_ms = look_at(recording_path(data, day, RECORDING_SUFFIX), &entry->bytes),
            failed_ms = look_at(recording_path(data, day, FAILED_SUFFIX), &(uint64_t){0});
    entry->due = MAX(made_ms, failed_ms) < asked_ms;
    if (!entry->due)
        read_failure(recording_path(data, day, FAILED_SUFFIX), entry->failure,
                     sizeof entry->failure);
}

static int by_day(const void *a, const void *b) {
    return ORDER(((const CatalogueEntry *)a)->day, ((const CatalogueEntry *)b)->day);
}

static void add_unasked(Catalogue *catalogue, const char *data) {
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%s/" RECORDINGS_FOLDER, data);
    size_t asked = catalogue->count;
    DIR *folder = opendir(name);
    for (const struct dirent *file; folder && (file = readdir(folder));) {
        int length = snprintf(name, sizeof name, RECORDINGS_FOLDER "/%s", file->d_name);
        CatalogueEntry found = {.day = recording_day_named(name, (size_t)length)};
        if (found.day && !(asked && bsearch(&found, catalogue->items, asked, sizeof found, by_day)))
            add_entry(catalogue, data, found.day, false, -1);
    }
    if (folder)
        closedir(folder);
    LIST_SORT(catalogue, by_day);
}

bool catalogue_read(sqlite3 *store, const char *data, unsigned latest, Catalogue *catalogue,
                    Error *error) {
    static const char sql[] =
        "SELECT day, max(kept), max(asked_ms) FROM (SELECT * FROM recordings UNION ALL SELECT *"
        " FROM (SELECT number, 0, 0 FROM days ORDER BY id DESC LIMIT ?1)) GROUP BY 1 ORDER BY 1";
    catalogue->count = 0;
    sqlite3_stmt *query = sql_prepare(store, sql, latest, 0);
    while (sql_next_row(query))
        add_entry(catalogue, data, (uint32_t)sqlite3_column_int64(query, 0),
                  sqlite3_column_int(query, 1), sqlite3_column_int64(query, 2));
    add_unasked(catalogue, data);
    return sql_finish(query) || sql_failed(store, error);
}

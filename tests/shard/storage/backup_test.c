#include "shard/storage/backup/restore.h"
#include "tests/support/damage.h"
#include "tests/support/fixture.h"
#include "tests/support/seeded.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAGIC_SIZE = 8, CHECKSUM_SIZE = 8, TRIES = 200, SQLITE_PAGE_BYTES = 4096 };

typedef struct {
    Path directory, data, target;
    Bytes backup, spoilt;
    Error error;
} Bench;

static sqlite3 *open_store(const Path *data) {
    sqlite3 *store = score_store_open(scratch_path(data, SCORES_FILE).text, true, &(Error){""});
    assert_non_null(store);
    return store;
}

/* `meanwhile` is optional, and is called after each block. */
static bool back_up_with(Bench *bench, sqlite3 *store, void (*meanwhile)(sqlite3 *store)) {
    DataDir data_dir;
    assert_true(data_dir_open(&data_dir, bench->data.text, true, &bench->error));
    Backup *backup = backup_open(&data_dir, store, (Span){0}, &bench->error);
    data_dir_close(&data_dir);
    if (!backup)
        return false;
    Bytes block = {0};
    bench->backup.count = 0;
    while (backup_read(backup, &block, &bench->error) && block.count > 0) {
        assert_true(block.count <= BACKUP_BLOCK_BYTES + CHECKSUM_SIZE);
        bytes_append(&bench->backup, block.items, block.count);
        if (meanwhile)
            meanwhile(store);
    }
    assert_int_equal(bench->backup.count, backup_size(backup));
    LIST_FREE(&block);
    backup_close(backup);
    return true;
}

static bool back_up(Bench *bench) {
    sqlite3 *store = open_store(&bench->data);
    bool made = back_up_with(bench, store, NULL);
    sqlite3_close(store);
    return made;
}

static int set_up(void **state) {
    Bench *bench = *state = NEW(Bench, 1);
    bench->directory = scratch_create();
    bench->data = fixture_copy_data(&bench->directory, "data");
    bench->target = scratch_path(&bench->directory, "target");
    return !back_up(bench);
}

static int tear_down(void **state) {
    Bench *bench = *state;
    scratch_remove(&bench->directory);
    LIST_FREE(&bench->backup);
    LIST_FREE(&bench->spoilt);
    free(bench);
    return 0;
}

static int as_file(Span bytes) {
    int file = memfd_create("backup", 0);
    assert_int_equal(file_write_all(file, bytes), 0);
    return file;
}

static bool restore(Bench *bench, Span backup) {
    int file = as_file(backup);
    bool restored = backup_restore(file, bench->target.text, &(BackupLabel){0}, &bench->error);
    close(file);
    return restored;
}

static void expect_refusal(Bench *bench, Span backup, const char *words) {
    assert_false(restore(bench, backup));
    if (!strstr(bench->error.text, words))
        fail_msg("\"%s\" does not say \"%s\"", bench->error.text, words);
    assert_int_not_equal(access(bench->target.text, F_OK), 0);
}

static Span resealed(Bytes *backup) {
    backup->count -= CHECKSUM_SIZE;
    Wire wire = wire_writer(backup);
    wire_u64(&wire, &(uint64_t){hash_span(span_of(backup))});
    return span_of(backup);
}

static void a_restored_valley_backs_up_to_the_same_bytes(void **state) {
    Bench *bench = *state;
    assert_true(restore(bench, span_of(&bench->backup)));
    Bytes first = {0};
    SWAP(first, bench->backup);
    bench->data = bench->target;
    assert_true(back_up(bench));
    assert_int_equal(bench->backup.count, first.count);
    assert_memory_equal(bench->backup.items, first.items, first.count);
    LIST_FREE(&first);
}

static void a_cut_or_altered_backup_writes_nothing(void **state) {
    Bench *bench = *state;
    Rng rng = rng_announced(1);
    Span whole = span_of(&bench->backup);
    for (size_t i = 0; i < TRIES; i++) {
        size_t sizes[] = {MAGIC_SIZE + i, whole.size - 1 - i,
                          MAGIC_SIZE + rng_below(&rng, whole.size - MAGIC_SIZE)};
        for (size_t j = 0; j < COUNT_OF(sizes); j++)
            expect_refusal(bench, damage_cut(&bench->spoilt, whole, sizes[j]), "cut short");
        Span mutant = damage_mutate(&bench->spoilt, whole, &rng);
        if (memcmp(mutant.data, whole.data, whole.size) != 0)
            expect_refusal(bench, mutant, "it is ");
    }
}

static void a_foreign_file_is_no_backup(void **state) {
    Bench *bench = *state;
    expect_refusal(bench, (Span){0}, "not a backup");
    Path paths[] = {scratch_path(&bench->data, SCORES_FILE), data_newest_file(&bench->data, false),
                    fixture_path("pen.ini")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Bytes bytes = file_read(&paths[i]);
        expect_refusal(bench, span_of(&bytes), "not a backup");
        LIST_FREE(&bytes);
    }
}

static void a_newer_backup_is_refused_as_such(void **state) {
    Bench *bench = *state;
    bench->backup.items[MAGIC_SIZE]++;
    expect_refusal(bench, resealed(&bench->backup), "a newer version");
}

static void a_backup_can_name_only_a_valleys_files(void **state) {
    Bench *bench = *state;
    char *name = memmem(bench->backup.items, bench->backup.count, SCORES_FILE, strlen(SCORES_FILE));
    assert_non_null(name);
    name[0] = name[1] = '.';
    name[2] = '/';
    expect_refusal(bench, resealed(&bench->backup), "no part of a valley");
}

static void no_backup_is_made_of_damaged_files(void **state) {
    Bench *bench = *state;
    for (int journal = 0; journal < 2; journal++) {
        Path file = data_newest_file(&bench->data, journal);
        data_flip_bit(&file);
        if (journal) { /* an older checkpoint needs the frames that were spoilt */
            for (int newer = 0; newer < 2; newer++)
                assert_int_equal(unlink(data_newest_file(&bench->data, false).text), 0);
        }
        assert_false(back_up(bench));
        assert_non_null(strstr(bench->error.text, "damaged"));
        data_flip_bit(&file);
        assert_true(back_up(bench));
    }
}

static void a_restore_that_runs_out_of_room_can_be_tried_again(void **state) {
    Bench *bench = *state;
    int file = as_file(span_of(&bench->backup));
    struct rlimit roomy;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &roomy), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, roomy.rlim_max}), 0);
    bool restored = backup_restore(file, bench->target.text, &(BackupLabel){0}, &bench->error);
    close(file);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &roomy), 0);
    assert_false(restored);
    assert_non_null(strstr(bench->error.text, "cannot write"));
    assert_true(restore(bench, span_of(&bench->backup)));
}

static void run_sql(sqlite3 *store, const char *sql) {
    assert_int_equal(sqlite3_exec(store, sql, NULL, NULL, NULL), SQLITE_OK);
}

static void rewrite_every_row(sqlite3 *store) {
    run_sql(store, "UPDATE filler SET round = round + 1, bytes = randomblob(3000);"
                   "PRAGMA wal_checkpoint(PASSIVE)");
}

static int64_t ask_restored(const Bench *bench, const char *sql) {
    sqlite3 *store = open_store(&bench->target);
    int64_t answer = -1;
    assert_true(sql_run(sql_prepare(store, sql, 0, 0), &answer));
    sqlite3_close(store);
    return answer;
}

static void scores_that_change_while_they_are_sent_are_restored_as_of_one_moment(void **state) {
    Bench *bench = *state;
    sqlite3 *store = open_store(&bench->data), *other = open_store(&bench->data);
    run_sql(store, "PRAGMA synchronous = OFF; CREATE TABLE filler AS WITH RECURSIVE n(i) AS"
                   " (VALUES (1) UNION SELECT i + 1 FROM n WHERE i < 80)"
                   " SELECT 0 AS round, randomblob(3000) AS bytes FROM n");
    for (int older_reader = 0; older_reader < 2; older_reader++) {
        if (older_reader)
            run_sql(other, "BEGIN; SELECT count(*) FROM filler");
        run_sql(store, "UPDATE filler SET round = 1000");
        assert_true(back_up_with(bench, store, rewrite_every_row));
        assert_true(restore(bench, span_of(&bench->backup)));
        assert_int_equal(memmem(bench->backup.items, bench->backup.count, SCORES_LOG_FILE,
                                strlen(SCORES_LOG_FILE)) != NULL,
                         older_reader);
        assert_int_equal(ask_restored(bench, "SELECT count(*) FROM filler WHERE round = 1000"), 80);
        assert_true(
            ask_restored(bench, "SELECT integrity_check = 'ok' FROM pragma_integrity_check"));
        scratch_remove(&bench->target);
    }
    sqlite3_close(other);
    sqlite3_close(store);
}

static void a_backup_with_any_page_of_its_scores_zeroed_is_not_restored(void **state) {
    Bench *bench = *state;
    Path path = scratch_path(&bench->data, SCORES_FILE);
    Bytes scores = file_read(&path);
    assert_true(scores.count > SQLITE_PAGE_BYTES);
    for (size_t page = 0; page < scores.count; page += SQLITE_PAGE_BYTES) {
        LIST_COPY(&bench->spoilt, &bench->backup);
        uint8_t *copy =
            memmem(bench->spoilt.items, bench->spoilt.count, scores.items, scores.count);
        assert_non_null(copy);
        memset(copy + page, 0, SQLITE_PAGE_BYTES);
        assert_false(restore(bench, resealed(&bench->spoilt)));
        assert_non_null(strstr(bench->error.text, SCORES_FILE));
        assert_int_equal(rmdir(bench->target.text), 0);
    }
    LIST_FREE(&scores);
}

static void a_stray_log_is_not_played_into_restored_scores(void **state) {
    Bench *bench = *state;
    sqlite3 *store = open_store(&bench->data);
    run_sql(store, "DELETE FROM days");
    Path log = scratch_path(&bench->data, SCORES_LOG_FILE);
    Path stray = scratch_path(&bench->target, SCORES_LOG_FILE);
    bench->spoilt = file_read(&log);
    sqlite3_close(store);
    assert_int_equal(mkdir(bench->target.text, 0700), 0);
    file_write(&stray, span_of(&bench->spoilt));
    assert_true(restore(bench, span_of(&bench->backup)));
    assert_true(ask_restored(bench, "SELECT count(*) FROM days") > 0);
}

static void recordings_are_in_the_way_unless_a_restore_left_them(void **state) {
    Bench *bench = *state;
    Path stale = scratch_path(&bench->target, "recordings/1.hirsel");
    assert_true(make_directories(scratch_path(&bench->target, "recordings").text));
    scratch_write(&bench->target, "recordings/1.hirsel", "another valley's day");
    assert_false(restore(bench, span_of(&bench->backup)));
    assert_non_null(strstr(bench->error.text, "already holds a valley's recordings"));
    assert_int_equal(access(stale.text, F_OK), 0);

    scratch_write(&bench->target, RESTORE_MARKER, "cut off");
    assert_true(restore(bench, span_of(&bench->backup)));
    assert_int_not_equal(access(stale.text, F_OK), 0);
}

static void a_journal_that_was_being_written_is_backed_up(void **state) {
    Bench *bench = *state;
    Path journal = data_newest_file(&bench->data, true);
    bench->spoilt = file_read(&journal);
    file_write(&journal, (Span){bench->spoilt.items, bench->spoilt.count - 1});
    assert_true(back_up(bench));
    assert_true(restore(bench, span_of(&bench->backup)));
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_restored_valley_backs_up_to_the_same_bytes),
        TEST(a_cut_or_altered_backup_writes_nothing),
        TEST(a_foreign_file_is_no_backup),
        TEST(a_newer_backup_is_refused_as_such),
        TEST(a_backup_can_name_only_a_valleys_files),
        TEST(no_backup_is_made_of_damaged_files),
        TEST(a_restore_that_runs_out_of_room_can_be_tried_again),
        TEST(scores_that_change_while_they_are_sent_are_restored_as_of_one_moment),
        TEST(a_backup_with_any_page_of_its_scores_zeroed_is_not_restored),
        TEST(a_stray_log_is_not_played_into_restored_scores),
        TEST(recordings_are_in_the_way_unless_a_restore_left_them),
        TEST(a_journal_that_was_being_written_is_backed_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

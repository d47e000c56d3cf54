#include "shard/data/backup.h"
#include "tests/support/damage.h"
#include "tests/support/fixture.h"
#include "tests/support/seeded.h"

#include <sys/resource.h>
#include <unistd.h>

enum { MAGIC_SIZE = 8, CHECKSUM_SIZE = 8, TRIES = 200 };

typedef struct {
    Path directory, data, target;
    Bytes backup, spoilt;
    Problem problem;
} Bench;

static bool back_up(Bench *bench) {
    Folder folder;
    assert_true(folder_open(&folder, bench->data.text, true, &bench->problem));
    sqlite3 *store =
        score_store_open(scratch_path(&bench->data, SCORES_FILE).text, true, &bench->problem);
    bool made = backup_make(&folder, store, &bench->backup, &bench->problem);
    sqlite3_close(store);
    folder_close(&folder);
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

static bool restore(Bench *bench, Span backup) {
    return backup_restore(backup, bench->target.text, &(BackupLabel){0}, &bench->problem);
}

static void expect_refusal(Bench *bench, Span backup, const char *words) {
    assert_false(restore(bench, backup));
    if (!strstr(bench->problem.text, words))
        fail_msg("\"%s\" does not say \"%s\"", bench->problem.text, words);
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
    Dice dice = dice_announced(1);
    Span whole = span_of(&bench->backup);
    for (size_t i = 0; i < TRIES; i++) {
        size_t sizes[] = {MAGIC_SIZE + i, whole.size - 1 - i,
                          MAGIC_SIZE + dice_below(&dice, whole.size - MAGIC_SIZE)};
        for (size_t j = 0; j < COUNT_OF(sizes); j++)
            expect_refusal(bench, damage_cut(&bench->spoilt, whole, sizes[j]), "cut short");
        Span mutant = damage_mutate(&bench->spoilt, whole, &dice);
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
        assert_non_null(strstr(bench->problem.text, "damaged"));
        data_flip_bit(&file);
        assert_true(back_up(bench));
    }
}

static void a_restore_that_runs_out_of_room_can_be_tried_again(void **state) {
    Bench *bench = *state;
    struct rlimit roomy;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &roomy), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, roomy.rlim_max}), 0);
    bool restored = restore(bench, span_of(&bench->backup));
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &roomy), 0);
    assert_false(restored);
    assert_non_null(strstr(bench->problem.text, "cannot write"));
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

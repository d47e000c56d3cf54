#include "shard/disk_io/journal_thread.h"

#include "tests/support/scratch.h"
#include "tests/support/waiting.h"

#include <pthread.h>
#include <stdatomic.h>

static atomic_bool writer_is_idle;

/* Stands in for the C library's, as a machine on which the writer is slow to get a core. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_cond_wait(pthread_cond_t *changed, pthread_mutex_t *lock) {
    (void)changed;
    pthread_mutex_unlock(lock);
    writer_is_idle = true;
    poll(NULL, 0, 2 * APPEND_WAIT_MS);
    return pthread_mutex_lock(lock);
}

static void a_wait_for_a_core_is_not_held_against_the_disk(void **state) {
    (void)state;
    Path directory = scratch_create();
    DataDir data_dir;
    Error error;
    assert_true(data_dir_open(&data_dir, directory.text, true, &error));
    JournalThread *writer = journal_thread_start(&data_dir);
    WAIT_UNTIL(writer_is_idle);
    assert_true(journal_thread_append(writer, "journal", span_of_text("baa")));
    assert_true(data_dir_holds(&data_dir, "journal"));
    journal_thread_free(writer);
    data_dir_close(&data_dir);
    scratch_remove(&directory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wait_for_a_core_is_not_held_against_the_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

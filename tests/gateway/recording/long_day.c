/* usage: long_day HIRSEL DIRECTORY VALLEY DOGS SECONDS SHEEP
 * Plays a day in memory, has `hirsel record` write DIRECTORY/SECONDS.hirsel, prints what that cost,
 * and compares it with what a live watcher was sent. SHEEP is 0 for an ordinary day. */
#include "common/os/clock.h"
#include "tests/support/fixture.h"
#include "tests/support/recorded_day.h"
#include "tests/support/seeded.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char **arguments;

static uint32_t number_at(int index) {
    return (uint32_t)strtoul(arguments[index], NULL, 10);
}

/* A child's peak memory counts its parent's at the fork, so this forks first, and the child waits
 * for its input to end. */
static pid_t prepare_record(const Path *file, const Path *data, int *go) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        close(ends[1]);
        if (read(ends[0], &(char){0}, 1) == 0)
            execl(arguments[1], "hirsel", "record", file->text, "--data", data->text, NULL);
        _exit(EXIT_FAILURE);
    }
    *go = ends[1];
    return child;
}

static uint64_t journal_bytes(SavedValley *valley) {
    Recovery listing;
    assert_true(recovery_open(&listing, data_dir_storage_reader(&valley->data_dir)));
    uint64_t bytes = 0;
    LIST_EACH (file, &listing.files)
        bytes += file->kind == FILE_JOURNAL ? file->size : 0;
    recovery_free(&listing);
    return bytes;
}

static uint64_t largest_segment(const RecordingIndex *index) {
    uint64_t largest = 0, bytes = 0;
    for (size_t i = 0; i < index->parts.count; i++) {
        bytes = (i % recording_segment_parts(index->side) ? bytes : 0) + index->parts.items[i].size;
        largest = MAX(largest, bytes);
    }
    return largest;
}

static void a_long_day_is_recorded(void **state) {
    (void)state;
    Path data = scratch_create(), file;
    (void)snprintf(file.text, sizeof file.text, "%s/%s.hirsel", arguments[2], arguments[5]);
    int go = -1, status = -1;
    pid_t child = prepare_record(&file, &data, &go);
    SavedValley *valley =
        saved_valley_start(data, arguments[3], number_at(4), number_at(5), number_at(6));
    saved_valley_finish_day(valley, 47);

    struct rusage usage;
    uint64_t began_ns = clock_read_ns(CLOCK_MONOTONIC);
    close(go);
    assert_int_equal(wait4(child, &status, 0, &usage), child);
    assert_int_equal(status, 0);
    double took_s = (double)(clock_read_ns(CLOCK_MONOTONIC) - began_ns) / 1e9;
    double cpu_s = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                   (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    printf("It took %.1f s (%.1f s of CPU), which is %.1f times real time, in %.1f MB.\n", took_s,
           cpu_s, number_at(5) / took_s, (double)usage.ru_maxrss * 1024 / 1e6);

    Bytes bytes = file_read(&file);
    RecordingWatcher watcher;
    assert_true(recording_watcher_open(&watcher, span_of(&bytes)));
    const RecordingIndex *index = &watcher.playback.index;
    double journal_mb = (double)journal_bytes(valley) / 1e6;
    printf("It is %.2f of the journal's %.1f MB, and its largest segment is %.2f MB.\n",
           (double)bytes.count / 1e6 / journal_mb, journal_mb,
           (double)largest_segment(index) / 1e6);
    printf("%zu pictures at %zu ticks are those that a live watcher held.\n",
           recording_watcher_compare(&watcher, valley), valley->sightings.count);

    assert_true(recording_watcher_show(&watcher, index->frames - 1, (Vec){0, 0}));
    saved_valley_run(valley, TICKS_PER_S);
    const Standings *shown = &watcher.tables[PERIOD_LAST_DAY].standings,
                    *live = &valley->watcher->tables[PERIOD_LAST_DAY].standings;
    assert_true(shown->count > 0 && shown->count == live->count);
    for (size_t i = 0; i < shown->count; i++) {
        assert_string_equal(shown->best[i].who.name, live->best[i].who.name);
        assert_int_equal(shown->best[i].score, live->best[i].score);
    }
    recording_watcher_free(&watcher);
    LIST_FREE(&bytes);
    saved_valley_destroy(valley);
    scratch_remove(&data);
}

int main(int argc, char **argv) {
    arguments = argv;
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_long_day_is_recorded)};
    return argc == 7 ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}

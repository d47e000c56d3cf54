#include "loadtest/bench/bench_disk.h"

#include <sys/mman.h>
#include <unistd.h>

void bench_disk_open(BenchDisk *disk) {
    *disk = (BenchDisk){.journal = memfd_create("journal", MFD_CLOEXEC)};
    REQUIRE(disk->journal >= 0);
}

void bench_disk_close(BenchDisk *disk) {
    close(disk->journal);
    LIST_FREE(&disk->copy);
    LIST_FREE(&disk->unanswered);
}

/* Another thread writes the journal, but the lead waits for it. */
void bench_disk_post(void *context, unsigned operation, Span bytes) {
    BenchDisk *disk = context;
    Stopwatch *stopwatch = disk->lead ? &disk->lead->stopwatch : &(Stopwatch){0};
    stopwatch_start(stopwatch);
    bytes_set(&disk->copy, bytes);
    if (operation == DISK_APPEND)
        REQUIRE(write(disk->journal, disk->copy.items, bytes.size) == (ssize_t)bytes.size);
    else
        *LIST_PUSH(&disk->unanswered) = operation;
    stopwatch_lap(stopwatch, PHASE_LEAD);
}

void bench_disk_answer(BenchDisk *disk) {
    REQUIRE(ftruncate(disk->journal, 0) == 0 && lseek(disk->journal, 0, SEEK_SET) == 0);
    stopwatch_start(&disk->lead->stopwatch);
    LIST_EACH (operation, &disk->unanswered)
        node_disk_result(disk->lead, *operation, NULL, NULL);
    disk->unanswered.count = 0;
    stopwatch_lap(&disk->lead->stopwatch, PHASE_LEAD);
}

/* bench_disk.h: stands in for the lead's data directory. It keeps nothing, but makes the lead spend
 * what shard/disk_io/ would on the thread that ticks, and charges that to the lead's stopwatch. */
#pragma once

#include "shard/node.h"

typedef struct {
    Node *lead;  /* null while the cluster is being made */
    int journal; /* a file in memory */
    Bytes copy;
    LIST(DiskOperation) unanswered;
} BenchDisk;

void bench_disk_open(BenchDisk *disk);
void bench_disk_close(BenchDisk *disk);

/* Takes an EFFECT_DISK. */
void bench_disk_post(void *context, unsigned operation, Span bytes);
/* Between ticks: tells the lead that everything went well. */
void bench_disk_answer(BenchDisk *disk);

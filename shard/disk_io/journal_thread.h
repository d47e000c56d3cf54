/* journal_thread.h: appends to journals on a thread of its own. The caller waits for a healthy
 * disk, so that a frame is written before anyone hears of it, and leaves any other behind. */
#pragma once

#include "shard/storage/data_dir.h"

typedef struct JournalThread JournalThread;

JournalThread *journal_thread_start(DataDir *data_dir);
/* Waits for whatever is queued. */
void journal_thread_free(JournalThread *writer);

/* False if the bytes are not yet written. It waits for the disk for at most APPEND_WAIT_MS at once
 * and half of the time in the long run, and not at all while earlier bytes are queued. For the
 * writer to get a core, it waits at most a second. */
bool journal_thread_append(JournalThread *writer, const char *name, Span bytes);
/* True once, if an append has failed or found the queue full. */
bool journal_thread_failed(JournalThread *writer, Error *error);

/* The second blocks, on any thread, until all that was appended before the first has been tried. */
uint64_t journal_thread_mark(const JournalThread *writer);
void journal_thread_await(JournalThread *writer, uint64_t mark);

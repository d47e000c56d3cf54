/* io_worker.h: the lead's data directory at work. It does what the core posts for the disk, and the
 * operator's jobs, off the thread that ticks. The journal, the other files, the scores and
 * backups each have a thread, so that one that hangs holds up as little as it can. */
#pragma once

#include "common/http/http_server.h"
#include "shard/disk_io/held_answers.h"
#include "shard/disk_io/io_job.h"
#include "shard/node.h"

enum { IO_JOBS_MAX = 4, CHANGES_MAX = 64 }; /* of the operator's, waiting at once */

typedef struct IoWorker IoWorker;

/* Locks the directory, opens the scores, and fills in the config's recovery, moderation and last
 * day. `valley_file` is kept for backups, and is null for a built-in valley. Null on failure. */
IoWorker *io_worker_open(uv_loop_t *loop, const char *path, const char *valley_file,
                         LeadConfig *config, Error *error);

/* Once the node has been made from that config. */
void io_worker_serve(IoWorker *worker, Node *node);
/* After each call that may have made a standby the lead, and whenever the loop is about to wait. */
void io_worker_poll(IoWorker *worker);
/* Calls the node no more. Work under way ends as the loop runs on, and then it may be closed.
 * If the disk does not let it end, the process exits. */
void io_worker_retire(IoWorker *worker);
void io_worker_close(IoWorker *worker);

void io_worker_post(IoWorker *worker, DiskOperation operation, Span effect);

/* Sends JSON, which it takes, once the standbys have all that it tells of. */
void io_worker_show(IoWorker *worker, HttpDeferred *deferred, Bytes json, LateAnswer late);
/* Answers the request when the job's turn has come. */
void io_worker_run(IoWorker *worker, HttpRequest *request, IoJob io_job);

/* Likewise after a change, once the lead has played it and moderation is saved. Ask first
 * whether there is room. */
bool io_worker_takes_changes(const IoWorker *worker);
void io_worker_confirm(IoWorker *worker, HttpRequest *request, IoJob io_job);
/* Likewise once the lead has stopped, with whether it saved everything. It needs room too. */
void io_worker_confirm_stop(IoWorker *worker, HttpRequest *request);

/* query_reader.h: answers the gateways' queries from the data directory.
 * It has a thread of its own and only reads, so no number of visitors can hold up a tick, the
 * storing of a day, or the host. */
#pragma once

#include "common/cluster/mesh.h"
#include "common/net/rate_limiter.h"
#include "common/os/worker.h"
#include "shard/moderation/moderation.h"

enum { QUERIES_WAITING_MAX = 256 }; /* more are dropped, and their gateways give up in time */
/* Of recordings, for all viewers together, since the bytes pass through the thread that ticks. */
enum { RECORDING_BYTES_PER_S = 8 << 20 };

typedef struct {
    const char *data; /* the directory */
    Worker *worker;
    Mesh *mesh;
    _Atomic bool stopping; /* set it before the mesh goes */
    unsigned waiting;
    bool has_failed; /* the last time, so that it is logged once */
    RateLimiter recording_bytes;
} QueryReader;

/* The bytes of a CLUSTER_QUERY. It does not call the mesh before it returns. A recording needs the
 * join code, which is checked here because a gateway may not have been told it. */
void query_reader_add(QueryReader *reader, Moderation *moderation, NodeId gateway, Span message);

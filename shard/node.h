/* node.h: the core of one shard process: a mesh, a shard, and in one of them the lead.
 * A candidate has no lead, and works as no shard, until it takes over. A shell drives it through
 * its mesh. */
#pragma once

#include "common/math/simd.h"
#include "shard/lead/lead.h"
#include "shard/replication/candidate.h"
#include "shard/shard.h"

typedef struct {
    MeshConfig mesh;
    const LeadConfig *lead; /* null in all but the lead */
    Simd simd;
    uint64_t (*clock_ns)(void); /* optional, for the stopwatch */
} NodeConfig;

typedef struct {
    Mesh *mesh;
    Shard *shard;
    Lead *lead;           /* or null */
    Candidate *candidate; /* likewise */
    Simd simd;
    Stopwatch stopwatch;
} Node;

Node *node_create(const NodeConfig *config);
void node_destroy(Node *node);

/* Whose EFFECT_DISKs they are, in a lead or a standby. */
CheckpointWriter *node_storage(const Node *node);
/* How an EFFECT_DISK went: null, or why it failed. `answer` is what DISK_COPY_SCORES has read, and
 * may be taken. Not while the outbox is being read. */
void node_disk_result(Node *node, DiskOperation operation, Bytes *answer, const char *error);

/* Asks to stop. A shard gives its ground away first. EFFECT_EXIT follows. */
void node_drain(Node *node);

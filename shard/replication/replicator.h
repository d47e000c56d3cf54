/* replicator.h: the lead's side of replication. It gives each standby a copy, streams every lasting
 * change to it, and is the fence: while a standby that might take over lacks a change, nothing goes
 * from this process to a gateway, and no further frame is closed. No gateway can finish a tick
 * without the lead's own shard, so a lead that has been replaced shows nobody anything. */
#pragma once

#include "common/cluster/mesh.h"
#include "shard/moderation/moderation.h"
#include "shard/replication/stream.h"
#include "shard/storage/checkpoint_writer.h"

/* A file on its way, one piece at a time. */
typedef struct {
    bool under_way;
    StreamEntry ending;
    Bytes bytes;
    size_t sent;
    Checkpoint checkpoint; /* shared, if that is what it is */
    Span blobs;            /* those that are unsent, which follow the bytes */
} Upload;

typedef struct {
    ReplicaId replica;
    NodeInfo info;  /* its id is 0 once the link is lost */
    bool named;     /* the record lists it, or a swap that may yet land does */
    bool listed;    /* the record is known to, and no swap that may yet land drops it */
    bool answering; /* it has a copy, and has not fallen silent */
    bool in_step;   /* and it has saved that, and caught up */
    uint64_t acknowledged;
    char admin[ADDRESS_CAPACITY];
    Micros heard_at;

    /* Of the present link. */
    bool streaming, has_store;
    Bytes store; /* until its turn comes */
    Upload upload;
    uint32_t pieces_sent, pieces_taken;
    Tick checkpoint_sent;
} Follower;

/* It starts zeroed, but for the first four, which are the lead's. */
typedef struct {
    Mesh *mesh;
    const CheckpointWriter *storage;
    Moderation *moderation;
    uint64_t cluster;

    LIST(Follower) followers;
    uint64_t mark;
    Micros marked_at, polled_at, copy_at, listing_deadline;
    uint32_t moderation_edition;
    NodeId copying_for; /* the standby for which the score store is being read */
    bool handed_over;
    uint32_t shards;       /* the lead keeps it up, for the marks */
    bool record_reachable; /* for the status */
} Replicator;

void replicator_free(Replicator *replicator);
bool replicator_receive(Replicator *replicator, NodeId from, ClusterType type, Wire *wire);
void replicator_peer_down(Replicator *replicator, NodeId standby);
Micros replicator_poll(Replicator *replicator, Micros now);

/* Call each before anything that tells of the change is sent. Moderation is watched. */
void replicator_frame(Replicator *replicator, Span frame);
void replicator_hash(Replicator *replicator, uint64_t hash);
void replicator_scores(Replicator *replicator, Span change);
/* The answer to DISK_COPY_SCORES, which it takes; or why there is none. */
void replicator_store(Replicator *replicator, Bytes *store, const char *error);

/* Raises the fence until the standbys have answered once more. */
void replicator_mark(Replicator *replicator);
/* The mark that will cover all that has happened so far. It is sent within MARK_GAP. An operator's
 * answer waits for this, since a mark for each would let a stream of requests keep the fence up. */
static inline uint64_t replicator_next_mark(const Replicator *replicator) {
    return replicator->mark + 1;
}
/* Whether every standby that might take over has acknowledged that mark. */
bool replicator_reached(const Replicator *replicator, uint64_t mark);
static inline bool follower_in_sync(const Follower *follower) {
    return follower->listed && follower->in_step;
}
unsigned replicator_in_sync(const Replicator *replicator);
/* Whether play waits for a standby that is lost, and that the record may still list. */
bool replicator_stalled(const Replicator *replicator);

/* After the last tick. True once a standby has been told to take over, or none is left to. */
bool replicator_hand_over(Replicator *replicator);

/* Lists the standbys that the record should have. */
void replicator_list(const Replicator *replicator, TermRecord *record);
/* That record has been proposed; or it is `settled`, and no earlier proposal can land any more. */
void replicator_name(Replicator *replicator, const TermRecord *record, bool settled);

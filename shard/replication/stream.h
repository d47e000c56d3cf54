/* stream.h: what passes between the lead and a standby.
 * The standby sends CLUSTER_FOLLOW once, and then a CLUSTER_RECEIPT for each mark and each piece.
 * The lead sends CLUSTER_REPLICATE, which is a StreamEntry and then:
 *
 *   BEGIN        a tick: a new copy starts here, with the frames after that tick
 *   FRAME        a Frame
 *   HASH         the valley's, after the latest frame
 *   SCORES       a ScoreChange
 *   MODERATION   all of it
 *   PIECE        some bytes of a file, so that no frame waits behind the whole of one
 *   CHECKPOINT   whether it is a dawn's: the pieces were a checkpoint's file, without its blobs
 *   BLOBS        whether they are the last, and some of those blobs, whole; it counts as a piece
 *   STORE        nothing: the pieces were the score store, and the copy is complete
 *   MARK         a StreamMark: acknowledge all that came before it
 *   HAND_OVER    nothing: the lead has played its last tick */
#pragma once

#include "shard/replication/term_record.h"

enum { PIECE_BYTES = 128 * 1024 };

/* The lead sends a mark at least this often. When the two are parted the lead gives up first, since
 * losing a standby costs less than a takeover. */
#define MARK_GAP MILLISECONDS(50)
#define STANDBY_SILENCE MILLISECONDS(250)
#define LEAD_SILENCE MILLISECONDS(350)
/* After a longer gap between its own polls, neither holds the silence against the other. */
#define OVERSLEPT MILLISECONDS(150)

typedef enum {
    STREAM_BEGIN,
    STREAM_FRAME,
    STREAM_HASH,
    STREAM_SCORES,
    STREAM_MODERATION,
    STREAM_PIECE,
    STREAM_CHECKPOINT,
    STREAM_BLOBS,
    STREAM_STORE,
    STREAM_MARK,
    STREAM_HAND_OVER,
    STREAM_ENTRY_COUNT,
} StreamEntry;

typedef struct {
    uint64_t cluster;
    ReplicaId replica;
    char admin[ADDRESS_CAPACITY];
} Follow;

static inline void follow_wire(Wire *wire, Follow *follow) {
    wire_u64(wire, &follow->cluster);
    wire_u64(wire, &follow->replica);
    wire_text(wire, follow->admin, sizeof follow->admin);
}

typedef struct {
    uint64_t number; /* it grows */
    bool in_sync;    /* the standby is, as far as the lead knows */
    uint32_t shards; /* in the cluster */
} StreamMark;

static inline void stream_mark_wire(Wire *wire, StreamMark *mark) {
    wire_u64(wire, &mark->number);
    wire_bool(wire, &mark->in_sync);
    wire_varint(wire, &mark->shards);
}

typedef struct {
    uint64_t mark; /* it could take over with all that came before this one; or 0 */
    uint32_t pieces;
    bool saved; /* its disk has the copy too */
} Receipt;

static inline void receipt_wire(Wire *wire, Receipt *receipt) {
    wire_u64(wire, &receipt->mark);
    wire_u32(wire, &receipt->pieces);
    wire_bool(wire, &receipt->saved);
}

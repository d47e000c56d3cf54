/* intake.h: gathers the shards' feeds into whole ticks, and tells the shards what to send.
 * Feeds reach the album in order of tick, whatever order they arrived in. */
#pragma once

#include "common/mesh.h"
#include "gateway/album.h"
#include "proto/feed.h"

enum { INTAKE_TICKS_MAX = 2 * FEEDS_UNACKED_MAX };

typedef struct {
    Tick tick;
    unsigned parts, arrived;
    Bytes feeds; /* each is its sender's id and a span */
} HeldTick;

typedef struct {
    NodeId shard;
    uint32_t seen, acknowledged; /* feeds */
    bool stale;                  /* it has not been sent the latest watch */
} FeedSource;

typedef struct {
    uint64_t serial; /* of the applied tick that told of it */
    DogState state;
} FedDog;

typedef struct {
    Mesh *mesh;
    Album *album;
    LIST(FeedSource) sources;
    Watch watch;

    uint32_t epoch;
    HeldTick held[INTAKE_TICKS_MAX]; /* oldest first */
    size_t held_count;

    bool any_applied;  /* in this epoch */
    Tick tick;         /* the last that was applied */
    uint64_t serial;   /* counts applied ticks, whose numbers may repeat in a new epoch */
    LIST(FedDog) dogs; /* by seat */
    Feed feed;         /* scratch */
} Intake;

void intake_free(Intake *intake);

void intake_shard_up(Intake *intake, NodeId shard);
void intake_shard_down(Intake *intake, NodeId shard);

/* False if it is malformed. */
bool intake_receive(Intake *intake, NodeId from, Span message);

/* How many held ticks have all their parts. */
size_t intake_complete(const Intake *intake);

/* Applies every tick up to the first complete one. There must be one. */
void intake_advance(Intake *intake);

/* A dog as of the last tick applied, or null if no shard told of it. */
const DogState *intake_dog(const Intake *intake, Seat seat);

/* From now on, asks for the album's chunks and for these seats' dogs. */
void intake_watch(Intake *intake, const Bytes *seats);

/* Sends the watch to every shard that needs it or is owed an acknowledgement. */
void intake_flush(Intake *intake);

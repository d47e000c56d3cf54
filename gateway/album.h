/* album.h: the gateway's mirror of the chunks that somebody is looking at.
 * Each picture has a version and keeps the bytes that lead to it, so a change is encoded at most
 * once however many players are sent it. What is mirrored depends only on what was wanted in
 * earlier rounds, never on which shard sent it. A round is one published snapshot. */
#pragma once

#include "gateway/summaries.h"
#include "proto/outbox.h"

typedef struct {
    Picture picture;
    uint32_t version;      /* 0 until there has been one */
    Bytes delta;           /* the record from the version before; empty if there is none */
    Bytes full;            /* the record from nothing, */
    uint32_t full_version; /* as of this version */
} SharedPicture;

typedef struct {
    SharedPicture pictures[PICTURE_KIND_COUNT];
    NodeId source;          /* the shard that its animals came from; 0 while there are none */
    bool watched;           /* the shards have been asked for it */
    uint32_t switched_in;   /* the round when that last changed, or its animals were lost */
    uint32_t wanted_until;  /* the first round in which it need not be watched */
    uint32_t flock_edition; /* of the summaries that its flocks were drawn from */
} AlbumChunk;

typedef struct {
    Outbox *log;
    int side;
    uint32_t round;
    uint64_t repairs;
    LIST(AlbumChunk) chunks;
    Bytes watched; /* a bit for each chunk */
    Summaries summaries;
    Picture drawing; /* scratch */
    Bytes body;      /* scratch */
} Album;

/* Starts again, empty, for a valley `side` chunks across. */
void album_reset(Album *album, int side);
void album_free(Album *album);

/* The links have gone, so every watched chunk will come again in full. */
void album_lose_animals(Album *album);

/* Applies a shard's record, whose encoding is `bytes`. One that does not fit is repaired. */
void album_apply(Album *album, NodeId from, const Record *record, Span bytes);

/* For a record that came too late to be applied. */
void album_miss(Album *album, NodeId from, const Record *record);

/* Keeps a chunk watched, and brings its flocks up to date. */
const AlbumChunk *album_want(Album *album, ChunkId id);

/* The record for somebody who holds `version` of a picture, or 0 for none, and is not current. */
Span album_record(Album *album, ChunkId chunk, PictureKind kind, uint32_t version);

/* Ends a round, and settles what to watch in the next. */
void album_end_round(Album *album);

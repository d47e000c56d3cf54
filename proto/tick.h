/* tick.h: the messages that carry a tick between the lead and the shards.
 * Each starts with a Stamp. One from another epoch is ignored, not an error. After the stamp:
 *
 *   DEAL        the seed, a Layout and a Map: start empty, as of this tick
 *   STOCK       Lots to the end of the message: keep what is yours, and ghost what is near
 *   ORDERS      Orders, a Map if it changes, and the Frame
 *   BORDER      a Cargo, then the ghosts
 *   CENSUS      see census.h, and VERDICT likewise
 *   REPORT      a Report
 *   CHECKPOINT  whether it is the last piece, then some of the shard's Lots, whole
 *   BROKEN      nothing: a link to another shard has dropped, so the epoch cannot go on
 *   DRAIN       nothing; answered in the end by a DISMISSAL */
#pragma once

#include "proto/animals.h"

typedef struct {
    uint32_t epoch;
    Tick tick;
} Stamp;
void stamp_wire(Wire *wire, Stamp *stamp);

typedef struct {
    bool live;       /* not a replay, so gateways are fed */
    bool checkpoint; /* hash and save the state that this tick ends with */
    bool last;       /* no tick follows, so the checkpoint goes all at once */
    bool has_map;
} Orders;
void orders_wire(Wire *wire, Orders *orders);

/* Whole animals on their way somewhere. */
typedef struct {
    SheepList sheep;
    Dogs dogs;
} Cargo;
void cargo_wire(Wire *wire, Cargo *cargo);
void cargo_free(Cargo *cargo);

/* An encoded Cargo, all from one chunk, so that the lead can deal it out unopened. */
typedef struct {
    ChunkId chunk;
    Span cargo;
} Lot;
void lot_wire(Wire *wire, Lot *lot);

typedef struct {
    ChunkId chunk;
    uint32_t work;
} ChunkWork;

typedef struct {
    uint32_t sheep, dogs;
    uint32_t cpu_us, wall_us; /* since the last report; 0 where nobody measures */
    uint64_t hash;            /* of its animals, at a checkpoint */
    Seats homes;              /* the mark of each sheep that came home */
    LIST(ChunkWork) work;     /* at a census */
} Report;
void report_wire(Wire *wire, Report *report);
void report_free(Report *report);

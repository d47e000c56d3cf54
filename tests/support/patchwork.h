/* patchwork.h: regions, a ledger and a judge wired straight together, with no mesh and no clock.
 * The test writes the frames and draws the maps. Every message still goes through its bytes. */
#pragma once

#include "proto/hash.h"
#include "shard/census.h"
#include "shard/lead/judge.h"
#include "shard/region.h"

enum { PATCHES_MAX = 8 };

typedef struct {
    unsigned count;
    Region *regions[PATCHES_MAX];
    Census *censuses[PATCHES_MAX];
    Judge *judge;
    Ledger ledger;
    Dice dice; /* for the order in which the judge hears the regions */
    Bytes message;
    SheepList sheep;
} Patchwork;

/* The built-in arena's dogs and marks on bare ground 256 m across, round a fold of that radius
 * with one gate, to the east. The caller frees the layout. */
void patchwork_paddock(Layout *layout, MarkRules *rules, float fold_m);

/* The first of its `count` regions starts with all of the ground. */
Patchwork *patchwork_create(const Layout *layout, const MarkRules *rules, RegionConfig config,
                            unsigned count);
void patchwork_destroy(Patchwork *patchwork);

/* Plays a whole tick, with its census if one is due. `new_map` may be null. */
void patchwork_tick(Patchwork *patchwork, const Frame *frame, const Map *new_map);

/* Replaces every sheep. `new_map` may be null, and must be once there are dogs. */
void patchwork_place(Patchwork *patchwork, const SheepList *sheep, const Map *new_map);
void patchwork_census(Patchwork *patchwork);

/* Every sheep, in order of id, until the next call. */
const SheepList *patchwork_sheep(Patchwork *patchwork);
/* Null if that dog is nowhere. */
const Dog *patchwork_dog(const Patchwork *patchwork, Seat seat);
uint64_t patchwork_hash(Patchwork *patchwork);

/* Four regions in a repeating square, so that all four meet at every corner of every chunk. */
void map_chequer(Map *map, uint16_t side);
/* Squares of one to three chunks, each given to any of `count` regions. */
void map_scramble(Map *map, uint16_t side, unsigned count, Dice *dice);

/* supply.h: when flocks come into the valley, and how many; siting.h finds their places.
 * It goes by the ledger alone, never by who is watching, and what it decides goes into the frame.
 */
#pragma once

#include "common/sim/terrain.h"
#include "common/sim/valley.h"
#include "shard/lead/ledger.h"

typedef struct Supply Supply;

/* All three must outlive it. */
Supply *supply_create(const SupplyRules *rules, const Layout *layout, const Terrain *terrain,
                      uint32_t seed);
void supply_destroy(Supply *supply);

/* A quiet place for a dog that joins in `frame`, which follows the ledger's tick. If `within_m`
 * is not 0, it is no farther than that from the fold's centre. */
Vec supply_place_dog(Supply *supply, const Ledger *ledger, const Frame *frame, float within_m);

/* Adds the flocks that are due to `frame`. */
void supply_release(Supply *supply, const Ledger *ledger, Frame *frame);

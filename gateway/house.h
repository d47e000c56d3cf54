/* house.h: house dogs, which are players without a socket.
 * A brain is shown just what a player in its seat would have been sent, and its inputs take the
 * same way to the lead. */
#pragma once

#include "gateway/guest.h"

typedef LIST(SeenChunk) SeenChunks;

/* The dog in that seat. Any run of seats has its share of raiders and of each skill. */
BrainConfig house_brain(Seat seat, HouseRules rules, float leash_m);

/* End it with guest_destroy. */
Guest *house_dog_create(Seat seat, HouseRules rules, float leash_m);

/* What it has been told, through its last aim. The sight points into `chunks` and the rest. */
Sight house_dog_sight(const Guest *dog, const Album *album, const Bulletin *bulletin,
                      SeenChunks *chunks);

/* Adds an input to its backlog for each of `ticks`, as far as there is room. */
void house_dog_steer(Guest *dog, Input input, uint32_t ticks);

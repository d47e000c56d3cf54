/* seat_index.h: finds seats by a key, such as a token or an address, without a scan.
 * Each seat has at most one key, and many may have the same. The keys themselves are not kept, so a
 * search also meets a few seats with other keys, and the caller compares. */
#pragma once

#include "proto/base/units.h"

typedef struct {
    Seat first;
    uint16_t count;
} SeatChain;

typedef struct {
    bool filed;
    uint16_t chain;
    Seat previous, next;
} SeatLink;

/* It starts zeroed. */
typedef struct {
    LIST(SeatChain) chains; /* by a hash of the key */
    LIST(SeatLink) links;   /* by seat */
} SeatIndex;

enum { SEAT_KEY_BYTES = 16 };

/* Replaces that seat's key. One that is all zeroes is none, and is never found. */
void seat_index_put(SeatIndex *index, Seat seat, const uint8_t key[SEAT_KEY_BYTES]);
void seat_index_remove(SeatIndex *index, Seat seat);
SeatChain seat_index_find(const SeatIndex *index, const uint8_t key[SEAT_KEY_BYTES]);
void seat_index_free(SeatIndex *index);

/* Declares `seat` as each that may have that key, in no order. */
#define SEAT_INDEX_EACH(seat, index, key)                                                          \
    for (Seat seat = seat_index_find(index, key).first; (seat) != SEAT_NONE;                       \
         (seat) = (index)->links.items[seat].next)

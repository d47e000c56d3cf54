/* name_table.h: every seat's name. Each gateway keeps them all, so a name takes only the bytes
 * that it has. Replaced names never take more room than those in use. */
#pragma once

#include "proto/player/player.h"

/* It starts zeroed. */
typedef struct {
    LIST(uint32_t) starts; /* by seat: where its record is, counted from 1; or 0 */
    Bytes records;         /* a tenancy, a kind, and a name with its terminator */
    size_t replaced_bytes; /* of those */
} NameTable;

void name_table_put(NameTable *table, const SeatName *name);
/* Blank, with SEAT_NONE, for a seat that nobody has had. */
SeatName name_table_find(const NameTable *table, Seat seat);
/* Leaves it empty, and ready for use. */
void name_table_free(NameTable *table);

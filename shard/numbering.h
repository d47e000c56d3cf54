/* numbering.h: a hash table that numbers keys from 0, in the order that it first meets them.
 * It starts zeroed and keeps its room when cleared. */
#pragma once

#include "proto/memory.h"

#define UNNUMBERED UINT32_MAX

typedef struct {
    LIST(uint64_t) keys;  /* by number */
    LIST(uint32_t) slots; /* numbers; a power of two of them, and at most a quarter in use */
} Numbering;

/* The key's number, which is the old count of keys if it is new. */
uint32_t numbering_add(Numbering *numbering, uint64_t key);

/* UNNUMBERED if it was never added. */
uint32_t numbering_find(const Numbering *numbering, uint64_t key);

void numbering_clear(Numbering *numbering);
void numbering_free(Numbering *numbering);

/* rota.h: says which of many sockets can be read, in rounds with a rest between them.
 * Waking for each small message costs more than reading it. After a lull the
 * rota waits for the next arrival instead, so a quiet process is neither slower nor woken. */
#pragma once

#include "proto/memory.h"

#include <uv.h>

typedef struct Rota Rota;

typedef struct {
    /* Reads once, and returns whether it may have left something. */
    bool (*read)(void *owner);
    void *owner;
    int descriptor; /* -1 once it has left */
} RotaPlace;

Rota *rota_create(uv_loop_t *loop, uint64_t rest_ms);
/* Not from inside a round, and everybody must have left. It frees itself, which the loop must be
 * run for. */
void rota_close(Rota *rota);

/* False if the system has no room. A place that leaves must outlast the round under way. */
bool rota_join(Rota *rota, RotaPlace *place);
void rota_leave(Rota *rota, RotaPlace *place);

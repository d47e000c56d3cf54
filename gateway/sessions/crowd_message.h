/* crowd_message.h: what one client is told of the crowds that its pictures leave out: how many more
 * stand in each chunk, and the few that it must see all the same. */
#pragma once

#include "gateway/cache/crowd.h"
#include "gateway/cache/tick_assembler.h"
#include "gateway/sessions/session.h"

/* Starts zeroed, but for what it reads. */
typedef struct {
    const Crowd *crowd;
    const TickAssembler *assembler;
    const BroadcastCache *broadcasts;
    Bytes message;

    /* Scratch. */
    CrowdCounts counts;
    Bytes body;
} CrowdWriter;

/* Makes the `message` that goes before the snapshot whose chunks have just been selected. False if
 * there is nothing to tell. */
bool crowd_message_write(CrowdWriter *writer, Session *session);

void crowd_writer_free(CrowdWriter *writer);

/* status_poller.h: samples the lead's /status while a swarm plays, on another thread. */
#pragma once

#include "common/http/http_client.h"
#include "loadtest/measure/counters.h"

#include <jansson.h>
#include <uv.h>

/* Starts zeroed but for the candidates. It must not move while it is asking. */
typedef struct {
    Addresses candidates;  /* admin ports */
    Address lead;          /* which of them answered last, */
    bool found;            /* unless it is to be looked for again */
    ServerLoad fresh;      /* the caller takes and clears it */
    json_int_t recoveries; /* in the last sample */
    bool asking;
    atomic_bool stopped;
    uv_work_t work;
    HttpResponse response; /* the other thread's, while asking */
} StatusPoller;

/* Blocks for one sample, so that a wrong address is known before the run. */
bool status_poller_check(StatusPoller *poller, Error *error);

/* Asks once more, unless the last answer is still awaited. One that never comes adds no sample. */
void status_poller_ask(StatusPoller *poller, uv_loop_t *loop);
void status_poller_stop(StatusPoller *poller);

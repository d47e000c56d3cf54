/* link.h: a process's links to others in the cluster.
 * A link is reported up only when each end has proved itself (framing.h). Messages then arrive
 * whole, unchanged and in order until it goes down; what was in flight then is lost. No event is
 * raised from inside a call made here. */
#pragma once

#include "common/cluster/framing.h"
#include "common/cluster/mesh.h"
#include "common/net/address.h"

#include <uv.h>

enum {
    LINK_QUEUE_MAX = 256 << 20, /* a peer that is further behind loses its link */
    LINK_UNPROVED_MAX = 256,    /* yet to prove themselves; see ip_choose_evicted */
    LINK_DIAL_MS = 4000,        /* shared among the addresses of a name; the last may take longer */
    LINK_PROOF_MS = 5000,
    LINK_LINGER_MS = 2000, /* after a hang-up, for a peer that has stopped reading */
};

typedef struct {
    void *context;
    /* Names a link that a peer opened, with a gateway's key or the secret; `up` follows. */
    LinkId (*accepted)(void *context, bool gateway_only);
    void (*up)(void *context, LinkId link);
    void (*message)(void *context, LinkId link, Span message);
    void (*down)(void *context, LinkId link, const char *why); /* a failed dial too */
} LinkEvents;

typedef struct Links Links;

/* The secret is borrowed, and read afresh for each new link. */
Links *links_create(uv_loop_t *loop, const Secret *secret, LinkEvents events);
/* Hangs up everything and frees itself, which the loop must be run for. No event follows. */
void links_close(Links *links);

/* A port of 0 in `address` is replaced by the one taken. */
bool links_listen(Links *links, Address *address, Error *error);
/* Looks a name up on another thread, and tries each of its addresses until one proves itself. */
void links_dial(Links *links, LinkId id, const char *address);
/* Reports a dial that could not be made, as any other. `why` must last until then. */
void links_fail_dial(Links *links, LinkId id, const char *why);

/* Queues a message of one byte or more, if that link is up. */
void links_send(Links *links, LinkId id, Span message);
/* Sends what is queued, in one write for each link. */
void links_flush(Links *links);
/* Closes a link after what was sent on it. No event follows for it. */
void links_hang_up(Links *links, LinkId id);

/* framing.h: what is on a link's wire: TLS 1.3, keyed from the cluster's secret, and inside it
 * messages that each follow their size. It does no I/O. */
#pragma once

#include "common/cluster/secret.h"

enum {
    LINK_MESSAGE_MAX = 64 << 20,
    LINK_HANDSHAKE_MAX = 8192, /* bytes from a peer that has not proved itself */
};

#define LINK_WRONG_SECRET "the cluster secret is wrong"
#define LINK_OLD_RELEASE "its link version differs; run the same release of hirsel everywhere"

typedef struct {
    Tls *tls;
    const Secret *secret; /* at the listener's end */
    Bytes waiting, sending, received;
    size_t sent;    /* of `sending` */
    size_t taken;   /* of `received` */
    uint64_t heard; /* bytes from the wire */
    Bytes old_reply;
    const char *failure; /* once set, nothing more is read */
} Framing;

/* The framing must be zeroed. `trust` comes from tls_trust_keys. Both it and the secret are
 * borrowed. */
void framing_open(Framing *framing, const TlsTrust *trust, const Secret *secret, bool as_dialler);
void framing_close(Framing *framing);

/* Whether the peer has proved that it holds the secret or a gateway's key; and which. */
bool framing_is_proved(const Framing *framing);
bool framing_is_gateway_only(const Framing *framing);
/* Whether it failed in one of the two ways above, and so has an answer that tells the peer why. */
bool framing_refused(const Framing *framing);

/* Only once the peer is proved. */
void framing_queue(Framing *framing, Span message);
size_t framing_queued(const Framing *framing);
/* The next bytes for the wire, if any. They last until the next call. */
Span framing_output(Framing *framing);

void framing_input(Framing *framing, Span wire);
/* Gives the next whole message, which lasts until the next input. */
bool framing_next(Framing *framing, Span *message);

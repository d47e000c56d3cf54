/* desk.h: a gateway's guests and their seats, and its dealings with the lead about them.
 * When the lead's link is lost the guests wait here. When it is back their seats are claimed
 * again and their inputs sent again, and as a rule they are told nothing of it. */
#pragma once

#include "gateway/guest.h"

typedef LIST(Guest *) Guests;

typedef struct {
    Mesh *mesh;
    const GatewayConfig *config;
    Bulletin *bulletin;

    Guests connections; /* by id; gone ones are used again */
    LIST(ConnectionId) free_ids;
    Guests seated; /* by seat, house dogs too; null where the seat is not held here */
    uint32_t watchers;

    bool open; /* the lead is linked and has sent its layout */
    Requests requests;
    Seats with_inputs; /* to go with the next requests */
    Micros next_requests_at;
    Answers answers; /* scratch */
} Desk;

void desk_free(Desk *desk);

/* The lead's link is ready, or lost. */
void desk_open(Desk *desk, bool new_layout);
void desk_close(Desk *desk);

Guest *desk_connect(Desk *desk, Micros now);

/* Null if that connection has gone. */
Guest *desk_connection(const Desk *desk, ConnectionId id);

/* Finds a silent guest its seat, or sends it away. */
void desk_hello(Desk *desk, Guest *guest, const Hello *hello);

/* Call after adding to a guest's backlog. */
void desk_forward(Desk *desk, const Guest *guest);

/* Forgets a connection. Its seat is kept for the grace period, unless it leaves for good. */
void desk_part(Desk *desk, Guest *guest, bool for_good);

/* Says why, closes the connection and forgets it. Its seat is kept. */
void desk_dismiss(Desk *desk, Guest *guest, FarewellReason reason, const char *text);

/* False if the message is malformed. */
bool desk_read_answers(Desk *desk, Wire *wire);

/* Sends the lead what has gathered, unless it is too soon. Returns when to call again. */
Micros desk_poll(Desk *desk, Micros now);

/* Sends it at once. */
void desk_flush(Desk *desk);

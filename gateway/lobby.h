/* lobby.h: a gateway's guests and their seats, and its dealings with the lead about them.
 * When the lead's link is lost the guests wait here. When it is back their seats are claimed
 * again and their inputs sent again, and as a rule they are told nothing of it. */
#pragma once

#include "gateway/guest.h"

/* A ticket is a connection's id, and above it a count that tells its claims apart. */
enum { TICKET_ID_BITS = 20, TICKET_COUNTS = (1 << (32 - TICKET_ID_BITS)) - 1 };

typedef LIST(Guest *) Guests;

typedef struct {
    Mesh *mesh;
    const GatewayConfig *config;
    Bulletin *bulletin;

    Guests connections; /* by id; gone ones are used again */
    LIST(ConnectionId) free_ids;
    Guests seated; /* by seat, house dogs too; null where the seat is not held here */
    uint32_t watchers;
    uint64_t farewells[FAREWELL_REASON_COUNT];

    bool open;      /* the lead is linked and has sent its layout */
    uint64_t boot;  /* of that lead */
    Tick published; /* the latest under that lead, since a new one may have gone back */
    Requests requests;
    Seats with_inputs; /* to go with the next requests */
    Micros next_requests_at;
    Answers answers; /* scratch */
} Lobby;

void lobby_free(Lobby *lobby);

/* The lead's link is ready, or lost. */
void lobby_open(Lobby *lobby, bool new_layout);
void lobby_close(Lobby *lobby);

Guest *lobby_connect(Lobby *lobby, Micros now);

/* Null if that connection has gone. */
Guest *lobby_connection(const Lobby *lobby, ConnectionId id);

/* Finds a silent guest its seat, or sends it away. */
void lobby_hello(Lobby *lobby, Guest *guest, const Hello *hello);

/* Call after adding to a guest's backlog. */
void lobby_forward(Lobby *lobby, const Guest *guest);

/* Forgets a connection. Its seat is kept for the grace period, unless it leaves for good. */
void lobby_part(Lobby *lobby, Guest *guest, bool for_good);

/* Says why, closes the connection and forgets it. Its seat is kept. */
void lobby_dismiss(Lobby *lobby, Guest *guest, FarewellReason reason, const char *text);

/* Dismisses one whose seat has been resumed on another connection. */
void lobby_replace(Lobby *lobby, Guest *guest);

/* Null unless that seat is held here. */
Guest *lobby_seated(const Lobby *lobby, Seat seat);

/* Tells the lead that a seat is held here no longer. */
void lobby_give_back(Lobby *lobby, Parting parting);

/* Sends the lead what has gathered, unless it is too soon. Returns when to call again. */
Micros lobby_poll(Lobby *lobby, Micros now);

/* Sends it at once. */
void lobby_flush(Lobby *lobby);

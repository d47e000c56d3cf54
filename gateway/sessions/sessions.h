/* sessions.h: a gateway's sessions and their seats, and what it asks of the lead for them.
 * When the lead's link is lost the sessions wait here. When it is back their seats are requested
 * again and their inputs sent again, and as a rule they are told nothing of it. */
#pragma once

#include "gateway/sessions/session.h"

/* A ticket is a connection's id, and above it a count that tells its join requests apart. */
enum { TICKET_ID_BITS = 20, TICKET_COUNTS = (1 << (32 - TICKET_ID_BITS)) - 1 };

typedef struct {
    Mesh *mesh;
    const GatewayConfig *config;
    BroadcastCache *broadcasts;

    LIST(Session *) connections; /* by id; gone ones are used again */
    LIST(ConnectionId) free_ids;
    LIST(Session *) seated; /* by seat, house dogs too; null where the seat is not held here */
    GatewayCounts counts;   /* but for `players` and `repairs` */
    Moderation watch_rules; /* empty unless the lead guards watchers */

    bool has_lead;  /* the lead is linked and has sent its world */
    uint64_t boot;  /* of that lead */
    Tick published; /* the latest under that lead, since a new one may have gone back */
    SeatRequests requests;
    Seats with_inputs; /* to go with the next requests */
    Micros next_requests_at;
    SeatReplies replies; /* scratch */
    Seats asked;         /* scratch */
    SeatNames names;     /* scratch */
} Sessions;

void sessions_free(Sessions *sessions);

/* The lead's link is ready, or lost. */
void sessions_lead_up(Sessions *sessions, bool new_world);
void sessions_lead_down(Sessions *sessions);

Session *sessions_add(Sessions *sessions, Micros now);

/* Null if that connection has gone. */
Session *sessions_connection(const Sessions *sessions, ConnectionId id);

/* Asks for a seat for a session that has just said hello, or disconnects it. */
void sessions_hello(Sessions *sessions, Session *session, const Hello *hello);

/* False, with why, if the watch rules keep somebody out. The identity is a digest, or blank. */
bool sessions_let_watch(Sessions *sessions, Key identity, const char *address, const char *code,
                        Micros now, Farewell *why);

/* Takes new watch rules from the lead, and disconnects the watchers whom they keep out. */
bool sessions_read_watch_rules(Sessions *sessions, Wire *wire);

/* Call after adding to a session's inputs. */
void sessions_forward(Sessions *sessions, const Session *session);

/* Forgets a connection. Its seat is kept for the grace period, unless it leaves for good. */
void sessions_remove(Sessions *sessions, Session *session, bool for_good);

/* Says why, closes the connection and forgets it. Its seat is kept. */
void sessions_disconnect(Sessions *sessions, Session *session, FarewellReason reason,
                         const char *text);

/* The same, for the lead's reason. */
void sessions_refuse(Sessions *sessions, Session *session, JoinRefusal refusal);

/* Disconnects one whose seat has been resumed on another connection. */
void sessions_replace(Sessions *sessions, Session *session);

/* Null unless that seat is held here. */
Session *sessions_seated(const Sessions *sessions, Seat seat);

/* Tells the lead that a seat is held here no longer. */
void sessions_release_seat(Sessions *sessions, Disconnect disconnect);

/* Sends the lead what has gathered, unless it is too soon. Returns when to call again. */
Micros sessions_poll(Sessions *sessions, Micros now);

/* Sends it at once. */
void sessions_flush(Sessions *sessions);

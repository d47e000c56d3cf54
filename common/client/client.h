/* client.h: the core of a client, for a bot or a browser: the player protocol with no I/O.
 * Tell it when a connection opens, hand it each message, make the inputs that are due, and send
 * whatever client_next_message gives. It outlives its connections, and resumes its seat on the
 * next. */
#pragma once

#include "common/client/mirror.h"
#include "common/client/prediction.h"

typedef enum {
    RECEIVED_OTHER,   /* names, the overview or a type from a later version: the caller's to read */
    RECEIVED_WELCOME, /* see `welcome` and `inputs_kept` */
    RECEIVED_SNAPSHOT,
    RECEIVED_ARRIVAL,
    RECEIVED_STANDINGS,
    RECEIVED_PAUSE,
    RECEIVED_FAREWELL,
    RECEIVED_MALFORMED, /* close the connection; a new one starts afresh */
} Received;

/* The caller may read any field, and changes none. */
typedef struct {
    Hello hello; /* holds the seat's token, once there is one */
    View view;
    Seat friend;

    Welcome welcome;
    bool inputs_kept; /* across the latest welcome; otherwise those unapplied were given up */
    World world;
    Snapshot latest; /* with the last score and day that came */
    Arrival arrival;
    Standings standings;
    Farewell farewell;
    uint32_t place_in_line; /* that came with it; or 0 */
    bool paused;

    Mirror mirror;
    Prediction prediction;

    bool welcomed, seeing; /* on this connection; since the latest welcome */
    bool knows_crowds; /* the gateway has sent a SERVER_CROWD; an older one refuses the answer */
    Bytes crowd;       /* the fields of one that waits for its snapshot */
    bool hello_due, view_due, friend_due, acknowledgement_due, goodbye_due;
    uint8_t snapshots_seen;
    Bytes bulletin; /* the latest's */
    Bytes message;
} Client;

void client_init(Client *client, const Hello *hello, View view);
void client_free(Client *client);

/* `shared` is the decode cache of that gateway's clients, or null to decode everything itself. */
void client_opened(Client *client, DecodeCache *shared);
void client_closed(Client *client);

Received client_receive(Client *client, Span message);

/* False until a snapshot has shown the avatar (or for a watcher, anything). The observation is good
 * until this client, or one that shares its decode cache, next receives or closes. */
bool client_observe(const Client *client, Observation *observation);

/* One input falls due for each tick that snapshots have shown passing. */
unsigned client_inputs_due(const Client *client);
void client_step(Client *client, Input input);

/* Spares the latest snapshot a message of its own. */
void client_acknowledge_with_next_input(Client *client);

void client_look(Client *client, View view);

/* From now on that seat's avatar is shown even in a crowd, or out of view in a full valley. */
void client_keep_in_sight(Client *client, Seat friend);

/* For the next connection's hello. */
void client_offer_code(Client *client, const char *code);

/* Gives the seat up. The next connection asks for a new one. */
void client_leave(Client *client);

/* Call until false. The message is good until the next call. */
bool client_next_message(Client *client, Span *message);

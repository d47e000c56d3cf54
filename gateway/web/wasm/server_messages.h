/* server_messages.h: hands the host what the gateway has said, field by field, so that the protocol
 * is read in C alone. A list comes an item at a time, and then a call that ends it. */
#pragma once

#include "common/client/client.h"

void forward_welcome(const Client *client);
void forward_snapshot(const Client *client);
void forward_farewell(const Client *client);

/* A message that the Client leaves to its caller. False if it is malformed. */
bool forward_other(Span message, const Client *client, Overview *overview);

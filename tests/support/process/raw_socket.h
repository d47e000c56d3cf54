/* raw_socket.h: plain sockets on loopback, for saying what no proper client would. */
#pragma once

#include "common/net/address.h"

/* A loopback address that nothing is listening on, and that no other call gives, in any test. */
Address raw_free_address(void);

/* A socket that listens and never answers. */
int raw_listen(const Address *address);

int raw_connect(const Address *address);
void raw_send(int socket, const void *data, size_t size);

/* Adds what has arrived, without waiting. False once the other end has closed. */
bool raw_receive(int socket, Bytes *received);

bool bytes_contain(const Bytes *bytes, const char *text);

/* address.h: HOST:PORT and URLs, as people type them. An IPv6 host goes in square brackets. */
#pragma once

#include "common/os/problem.h"
#include "common/os/tls.h"
#include "proto/units.h"

#include <sys/socket.h>

enum { HTTP_PORT = 80, HTTPS_PORT = 443 };

typedef struct {
    char host[256]; /* without brackets */
    uint16_t port;  /* 0 asks a listener to take any that is free */
} Address;

typedef struct {
    char text[ADDRESS_CAPACITY];
} AddressText;

bool address_parse(const char *text, Address *address, Problem *problem);
/* The same, but a HOST alone gets `port`. */
bool address_parse_or_host(const char *text, uint16_t port, Address *address, Problem *problem);
AddressText address_text(const Address *address);

/* Blocks while a name is looked up. IPv4 is preferred. */
bool address_resolve(const Address *address, struct sockaddr_storage *resolved, Problem *problem);
Address address_of(const struct sockaddr_storage *resolved);

/* 0.0.0.0 or [::]: good to listen on, but not to hand out. */
bool address_is_wildcard(const Address *address);
/* Replaces the host with this machine's on its local network, if it is on one. */
bool address_find_lan(Address *address);
/* This machine's host on the route to `peer`, with port 0; loopback if there is no route. */
Address address_towards(const Address *peer);

/* A listening socket, or -1. A port of 0 is replaced by the one taken. */
int address_listen(Address *address, int backlog, Problem *problem);
/* Whether a listener could have that address now. A port of 0 is replaced by a free one. */
bool address_try(Address *address, Problem *problem);

typedef struct {
    Address address;
    struct sockaddr_storage resolved;
    char path[256]; /* "/" if there was none */
    bool secure;
    const TlsTrust *trust; /* left null, for the system's authorities */
} Url;

/* Takes ws://, wss://, http://, https:// or no scheme, and resolves the host. */
bool url_parse(const char *text, Url *url, Problem *problem);

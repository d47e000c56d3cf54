/* address.h: HOST:PORT and URLs, as people type them, and the socket addresses that they stand for.
 * An IPv6 host goes in square brackets. proto/base/subnet.h has IP addresses as numbers. */
#pragma once

#include "common/net/tls.h"
#include "common/text/error.h"
#include "proto/base/subnet.h"
#include "proto/base/units.h"

#include <sys/socket.h>

enum { HTTP_PORT = 80, HTTPS_PORT = 443, ENDPOINTS_MAX = 8, ADDRESSES_MAX = 8 };

typedef struct {
    char host[256]; /* without brackets */
    uint16_t port;  /* 0 asks a listener to take any that is free */
} Address;

typedef struct {
    char text[ADDRESS_CAPACITY];
} AddressText;

bool address_parse(const char *text, Address *address, Error *error);
/* The same, but a HOST alone gets `port`. */
bool address_parse_or_host(const char *text, uint16_t port, Address *address, Error *error);
AddressText address_text(const Address *address);

typedef struct {
    Address items[ADDRESSES_MAX];
    size_t count;
} Addresses;

/* At least one, separated by commas or spaces. */
bool addresses_parse(const char *text, Addresses *addresses, Error *error);
/* For the caller to free. */
char *addresses_text(const Addresses *addresses);
/* For a listener: keeps only the first that is this machine's own, or else the very first. */
void addresses_keep_own(Addresses *addresses);
/* Blocks while names are looked up, since that of a lost machine may be gone. */
void addresses_put_found_first(Addresses *addresses);

/* An IP address, with the brackets, port or zone that some proxies add. False for a name. */
bool ip_parse(const char *text, size_t length, Ip *ip);

typedef struct sockaddr_storage Endpoint;
Address address_of(const Endpoint *endpoint);
Ip ip_of(const Endpoint *endpoint);
/* Whether this machine has that IP address to listen on. */
bool endpoint_is_own(const Endpoint *endpoint);

/* What a name stands for: at least one. A dialler tries each in turn. */
typedef struct {
    Endpoint items[ENDPOINTS_MAX];
    size_t count;
} Endpoints;

/* Blocks while a name is looked up. IPv4 comes first, and then the two families take turns. */
bool address_resolve(const Address *address, Endpoints *endpoints, Error *error);
/* For a listener: the first of those that is this machine's own, or else the very first. */
bool address_resolve_own(const Address *address, Endpoint *endpoint, Error *error);

/* Whether the host is an IP address, which needs no looking up. */
bool address_is_numeric(const Address *address);
/* 0.0.0.0 or [::]: good to listen on, but not to hand out. */
bool address_is_wildcard(const Address *address);
/* How this machine reaches one of its own listeners. */
Address address_dialable(Address listener);
/* Replaces a wildcard with this machine's host on its local network, if it is on one that the
 * wildcard covers. IPv4 is preferred. */
bool address_find_lan(Address *wildcard);
/* This machine's host on the route to `peer`, with port 0; loopback if there is no route. */
Address address_towards(const Address *peer);

/* A listening socket, or -1. A port of 0 is replaced by the one taken. */
int address_listen(Address *address, int backlog, Error *error);
/* Whether a listener could have that address now. A port of 0 is replaced by a free one, which
 * stays bound until this process ends: a listener may still take it, but it is given to nobody. */
bool address_try(Address *address, Error *error);
/* Likewise for `count` ports, `step` apart. */
bool address_try_several(Address *first, size_t count, size_t step, Error *error);

typedef struct {
    Address address;
    Endpoints resolved;
    char path[256]; /* "/" if there was none */
    bool secure;
    const TlsTrust *trust; /* left null; the caller sets it if the URL is secure */
} Url;

/* Takes ws://, wss://, http://, https:// or no scheme, and resolves the host. */
bool url_parse(const char *text, Url *url, Error *error);

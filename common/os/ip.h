/* ip.h: IP addresses and networks as numbers. IPv4 is held mapped into IPv6, so that an address
 * is the same whichever kind of socket it came through. */
#pragma once

#include "common/os/problem.h"
#include "proto/units.h"

#include <sys/socket.h>

typedef struct {
    uint8_t bytes[16];
} Ip;

typedef struct {
    Ip first;
    unsigned bits;
} Network;

typedef struct {
    char text[PLAYER_ADDRESS_CAPACITY];
} IpText;

Ip ip_from_v4(const void *four_bytes);
Ip ip_of(const struct sockaddr_storage *resolved);
/* Takes the brackets, port or zone that some proxies add. */
bool ip_parse(const char *text, size_t length, Ip *ip);
bool ip_equal(Ip one, Ip other);
bool ip_is_loopback(Ip ip);

/* What one subscriber has: an IPv4 address, or an IPv6 address's /64. */
Ip ip_household(Ip ip);
IpText ip_household_text(Ip ip);

/* Which of a full waiting list, oldest first, makes room for a newcomer. A household that has
 * more than its share displaces only its own. */
size_t ip_giving_way(const Ip *waiting, size_t count, Ip newcomer);

/* ADDRESS/BITS, or an address alone. */
bool network_parse(const char *text, Network *network);
bool network_holds(const Network *network, Ip ip);

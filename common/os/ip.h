/* ip.h: whom a connection is from, as sockets and proxies tell it. */
#pragma once

#include "common/os/problem.h"
#include "proto/subnet.h"
#include "proto/units.h"

#include <sys/socket.h>

Ip ip_of(const struct sockaddr_storage *resolved);
/* Takes the brackets, port or zone that some proxies add. */
bool ip_parse(const char *text, size_t length, Ip *ip);
bool ip_is_loopback(Ip ip);

/* What one subscriber has: an IPv4 address, or an IPv6 address's /64. */
Ip ip_household(Ip ip);
Subnet ip_household_range(Ip ip);
SubnetText ip_household_text(Ip ip);

/* Which of a full waiting list, oldest first, makes room for a newcomer. A household that has
 * more than its share displaces only its own. */
size_t ip_giving_way(const Ip *waiting, size_t count, Ip newcomer);

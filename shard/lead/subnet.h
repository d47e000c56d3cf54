/* subnet.h: a player's address, or a range of them. IPv4 is kept as IPv6 maps it. */
#pragma once

#include "proto/wire.h"

typedef struct {
    uint8_t bytes[16]; /* zero after the prefix */
    uint8_t bits;      /* 0 for none, which meets nothing */
} Subnet;

typedef struct {
    char text[56];
} SubnetText;

/* An address, with or without /BITS. None if it is neither, or would cover every address. */
Subnet subnet_parse(const char *text);
SubnetText subnet_text(Subnet subnet);

/* Whether one holds the other. */
bool subnets_meet(Subnet a, Subnet b);
bool subnets_equal(Subnet a, Subnet b);

void subnet_wire(Wire *wire, Subnet *subnet);

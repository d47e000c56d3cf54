/* waiting_line.h: the order in which players who found the valley full get its seats.
 * Nobody stays connected to wait. A player is known by identity, and keeps a place by asking again,
 * through any gateway. A seat that comes free is kept for the first until that one asks or lapses.
 */
#pragma once

#include "proto/base/subnet.h"
#include "proto/cluster/public_info.h"
#include "proto/cluster/seating.h"

enum { LINE_MAX_PLAYERS = 2000 };

typedef struct {
    Key identity;
    Subnet address;
    Micros lapses_at;
} Waiter;

typedef LIST(Waiter) WaitingLine;

/* Whether one of `free_seats` is the requester's, who then leaves the line. If not, `place` is
 * where they now stand, from 1; or 0 for one who cannot wait: a bot, somebody with no identity, or
 * one too many for the line or for an address, which may have `address_most` places if that is not
 * 0. */
bool waiting_line_admits(WaitingLine *line, const JoinRequest *request, uint32_t free_seats,
                         uint64_t address_most, Micros now, uint32_t *place);

/* Removes those who have stopped asking. */
void waiting_line_expire(WaitingLine *line, Micros now);

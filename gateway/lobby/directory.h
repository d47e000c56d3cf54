/* directory.h: what a lobby knows of its valleys, and which of them a visitor should join.
 * It is told of answers and of the time, and touches no socket.
 *
 * A valley's count lags behind Play by the time that a page takes to load. So each visitor who is
 * sent there is expected, and counts as a player, until the count rises or the visitor is overdue.
 */
#pragma once

#include "gateway/lobby/listing.h"
#include "gateway/lobby/site_link.h"

#define DIRECTORY_EXPECTED_FOR SECONDS(20)
enum { DIRECTORY_EXPECTED_MAX = 10000 }; /* at one valley */

typedef struct {
    LIST(SiteLink) gateways;
    size_t asked;    /* the gateway that answered last, or is to be tried next */
    size_t failures; /* since the last answer */
    bool up, ever_up;
    Listing listing;       /* the last that it gave; zeroed before that */
    LIST(Micros) expected; /* until when each visitor is; oldest first */
} ListedValley;

typedef LIST(ListedValley) Directory;

/* Links with one path are gateways of one valley. Each must have a URL. */
void directory_add(Directory *directory, const SiteLink *link);
void directory_free(Directory *directory);

static inline const SiteLink *listed_valley_link(const ListedValley *valley) {
    return &valley->gateways.items[valley->asked];
}

void listed_valley_answered(ListedValley *valley, const Listing *listing);
/* True if that leaves none of its gateways to try, so that it is down. */
bool listed_valley_failed(ListedValley *valley);

/* The fullest open valley with room, or else the one with the shortest wait; of that game, unless
 * it is empty. Null if no such valley is up. One that has a join code is never chosen. */
ListedValley *directory_choose(Directory *directory, const char *game, Micros now);
void listed_valley_expect(ListedValley *valley, Micros now);

/* The body of /valleys, for the caller to free. It leaves out those that have a join code. */
json_t *directory_json(const Directory *directory, const HttpMessage *request);

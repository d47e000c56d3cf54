/* herald.h: tells the gateways what the ledger knows: flocks, dogs' places and standings;
 * and what the host announces. */
#pragma once

#include "common/mesh.h"
#include "proto/seating.h"
#include "shard/lead/ledger.h"
#include "shard/lead/warden.h"

typedef struct {
    Mesh *mesh;
    const NodeIds *gateways;
    Standings all_time;
    Announcement announcement;
    Micros announced_until;
    News news;
    Bytes message;
} Herald;

void herald_news(Herald *herald, const Ledger *ledger);
void herald_standings(Herald *herald, const Ledger *ledger, bool final);
void herald_all_time(Herald *herald, const Warden *warden);

/* An empty text takes the last one down. */
void herald_announce(Herald *herald, const char *text, Micros lasting);
/* Says it again, for a gateway that has just come. */
void herald_announcement(Herald *herald);
/* Takes it down when its time is up. */
void herald_poll(Herald *herald, Micros now);

void herald_free(Herald *herald);

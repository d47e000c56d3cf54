/* herald.h: tells the gateways what the ledger knows: flocks, dogs' places and standings. */
#pragma once

#include "common/mesh.h"
#include "proto/seating.h"
#include "shard/lead/ledger.h"

typedef struct {
    Mesh *mesh;
    const NodeIds *gateways;
    Standings all_time;
    News news;
    Bytes message;
} Herald;

void herald_news(Herald *herald, const Ledger *ledger);
void herald_standings(Herald *herald, const Ledger *ledger, bool final);
void herald_all_time(Herald *herald);
void herald_free(Herald *herald);

/* lead_queries.h: answers visitors from the lead's disk, since a gateway has none.
 * Those who ask for the same thing share one query, and its answer is kept for a moment, so a
 * crowd costs the lead no more than one visitor does. One with a join code is shared only within
 * its address, since the lead limits each address's guesses. */
#pragma once

#include "common/cluster/mesh.h"
#include "common/http/http_deferred.h"
#include "proto/cluster/query.h"

enum { LEAD_QUERIES_MAX = 32, ANSWER_KEPT_MS = 1000, ANSWER_WAIT_MS = 10000 };

typedef struct {
    Query query;
    Micros expires_at;            /* of the wait, and then of the answer */
    LIST(HttpDeferred *) waiting; /* empty once it is answered */
    Answer answer;
    Bytes body;
} LeadQuery;

/* It starts zeroed. */
typedef struct {
    LeadQuery slots[LEAD_QUERIES_MAX];
    uint32_t last_id;
} LeadQueries;

/* Takes the request, which is answered with 503 if the lead is busy, silent or lost. */
void lead_queries_ask(LeadQueries *queries, Mesh *mesh, HttpRequest *request, const Query *query,
                      Micros now);
/* The bytes of a CLUSTER_ANSWER. */
void lead_queries_receive(LeadQueries *queries, Span message, Micros now);
/* Gives up on what is overdue, and frees old answers. With NEVER it does so for all. */
void lead_queries_expire(LeadQueries *queries, Micros now);

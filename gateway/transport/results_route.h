/* results_route.h: what a request for /results.json, or for a recording, asks of the lead. */
#pragma once

#include "common/http/http_server.h"
#include "proto/cluster/query.h"

/* Requests that mean the same get the same target. If it is false, it has answered. */
bool results_route_query(HttpRequest *request, Query *query);

/* The day whose recording it asks for, or 0. */
uint32_t recording_route_day(const HttpMessage *message);
bool recording_route_query(HttpRequest *request, Query *query);

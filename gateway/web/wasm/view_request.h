/* view_request.h: what the camera shows, and so what to ask the gateway for. */
#pragma once

#include "common/client/client.h"

/* Starts zeroed. */
typedef struct {
    Box camera;
    Overview overview;
    uint32_t day; /* of the latest snapshot */
} ViewRequest;

void view_request_drop_overview(ViewRequest *request);

/* Notes a snapshot's day. An overview of another day is forgotten. */
void view_request_note_day(ViewRequest *request, uint32_t day);

/* Changes the client's view, if it no longer suits the camera. */
void view_request_update(const ViewRequest *request, Client *client,
                         const Observation *observation);

/* From 0, where entities are drawn one by one, to 1, where only their summaries are. */
float view_request_remoteness(const ViewRequest *request);

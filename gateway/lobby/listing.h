/* listing.h: a valley as `GET /info` describes it, and a lobby lists it. */
#pragma once

#include "common/http/http_server.h"
#include "common/text/json.h"
#include "proto/cluster/public_info.h"

enum { LISTING_BYTES_MAX = 16384, PHASE_CAPACITY = 16 };

typedef struct {
    PublicInfo info;
    char phase[PHASE_CAPACITY];
    uint32_t day, seconds_left;
} Listing;

/* The caller owns it. */
json_t *listing_json(const Listing *listing);

/* Answers with JSON that any site's page may read, and frees it. */
void listing_respond(HttpRequest *request, json_t *json);

/* Takes any bytes. Keys that it does not know are passed over, so a newer valley can be listed. */
bool listing_parse(Span body, Listing *listing, Error *error);

/* Whether every line of it is plain, as text_is_plain has it. */
bool lines_are_plain(const char *text);

/* site_link.h: where a valley or a lobby is, for a visitor who is at the other.
 * A host writes URL, PATH, or PATH=URL. A path is relative to the page that leads there, as a proxy
 * arranges it. With both, a visitor who came through a proxy is given the path and any other the
 * URL, under the host name by which they came if it is a loopback address. */
#pragma once

#include "common/http/http_message.h"
#include "common/text/error.h"

enum { SITE_URL_CAPACITY = 256 };

/* Either may be empty. Neither holds anything that a header or a page would have to escape. */
typedef struct {
    char path[SITE_URL_CAPACITY]; /* with a final slash */
    char url[SITE_URL_CAPACITY];
} SiteLink;

bool site_link_parse(const char *text, SiteLink *link, Error *error);

typedef struct {
    char text[2 * SITE_URL_CAPACITY];
} SiteUrl;

SiteUrl site_link_for(const SiteLink *link, const HttpMessage *request);

/* Cuts a URL down to its scheme, host and port. A path leaves nothing. */
SiteUrl site_url_origin(SiteUrl url);

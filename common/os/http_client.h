/* http_client.h: one HTTP request, waited for, as an operator's command needs. */
#pragma once

#include "common/os/address.h"

enum { HTTP_CLIENT_MS = 5000, HTTP_CLIENT_RESPONSE_MAX = 1 << 30 };

typedef struct {
    int status;
    Bytes body; /* the caller's to free */
} HttpResponse;

/* False if no whole response came; any status counts as one. It gives up after HTTP_CLIENT_MS of
 * silence. `headers` are whole lines, each ending in CRLF. */
bool http_fetch(const Address *address, const char *method, const char *path, const char *headers,
                HttpResponse *response, Problem *problem);
bool http_post(const Address *address, const char *path, const char *headers, Span body,
               HttpResponse *response, Problem *problem);

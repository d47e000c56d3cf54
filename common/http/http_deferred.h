/* http_deferred.h: a response that takes a while to make, and perhaps to send. */
#pragma once

#include "common/http/http_server.h"

enum { HTTP_DEFERRED_MS = 120000, HTTP_DEFERRED_BYTES_MAX = 1 << 30 };

typedef struct HttpDeferred HttpDeferred;

/* Takes over the request's connection. Only responding frees it, even if the client has gone. */
HttpDeferred *http_defer(HttpRequest *request);
void http_deferred_respond(HttpDeferred *deferred, int status, const char *type, Span body);
/* Or free it, and respond at once to this. It has no connection if the client has gone. */
HttpRequest http_resume(HttpDeferred *deferred);

/* Or respond with a 200 of any size, in pieces. After each piece `sent` is called once, perhaps at
 * once: when it has gone out, or when the client has gone or taken nothing for HTTP_DEFERRED_MS.
 * The end frees it, and may come at any time. */
typedef void HttpSent(void *context, bool wants_more);
void http_deferred_begin(HttpDeferred *deferred, const char *type, uint64_t size, HttpSent *sent,
                         void *context);
void http_deferred_send(HttpDeferred *deferred, Span piece);
void http_deferred_end(HttpDeferred *deferred);

/* http_promise.h: an answer that takes a while to make, and perhaps to send. */
#pragma once

#include "common/os/http_server.h"

enum { HTTP_PROMISE_MS = 120000, HTTP_PROMISE_BYTES_MAX = 1 << 30 };

typedef struct HttpPromise HttpPromise;

/* Takes over the request's connection. Every promise must be kept, even if its asker has gone. */
HttpPromise *http_promise(HttpRequest *request);
void http_keep_promise(HttpPromise *promise, int status, const char *type, Span body);

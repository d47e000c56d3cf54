#include "common/http/http_range.h"

#include <inttypes.h>
#include <stdio.h>

bool http_expect_range(HttpRequest *request, uint64_t *at, uint32_t *size) {
    if (!http_expect_get(request))
        return false;
    char first[16] = "", last[16] = "", more = 0;
    int fields = sscanf(http_header(&request->message, "Range"), "bytes=%15[0-9]-%15[0-9]%c", first,
                        last, &more);
    *at = strtoull(first, NULL, 10);
    uint64_t end = strtoull(last, NULL, 10) + 1;
    *size = (uint32_t)MIN(end - *at, HTTP_RANGE_MAX);
    if (fields == 2 && end > *at)
        return true;
    http_respond_text(request, 400, "This file is served only with Range: bytes=FIRST-LAST.\n");
    return false;
}

void http_respond_range(HttpRequest *request, uint64_t at, Span bytes) {
    char headers[128];
    (void)snprintf(headers, sizeof headers,
                   "Content-Range: bytes %" PRIu64 "-%" PRIu64 "/*\r\n" HTTP_NO_STORE, at,
                   at + bytes.size - 1);
    if (bytes.size > 0)
        http_respond(request, 206, "application/octet-stream", headers, bytes);
    else
        http_respond_text(request, 416, "The file ends before that.\n");
}

/* http_range.h: serves a large file only in ranges, so that no answer is large. */
#pragma once

#include "common/http/http_server.h"

enum { HTTP_RANGE_MAX = 256 << 10 }; /* a request for more is given this much */

/* Answers and returns false, unless it is a GET or HEAD with `Range: bytes=FIRST-LAST`. */
bool http_expect_range(HttpRequest *request, uint64_t *at, uint32_t *size);
/* `bytes` are what the file has from `at` on, which is none past its end. */
void http_respond_range(HttpRequest *request, uint64_t at, Span bytes);

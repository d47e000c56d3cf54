/* curl_handle.h: what all of Hirsel's requests through libcurl have in common. */
#pragma once

#include "proto/base/memory.h"

#include <curl/curl.h>

/* It uses no proxy, whatever the environment says, and no signals. Never null. */
CURL *curl_handle_new(void);

typedef struct {
    Bytes bytes;
    size_t most;
} CappedBody;

/* Appends each response to `body`. One that does not fit fails with CURLE_WRITE_ERROR. */
void curl_handle_collect(CURL *curl, CappedBody *body);

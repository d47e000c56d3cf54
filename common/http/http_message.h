/* http_message.h: gathers one HTTP request or response from bytes as they come, up to a limit. */
#pragma once

#include "proto/base/memory.h"

#include <llhttp.h>

typedef enum { HTTP_PARTIAL, HTTP_WHOLE, HTTP_MALFORMED, HTTP_OVERSIZED } HttpProgress;

typedef struct {
    llhttp_t parser; /* has the method, the status and the version */
    size_t size_left;
    Bytes target;  /* terminated */
    Bytes headers; /* name, value, name, value; each terminated */
    Bytes body;
    bool whole;
} HttpMessage;

/* The message must not move afterwards. */
void http_message_start(HttpMessage *message, llhttp_type_t type, size_t size_max);
/* Leaves in `bytes` whatever follows a whole message. */
HttpProgress http_message_feed(HttpMessage *message, Span *bytes);
void http_message_free(HttpMessage *message);

/* Whether a request is for that path, whatever its query. */
bool http_path_is(const HttpMessage *message, const char *path);
/* The first value of that name in the query, decoded and cut to fit; empty if there is none. */
void http_query(const HttpMessage *message, const char *name, char *value, size_t capacity);
/* The first header of that name; empty if there is none. */
const char *http_header(const HttpMessage *message, const char *name);
/* Walks the comma-separated lists in all headers of one name. Start it at place 0, with no rest. */
typedef struct {
    const HttpMessage *message;
    const char *name;
    size_t place;
    const char *rest;
} HttpList;
bool http_list_next(HttpList *list, Span *item);

/* Whether any header of that name has `token` in its comma-separated list, in any letter case. */
bool http_header_lists(const HttpMessage *message, const char *name, const char *token);

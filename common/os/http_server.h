/* http_server.h: a small HTTP/1.1 server. It takes one request on each connection. */
#pragma once

#include "common/os/http_message.h"
#include "common/os/tcp.h"

enum {
    HTTP_REQUEST_MAX = 16384, /* bytes, head and body together */
    HTTP_REQUEST_MS = 10000,  /* to send them */
    HTTP_WAITING_MAX = 4096,  /* unfinished requests; the oldest makes room for a new one */
};

typedef struct {
    HttpMessage message;
    Tcp *tcp;   /* null once the request is answered, or the connection taken over */
    Span early; /* what came after the request */
} HttpRequest;

/* Must answer before it returns, or take `tcp` and leave null there. */
typedef void HttpHandler(void *context, HttpRequest *request);

typedef struct HttpServer HttpServer;

/* Null on failure. A port of 0 in `address` is replaced by the one taken. */
HttpServer *http_server_start(uv_loop_t *loop, Address *address, HttpHandler *handler,
                              void *context, Problem *problem);
void http_server_stop(HttpServer *server);

#define HTTP_PLAIN_TEXT "text/plain; charset=utf-8"

/* `headers` are whole lines, each ending in CRLF. */
void http_respond(HttpRequest *request, int status, const char *type, const char *headers,
                  Span body);
void http_send_head(Tcp *tcp, int status, const char *type, const char *headers, size_t size);
void http_respond_text(HttpRequest *request, int status, const char *text);

/* Answers 405 and returns false, unless the method is GET or HEAD. */
bool http_expect_get(HttpRequest *request);

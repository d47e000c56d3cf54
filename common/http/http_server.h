/* http_server.h: a small HTTP/1.1 server. It takes one request on each connection. */
#pragma once

#include "common/http/http_message.h"
#include "common/net/refusal.h"
#include "common/net/tcp.h"

enum {
    HTTP_REQUEST_MAX = 32768, /* bytes, head and body together */
    HTTP_REQUEST_MS = 10000,  /* to send them */
    HTTP_ANSWER_MS = 60000,   /* to take the answer */
    HTTP_WAITING_MAX = 128,   /* connections doing either, unless a guard allows more */
};

typedef struct {
    HttpMessage message;
    Tcp *tcp;   /* null once the request is answered, or the connection taken over */
    Span early; /* what came after the request */
    Ip peer;
    uint32_t pass;      /* the guard's own; it starts as 0 */
    Refusals *refusals; /* the guard's; may be null */
} HttpRequest;

/* Must answer before it returns, or take `tcp` and leave null there. */
typedef void HttpHandler(void *context, HttpRequest *request);

typedef struct HttpServer HttpServer;

/* Null on failure. A port of 0 in `address` is replaced by the one taken. */
HttpServer *http_server_start(uv_loop_t *loop, Address *address, HttpHandler *handler,
                              void *context, Error *error);
void http_server_stop(HttpServer *server);

/* For a port that is open to the public. */
typedef struct {
    size_t waiting_max;
    size_t connections_max; /* those taken over included */
    Refusals *refusals;
    HttpHandler *arrived; /* before anything is read; it may refuse */
    HttpHandler *left;    /* for every connection, even after the server has stopped */
} HttpGuard;
void http_server_guard(HttpServer *server, HttpGuard guard);
size_t http_server_connections(const HttpServer *server);

#define HTTP_SAFETY_HEADERS "X-Content-Type-Options: nosniff\r\nReferrer-Policy: same-origin\r\n"
/* Every response has it, unless it brings a policy of its own. */
#define HTTP_NO_CONTENT_POLICY                                                                     \
    "Content-Security-Policy: default-src 'none'; frame-ancestors 'none'\r\n"
#define HTTP_NO_STORE "Cache-Control: no-store\r\n"
#define HTTP_PLAIN_TEXT "text/plain; charset=utf-8"

typedef struct {
    char text[32];
} HttpDate;
/* Now, for a Date header. */
HttpDate http_date(void);

/* `headers` are whole lines, each ending in CRLF. */
void http_respond(HttpRequest *request, int status, const char *type, const char *headers,
                  Span body);
/* The same for a body that is never freed, so that a slow reader costs no copy of it. */
void http_respond_static(HttpRequest *request, int status, const char *type, const char *headers,
                         Span body);
/* Answers with the refusal's status and text, and counts it. */
void http_refuse(HttpRequest *request, Refusal refusal);
void http_send_head(Tcp *tcp, int status, const char *type, const char *headers, size_t size);
void http_respond_text(HttpRequest *request, int status, const char *text);
/* For this once: the answer is not to be kept. */
void http_redirect(HttpRequest *request, const char *location);
/* To the same path with a final slash, and the same query. */
void http_redirect_to_folder(HttpRequest *request);

/* Answers 405 and returns false, unless the method is GET or HEAD. */
bool http_expect_get(HttpRequest *request);

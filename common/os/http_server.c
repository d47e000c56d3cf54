#include "common/os/http_server.h"

#include <stdio.h>
#include <sys/queue.h>

enum { BACKLOG = 4096, RESPONSE_MAX = 16 << 20 };

typedef struct Visitor {
    HttpServer *server;
    HttpRequest request;
    TAILQ_ENTRY(Visitor) queue;
} Visitor;

struct HttpServer {
    uv_tcp_t listener;
    HttpHandler *handler;
    void *context;
    TAILQ_HEAD(, Visitor) visitors; /* oldest first */
    size_t visitor_count;
};

static const char *status_phrase(int status) {
    static const struct {
        int status;
        const char *phrase;
    } phrases[] = {
        {200, "OK"},
        {304, "Not Modified"},
        {400, "Bad Request"},
        {403, "Forbidden"},
        {404, "Not Found"},
        {405, "Method Not Allowed"},
        {408, "Request Timeout"},
        {426, "Upgrade Required"},
        {431, "Request Header Fields Too Large"},
        {500, "Internal Server Error"},
        {503, "Service Unavailable"},
    };
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (phrases[i].status == status)
            return phrases[i].phrase;
    return "";
}

void http_send_head(Tcp *tcp, int status, const char *type, const char *headers, size_t size) {
    char *head;
    REQUIRE(asprintf(&head,
                     "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n"
                     "X-Content-Type-Options: nosniff\r\nConnection: close\r\n%s\r\n",
                     status, status_phrase(status), type, size, headers) > 0);
    tcp_send(tcp, span_of_text(head));
    free(head);
}

void http_respond(HttpRequest *request, int status, const char *type, const char *headers,
                  Span body) {
    http_send_head(request->tcp, status, type, headers, body.size);
    if (request->message.parser.method != HTTP_HEAD && status != 304)
        tcp_send(request->tcp, body);
    tcp_close(request->tcp);
    request->tcp = NULL;
}

void http_respond_text(HttpRequest *request, int status, const char *text) {
    http_respond(request, status, HTTP_PLAIN_TEXT, "", span_of_text(text));
}

bool http_expect_get(HttpRequest *request) {
    unsigned method = request->message.parser.method;
    if (method == HTTP_GET || method == HTTP_HEAD)
        return true;
    http_respond(request, 405, HTTP_PLAIN_TEXT, "Allow: GET, HEAD\r\n",
                 span_of_text("Only GET and HEAD are served here.\n"));
    return false;
}

static void dismiss(HttpServer *server, Visitor *visitor) {
    if (visitor->request.tcp)
        tcp_abort(visitor->request.tcp);
    TAILQ_REMOVE(&server->visitors, visitor, queue);
    server->visitor_count--;
    http_message_free(&visitor->request.message);
    free(visitor);
}

static void on_received(void *owner, Span bytes) {
    Visitor *visitor = owner;
    HttpRequest *request = &visitor->request;
    switch (http_message_feed(&request->message, &bytes)) {
    case HTTP_PARTIAL:
        return;
    case HTTP_MALFORMED:
        http_respond_text(request, 400, "That is not a well-formed HTTP request.\n");
        break;
    case HTTP_OVERSIZED:
        http_respond_text(request, 431, "The request is too large.\n");
        break;
    case HTTP_WHOLE:
        request->early = bytes;
        visitor->server->handler(visitor->server->context, request);
        break;
    }
    dismiss(visitor->server, visitor);
}

static void on_alarm(void *owner) {
    Visitor *visitor = owner;
    http_respond_text(&visitor->request, 408, "The request took too long to arrive.\n");
    dismiss(visitor->server, visitor);
}

static void on_closed(void *owner, const char *why) {
    (void)why;
    Visitor *visitor = owner;
    visitor->request.tcp = NULL;
    dismiss(visitor->server, visitor);
}

static void on_connection(uv_stream_t *listener, int result) {
    static const TcpEvents events = {on_received, NULL, on_alarm, on_closed, RESPONSE_MAX};
    HttpServer *server = listener->data;
    if (result < 0)
        return;
    if (server->visitor_count == HTTP_WAITING_MAX)
        dismiss(server, TAILQ_FIRST(&server->visitors));

    Visitor *visitor = NEW(Visitor, 1);
    visitor->server = server;
    http_message_start(&visitor->request.message, HTTP_REQUEST, HTTP_REQUEST_MAX);
    visitor->request.tcp = tcp_accept(listener, &events, visitor);
    tcp_set_alarm(visitor->request.tcp, HTTP_REQUEST_MS);
    TAILQ_INSERT_TAIL(&server->visitors, visitor, queue);
    server->visitor_count++;
}

HttpServer *http_server_start(uv_loop_t *loop, Address *address, HttpHandler *handler,
                              void *context, Problem *problem) {
    struct sockaddr_storage resolved;
    if (!address_resolve(address, &resolved, problem))
        return NULL;
    HttpServer *server = NEW(HttpServer, 1);
    *server = (HttpServer){.handler = handler, .context = context};
    TAILQ_INIT(&server->visitors);
    REQUIRE(uv_tcp_init(loop, &server->listener) == 0);
    server->listener.data = server;

    int size = sizeof resolved;
    int error = uv_tcp_bind(&server->listener, (struct sockaddr *)&resolved, 0);
    if (!error)
        error = uv_listen((uv_stream_t *)&server->listener, BACKLOG, on_connection);
    if (!error)
        error = uv_tcp_getsockname(&server->listener, (struct sockaddr *)&resolved, &size);
    if (error) {
        problem_set(problem, "cannot listen on %s: %s", address_text(address).text,
                    uv_strerror(error));
        http_server_stop(server);
        return NULL;
    }
    address->port = address_of(&resolved).port;
    return server;
}

static void on_listener_closed(uv_handle_t *listener) {
    free(listener->data);
}

void http_server_stop(HttpServer *server) {
    for (Visitor *visitor = TAILQ_FIRST(&server->visitors), *next; visitor; visitor = next) {
        next = TAILQ_NEXT(visitor, queue);
        dismiss(server, visitor);
    }
    uv_close((uv_handle_t *)&server->listener, on_listener_closed);
}

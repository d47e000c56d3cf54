#include "common/http/http_deferred.h"

struct HttpDeferred {
    Tcp *tcp; /* null once the client has gone */
    bool head_only;

    /* If it is sent in pieces. */
    HttpSent *sent;
    void *context;
    bool sending;
};

static void tell_if_sent(void *owner) {
    HttpDeferred *deferred = owner;
    if (!deferred->sending || (deferred->tcp && tcp_queued(deferred->tcp) > 0))
        return;
    deferred->sending = false;
    deferred->sent(deferred->context, deferred->tcp && !deferred->head_only);
}

static void on_closed(void *owner, const char *why) {
    (void)why;
    ((HttpDeferred *)owner)->tcp = NULL;
    tell_if_sent(owner);
}

static void on_alarm(void *owner) {
    HttpDeferred *deferred = owner;
    tcp_abort(deferred->tcp);
    on_closed(deferred, "");
}

static void on_received(void *owner, Span bytes) {
    (void)owner;
    (void)bytes; /* a connection carries one request */
}

HttpDeferred *http_defer(HttpRequest *request) {
    static const TcpEvents events = {on_received, tell_if_sent, on_alarm, on_closed,
                                     HTTP_DEFERRED_BYTES_MAX};
    HttpDeferred *deferred = NEW(HttpDeferred, 1);
    deferred->head_only = request->message.parser.method == HTTP_HEAD;
    SWAP(deferred->tcp, request->tcp);
    tcp_set_owner(deferred->tcp, &events, deferred);
    tcp_set_alarm(deferred->tcp, HTTP_DEFERRED_MS);
    return deferred;
}

void http_deferred_respond(HttpDeferred *deferred, int status, const char *type, Span body) {
    if (deferred->tcp) {
        http_send_head(deferred->tcp, status, type, HTTP_NO_STORE, body.size);
        if (!deferred->head_only)
            tcp_send(deferred->tcp, body);
        tcp_close_within(deferred->tcp, HTTP_DEFERRED_MS);
    }
    free(deferred);
}

HttpRequest http_resume(HttpDeferred *deferred) {
    HttpRequest request = {.message.parser.method = deferred->head_only ? HTTP_HEAD : HTTP_GET,
                           .tcp = deferred->tcp};
    free(deferred);
    return request;
}

void http_deferred_begin(HttpDeferred *deferred, const char *type, uint64_t size, HttpSent *sent,
                         void *context) {
    deferred->sent = sent;
    deferred->context = context;
    if (deferred->tcp)
        http_send_head(deferred->tcp, 200, type, HTTP_NO_STORE, size);
}

void http_deferred_send(HttpDeferred *deferred, Span piece) {
    if (deferred->tcp && !deferred->head_only) {
        tcp_set_alarm(deferred->tcp, HTTP_DEFERRED_MS);
        tcp_send(deferred->tcp, piece);
    }
    deferred->sending = true;
    tell_if_sent(deferred);
}

void http_deferred_end(HttpDeferred *deferred) {
    if (deferred->tcp)
        tcp_close(deferred->tcp);
    free(deferred);
}

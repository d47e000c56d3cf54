#include "common/http/http_server.h"

#include <stdio.h>
#include <time.h>

enum { STATIC_BUFFER_BYTES = 65536 }; /* in the kernel */

static const char *status_phrase(int status) {
    static const struct {
        int status;
        const char *phrase;
    } phrases[] = {
        {200, "OK"},
        {202, "Accepted"},
        {206, "Partial Content"},
        {302, "Found"},
        {304, "Not Modified"},
        {400, "Bad Request"},
        {403, "Forbidden"},
        {404, "Not Found"},
        {405, "Method Not Allowed"},
        {408, "Request Timeout"},
        {409, "Conflict"},
        {416, "Range Not Satisfiable"},
        {426, "Upgrade Required"},
        {429, "Too Many Requests"},
        {431, "Request Header Fields Too Large"},
        {500, "Internal Server Error"},
        {503, "Service Unavailable"},
    };
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (phrases[i].status == status)
            return phrases[i].phrase;
    return "";
}

HttpDate http_date(void) {
    HttpDate date;
    time_t now = time(NULL);
    (void)strftime(date.text, sizeof date.text, "%a, %d %b %Y %H:%M:%S GMT",
                   gmtime_r(&now, &(struct tm){0}));
    return date;
}

void http_send_head(Tcp *tcp, int status, const char *type, const char *headers, size_t size) {
    char *head;
    REQUIRE(asprintf(&head,
                     "HTTP/1.1 %d %s\r\nDate: %s\r\nContent-Type: %s\r\n"
                     "Content-Length: %zu\r\n" HTTP_SAFETY_HEADERS "Connection: close\r\n%s%s\r\n",
                     status, status_phrase(status), http_date().text, type, size, headers,
                     strstr(headers, "Content-Security-Policy:") ? "" : HTTP_NO_CONTENT_POLICY) >
            0);
    tcp_send(tcp, span_of_text(head));
    free(head);
}

static void respond(HttpRequest *request, int status, const char *type, const char *headers,
                    Span body, void (*send_body)(Tcp *, Span)) {
    http_send_head(request->tcp, status, type, headers, body.size);
    if (request->message.parser.method != HTTP_HEAD && status != 304)
        send_body(request->tcp, body);
    tcp_close_within(request->tcp, HTTP_ANSWER_MS);
    request->tcp = NULL;
}

void http_respond(HttpRequest *request, int status, const char *type, const char *headers,
                  Span body) {
    respond(request, status, type, headers, body, tcp_send);
}

void http_respond_static(HttpRequest *request, int status, const char *type, const char *headers,
                         Span body) {
    tcp_set_send_buffer(request->tcp, STATIC_BUFFER_BYTES);
    respond(request, status, type, headers, body, tcp_send_static);
}

void http_refuse(HttpRequest *request, Refusal refusal) {
    const RefusalInfo *info = refusal_info(refusal);
    char text[256];
    (void)snprintf(text, sizeof text, "%s\n", info->text);
    refusal_count(request->refusals, refusal);
    http_respond(request, info->code, HTTP_PLAIN_TEXT,
                 info->code == 429 || info->code == 503 ? "Retry-After: 5\r\n" : "",
                 span_of_text(text));
}

void http_respond_text(HttpRequest *request, int status, const char *text) {
    http_respond(request, status, HTTP_PLAIN_TEXT, "", span_of_text(text));
}

void http_redirect(HttpRequest *request, const char *location) {
    char *headers;
    REQUIRE(asprintf(&headers, "Location: %s\r\n" HTTP_NO_STORE, location) > 0);
    http_respond(request, 302, HTTP_PLAIN_TEXT, headers, span_of_text("Go to Location.\n"));
    free(headers);
}

/* Relative, since a proxy may have taken a prefix off. */
void http_redirect_to_folder(HttpRequest *request) {
    const char *target = (const char *)request->message.target.items;
    const char *query = strchrnul(target, '?'), *name = query;
    while (name > target && name[-1] != '/')
        name--;
    char *location;
    REQUIRE(asprintf(&location, "./%.*s/%s", (int)(query - name), name, query) > 0);
    http_redirect(request, location);
    free(location);
}

bool http_expect_get(HttpRequest *request) {
    unsigned method = request->message.parser.method;
    if (method == HTTP_GET || method == HTTP_HEAD)
        return true;
    http_respond(request, 405, HTTP_PLAIN_TEXT, "Allow: GET, HEAD\r\n",
                 span_of_text("Only GET and HEAD are served here.\n"));
    return false;
}

#include "common/observe/monitor.h"

#include "common/observe/process_metrics.h"

static void answer_readiness(const Monitor *monitor, HttpRequest *request) {
    const char *why_not = monitor->unready(monitor->context);
    http_respond_text(request, why_not ? 503 : 200, why_not ? why_not : "Ready.\n");
}

static void answer_metrics(const Monitor *monitor, HttpRequest *request) {
    Metrics metrics = {0};
    monitor->measure(monitor->context, &metrics);
    process_measure(&metrics);
    http_respond(request, 200, METRICS_CONTENT_TYPE, HTTP_NO_STORE, span_of(&metrics.text));
    LIST_FREE(&metrics.text);
}

bool monitor_answer(const Monitor *monitor, HttpRequest *request) {
    bool health = http_path_is(&request->message, "/healthz");
    bool readiness = http_path_is(&request->message, "/readyz");
    if (!health && !readiness && !http_path_is(&request->message, "/metrics"))
        return false;
    if (!http_expect_get(request))
        return true;
    if (health)
        http_respond_text(request, 200, "Alive.\n");
    else if (readiness)
        answer_readiness(monitor, request);
    else
        answer_metrics(monitor, request);
    return true;
}

static void on_request(void *context, HttpRequest *request) {
    if (!monitor_answer(context, request))
        http_respond_text(request, 404, "This port has /healthz, /readyz and /metrics.\n");
}

AddressText monitor_published(Address bound, const Address *lead) {
    if (address_is_wildcard(&bound)) {
        Address own = address_towards(lead);
        text_copy(bound.host, sizeof bound.host, own.host);
    }
    return address_text(&bound);
}

HttpServer *monitor_start(Monitor *monitor, uv_loop_t *loop, Address *address, Error *error) {
    return http_server_start(loop, address, on_request, monitor, error);
}

#include "gateway/transport/public_port.h"

#include "common/os/clock.h"

enum {
    WAITING_MAX = 4096,
    FILES_RESERVED = 256, /* from visitors, for links and the monitor */
};

bool public_port_admit(PublicPort *port, HttpRequest *request, Ip client, AdmissionKind kind) {
    Refusal refusal =
        address_limits_enter(port->address_limits, client, kind, clock_now(), &request->pass);
    if (refusal)
        http_refuse(request, refusal);
    return !refusal;
}

/* What a proxy brings is counted later, when its request says whose it is. */
static void on_arrived(void *context, HttpRequest *request) {
    PublicPort *port = context;
    if (!address_limits_trusts(port->address_limits, request->peer))
        public_port_admit(port, request, request->peer, ADMIT_ANY);
}

static void on_left(void *context, HttpRequest *request) {
    address_limits_leave(((PublicPort *)context)->address_limits, request->pass);
}

static void on_request(void *context, HttpRequest *request) {
    PublicPort *port = context;
    const HttpMessage *message = &request->message;
    Ip client = address_limits_client(port->address_limits, request->peer, message);
    if (address_limits_trusts(port->address_limits, request->peer) &&
        !public_port_admit(port, request, client, ADMIT_ANY))
        return;
    if (http_path_is(message, "/metrics") && !address_limits_is_local(request->peer, message))
        http_refuse(request, REFUSAL_PRIVATE);
    else if (!monitor_answer(&port->monitor, request))
        port->handle(port->monitor.context, request, client);
}

bool public_port_open(PublicPort *port, uv_loop_t *loop, Address *address, size_t files,
                      Error *error) {
    port->server = http_server_start(loop, address, on_request, port, error);
    if (port->server)
        http_server_guard(port->server,
                          (HttpGuard){WAITING_MAX, files - MIN(FILES_RESERVED, files / 2),
                                      &port->refusals, on_arrived, on_left});
    return port->server != NULL;
}

/* public_port.h: an HTTP port that faces the internet, a gateway's or a lobby's. It applies the
 * limits by address, answers for the monitor, and hands every other request on. */
#pragma once

#include "common/observe/monitor.h"
#include "gateway/transport/address_limits.h"

typedef struct {
    AddressLimits *address_limits;
    Monitor monitor; /* whose context is also the handler's */
    void (*handle)(void *context, HttpRequest *request, Ip client);

    Refusals refusals;
    HttpServer *server; /* null unless it is listening */
} PublicPort;

/* `files` is the process's limit. The port must stay where it is until the loop is closed. */
bool public_port_open(PublicPort *port, uv_loop_t *loop, Address *address, size_t files,
                      Error *error);

/* Counts a request against its address again, as another kind. If it is false, it has answered. */
bool public_port_admit(PublicPort *port, HttpRequest *request, Ip client, AdmissionKind kind);

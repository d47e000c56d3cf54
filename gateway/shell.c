#include "gateway/shell.h"

#include "common/cluster/mesh_shell.h"
#include "common/os/clock.h"
#include "common/os/log.h"
#include "gateway/gateway_metrics.h"
#include "gateway/public_http.h"
#include "gateway/system_hooks.h"
#include "gateway/transport/lead_queries.h"
#include "gateway/transport/origin.h"
#include "gateway/transport/public_port.h"
#include "gateway/transport/results_route.h"
#include "gateway/transport/static_files.h"
#include "gateway/transport/websocket.h"
#include "gateway/transport/websocket_frame.h"
#include "proto/player/player.h"

#include <wslay/wslay.h>

enum {
    IDLE_MS = 45000,           /* so a ping goes well within the minute that proxies allow */
    SEND_BUFFER_BYTES = 32768, /* a few seconds of snapshots */
    BYTES_PER_S = 8192,
    READING_REST_MS = 2, /* clients must send this much sooner to be sure of their frame */
    CUT_OFF_MS = 5000,   /* longer than a recovery, or a restart of the lead */
    FILES_ENOUGH = 4096,
};

typedef struct Shell Shell;

typedef struct {
    Shell *shell;
    WebSocket *socket;
    ConnectionId id;
} Connection;

struct Shell {
    MeshShell mesh;
    Gateway *gateway;
    const GatewayShellConfig *config;
    PublicPort port;
    LeadQueries queries;
    ReadBatcher *read_batcher; /* reads the players */
    HttpServer *monitor_server;
    LIST(Connection *) connections; /* by id; null where there is none */
    Bytes frames;                   /* for one connection, gathered into one write */
    uint64_t ready_at_ms;           /* when it last had a valley, or else when it started */
    bool announced;
};

static void free_connection(Connection *connection) {
    connection->shell->connections.items[connection->id] = NULL;
    free(connection);
}

static void close_connection(Connection *connection, uint16_t code, const char *reason) {
    websocket_close(connection->socket, code, reason);
    free_connection(connection);
}

static void on_message(void *owner, Span message) {
    Connection *connection = owner;
    Shell *shell = connection->shell;
    gateway_message(shell->gateway, connection->id, message);
    mesh_shell_run_effects(&shell->mesh);
}

static void on_drained(void *owner) {
    Connection *connection = owner;
    gateway_backed_up(connection->shell->gateway, connection->id,
                      websocket_backed_up(connection->socket));
}

static void on_closed(void *owner, const char *why) {
    Connection *connection = owner;
    Shell *shell = connection->shell;
    log_line(LOG_DEBUG, "connection_ended", "connection %u ended: %s", connection->id, why);
    gateway_closed(shell->gateway, connection->id);
    free_connection(connection);
    mesh_shell_run_effects(&shell->mesh);
}

static void open_connection(Shell *shell, HttpRequest *request, Ip client) {
    static const WebSocketConfig config = {
        .subprotocol = PLAYER_SUBPROTOCOL,
        .message_max = CLIENT_MESSAGE_MAX,
        .idle_ms = IDLE_MS,
        .send_buffer_bytes = SEND_BUFFER_BYTES,
        .bytes_per_s = BYTES_PER_S,
        .message = on_message,
        .drained = on_drained,
        .closed = on_closed,
    };
    uint32_t seats_most =
        request->pass ? shell->config->address_limits.per_address : 0; /* or it is exempt */
    Connection *connection = NEW(Connection, 1);
    connection->shell = shell;
    connection->socket = websocket_accept(request, &config, connection);
    if (!connection->socket) {
        free(connection);
        return;
    }
    websocket_set_read_batcher(connection->socket, shell->read_batcher);
    connection->id =
        gateway_opened(shell->gateway, ip_group_text(client).text, seats_most, clock_now());
    *LIST_AT(&shell->connections, connection->id) = connection;
    mesh_shell_run_effects(&shell->mesh);
}

/* Newcomers wait through a short pause. After that a proxy must be told to try another gateway, as
 * it favours the emptiest. */
static bool is_cut_off(const Shell *shell) {
    return !gateway_ready(shell->gateway) &&
           uv_now(&shell->mesh.loop) - shell->ready_at_ms > CUT_OFF_MS;
}

/* A host who lets nobody watch has shown nobody's name, and the results keep to that. */
static void ask_for_results(Shell *shell, HttpRequest *request, Ip client,
                            bool (*read_query)(HttpRequest *request, Query *query)) {
    Query query = {0};
    if (shell->config->watchers_most == 0) {
        http_respond(
            request, 403, HTTP_PLAIN_TEXT, "Hirsel-Refusal: watchers\r\n",
            span_of_text("This valley lets nobody watch, so its results are not public.\n"));
    } else if (public_http_may_see_names(shell->gateway, request, client) &&
               read_query(request, &query)) {
        if (query.code[0])
            text_copy(query.address, sizeof query.address, ip_group_text(client).text);
        lead_queries_ask(&shell->queries, gateway_mesh(shell->gateway), request, &query,
                         clock_now());
    }
}

static void on_request(void *context, HttpRequest *request, Ip client) {
    Shell *shell = context;
    const HttpMessage *message = &request->message;
    if (shell->config->path && !public_http_strip_path(shell->config->path, request))
        return;
    if (http_path_is(message, "/ws")) {
        if (!origins_allow(&shell->config->address_limits.origins, message))
            http_refuse(request, REFUSAL_ORIGIN);
        else if (is_cut_off(shell))
            http_refuse(request, REFUSAL_NO_VALLEY);
        else if (public_port_admit(&shell->port, request, client, ADMIT_WEBSOCKET))
            open_connection(shell, request, client);
    } else if (http_path_is(message, "/info")) {
        if (is_cut_off(shell))
            http_refuse(request, REFUSAL_NO_VALLEY);
        else
            public_http_answer_info(shell->gateway, &shell->config->lobby, request);
    } else if (http_path_is(message, "/results.json")) {
        ask_for_results(shell, request, client, results_route_query);
    } else if (recording_route_day(message)) {
        ask_for_results(shell, request, client, recording_route_query);
    } else {
        static_files_serve(request, game_tools[gateway_game(shell->gateway)]->name,
                           site_url_origin(site_link_for(&shell->config->lobby, message)).text);
    }
}

static const char *unready(void *context) {
    Shell *shell = context;
    return gateway_ready(shell->gateway) ? NULL : "This gateway is waiting for its valley.\n";
}

static void measure(void *context, Metrics *metrics) {
    Shell *shell = context;
    GatewayCounts counts = gateway_counts(shell->gateway);
    gateway_metrics_put(metrics, &counts, &shell->port.refusals,
                        shell->port.server ? http_server_connections(shell->port.server) : 0);
}

static void on_player_effect(void *context, EffectKind kind, ConnectionId id, Span bytes,
                             bool more) {
    Shell *shell = context;
    Connection *connection = id < shell->connections.count ? shell->connections.items[id] : NULL;
    if (!connection)
        return;
    if (kind == EFFECT_PLAYER_CLOSE) {
        close_connection(connection, shell->mesh.draining ? WEBSOCKET_GOING_AWAY : WEBSOCKET_NORMAL,
                         (const char *)bytes.data);
        return;
    }
    websocket_append_frame(&shell->frames, WSLAY_BINARY_FRAME, bytes, false);
    if (more)
        return;
    websocket_send_raw(connection->socket, span_of(&shell->frames));
    shell->frames.count = 0;
    if (websocket_backed_up(connection->socket))
        gateway_backed_up(shell->gateway, id, true);
}

static void on_query_effect(void *context, NodeId lead, Span bytes) {
    (void)lead;
    lead_queries_receive(&((Shell *)context)->queries, bytes, clock_now());
}

static void on_polled(void *context) {
    Shell *shell = context;
    lead_queries_expire(&shell->queries, gateway_public_info(shell->gateway) ? clock_now() : NEVER);
    if (!gateway_ready(shell->gateway))
        return;
    shell->ready_at_ms = uv_now(&shell->mesh.loop);
    if (shell->announced || !gateway_day(shell->gateway, &(Day){0}, &(Tick){0}))
        return; /* a lobby would find no /info yet */
    process_notify("READY=1");
    shell->announced = true;
}

static void on_worked(void *context, Micros cpu, Micros wall) {
    (void)wall;
    gateway_note_cost(((Shell *)context)->gateway, cpu);
}

static void stop_listening(HttpServer **server) {
    if (*server)
        http_server_stop(*server);
    *server = NULL;
}

static void on_drain(void *context) {
    Shell *shell = context;
    stop_listening(&shell->port.server);
    gateway_drain(shell->gateway);
}

static void on_stop(void *context) {
    Shell *shell = context;
    stop_listening(&shell->port.server);
    stop_listening(&shell->monitor_server);
    LIST_EACH (connection, &shell->connections) {
        if (*connection)
            close_connection(*connection, WEBSOCKET_GOING_AWAY, "the gateway is stopping");
    }
    lead_queries_expire(&shell->queries, NEVER);
    read_batcher_close(shell->read_batcher);
}

static int serve(Shell *shell, const Address *listen, const Address *monitor) {
    GatewayConfig config = {.mesh = mesh_shell_config(),
                            .hooks = gateway_system_hooks(),
                            .watchers_most = shell->config->watchers_most};
    text_copy(config.mesh.lead, sizeof config.mesh.lead,
              address_text(&shell->config->join.items[0]).text);
    text_copy(config.mesh.address, sizeof config.mesh.address,
              monitor_published(*listen, &shell->config->join.items[0]).text);
    text_copy(config.mesh.monitor, sizeof config.mesh.monitor,
              monitor_published(*monitor, &shell->config->join.items[0]).text);
    shell->gateway = gateway_create(&config);
    shell->ready_at_ms = uv_now(&shell->mesh.loop);
    shell->read_batcher = read_batcher_create(&shell->mesh.loop, READING_REST_MS);
    MeshShellHooks hooks = {shell,
                            on_drain,
                            on_stop,
                            on_player_effect,
                            .query_effect = on_query_effect,
                            .polled = on_polled,
                            .worked = on_worked};
    int status = mesh_shell_run(&shell->mesh, gateway_mesh(shell->gateway), hooks);
    gateway_destroy(shell->gateway);
    LIST_FREE(&shell->connections);
    LIST_FREE(&shell->frames);
    return status;
}

static bool open_ports(Shell *shell, Address *listen, Address *monitor, Error *error) {
    size_t files = process_raise_file_limit();
    shell->port.monitor = (Monitor){.context = shell, .unready = unready, .measure = measure};
    if (!public_port_open(&shell->port, &shell->mesh.loop, listen, files, error))
        return false;
    shell->monitor_server = monitor_start(&shell->port.monitor, &shell->mesh.loop, monitor, error);
    if (!shell->monitor_server) {
        stop_listening(&shell->port.server);
        return false;
    }
    log_line(LOG_INFO, "listening_for_players_on", "listening for players on %s",
             address_text(listen).text);
    if (files < FILES_ENOUGH)
        log_line(LOG_WARNING, "the_hard_limit_of_open_files",
                 "the hard limit of %zu open files also limits players", files);
    return true;
}

int gateway_shell_run(const GatewayShellConfig *config) {
    Error error;
    Shell shell = {
        .config = config,
        .port = {address_limits_create(&config->address_limits, &error), .handle = on_request}};
    if (!shell.port.address_limits) {
        complain("%s", error.text);
        return EXIT_USAGE;
    }
    mesh_shell_open(&shell.mesh, config->secret_path, &config->join);
    int status = EXIT_FAILURE;
    Address listen = config->listen, monitor = config->monitor;
    if (open_ports(&shell, &listen, &monitor, &error))
        status = serve(&shell, &listen, &monitor);
    else
        complain("%s", error.text);
    mesh_shell_close(&shell.mesh);
    address_limits_destroy(shell.port.address_limits);
    return status;
}

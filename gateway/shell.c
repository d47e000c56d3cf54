#include "gateway/shell.h"

#include "common/os/clock.h"
#include "common/os/log.h"
#include "common/os/mesh_shell.h"
#include "gateway/hooks.h"
#include "gateway/site.h"
#include "gateway/websocket.h"
#include "proto/player.h"

enum {
    IDLE_MS = 45000,           /* so a ping goes well within the minute that proxies allow */
    SEND_BUFFER_BYTES = 32768, /* a few seconds of snapshots */
    FILES_ENOUGH = 4096,
};

typedef struct Shell Shell;

typedef struct {
    Shell *shell;
    WebSocket *socket;
    ConnectionId id;
    bool backed_up; /* as the core was last told */
} Connection;

struct Shell {
    MeshShell mesh;
    Gateway *gateway;
    HttpServer *server;
    LIST(Connection *) connections; /* by id; null where there is none */
    LIST(ConnectionId) lagging;     /* found backed up while the outbox was being read */
    bool announced;
};

static void forget(Connection *connection) {
    connection->shell->connections.items[connection->id] = NULL;
    free(connection);
}

static void hang_up(Connection *connection, uint16_t code, const char *reason) {
    websocket_close(connection->socket, code, reason);
    forget(connection);
}

static void tell_backed_up(Connection *connection) {
    bool backed_up = websocket_backed_up(connection->socket);
    if (connection->backed_up == backed_up)
        return;
    connection->backed_up = backed_up;
    gateway_backed_up(connection->shell->gateway, connection->id, backed_up);
}

static void on_message(void *owner, Span message) {
    Connection *connection = owner;
    Shell *shell = connection->shell;
    gateway_message(shell->gateway, connection->id, message);
    mesh_shell_carry_out(&shell->mesh);
}

static void on_drained(void *owner) {
    tell_backed_up(owner);
}

static void on_closed(void *owner, const char *why) {
    Connection *connection = owner;
    Shell *shell = connection->shell;
    log_line(LOG_DEBUG, "connection %u ended: %s", connection->id, why);
    gateway_closed(shell->gateway, connection->id);
    forget(connection);
    mesh_shell_carry_out(&shell->mesh);
}

static void open_connection(Shell *shell, HttpRequest *request) {
    static const WebSocketConfig config = {
        .subprotocol = PLAYER_SUBPROTOCOL,
        .message_max = CLIENT_MESSAGE_MAX,
        .idle_ms = IDLE_MS,
        .send_buffer_bytes = SEND_BUFFER_BYTES,
        .message = on_message,
        .drained = on_drained,
        .closed = on_closed,
    };
    Connection *connection = NEW(Connection, 1);
    connection->shell = shell;
    connection->socket = websocket_accept(request, &config, connection);
    if (!connection->socket) {
        free(connection);
        return;
    }
    connection->id = gateway_opened(shell->gateway, "", clock_now());
    while (shell->connections.count <= connection->id)
        *LIST_PUSH(&shell->connections) = NULL;
    shell->connections.items[connection->id] = connection;
    mesh_shell_carry_out(&shell->mesh);
}

static void on_request(void *context, HttpRequest *request) {
    Shell *shell = context;
    if (http_path_is(&request->message, "/ws"))
        open_connection(shell, request);
    else if (!http_path_is(&request->message, "/ready"))
        site_serve(request);
    else if (gateway_ready(shell->gateway))
        http_respond_text(request, 200, "This Hirsel gateway is ready for players.\n");
    else
        http_respond_text(request, 503, "This Hirsel gateway is waiting for its valley.\n");
}

static void on_player_post(void *context, PostKind kind, ConnectionId id, Span bytes) {
    Shell *shell = context;
    Connection *connection = id < shell->connections.count ? shell->connections.items[id] : NULL;
    if (!connection)
        return;
    if (kind == POST_PLAYER_CLOSE) {
        hang_up(connection, shell->mesh.draining ? WEBSOCKET_GOING_AWAY : WEBSOCKET_NORMAL,
                (const char *)bytes.data);
        return;
    }
    websocket_send(connection->socket, bytes);
    if (!connection->backed_up && websocket_backed_up(connection->socket))
        *LIST_PUSH(&shell->lagging) = id;
}

static void on_polled(void *context) {
    Shell *shell = context;
    LIST_EACH (id, &shell->lagging) {
        if (shell->connections.items[*id])
            tell_backed_up(shell->connections.items[*id]);
    }
    shell->lagging.count = 0;
    if (!shell->announced && gateway_ready(shell->gateway)) {
        shell->announced = true;
        process_notify("READY=1");
    }
}

static void stop_listening(Shell *shell) {
    if (shell->server)
        http_server_stop(shell->server);
    shell->server = NULL;
}

static void on_drain(void *context) {
    Shell *shell = context;
    stop_listening(shell);
    gateway_drain(shell->gateway);
}

static void on_stop(void *context) {
    Shell *shell = context;
    stop_listening(shell);
    LIST_EACH (connection, &shell->connections) {
        if (*connection)
            hang_up(*connection, WEBSOCKET_GOING_AWAY, "the gateway is stopping");
    }
}

static int serve(Shell *shell, const Address *lead) {
    GatewayConfig config = {.mesh = mesh_shell_config(), .hooks = gateway_system_hooks()};
    text_copy(config.mesh.lead, sizeof config.mesh.lead, address_text(lead).text);
    shell->gateway = gateway_create(&config);
    MeshShellHooks hooks = {shell, on_drain, on_stop, on_player_post, .polled = on_polled};
    int status = mesh_shell_run(&shell->mesh, gateway_mesh(shell->gateway), hooks);
    gateway_destroy(shell->gateway);
    LIST_FREE(&shell->connections);
    LIST_FREE(&shell->lagging);
    return status;
}

int gateway_shell_run(const GatewayShellConfig *config) {
    size_t files = process_raise_file_limit();
    Shell shell = {0};
    mesh_shell_open(&shell.mesh, config->secret_path);

    Problem problem;
    int status = EXIT_FAILURE;
    Address listen = config->listen;
    shell.server = http_server_start(&shell.mesh.loop, &listen, on_request, &shell, &problem);
    if (shell.server) {
        log_line(LOG_INFO, "listening for players on %s", address_text(&listen).text);
        if (files < FILES_ENOUGH)
            log_line(LOG_WARNING, "the hard limit of %zu open files also limits players", files);
        status = serve(&shell, &config->join);
    } else {
        complain("%s", problem.text);
    }
    mesh_shell_close(&shell.mesh);
    return status;
}

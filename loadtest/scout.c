#include "loadtest/scout.h"

#include "common/os/process.h"
#include "common/view/client.h"
#include "gateway/websocket.h"

enum { SCOUT_PATIENCE_MS = 10000, SCOUT_MESSAGE_MAX = 1 << 22 };

typedef struct {
    WebSocket *socket;
    uv_timer_t patience;
    Client client;
    Layout *layout;
    Problem *problem;
    bool found;
} Scout;

static void go_home(Scout *scout, bool found) {
    if (scout->socket && found)
        websocket_close(scout->socket, WEBSOCKET_NORMAL, "");
    else if (scout->socket)
        websocket_abort(scout->socket);
    scout->socket = NULL;
    scout->found = found;
    uv_timer_stop(&scout->patience);
}

static void on_opened(void *owner) {
    Scout *scout = owner;
    if (!scout->layout) {
        go_home(scout, true);
        return;
    }
    client_opened(&scout->client, NULL);
    for (Span message; client_next_message(&scout->client, &message);)
        websocket_send(scout->socket, message);
}

static void on_message(void *owner, Span message) {
    Scout *scout = owner;
    Heard heard = client_receive(&scout->client, message);
    if (heard == HEARD_WELCOME) {
        layout_copy(scout->layout, &scout->client.layout);
        go_home(scout, true);
    } else if (heard == HEARD_FAREWELL) {
        go_home(scout, FAIL(scout->problem, "%s", scout->client.farewell.text));
    } else if (heard == HEARD_NONSENSE) {
        go_home(scout, FAIL(scout->problem, "its answer is not %s", PLAYER_SUBPROTOCOL));
    }
}

static void on_closed(void *owner, const char *why) {
    Scout *scout = owner;
    scout->socket = NULL;
    go_home(scout, FAIL(scout->problem, "%s", why));
}

static void on_impatience(uv_timer_t *timer) {
    Scout *scout = timer->data;
    go_home(scout, FAIL(scout->problem, "no answer in %d s", SCOUT_PATIENCE_MS / 1000));
}

bool scout_gateway(const Url *url, Layout *layout, Problem *problem) {
    static const WebSocketConfig config = {
        .subprotocol = PLAYER_SUBPROTOCOL,
        .message_max = SCOUT_MESSAGE_MAX,
        .idle_ms = 2 * SCOUT_PATIENCE_MS,
        .opened = on_opened,
        .message = on_message,
        .closed = on_closed,
    };
    uv_loop_t loop;
    REQUIRE(uv_loop_init(&loop) == 0);
    Scout scout = {.layout = layout, .problem = problem};
    client_init(&scout.client, &(Hello){.kind = KIND_WATCHER}, (View){0});
    uv_timer_init(&loop, &scout.patience);
    scout.patience.data = &scout;
    uv_timer_start(&scout.patience, on_impatience, SCOUT_PATIENCE_MS, 0);
    scout.socket = websocket_dial(&loop, url, &config, &scout);
    uv_run(&loop, UV_RUN_DEFAULT);
    process_close_loop(&loop);
    client_free(&scout.client);
    return scout.found;
}

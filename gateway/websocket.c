#include "gateway/websocket.h"

#include "gateway/websocket_handshake.h"

#include <sodium.h>
#include <wslay/wslay.h>

enum { FRAME_FINAL = 0x80, FRAME_MASKED = 0x80, CONTROL_MAX = 125, QUIET_ROUNDS_MAX = 3 };

typedef struct {
    HandshakeKey key;
    HttpMessage response;
} Opening;

/* wslay reads frames and answers control frames. Ours are written without it, because it would
 * copy each message and write its header apart from its body. */
struct WebSocket {
    const WebSocketConfig *config;
    void *owner;
    Tcp *tcp; /* null once it has ended */
    wslay_event_context_ptr frames;
    Opening *opening; /* in a client, until the server has agreed */
    Bytes early;      /* in a server, what came on the heels of the request */
    Span unread;
    bool is_client;
    bool in_event; /* so it must not be freed yet */
    bool deaf;
    bool heard; /* in this round of the alarm */
    int quiet_rounds;
    Problem *farewell; /* what the peer's close frame said */
};

/* Masks must be unpredictable, and a system call for each would cost as much as the write. */
static void draw_mask(uint8_t *mask, size_t size) {
    static _Thread_local uint8_t pool[1024];
    static _Thread_local size_t left;
    if (left < size) {
        randombytes_buf(pool, sizeof pool);
        left = sizeof pool;
    }
    left -= size;
    memcpy(mask, pool + left, size);
}

static void send_frame(WebSocket *socket, uint8_t opcode, Span payload) {
    static _Thread_local Bytes frame;
    uint8_t header[14] = {FRAME_FINAL | opcode};
    size_t size = 2;
    size_t length_bytes = payload.size < 126 ? 0 : payload.size <= UINT16_MAX ? 2 : 8;
    header[1] = length_bytes == 0 ? (uint8_t)payload.size : length_bytes == 2 ? 126 : 127;
    while (length_bytes > 0)
        header[size++] = (uint8_t)((uint64_t)payload.size >> (8 * --length_bytes));
    const uint8_t *mask = header + size;
    if (socket->is_client) {
        header[1] |= FRAME_MASKED;
        draw_mask(header + size, 4);
        size += 4;
    }

    frame.count = 0;
    bytes_append(&frame, header, size);
    bytes_append(&frame, payload.data, payload.size);
    for (size_t i = 0; socket->is_client && i < payload.size; i++)
        frame.items[size + i] ^= mask[i % 4];
    tcp_send(socket->tcp, span_of(&frame));
}

static void send_close(WebSocket *socket, uint16_t code, const char *reason) {
    uint8_t payload[CONTROL_MAX] = {code >> 8, code & 0xFF};
    size_t length = strnlen(reason, sizeof payload - 2);
    while (length > 0 && (reason[length] & 0xC0) == 0x80) /* never cut inside a character */
        length--;
    memcpy(payload + 2, reason, length);
    send_frame(socket, WSLAY_CONNECTION_CLOSE, (Span){payload, length + 2});
}

static void forget_opening(WebSocket *socket) {
    if (socket->opening)
        http_message_free(&socket->opening->response);
    free(socket->opening);
    socket->opening = NULL;
}

static void free_if_ended(WebSocket *socket) {
    if (socket->tcp || socket->in_event)
        return;
    forget_opening(socket);
    wslay_event_context_free(socket->frames);
    LIST_FREE(&socket->early);
    free(socket->farewell);
    free(socket);
}

/* For an end that the owner did not ask for. */
static void end(WebSocket *socket, void (*let_go)(Tcp *), const char *why) {
    let_go(socket->tcp);
    socket->tcp = NULL;
    socket->config->closed(socket->owner, why);
}

static ssize_t give_bytes(wslay_event_context_ptr frames, uint8_t *to, size_t room, int flags,
                          void *context) {
    (void)flags;
    WebSocket *socket = context;
    size_t size = socket->tcp ? MIN(room, socket->unread.size) : 0;
    if (size == 0) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(to, socket->unread.data, size);
    socket->unread = (Span){socket->unread.data + size, socket->unread.size - size};
    return (ssize_t)size;
}

static ssize_t take_bytes(wslay_event_context_ptr frames, const uint8_t *data, size_t size,
                          int flags, void *context) {
    (void)frames;
    (void)flags;
    WebSocket *socket = context;
    tcp_send(socket->tcp, (Span){data, size});
    return (ssize_t)size;
}

static int give_mask(wslay_event_context_ptr frames, uint8_t *mask, size_t size, void *context) {
    (void)frames;
    (void)context;
    draw_mask(mask, size);
    return 0;
}

static void on_message(wslay_event_context_ptr frames,
                       const struct wslay_event_on_msg_recv_arg *message, void *context) {
    WebSocket *socket = context;
    if (!socket->tcp || socket->farewell)
        return;
    if (message->opcode == WSLAY_BINARY_FRAME) {
        socket->config->message(socket->owner, (Span){message->msg, message->msg_length});
    } else if (message->opcode == WSLAY_PING) {
        /* Now, since wslay would let the close that may follow overtake its pong. */
        (void)wslay_event_send(frames);
    } else if (message->opcode == WSLAY_TEXT_FRAME) {
        (void)wslay_event_queue_close(frames, WEBSOCKET_UNSUPPORTED, NULL, 0);
        socket->farewell = NEW(Problem, 1);
        problem_set(socket->farewell, "it sent text, and only binary messages are taken");
    } else if (message->opcode == WSLAY_CONNECTION_CLOSE) {
        int length = message->msg_length > 2 ? (int)message->msg_length - 2 : 0;
        socket->farewell = NEW(Problem, 1);
        problem_set(socket->farewell, "closed with code %u%s%.*s", message->status_code,
                    length ? ": " : "", length, length ? (const char *)message->msg + 2 : "");
    }
}

static void read_frames(WebSocket *socket, Span bytes) {
    socket->unread = bytes;
    bool broken = wslay_event_recv(socket->frames) != 0;
    if (!socket->tcp)
        return;
    if (broken) /* wslay's own close frame would give no code */
        send_close(socket, WSLAY_CODE_PROTOCOL_ERROR, "");
    else if (wslay_event_want_write(socket->frames))
        broken = wslay_event_send(socket->frames) != 0;
    if (socket->farewell)
        end(socket, tcp_close, socket->farewell->text);
    else if (broken || !wslay_event_want_read(socket->frames))
        end(socket, tcp_close,
            wslay_event_get_status_code_sent(socket->frames) == WSLAY_CODE_MESSAGE_TOO_BIG
                ? "it sent a message over the size limit"
                : "it broke the WebSocket protocol");
}

static void start_round(WebSocket *socket) {
    socket->heard = false;
    tcp_set_alarm(socket->tcp, socket->config->idle_ms / QUIET_ROUNDS_MAX);
}

static void read_early(WebSocket *socket) {
    read_frames(socket, span_of(&socket->early));
    LIST_FREE(&socket->early);
    if (socket->tcp)
        start_round(socket);
}

static void read_response(WebSocket *socket, Span *bytes) {
    Opening *opening = socket->opening;
    HttpProgress progress = http_message_feed(&opening->response, bytes);
    if (progress == HTTP_PARTIAL)
        return;
    Problem problem = {"the server's answer is not a WebSocket handshake"};
    if (progress != HTTP_WHOLE || !handshake_check(&opening->response, &opening->key,
                                                   socket->config->subprotocol, &problem)) {
        end(socket, tcp_abort, problem.text);
        return;
    }
    forget_opening(socket);
    if (socket->config->send_buffer_bytes)
        tcp_set_send_buffer(socket->tcp, socket->config->send_buffer_bytes);
    start_round(socket);
    socket->config->opened(socket->owner);
}

static void on_received(void *owner, Span bytes) {
    WebSocket *socket = owner;
    socket->in_event = true;
    if (socket->opening)
        read_response(socket, &bytes);
    else if (socket->early.count > 0)
        read_early(socket);
    socket->heard = true;
    if (socket->tcp && !socket->opening)
        read_frames(socket, bytes);
    socket->in_event = false;
    free_if_ended(socket);
}

/* Silence is counted in rounds, so that a message does not cost a change of timer. */
static void check_silence(WebSocket *socket) {
    socket->quiet_rounds = socket->heard || socket->deaf ? 0 : socket->quiet_rounds + 1;
    if (socket->quiet_rounds == QUIET_ROUNDS_MAX) {
        end(socket, tcp_abort, "it fell silent");
        return;
    }
    if (socket->quiet_rounds > 0)
        send_frame(socket, WSLAY_PING, (Span){0});
    start_round(socket);
}

static void on_alarm(void *owner) {
    WebSocket *socket = owner;
    socket->in_event = true;
    if (socket->opening)
        end(socket, tcp_abort, "the handshake took too long");
    else if (socket->early.count > 0)
        read_early(socket);
    else
        check_silence(socket);
    socket->in_event = false;
    free_if_ended(socket);
}

static void on_drained(void *owner) {
    WebSocket *socket = owner;
    if (!socket->opening && socket->config->drained)
        socket->config->drained(socket->owner);
}

static void on_closed(void *owner, const char *why) {
    WebSocket *socket = owner;
    socket->tcp = NULL;
    socket->config->closed(socket->owner, why);
    free_if_ended(socket);
}

static const TcpEvents events = {on_received, on_drained, on_alarm, on_closed, WEBSOCKET_QUEUE_MAX};

static WebSocket *create(const WebSocketConfig *config, void *owner, bool is_client) {
    static const struct wslay_event_callbacks callbacks = {.recv_callback = give_bytes,
                                                           .send_callback = take_bytes,
                                                           .genmask_callback = give_mask,
                                                           .on_msg_recv_callback = on_message};
    REQUIRE(config->message_max >= CONTROL_MAX && config->idle_ms >= QUIET_ROUNDS_MAX);
    WebSocket *socket = NEW(WebSocket, 1);
    *socket = (WebSocket){.config = config, .owner = owner, .is_client = is_client};
    int error = is_client ? wslay_event_context_client_init(&socket->frames, &callbacks, socket)
                          : wslay_event_context_server_init(&socket->frames, &callbacks, socket);
    REQUIRE(error == 0);
    wslay_event_config_set_max_recv_msg_length(socket->frames, config->message_max);
    return socket;
}

WebSocket *websocket_accept(HttpRequest *request, const WebSocketConfig *config, void *owner) {
    if (!handshake_answer(request, config->subprotocol))
        return NULL;
    WebSocket *socket = create(config, owner, false);
    SWAP(socket->tcp, request->tcp);
    tcp_hand_over(socket->tcp, &events, socket);
    if (config->send_buffer_bytes)
        tcp_set_send_buffer(socket->tcp, config->send_buffer_bytes);
    bytes_append(&socket->early, request->early.data, request->early.size);
    if (socket->early.count > 0)
        tcp_set_alarm(socket->tcp, 0);
    else
        start_round(socket);
    return socket;
}

WebSocket *websocket_dial(uv_loop_t *loop, const Url *url, const WebSocketConfig *config,
                          void *owner) {
    WebSocket *socket = create(config, owner, true);
    socket->tcp = tcp_dial(loop, &url->resolved, &events, socket);
    socket->opening = NEW(Opening, 1);
    socket->opening->key = handshake_ask(socket->tcp, url, config->subprotocol);
    http_message_start(&socket->opening->response, HTTP_RESPONSE, HTTP_REQUEST_MAX);
    tcp_set_alarm(socket->tcp, WEBSOCKET_HANDSHAKE_MS);
    return socket;
}

void websocket_send(WebSocket *socket, Span message) {
    REQUIRE(!socket->opening);
    send_frame(socket, WSLAY_BINARY_FRAME, message);
}

bool websocket_backed_up(const WebSocket *socket) {
    return tcp_queued(socket->tcp) > 0;
}

void websocket_set_reading(WebSocket *socket, bool reading) {
    socket->deaf = !reading;
    tcp_set_reading(socket->tcp, reading);
}

void websocket_close(WebSocket *socket, uint16_t code, const char *reason) {
    if (!socket->opening)
        send_close(socket, code, reason);
    tcp_close(socket->tcp);
    socket->tcp = NULL;
    free_if_ended(socket);
}

void websocket_abort(WebSocket *socket) {
    tcp_abort(socket->tcp);
    socket->tcp = NULL;
    free_if_ended(socket);
}

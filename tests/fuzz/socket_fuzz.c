/* What a stranger sends a gateway's port: a request, forwarded headers, a handshake and frames;
 * or, by the first part's action, what a server answers a bot that dials it.
 * Each part is one write. They go to the real code, and then again as a single write, and where
 * the bytes were split must make no difference. Socket pairs stand in for the network. */
#include "common/net/listener.h"
#include "gateway/public_http.h"
#include "gateway/transport/address_limits.h"
#include "gateway/transport/origin.h"
#include "gateway/transport/static_files.h"
#include "gateway/transport/websocket.h"
#include "proto/player/player.h"
#include "tests/fuzz/fuzz.h"

#include <signal.h>
#include <unistd.h>

enum { TO_SERVER, TO_BOT, ACTION_COUNT };

static const AddressLimitsSettings settings = {.origins = {{"https://friend.example"}, 1},
                                               .trusted_proxies = {{"127.0.0.1", "10.0.0.0/8"}, 2},
                                               .per_address = 1,
                                               .per_address_per_s = 1};
static uv_loop_t loop;
static HttpServer *server;
static ListenerEvents listener;
static AddressLimits *address_limits;
static WebSocket *websocket;
static Bytes understood; /* by our end, of this connection */
static unsigned messages;
static int dialled;

Listener *listen_to_nobody(uv_loop_t *on, Address *address, ListenerEvents events, Error *error)
    INSTEAD_OF(listener_start);
Listener *listen_to_nobody(uv_loop_t *on, Address *address, ListenerEvents events, Error *error) {
    (void)on;
    (void)address;
    (void)error;
    listener = events;
    return (Listener *)&listener;
}

static void on_bot_gone(void *context) {
    (void)context;
    dialled = 0;
}

Tcp *dial_nobody(uv_loop_t *on, const Endpoints *to, const TcpEvents *events, void *owner)
    INSTEAD_OF(tcp_dial);
Tcp *dial_nobody(uv_loop_t *on, const Endpoints *to, const TcpEvents *events, void *owner) {
    (void)to;
    Tcp *tcp = tcp_adopt(on, dialled, events, owner);
    tcp_when_gone(tcp, on_bot_gone, NULL);
    return tcp;
}

static void note(Span bytes) {
    Wire wire = wire_writer(&understood);
    wire_span(&wire, &bytes);
}

static void on_message(void *owner, Span message) {
    (void)owner;
    REQUIRE(message.size <= CLIENT_MESSAGE_MAX);
    messages++;
    note(message);
    websocket_send(websocket, message);
}

static void on_closed(void *owner, const char *why) {
    (void)owner;
    REQUIRE(websocket && why);
    websocket = NULL;
}

static void on_opened(void *owner) {
    (void)owner;
    note(span_of_text("opened"));
}

static const WebSocketConfig config = {.subprotocol = PLAYER_SUBPROTOCOL,
                                       .message_max = CLIENT_MESSAGE_MAX,
                                       .idle_ms = HTTP_ANSWER_MS,
                                       .opened = on_opened,
                                       .message = on_message,
                                       .closed = on_closed};

static void on_request(void *context, HttpRequest *request) {
    const HttpMessage *message = &request->message;
    note(span_of(&message->target));
    note(span_of_text(
        ip_group_text(address_limits_client(address_limits, request->peer, message)).text));
    *LIST_PUSH(&understood) = address_limits_is_local(request->peer, message);
    char code[CODE_CAPACITY];
    http_query(message, "code", code, sizeof code);
    note(span_of_text(code));
    static const SiteLink lobby = {"../", "http://127.0.0.1:8080/"};
    SiteUrl origin = site_url_origin(site_link_for(&lobby, message));
    REQUIRE(!strpbrk(origin.text, " ;'\r\n"));
    if (!public_http_strip_path("/arena", request))
        return;
    if (!http_path_is(message, "/ws"))
        static_files_serve(request, "sheep", origin.text);
    else if (origins_allow(&settings.origins, message))
        websocket = websocket_accept(request, &config, context);
    else
        http_refuse(request, REFUSAL_ORIGIN);
}

static void let_answer(int stranger) {
    static char answer[1 << 16];
    uv_run(&loop, UV_RUN_NOWAIT);
    while (recv(stranger, answer, sizeof answer, 0) > 0) {
    }
}

/* Returns what our end made of it. */
static Bytes visit(unsigned action, const Part *writes, size_t count) {
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    understood = (Bytes){0};
    if (action == TO_BOT) {
        dialled = ends[1];
        websocket = websocket_dial(&loop, &(Url){.path = "/ws"}, &config, NULL);
    } else {
        listener.accepted(listener.context, ends[1], ip_from_v4((uint8_t[]){127, 0, 0, 1}));
    }
    for (size_t i = 0; i < count; i++) {
        (void)send(ends[0], writes[i].bytes.data, writes[i].bytes.size, 0);
        let_answer(ends[0]);
    }
    shutdown(ends[0], SHUT_WR);
    while (http_server_connections(server) > 0 || dialled)
        let_answer(ends[0]);
    REQUIRE(close(ends[0]) == 0 && !websocket);
    return understood;
}

void fuzz_play(const Script *script) {
    Bytes joined = {0};
    LIST_EACH (part, script)
        bytes_append(&joined, part->bytes.data, part->bytes.size);
    unsigned action = script->items[0].action % ACTION_COUNT;
    Bytes split = visit(action, script->items, script->count);
    Bytes whole = visit(action, &(Part){.bytes = span_of(&joined)}, 1);
    REQUIRE(span_equal(span_of(&split), span_of(&whole)));
    LIST_FREE(&joined);
    LIST_FREE(&split);
    LIST_FREE(&whole);
}

#define TEXT(text) TEXT_FOR(TO_SERVER, text)
#define TEXT_FOR(end, text)                                                                        \
    {                                                                                              \
        end, {                                                                                     \
            (const uint8_t *)(text), sizeof(text) - 1                                              \
        }                                                                                          \
    }

static void add_seed(const Part *writes, size_t count) {
    for (size_t i = 0; i < count; i++)
        seed_add(writes[i].action, writes[i].bytes);
    seed_save();
    fuzz_play(&(Script){.items = (Part *)writes, .count = count});
}

void fuzz_set_up(void) {
    static const Part page[] = {
        TEXT("GET /main.js?v=1 HTTP/1.1\r\nHost: [::1]:80\r\nAccept-Encoding: br, gzip;q=0.5\r\n"),
        TEXT("If-None-Match: \"1\"\r\nX-Forwarded-For: [2001:db8::1]:443, 10.0.0.7\r\n\r\n")};
    static const Part game[] = {
        TEXT("GET /ws HTTP/1.1\r\nHost: valley.example\r\nOrigin: https://friend.example:443\r\n"
             "X-Forwarded-For: 192.0.2.1\r\nUpgrade: websocket\r\n"),
        TEXT("Connection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
             "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
             "Sec-WebSocket-Protocol: " PLAYER_SUBPROTOCOL "\r\n\r\n"),
        TEXT("\x82\x83maskone"),
        TEXT("\x02\x81maskt\x89\x81mask!\x80"),
        TEXT("\x82maskwo"),
        TEXT("\x88\x84\0\0\0\0\x03\xE8ok")};
    static const Part welcome[] = {
        TEXT_FOR(TO_BOT, "HTTP/1.1 101 Yes\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                         "Sec-WebSocket-Accept: ICX+Yqv66kxgM0FcWaLWlFLwTAI=\r\n"),
        TEXT("Sec-WebSocket-Protocol: " PLAYER_SUBPROTOCOL "\r\n\r\n\x82\x03one\x02\x01t"),
        TEXT("\x89\x01!\x80\x02wo\x88\x04\x03\xE9ok")};
    static const Part refusal[] = {
        TEXT_FOR(TO_BOT, "HTTP/1.1 429 No\r\nContent-Type: text/plain\r\n"),
        TEXT("Transfer-Encoding: chunked\r\n\r\n4\r\nNo.\n\r\n0\r\n\r\n")};
    Error error;
    REQUIRE(signal(SIGPIPE, SIG_IGN) != SIG_ERR && uv_loop_init(&loop) == 0);
    address_limits = address_limits_create(&settings, &error);
    server = http_server_start(&loop, &(Address){0}, on_request, NULL, &error);
    REQUIRE(address_limits && server);
    add_seed(page, COUNT_OF(page));
    add_seed(game, COUNT_OF(game));
    add_seed(welcome, COUNT_OF(welcome));
    add_seed(refusal, COUNT_OF(refusal));
    REQUIRE(messages == 8);
}

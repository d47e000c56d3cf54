#include "gateway/lobby/shell.h"

#include "common/os/clock.h"
#include "common/os/log.h"
#include "common/os/process.h"
#include "gateway/lobby/info_poller.h"
#include "gateway/transport/public_port.h"
#include "gateway/transport/static_files.h"

enum { BEAT_MS = 100 };

typedef struct {
    Directory *directory;
    const ValleyTexts *texts;
    uv_loop_t loop;
    PublicPort port;
    HttpServer *monitor_server;
    LIST(InfoPoller *) pollers;
    StopSignals signals;
    uv_timer_t beat;
    uint64_t plays;
    bool announced;
} Lobby;

static void put_if_given(json_t *object, const char *key, const char *text) {
    if (text[0])
        json_put(object, key, json_string(text));
}

static void answer_valleys(const Lobby *lobby, HttpRequest *request) {
    json_t *body = directory_json(lobby->directory, &request->message);
    put_if_given(body, "title", lobby->texts->title);
    put_if_given(body, "welcome", lobby->texts->welcome);
    put_if_given(body, "contact", lobby->texts->contact);
    listing_respond(request, body);
}

static void answer_play(Lobby *lobby, HttpRequest *request) {
    char game[GAME_KEY_CAPACITY];
    http_query(&request->message, "game", game, sizeof game);
    Micros now = clock_now();
    ListedValley *valley = directory_choose(lobby->directory, game, now);
    if (!valley) {
        http_respond(request, 503, HTTP_PLAIN_TEXT, "Retry-After: 5\r\n" HTTP_NO_STORE,
                     span_of_text(game[0] ? "No valley of that game is open just now.\n"
                                          : "No valley is open just now.\n"));
        return;
    }
    if (request->message.parser.method == HTTP_GET) {
        listed_valley_expect(valley, now);
        lobby->plays++;
    }
    http_redirect(request, site_link_for(listed_valley_link(valley), &request->message).text);
}

/* A proxy gives the lobby whatever is not under a valley's path, and so that path with no slash. */
static const ListedValley *valley_asked_for(const Lobby *lobby, const HttpMessage *message) {
    LIST_EACH (valley, lobby->directory) {
        const char *path = listed_valley_link(valley)->path;
        char bare[SITE_URL_CAPACITY + 1];
        (void)snprintf(bare, sizeof bare, "/%.*s", (int)strlen(path) - 1, path);
        if (path[0] && http_path_is(message, bare))
            return valley;
    }
    return NULL;
}

static void on_request(void *context, HttpRequest *request, Ip client) {
    (void)client;
    Lobby *lobby = context;
    const HttpMessage *message = &request->message;
    if (!http_expect_get(request))
        return;
    if (http_path_is(message, "/valleys"))
        answer_valleys(lobby, request);
    else if (http_path_is(message, "/play"))
        answer_play(lobby, request);
    else if (valley_asked_for(lobby, message))
        http_redirect_to_folder(request);
    else
        static_files_serve(request, "lobby", "");
}

/* A lobby whose valleys are all down is ready, since it can say so. */
static const char *unready(void *context) {
    LIST_EACH (valley, ((const Lobby *)context)->directory) {
        if (!valley->up && valley->failures < valley->gateways.count)
            return "This lobby has yet to ask all its valleys.\n";
    }
    return NULL;
}

static void measure(void *context, Metrics *metrics) {
    const Lobby *lobby = context;
    metrics_put(metrics, METRIC_COUNTER, "hirsel_lobby_plays_total",
                "Visitors whom Play has sent to a valley.", (double)lobby->plays);
    metrics_open(metrics, METRIC_GAUGE, "hirsel_lobby_valley_up",
                 "Whether the valley answers the lobby.");
    LIST_EACH (valley, lobby->directory) {
        const SiteLink *link = valley->gateways.items;
        metrics_add(metrics, "valley", link->path[0] ? link->path : link->url, valley->up);
    }
}

static void on_beat(uv_timer_t *timer) {
    Lobby *lobby = timer->data;
    log_sweep(clock_now());
    bool announces = !lobby->announced && !unready(lobby);
    lobby->announced |= announces;
    process_notify(announces ? "READY=1" : "WATCHDOG=1");
}

static void on_stop(void *context) {
    Lobby *lobby = context;
    if (lobby->port.server)
        http_server_stop(lobby->port.server);
    if (lobby->monitor_server)
        http_server_stop(lobby->monitor_server);
    lobby->port.server = lobby->monitor_server = NULL;
    uv_timer_stop(&lobby->beat);
    LIST_EACH (poller, &lobby->pollers)
        info_poller_stop(*poller);
}

static bool start(Lobby *lobby, Address listen, Address monitor, Error *error) {
    if (!public_port_open(&lobby->port, &lobby->loop, &listen, process_raise_file_limit(), error))
        return FAIL(error, "%s; choose another with --listen", error->text);
    lobby->monitor_server = monitor_start(&lobby->port.monitor, &lobby->loop, &monitor, error);
    if (!lobby->monitor_server)
        return FAIL(error, "%s; choose another with --monitor", error->text);
    log_line(LOG_INFO, "listening_for_visitors_on", "listening for visitors on %s",
             address_text(&listen).text);
    LIST_EACH (valley, lobby->directory)
        *LIST_PUSH(&lobby->pollers) = info_poller_start(&lobby->loop, valley);
    uv_timer_start(&lobby->beat, on_beat, BEAT_MS, BEAT_MS);
    process_catch_stop(&lobby->loop, &lobby->signals);
    return true;
}

int lobby_shell_run(const LobbyConfig *config) {
    Error error;
    Lobby lobby = {.directory = config->directory,
                   .texts = &config->texts,
                   .port = {address_limits_create(&config->address_limits, &error),
                            {&lobby, unready, measure},
                            .handle = on_request},
                   .signals = {.stop = on_stop, .context = &lobby},
                   .beat.data = &lobby};
    if (!lobby.port.address_limits) {
        complain("%s", error.text);
        return EXIT_USAGE;
    }
    REQUIRE(uv_loop_init(&lobby.loop) == 0);
    uv_timer_init(&lobby.loop, &lobby.beat);
    bool started = start(&lobby, config->listen, config->monitor, &error);
    if (!started) {
        complain("%s", error.text);
        on_stop(&lobby);
    }
    uv_run(&lobby.loop, UV_RUN_DEFAULT);
    process_close_loop(&lobby.loop);
    LIST_EACH (poller, &lobby.pollers)
        info_poller_free(*poller);
    LIST_FREE(&lobby.pollers);
    address_limits_destroy(lobby.port.address_limits);
    return started ? EXIT_SUCCESS : EXIT_FAILURE;
}

#include "loadtest/swarm/status_poller.h"

#include "common/http/lead_finder.h"
#include "common/os/clock.h"

enum { FIGURE_MAX = 1000000 };

static uint64_t thousandths(const json_t *object, const char *key) {
    double figure = json_number_value(json_object_get(object, key));
    return (uint64_t)(CLAMP(figure, 0, FIGURE_MAX) * 1000);
}

static uint64_t most_thousandths(const json_t *list, const char *key) {
    uint64_t most = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        most = MAX(most, thousandths(json_array_get(list, i), key));
    return most;
}

/* Uses up the response. */
static bool add_sample(StatusPoller *poller, ServerLoad *load) {
    Bytes *body = &poller->response.body;
    json_t *status = json_loadb((const char *)body->items, body->count, 0, NULL);
    LIST_FREE(body);
    const json_t *shards = json_object_get(status, "shards");
    const json_t *gateways = json_object_get(status, "gateways");
    bool understood = json_is_array(shards);
    if (understood) {
        load->samples++;
        /* A recovery is usually over between two samples. */
        json_int_t recoveries = json_integer_value(json_object_get(status, "recoveries"));
        load->paused +=
            json_is_true(json_object_get(status, "paused")) || recoveries != poller->recoveries;
        poller->recoveries = recoveries;
        load->milliticks_per_s += thousandths(status, "ticks_per_s");
        load->shard_load_us += most_thousandths(shards, "load_ms");
        load->gateway_samples += json_object_get(json_array_get(gateways, 0), "load") != NULL;
        load->gateway_cpu_permille += most_thousandths(gateways, "load");
    }
    json_decref(status);
    poller->found = understood;
    return understood;
}

/* It waits until `until` for a takeover to end. */
static bool fetch_status(StatusPoller *poller, Micros until, Error *error) {
    HttpCall call = {.path = "/status", .cancelled = &poller->stopped};
    return (poller->found || lead_find(&poller->candidates, until, &poller->lead, error)) &&
           (http_call(&poller->lead, call, &poller->response, error) ||
            FAIL(error, "cannot reach the lead at %s: %s", address_text(&poller->lead).text,
                 error->text));
}

bool status_poller_check(StatusPoller *poller, Error *error) {
    return fetch_status(poller, clock_now() + MILLISECONDS(HTTP_CLIENT_MS), error) &&
           (add_sample(poller, &(ServerLoad){0}) ||
            FAIL(error, "what answers at %s is not a lead's admin port",
                 address_text(&poller->lead).text));
}

static void fetch_on_thread(uv_work_t *work) {
    (void)fetch_status(work->data, 0, &(Error){""});
}

static void on_fetched(uv_work_t *work, int status) {
    (void)status;
    StatusPoller *poller = work->data;
    poller->asking = false;
    add_sample(poller, poller->stopped ? &(ServerLoad){0} : &poller->fresh);
}

void status_poller_ask(StatusPoller *poller, uv_loop_t *loop) {
    if (poller->asking)
        return;
    poller->asking = true;
    poller->work.data = poller;
    REQUIRE(uv_queue_work(loop, &poller->work, fetch_on_thread, on_fetched) == 0);
}

void status_poller_stop(StatusPoller *poller) {
    poller->stopped = true;
}

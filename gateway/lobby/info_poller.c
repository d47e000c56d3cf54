#include "gateway/lobby/info_poller.h"

#include "common/http/curl_handle.h"
#include "common/os/log.h"
#include "common/os/worker.h"

struct InfoPoller {
    Task task;
    ListedValley *valley;
    Worker *worker;
    uv_timer_t timer;
    bool stopped, reported_down;

    /* The thread's, while it has the task. */
    CURL *curl;
    CappedBody body;
    bool answered;
    Listing listing;
    Error error;
};

static bool fetch(InfoPoller *poller, Error *error) {
    poller->body.bytes.count = 0;
    CURLcode code = curl_easy_perform(poller->curl);
    if (code == CURLE_WRITE_ERROR)
        return FAIL(error, "its answer has over %d bytes", LISTING_BYTES_MAX);
    if (code != CURLE_OK)
        return FAIL(error, "%s", curl_easy_strerror(code));
    long status;
    curl_easy_getinfo(poller->curl, CURLINFO_RESPONSE_CODE, &status);
    return status == 200 || FAIL(error, "it answers %ld", status);
}

static void work(Task *task) {
    InfoPoller *poller = (InfoPoller *)task;
    poller->answered =
        fetch(poller, &poller->error) &&
        listing_parse(span_of(&poller->body.bytes), &poller->listing, &poller->error);
}

static void ask(uv_timer_t *timer) {
    InfoPoller *poller = timer->data;
    const char *base = listed_valley_link(poller->valley)->url;
    char url[SITE_URL_CAPACITY + sizeof "/info"];
    (void)snprintf(url, sizeof url, "%s%sinfo", base, base[strlen(base) - 1] == '/' ? "" : "/");
    curl_easy_setopt(poller->curl, CURLOPT_URL, url);
    worker_add(poller->worker, &poller->task);
}

static void done(Task *task) {
    InfoPoller *poller = (InfoPoller *)task;
    if (poller->stopped)
        return;
    const char *url = listed_valley_link(poller->valley)->url;
    uint64_t gap_ms = INFO_GAP_MS;
    if (poller->answered) {
        if (!poller->valley->up)
            log_line(LOG_INFO, "the_valley_at_is_up", "the valley at %s is up", url);
        listed_valley_answered(poller->valley, &poller->listing);
        poller->reported_down = false;
    } else if (!listed_valley_failed(poller->valley)) {
        gap_ms = 0;
    } else if (!poller->reported_down) {
        log_line(LOG_WARNING, "the_valley_at_is_down", "the valley at %s is down: %s", url,
                 poller->error.text);
        poller->reported_down = true;
    }
    uv_timer_start(&poller->timer, ask, gap_ms, 0);
}

InfoPoller *info_poller_start(uv_loop_t *loop, ListedValley *valley) {
    InfoPoller *poller = NEW(InfoPoller, 1);
    *poller = (InfoPoller){{work, done}, valley, worker_start(loop), .curl = curl_handle_new()};
    poller->body.most = LISTING_BYTES_MAX;
    curl_handle_collect(poller->curl, &poller->body);
    curl_easy_setopt(poller->curl, CURLOPT_TIMEOUT_MS, (long)INFO_WAIT_MS);
    uv_timer_init(loop, &poller->timer);
    poller->timer.data = poller;
    ask(&poller->timer);
    return poller;
}

void info_poller_stop(InfoPoller *poller) {
    poller->stopped = true;
    uv_timer_stop(&poller->timer);
}

void info_poller_free(InfoPoller *poller) {
    worker_free(poller->worker);
    curl_easy_cleanup(poller->curl);
    LIST_FREE(&poller->body.bytes);
    free(poller);
}

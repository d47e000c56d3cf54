#include "common/http/http_client.h"

#include "common/http/curl_handle.h"
#include "common/os/clock.h"

#include <uv.h>

enum { NEXT_ADDRESS_MS = 3000 };

typedef struct {
    CURL *curl;
    HttpCall call;
    HttpResponse *response;
    unsigned wait_ms;
    Micros waiting_since;
    bool sink_stopped;
} Transfer;

// NOLINTNEXTLINE(readability-non-const-parameter): libcurl's signature
static int on_connected(void *context, char *peer, char *own, int peer_port, int own_port) {
    (void)peer, (void)own, (void)peer_port, (void)own_port;
    Transfer *transfer = context;
    transfer->response->sent = true;
    transfer->wait_ms = transfer->call.silence_ms ? transfer->call.silence_ms : HTTP_CLIENT_MS;
    transfer->waiting_since = clock_now();
    return CURL_PREREQFUNC_OK;
}

/* libcurl's own limits are on a whole transfer or its mean speed, and a backup may be slow. */
static int check_silence(void *context, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d) {
    (void)a, (void)b, (void)c, (void)d;
    Transfer *transfer = context;
    transfer->response->timed_out =
        clock_now() - transfer->waiting_since >= MILLISECONDS(transfer->wait_ms);
    return transfer->response->timed_out || (transfer->call.cancelled && *transfer->call.cancelled);
}

static size_t on_body(const char *data, size_t one, size_t size, void *context) {
    (void)one;
    Transfer *transfer = context;
    HttpSink sink = transfer->call.sink;
    long status;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    if (sink.take && status == 200)
        transfer->sink_stopped = !sink.take(sink.context, (Span){(const uint8_t *)data, size});
    else if (transfer->response->body.count + size <= HTTP_CLIENT_RESPONSE_MAX)
        bytes_append(&transfer->response->body, data, size);
    else
        return 0;
    transfer->waiting_since = clock_now();
    return transfer->sink_stopped ? 0 : size;
}

static const char *failure_text(CURL *curl, CURLcode code) {
    long system_error;
    curl_easy_getinfo(curl, CURLINFO_OS_ERRNO, &system_error);
    if (code == CURLE_GOT_NOTHING || code == CURLE_PARTIAL_FILE)
        return "the other end closed the connection";
    if (code == CURLE_UNSUPPORTED_PROTOCOL || code == CURLE_WEIRD_SERVER_REPLY)
        return "the answer is not HTTP";
    if (code == CURLE_WRITE_ERROR)
        return "the answer is too large";
    if (code == CURLE_OPERATION_TIMEDOUT)
        return uv_strerror(UV_ETIMEDOUT);
    return system_error ? uv_strerror(-(int)system_error) : curl_easy_strerror(code);
}

/* By number, since under a name the lead shows nothing without the pass. If no address answers, the
 * first one's failure is reported, since it is the likeliest to be right. */
static bool try_each(Transfer *transfer, const Endpoints *endpoints, Error *error) {
    const HttpResponse *response = transfer->response;
    for (size_t i = 0; i < endpoints->count && !response->sent && !response->timed_out; i++) {
        Address host = address_of(&endpoints->items[i]);
        char *url;
        REQUIRE(asprintf(&url, "http://%s%s", address_text(&host).text, transfer->call.path) > 0);
        curl_easy_setopt(transfer->curl, CURLOPT_URL, url);
        free(url);
        curl_easy_setopt(transfer->curl, CURLOPT_CONNECTTIMEOUT_MS,
                         i + 1 < endpoints->count ? (long)NEXT_ADDRESS_MS : 0L);
        CURLcode code = curl_easy_perform(transfer->curl);
        if (code == CURLE_OK || transfer->sink_stopped)
            return true;
        if (response->timed_out)
            error_set(error, "no answer in %u s", transfer->wait_ms / 1000);
        else if (i == 0 || response->sent)
            error_set(error, "%s", failure_text(transfer->curl, code));
    }
    return false;
}

bool http_call(const Address *address, HttpCall call, HttpResponse *response, Error *error) {
    *response = (HttpResponse){0};
    Endpoints endpoints;
    if (!address_resolve(address, &endpoints, error))
        return false;

    CURL *curl = curl_handle_new();
    char *authorization; /* libcurl leaves out a header that has no value */
    REQUIRE(asprintf(&authorization, "Authorization: %s",
                     call.authorization ? call.authorization : "") > 0);
    struct curl_slist headers = {.data = authorization};
    Transfer transfer = {curl, call, response, call.connect_ms ? call.connect_ms : HTTP_CLIENT_MS,
                         .waiting_since = clock_now()};
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, &headers);
    if (call.body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call.body);
    curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, on_connected);
    curl_easy_setopt(curl, CURLOPT_PREREQDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_silence);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);

    bool answered = try_each(&transfer, &endpoints, error);
    long status = 0;
    if (answered)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    else
        LIST_FREE(&response->body);
    response->status = (int)status;
    curl_easy_cleanup(curl);
    free(authorization);
    return answered;
}

#include "shard/record/hedged_http.h"

#include "common/http/curl_handle.h"
#include "common/os/clock.h"

#include <stdatomic.h>

enum { ATTEMPTS_MAX = 24, RESPONSE_MAX = 1 << 20 };

struct HedgedHttp {
    HedgedServers servers;
    CURLM *multi;
    size_t first; /* the server to begin with */
    atomic_bool cancelled;
};

typedef struct {
    CURL *curl; /* null once it has ended */
    size_t server;
    CappedBody response;
    char failure[CURL_ERROR_SIZE];
} Attempt;

typedef struct {
    HedgedHttp *http;
    const HedgedRequest *request;
    struct curl_slist headers;
    char *body;
    Attempt attempts[ATTEMPTS_MAX];
    size_t begun, ended;
} Call;

void hedged_request_free(HedgedRequest *request) {
    free(request->path);
    json_decref(request->body);
    free(request->token);
}

HedgedHttp *hedged_http_new(HedgedServers servers) {
    HedgedHttp *http = NEW(HedgedHttp, 1);
    http->servers = servers;
    http->multi = curl_multi_init();
    REQUIRE(http->multi != NULL);
    curl_multi_setopt(http->multi, CURLMOPT_MAXCONNECTS, (long)servers.urls.count);
    return http;
}

void hedged_http_free(HedgedHttp *http) {
    curl_multi_cleanup(http->multi);
    arguments_free(&http->servers.urls);
    free(http);
}

void hedged_http_cancel(HedgedHttp *http) {
    http->cancelled = true;
    curl_multi_wakeup(http->multi);
}

static void begin_attempt(Call *call) {
    const HedgedServers *servers = &call->http->servers;
    Attempt *attempt = &call->attempts[call->begun];
    attempt->server = (call->http->first + call->begun++) % servers->urls.count;
    CURL *curl = attempt->curl = curl_handle_new();
    char *url;
    REQUIRE(asprintf(&url, "%s%s", servers->urls.items[attempt->server], call->request->path) > 0);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    free(url);
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L); /* or ending waits for a name's look-up */
    /* HTTP/2 would send the next attempt down the same dead connection. */
    curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    if (servers->ca) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, servers->ca);
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
        curl_easy_setopt(curl, CURLOPT_CA_CACHE_TIMEOUT, 0L);
    }
    curl_easy_setopt(curl, CURLOPT_SSLCERT, servers->cert);
    curl_easy_setopt(curl, CURLOPT_SSLKEY, servers->key);
    curl_easy_setopt(curl, CURLOPT_KEYPASSWD, ""); /* or OpenSSL asks at the terminal */
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, call->request->token);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, call->request->method);
    if (call->body) {
        curl_easy_setopt(curl, CURLOPT_HTTPHEADER, &call->headers);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call->body);
    }
    attempt->response.most = RESPONSE_MAX;
    curl_handle_collect(curl, &attempt->response);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, attempt->failure);
    curl_easy_setopt(curl, CURLOPT_PRIVATE, attempt);
    REQUIRE(curl_multi_add_handle(call->http->multi, curl) == CURLM_OK);
}

static void end_attempt(Call *call, Attempt *attempt) {
    curl_multi_remove_handle(call->http->multi, attempt->curl);
    curl_easy_cleanup(attempt->curl);
    attempt->curl = NULL;
    LIST_FREE(&attempt->response.bytes);
    call->ended++;
}

/* etcd and Kubernetes both explain themselves under "message", or else in a line of text. */
static bool offer_response(Attempt *attempt, HedgedAccept *accept, void *context) {
    long status;
    curl_easy_getinfo(attempt->curl, CURLINFO_RESPONSE_CODE, &status);
    bytes_append(&attempt->response.bytes, "", 1);
    const char *text = (const char *)attempt->response.bytes.items;
    json_t *body = json_loads(text, 0, NULL);
    bool accepted = accept(context, status, body);
    const char *message = json_string_value(json_object_get(body, "message"));
    if (message)
        text = message;
    (void)snprintf(attempt->failure, sizeof attempt->failure, "it answered %ld: %.*s", status,
                   (int)strcspn(text, "\r\n"), text);
    json_decref(body);
    return accepted;
}

/* Ends the attempts that have finished, and says whether one brought the answer. */
static bool collect(Call *call, HedgedAccept *accept, void *context) {
    int count;
    curl_multi_perform(call->http->multi, &count);
    for (const CURLMsg *done; (done = curl_multi_info_read(call->http->multi, &count));) {
        char *private;
        curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &private);
        Attempt *attempt = (Attempt *)private;
        bool accepted = done->data.result == CURLE_OK && offer_response(attempt, accept, context);
        end_attempt(call, attempt);
        if (accepted) {
            call->http->first = attempt->server;
            return true;
        }
    }
    return false;
}

static void explain(const Call *call, Error *error) {
    const Arguments *urls = &call->http->servers.urls;
    error_set(error, "%s", call->begun ? "" : "no answer in time");
    for (size_t i = 0; i < MIN(call->begun, urls->count); i++) {
        const Attempt *attempt = &call->attempts[i];
        error_set(error, "%s%s%s: %s", error->text, i ? "; " : "", urls->items[attempt->server],
                  attempt->curl ? "no answer in time" : attempt->failure);
    }
}

static bool await_answer(Call *call, Micros deadline, HedgedAccept *accept, void *context) {
    const HedgedServers *servers = &call->http->servers;
    size_t round = MIN(servers->urls.count, (size_t)ATTEMPTS_MAX);
    for (Micros now, next_at = 0; (now = clock_now()) < deadline && !call->http->cancelled;) {
        if (now >= next_at) {
            begin_attempt(call);
            next_at = call->begun < ATTEMPTS_MAX ? now + servers->ask_next_after : deadline;
        }
        size_t ended_before = call->ended;
        if (collect(call, accept, context))
            return true;
        if (call->ended == call->begun && call->begun >= round)
            return false;
        if (call->ended > ended_before && call->begun < round)
            next_at = now;
        else
            curl_multi_poll(call->http->multi, NULL, 0,
                            (int)((MIN(next_at, deadline) - now) / MILLISECONDS(1)) + 1, NULL);
    }
    return false;
}

bool hedged_http_ask(HedgedHttp *http, const HedgedRequest *request, Micros deadline,
                     HedgedAccept *accept, void *context, Error *error) {
    Call call = {.http = http, .request = request};
    if (request->body) {
        call.body = json_dumps(request->body, JSON_COMPACT);
        REQUIRE(call.body &&
                asprintf(&call.headers.data, "Content-Type: %s", request->content_type) > 0);
    }
    bool answered = await_answer(&call, deadline, accept, context);
    if (!answered)
        explain(&call, error);
    for (Attempt *attempt = call.attempts; attempt < call.attempts + call.begun; attempt++)
        if (attempt->curl)
            end_attempt(&call, attempt);
    free(call.body);
    free(call.headers.data);
    return answered;
}

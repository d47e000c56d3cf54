#include "shard/admin.h"

#include "common/os/json.h"
#include "shard/data/score_store.h"

static json_t *shard_json(const ShardStatus *shard) {
    json_t *object = json_object();
    json_put_count(object, "id", shard->card.id);
    json_put_text(object, "host", shard->card.host);
    json_put_count(object, "pid", shard->card.pid);
    json_put_text(object, "address", shard->card.address);
    json_put_text(object, "monitor", shard->card.monitor);
    json_put_flag(object, "lead", shard->card.id == LEAD_NODE);
    json_put_text(object, "state",
                  shard->draining  ? "draining"
                  : shard->working ? "working"
                                   : "joining");
    json_put_count(object, "chunks", shard->chunks);
    json_put_count(object, "sheep", shard->sheep);
    json_put_count(object, "dogs", shard->dogs);
    json_put_real(object, "load_ms", shard->load_ms);
    return object;
}

static json_t *gateway_json(const GatewayStatus *gateway) {
    json_t *object = json_object();
    json_put_count(object, "id", gateway->card.id);
    json_put_text(object, "host", gateway->card.host);
    json_put_count(object, "pid", gateway->card.pid);
    json_put_text(object, "monitor", gateway->card.monitor);
    json_put_count(object, "players", gateway->players);
    return object;
}

static json_t *status_json(const Status *status) {
    json_t *object = json_object();
    json_put_text(object, "version", HIRSEL_VERSION);
    json_put_count(object, "tick", status->tick);
    json_put_real(object, "ticks_per_s", status->ticks_per_s);
    /* Until a new lead has finished a tick, it has no figures to go with "not paused". */
    json_put_flag(object, "paused", status->paused || status->tick == 0);
    json_put_flag(object, "saving", status->saving);
    json_t *day = json_put(object, "day", json_object());
    json_put_count(day, "number", status->day);
    json_put_real(day, "remaining_s", status->day_remaining_s);
    json_put_count(object, "recoveries", status->recoveries);
    json_put_count(object, "players", status->players);
    json_put_count(object, "bots", status->bots);
    json_put_count(object, "house_dogs", status->house_dogs);
    json_t *sheep = json_put(object, "sheep", json_object());
    json_put_count(sheep, "spawned", status->spawned);
    json_put_count(sheep, "loose", status->loose);
    json_put_count(sheep, "home", status->home);

    json_t *shards = json_put(object, "shards", json_array());
    for (size_t i = 0; i < status->shard_count; i++)
        json_array_append_new(shards, shard_json(&status->shards[i]));
    json_t *gateways = json_put(object, "gateways", json_array());
    for (size_t i = 0; i < status->gateway_count; i++)
        json_array_append_new(gateways, gateway_json(&status->gateways[i]));
    return object;
}

static void answer_status(const Lead *lead, HttpRequest *request) {
    Status status = {0};
    lead_status(lead, &status);
    json_t *object = status_json(&status);
    char *text = json_line(object);
    http_respond(request, 200, "application/json", "Cache-Control: no-store\r\n",
                 span_of_text(text));
    free(text);
    json_decref(object);
}

/* The number in a query of the form ?name=N; with no query it is left as it is. */
static bool query_number(HttpRequest *request, const char *name, uint32_t most, uint32_t *number) {
    const char *query = strchr((const char *)request->message.target.items, '?');
    if (!query)
        return true;
    size_t length = strlen(name);
    const char *digits =
        strncmp(query + 1, name, length) == 0 && query[1 + length] == '=' ? query + 2 + length : "";
    char *end;
    unsigned long value = strtoul(digits, &end, 10);
    *number = (uint32_t)value;
    if (digits[0] >= '0' && digits[0] <= '9' && *end == '\0' && value <= most)
        return true;
    Problem problem;
    problem_set(&problem, "The query must be ?%s=N, with N at most %u.\n", name, most);
    http_respond_text(request, 400, problem.text);
    return false;
}

static bool proves_secret(const Admin *admin, HttpRequest *request) {
    if (secret_admits(admin->secret, http_header(&request->message, "Authorization")))
        return true;
    http_respond_text(request, 403, "That needs the cluster's secret, and this is not it.\n");
    return false;
}

static void answer_drain(const Admin *admin, HttpRequest *request) {
    uint32_t shard = 0;
    if (request->message.parser.method != HTTP_POST) {
        http_respond(request, 405, HTTP_PLAIN_TEXT, "Allow: POST\r\n", span_of_text("Use POST.\n"));
    } else if (proves_secret(admin, request) &&
               query_number(request, "shard", UINT32_MAX, &shard)) {
        const char *refusal = lead_drain(admin->lead, shard);
        http_respond_text(request, refusal ? 404 : 200, refusal ? refusal : "Draining.\n");
    }
}

static void answer_backup(const Admin *admin, HttpRequest *request) {
    Status status = {0};
    lead_status(admin->lead, &status);
    if (status.saving)
        clerk_send_backup(admin->clerk, request);
    else
        http_respond_text(request, 503,
                          "The valley is not being saved, so a backup would be out of date.\n");
}

void admin_answer(const Admin *admin, HttpRequest *request) {
    const HttpMessage *message = &request->message;
    uint32_t days = SCORES_DAYS_DEFAULT;
    if (http_path_is(message, "/drain")) {
        answer_drain(admin, request);
    } else if (http_path_is(message, "/status")) {
        if (http_expect_get(request))
            answer_status(admin->lead, request);
    } else if (http_path_is(message, "/scores")) {
        if (http_expect_get(request) && query_number(request, "days", SCORES_DAYS_MAX, &days))
            clerk_send_scores(admin->clerk, request, days);
    } else if (http_path_is(message, "/backup")) {
        if (http_expect_get(request) && proves_secret(admin, request))
            answer_backup(admin, request);
    } else {
        http_respond_text(request, 404, "This is a Hirsel lead's admin port. Try /status.\n");
    }
}

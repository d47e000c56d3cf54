#include "shard/admin.h"

#include "common/os/json.h"

static json_t *shard_json(const ShardStatus *shard) {
    json_t *object = json_object();
    json_put_count(object, "id", shard->card.id);
    json_put_text(object, "host", shard->card.host);
    json_put_count(object, "pid", shard->card.pid);
    json_put_text(object, "address", shard->card.address);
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
    json_put_count(object, "players", gateway->players);
    return object;
}

static json_t *status_json(const Status *status) {
    json_t *object = json_object();
    json_put_text(object, "version", HIRSEL_VERSION);
    json_put_count(object, "tick", status->tick);
    json_put_real(object, "ticks_per_s", status->ticks_per_s);
    json_put_flag(object, "paused", status->paused);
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

void admin_answer(Lead *lead, HttpRequest *request) {
    if (!http_path_is(&request->message, "/status"))
        http_respond_text(request, 404, "This is a Hirsel lead's admin port. Try /status.\n");
    else if (http_expect_get(request))
        answer_status(lead, request);
}

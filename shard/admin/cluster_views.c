#include "shard/admin/views.h"
#include "shard/lead/admin_commands.h"
#include "shard/storage/scores/saved_incidents.h"

#include <inttypes.h>

enum { MAP_DOTS_MAX = 5000 }; /* of each kind, since the thread that ticks writes them out */

static json_t *node_json(const NodeInfo *info) {
    json_t *object = json_object();
    json_put_count(object, "id", info->id);
    json_put_text(object, "host", info->host);
    json_put_count(object, "pid", info->pid);
    json_put_text(object, "address", info->address);
    json_put_text(object, "monitor", info->monitor);
    return object;
}

static json_t *shard_json(const ShardStatus *shard) {
    json_t *object = node_json(&shard->info);
    json_put_flag(object, "lead", shard->info.id == LEAD_NODE);
    json_put_text(object, "state",
                  shard->draining   ? "draining"
                  : shard->left_out ? "left_out"
                  : shard->working  ? "working"
                                    : "joining");
    json_put_count(object, "chunks", shard->chunks);
    json_put_count(object, "sheep", shard->entities);
    json_put_count(object, "dogs", shard->avatars);
    json_put_real(object, "load_ms", shard->load_ms);
    return object;
}

static json_t *gateway_json(const GatewayStatus *gateway) {
    json_t *object = node_json(&gateway->info);
    json_put_count(object, "players", gateway->players);
    json_put_count(object, "watchers", gateway->watchers);
    json_put_real(object, "load", gateway->load);
    return object;
}

static json_t *day_json(const Status *status) {
    json_t *day = json_object();
    json_put_count(day, "number", status->day);
    json_put_text(day, "phase", day_phase_name(status->phase));
    json_put_real(day, "remaining_s", status->day_remaining_s);
    json_put_flag(day, "paused", status->day_paused);
    json_put_flag(day, "then_hold", status->then_hold);
    if (status->starts_unix_s)
        json_put(day, "starts_at", json_time(status->starts_unix_s));
    json_put_count(day, "peak_players", status->peak_players);
    return day;
}

static json_t *refusals_json(const Status *status) {
    static const FarewellReason reasons[] = {
        FAREWELL_FULL,     FAREWELL_BUSY,   FAREWELL_CODE_NEEDED,   FAREWELL_CODE_WRONG,
        FAREWELL_GUESSING, FAREWELL_BANNED, FAREWELL_ADDRESS_SEATS, FAREWELL_ONE_SEAT};
    json_t *refusals = json_object();
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        json_put_count(refusals, farewell_name(reasons[i]), status->refusals[reasons[i]]);
    return refusals;
}

static json_t *status_json(const Status *status) {
    json_t *object = json_object();
    json_put_text(object, "version", HIRSEL_VERSION);
    json_put(object, "boot", json_sprintf("%016" PRIx64, status->boot));
    json_put_count(object, "tick", status->tick);
    json_put_real(object, "ticks_per_s", status->ticks_per_s);
    /* Until a new lead has finished a tick, it has no figures to go with "not paused". */
    json_put_flag(object, "paused", status->paused || status->tick == 0);
    json_put_flag(object, "saving", status->saving);
    json_put_flag(object, "slow", status->slow);
    json_put_count(object, "slow_shard", status->slow_shard);
    json_t *tick = json_put(object, "tick_ms", json_object());
    json_put_real(tick, "mean", status->tick_mean_ms);
    json_put_real(tick, "worst", status->tick_worst_ms);
    json_put(object, "day", day_json(status));
    json_put_text(object, "autopilot", autopilot_name(status->autopilot));
    json_put_count(object, "recoveries", status->recoveries);
    json_put_count(object, "players", status->players);
    json_put_count(object, "away", status->away);
    json_put_count(object, "bots", status->bots);
    json_put_count(object, "house_dogs", status->house_dogs);
    json_put_count(object, "watchers", status->watchers);
    json_put_count(object, "max_players", status->max_players);
    json_put(object, "refusals", refusals_json(status));
    json_t *entities = json_put(object, "sheep", json_object());
    json_put_count(entities, "spawned", status->spawned);
    json_put_count(entities, "loose", status->loose);
    json_put_count(entities, "home", status->home);

    json_t *shards = json_put(object, "shards", json_array());
    for (size_t i = 0; i < status->shard_count; i++)
        json_array_append_new(shards, shard_json(&status->shards[i]));
    json_t *gateways = json_put(object, "gateways", json_array());
    for (size_t i = 0; i < status->gateway_count; i++)
        json_array_append_new(gateways, gateway_json(&status->gateways[i]));
    json_put_count(object, "term", status->term);
    json_put_flag(object, "record_reachable", status->record_reachable);
    json_put_flag(object, "awaiting_standby", status->awaiting_standby);
    json_t *standbys = json_put(object, "standbys", json_array());
    for (size_t i = 0; i < status->standby_count; i++) {
        json_t *standby = node_json(&status->standbys[i].info);
        json_put_text(standby, "admin", status->standbys[i].admin);
        json_put_flag(standby, "in_sync", status->standbys[i].in_sync);
        json_array_append_new(standbys, standby);
    }
    return object;
}

static json_t *backups_json(const Lead *lead) {
    const BackupStatus *backups = &lead->stats.backups;
    if (!lead->config.backups.directory)
        return json_null();
    return json_pack("{so sb sb}", "last_at",
                     backups->last_unix_s ? json_time(backups->last_unix_s) : json_null(),
                     "failing", backups->failing, "late", backups->late);
}

json_t *view_status(Lead *lead) {
    Status status;
    lead_status(lead, &status);
    json_t *object = status_json(&status);
    const GameConfig *game = &lead->config.game;
    json_put_text(object, "game", game_tools[game->id]->describe(game).game);
    FIGURES_EACH (figure, game->id)
        json_put_count(object, figure->key, figure->read(lead_ledger(lead)));
    Hint hint = status_hint(&status);
    json_put(object, "hint", json_pack("{ss ss}", "kind", hint.kind, "text", hint.text));
    json_put(object, "backups", backups_json(lead));
    json_put_flag(object, "needs_code", lead->moderation->code[0] != '\0');
    json_put_text(object, "announcement", lead->broadcast.announcement.text);
    return object;
}

json_t *view_incidents(Lead *lead) {
    return json_pack("{so}", "incidents", incidents_json(&lead->stats.incident_log, 0));
}

static void append_number(json_t *array, double number) {
    json_array_append_new(array, json_integer((json_int_t)number));
}

static json_t *regions_json(const Map *map) {
    json_t *runs = json_array();
    for (size_t start = 0, end = 0; start < map->owners.count; start = end) {
        while (end < map->owners.count && map->owners.items[end] == map->owners.items[start])
            end++;
        append_number(runs, map->members[map->owners.items[start]]);
        append_number(runs, (double)(end - start));
    }
    return runs;
}

static size_t stride_over(size_t dots) {
    return MAX((dots + MAP_DOTS_MAX - 1) / MAP_DOTS_MAX, 1);
}

static json_t *summaries_json(const Ledger *ledger) {
    WorldUpdate update = {0};
    game_leads[ledger->game]->summarize(ledger, &update);
    json_t *numbers = json_array();
    for (size_t i = 0; i < update.summaries.count; i += stride_over(update.summaries.count)) {
        const Summary *summary = &update.summaries.items[i];
        append_number(numbers, summary->place.x);
        append_number(numbers, summary->place.y);
        append_number(numbers, summary->count);
        append_number(numbers, summary->owner);
    }
    world_update_free(&update);
    return numbers;
}

static json_t *avatars_json(const Ledger *ledger) {
    json_t *numbers = json_array();
    size_t avatars = ledger_seats_taken(ledger), seen = 0;
    LIST_EACH (entry, &ledger->seats) {
        if (!entry->taken || seen++ % stride_over(avatars) != 0)
            continue;
        append_number(numbers, entry->place.x);
        append_number(numbers, entry->place.y);
        append_number(numbers, entry->seat);
    }
    return numbers;
}

json_t *view_map(Lead *lead) {
    const World *world = lead_world(lead);
    const Ledger *ledger = lead_ledger(lead);
    json_t *object = json_object();
    json_put_count(object, "tick", ledger->tick);
    json_put_count(object, "side", world->side);
    json_put_count(object, "chunk_m", CHUNK_M);
    game_tools[world->game]->describe_ground(world, ledger, object);
    json_put(object, "regions", regions_json(&lead->shard_table.map));
    json_put(object, "flocks", summaries_json(ledger));
    json_put(object, "dogs", avatars_json(ledger));
    return object;
}

/* The id is no label, since it changes when the lead restarts and would break every series. */
static void add_target(json_t *groups, const NodeInfo *info, const char *role) {
    json_t *address = info->monitor[0] ? json_string(info->monitor) : NULL;
    if (!address)
        return;
    json_t *group = json_object();
    json_array_append_new(json_put(group, "targets", json_array()), address);
    json_t *labels = json_put(group, "labels", json_object());
    json_put_text(labels, "role", role);
    json_put_text(labels, "host", info->host);
    json_array_append_new(groups, group);
}

/* A standby lists none, since after an error Prometheus would keep the list of its time as lead. */
json_t *view_targets(Lead *lead) {
    Status status = {0};
    if (lead)
        lead_status(lead, &status);
    json_t *groups = json_array();
    for (size_t i = 0; i < status.shard_count; i++) {
        const NodeInfo *info = &status.shards[i].info;
        add_target(groups, info, info->id == LEAD_NODE ? "lead" : "shard");
    }
    for (size_t i = 0; i < status.gateway_count; i++)
        add_target(groups, &status.gateways[i].info, "gateway");
    for (size_t i = 0; i < status.standby_count; i++)
        add_target(groups, &status.standbys[i].info, "lead");
    return groups;
}

#include "deploy/cli/server_settings.h"

#include "common/valleys/valleys.h"
#include "shard/data/score_store.h"

#define FIELD(name) offsetof(ServerSettings, name)

enum {
    LEADS = FOR_UP | FOR_LEAD,
    SHARDS = LEADS | FOR_JOINER,
    GATEWAYS = FOR_UP | FOR_GATEWAY,
    SERVERS = SHARDS | FOR_GATEWAY,
    PRIVILEGED = FOR_DRAIN | FOR_BACKUP | FOR_HOST,
};

static const Setting table[] = {
    {"shards", SETTING_NUMBER, FIELD(shards), "N", "1", "Shard processes, the lead among them", 1,
     SHARDS_MAX, FOR_UP},
    {"gateways", SETTING_NUMBER, FIELD(gateways), "N", "1",
     "Gateway processes, on consecutive ports", 1, GATEWAYS_MAX, FOR_UP},
    {"lan", SETTING_SWITCH, FIELD(lan), .help = "Let in players from the local network",
     .commands = FOR_UP},
    {"lead", SETTING_SWITCH, FIELD(lead), .help = "Be the lead, which every other process joins",
     .commands = FOR_LEAD},
    {"join", SETTING_ADDRESS, FIELD(join), "HOST:PORT", .help = "The lead's cluster address",
     .commands = FOR_JOINER | FOR_GATEWAY},
    {"listen", SETTING_ADDRESS, FIELD(listen), "HOST:PORT", "127.0.0.1:8080",
     "Where players connect", .commands = GATEWAYS},
    {"origin", SETTING_TEXTS, FIELD(door.origins), "URL",
     .help = "Another site whose pages may connect, or * for any", .commands = GATEWAYS},
    {"trusted-proxy", SETTING_TEXTS, FIELD(door.trusted_proxies), "CIDR",
     .help = "Believe X-Forwarded-For from these addresses", .commands = GATEWAYS},
    {"limit-exempt", SETTING_TEXTS, FIELD(door.exempt), "CIDR",
     .help = "Addresses that the limits by address skip", .commands = GATEWAYS},
    {"max-per-address", SETTING_NUMBER, FIELD(door.per_address), "N", "500",
     "Connections from one address to one gateway", 1, UINT32_MAX, GATEWAYS},
    {"max-connect-rate", SETTING_NUMBER, FIELD(door.per_address_per_s), "N", "100",
     "New connections a second from one address to one gateway", 1, 1000000, GATEWAYS},
    {"max-watchers", SETTING_NUMBER, FIELD(max_watchers), "N", "1000",
     "Connections without a seat, on one gateway", 0, SEATS_MAX, GATEWAYS},
    {"monitor", SETTING_ADDRESS, FIELD(monitor), "HOST:PORT", "127.0.0.1:0",
     "Where this process serves /healthz, /readyz and /metrics", .commands = SERVERS},
    {"cluster", SETTING_ADDRESS, FIELD(cluster), "HOST:PORT",
     .help = "Where other processes connect (default " DEFAULT_CLUSTER " in the lead, and a free "
             "port on the route to the lead in other shards)",
     .commands = SHARDS},
    {"advertise", SETTING_TEXT, FIELD(advertise), "HOST[:PORT]",
     .help = "What other processes should dial, if not the cluster address",
     .commands = FOR_JOINER},
    {"admin", SETTING_ADDRESS, FIELD(admin), "HOST:PORT", "127.0.0.1:7401",
     "The lead's admin address", .commands = LEADS | FOR_OPERATOR},
    {"data", SETTING_TEXT, FIELD(data), "DIR", DEFAULT_DATA, "The lead's data directory",
     .commands = SERVERS | PRIVILEGED | FOR_RESTORE},
    {"data", SETTING_TEXT, FIELD(data), "DIR",
     .help = "Read this data directory, and do not ask the lead", .commands = FOR_SCORES},
    {"data-cap", SETTING_NUMBER, FIELD(data_cap_mb), "MB", "2000",
     "The oldest journals and checkpoints are removed to stay under this", 1, UINT32_MAX, LEADS},
    {"secret-file", SETTING_TEXT, FIELD(secret_file), "FILE",
     .help = "The cluster's secret (default DIR/secret, which the lead makes)",
     .commands = SERVERS | PRIVILEGED},
    {"valley", SETTING_TEXT, FIELD(valley), "NAME|FILE", "arena", "A built-in valley, or your own",
     .commands = LEADS},
    {"size", SETTING_NUMBER, FIELD(size_m), "METRES", NULL,
     "Grow the valley to this width, with folds to match; 2816 suits --max-players 10000",
     (uint64_t)2 * CHUNK_M, VALLEY_MAX_M, LEADS},
    {"seed", SETTING_NUMBER, FIELD(seed), "N", "1", "Decides the map and the flocks", 0, UINT32_MAX,
     LEADS},
    {"day", SETTING_DURATION, FIELD(day), "TIME", "10m", "From one dawn to the next", SECONDS(1),
     SECONDS(24 * 3600), LEADS},
    {"sheep", SETTING_NUMBER, FIELD(sheep), "N",
     .help = "Keep this many sheep loose, for a load test", .most = SHEEP_MAX, .commands = LEADS},
    {"max-players", SETTING_NUMBER, FIELD(max_players), "N", "2000", "Seats in the whole valley", 1,
     SEATS_MAX, LEADS},
    {"house-dogs", SETTING_NUMBER, FIELD(house_dogs), "N", "0",
     "Fill the valley up to this many dogs; they give way to players", 0, SEATS_MAX, LEADS},
    {"house-skill", SETTING_CHOICE, FIELD(house.skill), "sharp|fair|easy|mixed", "mixed",
     "How well the house dogs play", .commands = LEADS},
    {"house-raiders", SETTING_NUMBER, FIELD(house.raiders_percent), "PERCENT", "50",
     "How many of the house dogs raid other flocks", 0, 100, LEADS},
    {"start-held", SETTING_SWITCH, FIELD(start_held),
     .help = "A new valley waits, without sheep, for `hirsel start`", .commands = LEADS},
    {"join-code", SETTING_TEXT, FIELD(join_code), "CODE",
     .help = "What a player must type to get a seat", .commands = LEADS},
    {"grace", SETTING_DURATION, FIELD(grace), "TIME", "60s",
     "How long a seat outlives its connection", 0, SECONDS(3600), LEADS},
    {"simd", SETTING_CHOICE, FIELD(simd), SIMD_CHOICES, "auto",
     "Which build of the step runs; all give the same valley", .commands = SHARDS},
    {"log-level", SETTING_CHOICE, FIELD(log_level), "debug|info|warning|error", "info",
     "The least that is logged", .commands = SERVERS},
    {"log-format", SETTING_CHOICE, FIELD(log_format), "text|json", "text",
     "Of each line in the log", .commands = SERVERS},
    {"check-config", SETTING_SWITCH, FIELD(check_config),
     .help = "Check the settings and the valley, and start nothing", .commands = SERVERS},
    {"days", SETTING_NUMBER, FIELD(days), "N", "20", "How many of the latest days to show", 0,
     SCORES_DAYS_MAX, FOR_SCORES},
    {"id", SETTING_OPERANDS, FIELD(operands), "ID",
     .help = "The shard, as `hirsel status` lists it", .commands = FOR_DRAIN},
    {"file", SETTING_OPERANDS, FIELD(operands), "FILE", .help = "The backup",
     .commands = FOR_BACKUP | FOR_RESTORE},
    {"after-day", SETTING_SWITCH, FIELD(host.after_day), .help = "Let the day run to its end first",
     .commands = FOR_HOLD},
    {"countdown", SETTING_DURATION, FIELD(host.countdown), "TIME", "10s", "Until the day starts", 0,
     SECONDS(3600), FOR_START},
    {"length", SETTING_DURATION, FIELD(host.length), "TIME", NULL,
     "Of this day (default the lead's --day)", SECONDS(1), SECONDS(24 * 3600), FOR_START},
    {"then-hold", SETTING_SWITCH, FIELD(host.hold), .help = "Hold the valley when this day ends",
     .commands = FOR_START},
    {"hold", SETTING_SWITCH, FIELD(host.hold), .help = "Hold the valley, and start no new day",
     .commands = FOR_END},
    {"for", SETTING_DURATION, FIELD(host.lasting), "TIME", "2m", "How long it stays up", SECONDS(1),
     SECONDS(24 * 3600), FOR_ANNOUNCE},
    {"clear", SETTING_SWITCH, FIELD(host.clear), .help = "Remove the one that there is",
     .commands = FOR_ANNOUNCE | FOR_CODE},
    {"reason", SETTING_TEXT, FIELD(host.reason), "TEXT", .help = "What the player is told",
     .commands = FOR_KICK | FOR_BAN},
    {"from-day", SETTING_NUMBER, FIELD(host.day), "N", NULL, "A finished day, instead of today", 1,
     UINT32_MAX, FOR_STRIKE},
    {"table", SETTING_CHOICE, FIELD(host.table), "standings|days|incidents", "standings",
     "Which table is printed as CSV", .commands = FOR_EXPORT},
    {"days", SETTING_NUMBER, FIELD(days), "N", NULL, "Only the latest days, this many", 1,
     UINT32_MAX, FOR_EXPORT},
    {"text", SETTING_OPERANDS, FIELD(operands), "TEXT", .help = "One line",
     .commands = FOR_ANNOUNCE},
    {"code", SETTING_OPERANDS, FIELD(operands), "CODE", .help = "The new code",
     .commands = FOR_CODE},
    {"player", SETTING_OPERANDS, FIELD(operands), "PLAYER",
     .help = "A seat or an identity, as `hirsel players` lists them",
     .commands = FOR_KICK | FOR_STRIKE},
    {"player", SETTING_OPERANDS, FIELD(operands), "PLAYER NAME",
     .help = "A seat or an identity, and the new name", .commands = FOR_RENAME},
    {"who", SETTING_OPERANDS, FIELD(operands), "WHO",
     .help = "A seat, an identity, an address or a CIDR range", .commands = FOR_BAN},
    {"who", SETTING_OPERANDS, FIELD(operands), "WHO",
     .help = "An identity, address or range, as `hirsel bans` lists it", .commands = FOR_UNBAN},
    {"word", SETTING_OPERANDS, FIELD(operands), "WORD...", .help = "The words",
     .commands = FOR_WORDS},
    {"json", SETTING_SWITCH, FIELD(json), .help = "Print one JSON object",
     .commands = FOR_OPERATOR},
};

Usage server_usage(const char *command, unsigned bits, const char *about) {
    return (Usage){command, about, table, COUNT_OF(table), bits, .layered = true};
}

static uint32_t ticks_in(Micros time) {
    return (uint32_t)(time * TICKS_PER_S / SECONDS(1));
}

bool server_lead_config(const ServerSettings *settings, LeadConfig *config, Problem *problem) {
    *config = (LeadConfig){
        .seed = settings->seed,
        .day_ticks = ticks_in(settings->day),
        .max_players = settings->max_players,
        .house_dogs = settings->house_dogs,
        .house = settings->house,
        .starts_held = settings->start_held,
        .grace_ticks = ticks_in(settings->grace),
        .data_cap_bytes = (uint64_t)settings->data_cap_mb * 1000000,
    };
    const char *code = settings->join_code ? settings->join_code : "";
    if (!code_is_fit(code))
        return FAIL(problem, "--join-code must be %d to %d bytes long", CODE_LEAST,
                    CODE_CAPACITY - 1);
    text_copy(config->join_code, sizeof config->join_code, code);
    if (!valley_load(settings->valley, &config->valley, problem->text, sizeof problem->text))
        return false;
    if (settings->size_m)
        valley_resize(&config->valley, (float)settings->size_m);
    if (settings->sheep)
        config->valley.supply.keep_loose = settings->sheep;
    const char *fault = valley_fault(&config->valley);
    if (fault && settings->size_m)
        return FAIL(problem, "the valley %s cannot be played at --size %u: %s", settings->valley,
                    settings->size_m, fault);
    return !fault || FAIL(problem, "the valley %s cannot be played: %s", settings->valley, fault);
}

Address server_default_cluster(void) {
    Address address;
    REQUIRE(address_parse(DEFAULT_CLUSTER, &address, &(Problem){""}));
    return address;
}

const char *server_secret_path(const ServerSettings *settings, char room[PATH_MAX]) {
    if (settings->secret_file)
        return settings->secret_file;
    (void)snprintf(room, PATH_MAX, "%s/secret", settings->data);
    return room;
}

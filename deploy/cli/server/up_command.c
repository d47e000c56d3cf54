/* `hirsel up`: plans a cluster on this machine, and hands it to the supervisor. */
#include "deploy/cli/commands.h"
#include "deploy/cli/server/config_check.h"
#include "deploy/cli/server/server_config.h"
#include "deploy/cli/server/supervisor.h"
#include "deploy/cli/server/up_valleys.h"
#include "deploy/cli/valley_set.h"

#include <uv.h>

/* Players are sent away first, and the lead goes last, holding the whole valley. */
enum { STOP_GATEWAYS, STOP_SHARDS, STOP_LEAD };

/* The valley waits for a frozen lead, but goes on without anything else, which may yet wake. */
enum { LEAD_SILENCE_MS = 3000 };

typedef struct {
    Usage usage;
    ServerSettings settings;
    Address listens[GATEWAYS_MAX];
    ChildPlans plans;
} ClusterPlan;

/* Before anything starts, so that a taken port is the only thing said. */
static bool check_ports(ClusterPlan *cluster, Error *error) {
    ServerSettings *settings = &cluster->settings;
    for (uint32_t i = 0; i < settings->gateways; i++) {
        Address *listen = &cluster->listens[i];
        *listen = settings->listen;
        listen->port += listen->port ? i : 0;
        if (!address_try(listen, error))
            return FAIL(error, "%s; choose another with --listen", error->text);
    }
    if (!address_try(&settings->cluster, error))
        return FAIL(error, "%s; choose another with --cluster", error->text);
    return address_try(&settings->admin.items[0], error) ||
           FAIL(error, "%s; choose another with --admin", error->text);
}

static ChildPlan *plan_child(ClusterPlan *cluster, const char *command, unsigned role,
                             const ServerSettings *settings) {
    ChildPlan *child = LIST_PUSH(&cluster->plans);
    *child = (ChildPlan){.silence_ms = SUPERVISOR_SILENCE_MS};
    arguments_add(&child->arguments, "%s", command);
    Address lead = address_dialable(cluster->settings.cluster);
    if (role == FOR_LEAD)
        arguments_add(&child->arguments, "--lead");
    else
        arguments_add(&child->arguments, "--join=%s", address_text(&lead).text);
    usage_forward(&cluster->usage, role, settings, &child->arguments);
    return child;
}

static uint32_t most_shards(void) {
    return MIN(uv_available_parallelism(), (unsigned)SHARDS_MAX);
}

static void plan_cluster(ClusterPlan *cluster) {
    ServerSettings settings = cluster->settings;
    settings.monitor.port = 0; /* the one given is the supervisor's */
    settings.join_code = NULL; /* every user can read a command line */
    ChildPlan *child = plan_child(cluster, "shard", FOR_LEAD, &settings);
    /* Even the default, once it is given, keeps the seats from following the size. */
    if (settings.max_players == DEFAULT_MAX_PLAYERS &&
        usage_source(&cluster->usage, "max-players") != SOURCE_DEFAULT)
        arguments_add(&child->arguments, "--max-players=%u", settings.max_players);
    if (cluster->settings.join_code)
        arguments_add(&child->variables, "HIRSEL_JOIN_CODE=%s", cluster->settings.join_code);
    text_copy(child->name, sizeof child->name, "the lead");
    child->silence_ms = LEAD_SILENCE_MS;
    child->stop_order = STOP_LEAD;

    settings.cluster.port = 0;
    uint32_t shards = settings.shards ? settings.shards : most_shards();
    for (uint32_t i = 1; i < shards; i++) {
        child = plan_child(cluster, "shard", FOR_JOINER, &settings);
        text_copy(child->name, sizeof child->name, "a shard");
        child->may_retire = true;
        child->spare = settings.shards == 0;
        child->stop_order = STOP_SHARDS;
    }
    for (uint32_t i = 0; i < settings.gateways; i++) {
        settings.listen = cluster->listens[i];
        child = plan_child(cluster, "gateway", FOR_GATEWAY, &settings);
        (void)snprintf(child->name, sizeof child->name, "the gateway on port %u",
                       settings.listen.port);
        child->stop_order = STOP_GATEWAYS;
    }
}

static void print_addresses(void *context) {
    const ClusterPlan *cluster = context;
    const ServerSettings *settings = &cluster->settings;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    REQUIRE(out != NULL);
    uint32_t shards = settings->shards ? settings->shards : most_shards();
    (void)fprintf(out, "\nThe valley is open, on %s%u shard%s. Ctrl-C stops it.\n",
                  settings->shards ? "" : "up to ", shards, shards == 1 ? "" : "s");
    for (uint32_t i = 0; i < settings->gateways; i++) {
        Address lan = cluster->listens[i], local = address_dialable(lan);
        (void)fprintf(out, "  Address:  http://%s/\n", address_text(&local).text);
        if (address_is_wildcard(&lan) && address_find_lan(&lan))
            (void)fprintf(out, "  Network:  http://%s/\n", address_text(&lan).text);
    }
    Address first = address_dialable(cluster->listens[0]),
            admin = address_dialable(settings->admin.items[0]);
    (void)fprintf(out, "  Status:   %s status --admin %s\n", program_invocation_name,
                  address_text(&admin).text);
    (void)fprintf(out, "  Bots:     %s loadtest ws://%s/ws --bots 100\n\n", program_invocation_name,
                  address_text(&first).text);
    REQUIRE(fclose(out) == 0);
    log_announce(text);
    free(text);
}

/* --lan widens a loopback address, unless that was given by a stronger source. */
static void open_to_lan(const Usage *usage, ServerSettings *settings) {
    const char *host = settings->listen.host;
    Ip ip;
    bool is_loopback =
        ip_parse(host, strlen(host), &ip) ? ip_is_loopback(ip) : strcasecmp(host, "localhost") == 0;
    if (settings->lan && usage_source(usage, "listen") < usage_source(usage, "lan")) {
        log_line(LOG_WARNING, "ignoring_lan_since_listen_was_given",
                 "ignoring lan, since listen was given as %s",
                 address_text(&settings->listen).text);
        settings->lan = false;
    }
    if (!settings->lan || !is_loopback)
        return;
    Address lan = {.host = "::"};
    bool only_ipv6 = address_find_lan(&lan) && strchr(lan.host, ':');
    text_copy(settings->listen.host, sizeof settings->listen.host, only_ipv6 ? "::" : "0.0.0.0");
}

static bool check_settings(const Usage *usage, ServerSettings *settings, LeadConfig *lead,
                           Error *error) {
    if (!valley_set_narrow(usage, settings, error))
        return false;
    if (!settings->cluster.host[0])
        settings->cluster = server_default_cluster();
    if (settings->listen.port + settings->gateways - 1 > UINT16_MAX)
        return FAIL(error, "there are not %u ports from %u up", settings->gateways,
                    settings->listen.port);
    return server_config_for_lead(usage, settings, lead, error);
}

int up_command(int argc, char **argv) {
    static const char about[] =
        "Starts a cluster on this machine, restarts any process of it that\n"
        "dies, and stops them all on SIGINT or SIGTERM.";
    ClusterPlan cluster = {0};
    ServerSettings *settings = &cluster.settings;
    cluster.usage = server_config_read(FOR_UP, about, argc, argv, settings);
    server_config_start_log(&cluster.usage, settings, "up");
    open_to_lan(&cluster.usage, settings);
    addresses_keep_own(&settings->admin);
    if (settings->valleys.count > 0 && !settings->only)
        return up_valleys(&cluster.usage, settings, argc, argv);

    Error error;
    LeadConfig lead;
    bool usable = check_settings(&cluster.usage, settings, &lead, &error);
    if (usable && settings->check_config)
        return config_check(&cluster.usage, FOR_UP, settings, &lead);
    if (!usable || !check_ports(&cluster, &error))
        return FAIL_WITH(usable ? EXIT_FAILURE : EXIT_USAGE, "%s", error.text);

    plan_cluster(&cluster);
    int status = supervisor_run(&(SupervisorConfig){cluster.plans.items, cluster.plans.count,
                                                    print_addresses, &cluster, settings->monitor});
    child_plans_free(&cluster.plans);
    return status;
}

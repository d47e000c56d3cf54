/* `hirsel shard` and `hirsel gateway`: one process of a cluster each. */
#include "common/cluster/secret.h"
#include "common/config/valley_files.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/server/config_check.h"
#include "deploy/cli/server/server_config.h"
#include "gateway/shell.h"
#include "shard/shell.h"

/* A file or an environment that serves every command gives both --lead and --join.
 * The stronger source says which is meant for this shard. */
static void choose_role(const Usage *usage, ServerSettings *settings) {
    SettingSource lead = usage_source(usage, "lead"), join = usage_source(usage, "join");
    if (settings->lead && lead < join)
        settings->join.count = 0;
    else if (join != SOURCE_NONE && join < lead)
        settings->lead = false;
    for (size_t i = 0; !settings->lead && i < settings->join.count; i++) {
        const Address *joined = &settings->join.items[i];
        if (settings->cluster.port == joined->port &&
            strcmp(settings->cluster.host, joined->host) == 0)
            settings->cluster = (Address){0};
    }
}

static bool check_shard(const Usage *usage, const ServerSettings *settings, LeadConfig *lead,
                        Error *error) {
    if (settings->lead == (settings->join.count > 0))
        return FAIL(error, "a shard needs either --lead or --join HOST:PORT, and not both");
    if (settings->lead && record_is_configured(&settings->record) &&
        !record_config_check(&settings->record, error))
        return false;
    return !settings->lead || server_config_for_lead(usage, settings, lead, error);
}

int shard_command(int argc, char **argv) {
    static const char about[] =
        "Runs one shard: the lead with --lead, or one more with --join. The valley's\n"
        "settings are the lead's alone. On SIGTERM a shard gives its ground away and exits.";
    ServerSettings settings = {0};
    Usage usage = server_config_read(FOR_LEAD | FOR_JOINER, about, argc, argv, &settings);
    choose_role(&usage, &settings);
    if (settings.lead)
        addresses_keep_own(&settings.admin);
    server_config_start_log(&usage, &settings, settings.lead ? "lead" : "shard");
    LeadConfig lead;
    Error error;
    if (!check_shard(&usage, &settings, &lead, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    addresses_put_found_first(&settings.join);
    if (!settings.cluster.host[0])
        settings.cluster =
            settings.lead ? server_default_cluster() : address_towards(&settings.join.items[0]);
    if (settings.check_config && settings.lead)
        return config_check(&usage, FOR_LEAD, &settings, &lead);
    if (settings.check_config) {
        usage.scope = FOR_JOINER;
        return config_check(&usage, FOR_JOINER, &settings, NULL);
    }

    char secret_path[PATH_MAX];
    return shard_shell_run(&(ShardShellConfig){
        .lead = settings.lead ? &lead : NULL,
        .record = settings.record,
        .join = settings.join,
        .cluster = settings.cluster,
        .advertise = settings.advertise,
        .secret_path = server_secret_path(&settings, secret_path),
        .makes_secret = !settings.secret_file,
        .data = settings.data,
        .valley_file = valley_is_built_in(settings.valley) ? NULL : settings.valley,
        .admin = settings.admin.items[0],
        .monitor = settings.monitor,
        .simd = settings.simd,
    });
}

int gateway_command(int argc, char **argv) {
    static const char about[] =
        "Runs one gateway, which holds players' connections. On SIGTERM it\n"
        "tells them to resume at another, and exits.";
    ServerSettings settings = {0};
    Usage usage = server_config_read(FOR_GATEWAY, about, argc, argv, &settings);
    server_config_start_log(&usage, &settings, "gateway");
    if (settings.join.count == 0)
        return FAIL_WITH(EXIT_USAGE,
                         "a gateway needs --join HOST:PORT, such as --join " DEFAULT_CLUSTER);
    Error error;
    if (settings.gateway_key_file &&
        !secret_read_gateway_key(settings.gateway_key_file, &(Secret){0}, &error))
        return FAIL_WITH(EXIT_USAGE, "--gateway-key-file: %s", error.text);
    if (settings.check_config)
        return config_check(&usage, FOR_GATEWAY, &settings, NULL);
    addresses_put_found_first(&settings.join);

    SiteLink lobby = {0};
    REQUIRE(!settings.lobby || site_link_parse(settings.lobby, &lobby, &error));
    char secret_path[PATH_MAX];
    return gateway_shell_run(&(GatewayShellConfig){
        .join = settings.join,
        .listen = settings.listen,
        .monitor = settings.monitor,
        .address_limits = settings.address_limits,
        .watchers_most = settings.max_watchers,
        .path = settings.path,
        .lobby = lobby,
        .secret_path = server_secret_path(&settings, secret_path),
    });
}

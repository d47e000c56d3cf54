#include "shard/shell.h"

#include "common/cluster/mesh_shell.h"
#include "common/observe/monitor.h"
#include "common/os/clock.h"
#include "common/os/log.h"
#include "common/text/counted.h"
#include "shard/admin/routes.h"
#include "shard/disk_io/query_reader.h"
#include "shard/lead/lead_state.h"
#include "shard/shard_metrics.h"

typedef struct {
    MeshShell mesh;
    Node *node;
    HttpServer *admin, *monitor_server;
    Monitor monitor;
    Micros busy;
    IoWorker *io_worker;
    SeatViews *seat_views;
    QueryReader query_reader;
    RecordStore *record;
    LeadConfig lead;
    bool announced;
} Shell;

/* The lead is ready as soon as it can be joined, since no other process is ready before that. */
static const char *unready(void *context) {
    Shell *shell = context;
    if (shell->mesh.draining)
        return "Stopping.\n";
    if (shell->node->candidate && !shell->node->lead)
        return candidate_in_sync(shell->node->candidate) ? NULL : "A standby, and not in sync.\n";
    return mesh_self(shell->node->mesh)->id != 0 ? NULL : "Not joined to the lead.\n";
}

static void measure(void *context, Metrics *metrics) {
    Shell *shell = context;
    shard_metrics_measure(shell->node, metrics);
    metrics_put(metrics, METRIC_COUNTER, "hirsel_shard_busy_seconds_total",
                "Time that this shard's one thread has spent at work.", (double)shell->busy / 1e6);
}

static void on_admin_request(void *context, HttpRequest *request) {
    Shell *shell = context;
    if (!monitor_answer(&shell->monitor, request))
        admin_answer(&(Admin){shell->node->lead, shell->node->candidate, shell->io_worker,
                              shell->seat_views, &shell->mesh.secret},
                     request);
}

static void on_record_effect(void *context, Span bytes) {
    Shell *shell = context;
    RecordValue swap;
    if (candidate_request(bytes, &swap))
        record_store_swap(shell->record, swap.version, swap.text);
    else
        record_store_read(shell->record);
}

static void on_record_answer(void *context, const RecordAnswer *answer) {
    Shell *shell = context;
    candidate_answer(shell->node->candidate, answer);
    io_worker_poll(shell->io_worker);
}

static bool prepare_lead(Shell *shell, const ShardShellConfig *config, Address *admin,
                         Error *error) {
    shell->lead = *config->lead;
    shell->lead.unix_ms = clock_unix_ms;
    shell->lead.candidate = record_is_configured(&config->record);
    if (shell->lead.candidate) {
        shell->record =
            record_store_start(&shell->mesh.loop, &config->record, on_record_answer, shell, error);
        if (!shell->record)
            return false;
    }
    shell->io_worker =
        io_worker_open(&shell->mesh.loop, config->data, config->valley_file, &shell->lead, error);
    if (!shell->io_worker || (config->makes_secret && !secret_make(config->secret_path, error)) ||
        !secret_read(config->secret_path, &shell->mesh.secret, error))
        return false;
    lead_config_suit(&shell->lead, shell->lead.recovery);
    shell->admin = http_server_start(&shell->mesh.loop, admin, on_admin_request, shell, error);
    return shell->admin != NULL;
}

/* Where peers should dial a shard that listens on `cluster`. */
static Address advertised(const char *advertise, Address cluster, const char *hostname) {
    Address told;
    if (advertise)
        return address_parse_or_host(advertise, cluster.port, &told, &(Error){""}) ? told : cluster;
    if (address_is_wildcard(&cluster) && !address_find_lan(&cluster))
        text_copy(cluster.host, sizeof cluster.host, hostname);
    return cluster;
}

static void introduce_lead(const LeadConfig *lead, Address cluster, Address admin) {
    game_tools[lead->game.id]->check_room(&lead->game, lead->max_players);
    ValleyInfo valley = game_tools[lead->game.id]->describe(&lead->game);
    log_line(LOG_INFO, "valley_m_fold_seats_seed_cluster",
             "valley %s, %.0f m, %s, %s, seed %u; cluster on %s, admin on %s", valley.name,
             valley.size_m, valley.goals, counted(lead->max_players, "seats").text, lead->seed,
             address_text(&cluster).text, address_text(&admin).text);
}

static bool start(Shell *shell, const ShardShellConfig *config, Error *error) {
    Address cluster = config->cluster, admin = config->admin, monitor = config->monitor;
    if (config->lead && !prepare_lead(shell, config, &admin, error))
        return false;
    if (!links_listen(shell->mesh.links, &cluster, error))
        return false;
    shell->monitor = (Monitor){shell, unready, measure};
    shell->monitor_server = monitor_start(&shell->monitor, &shell->mesh.loop, &monitor, error);
    if (!shell->monitor_server)
        return FAIL(error, "%s; choose another with --monitor", error->text);

    NodeConfig node = {.mesh = mesh_shell_config(),
                       .lead = config->lead ? &shell->lead : NULL,
                       .simd = config->simd};
    Address own = advertised(config->advertise, cluster, node.mesh.host);
    text_copy(node.mesh.address, sizeof node.mesh.address, address_text(&own).text);
    text_copy(node.mesh.monitor, sizeof node.mesh.monitor,
              monitor_published(monitor, config->lead ? &own : &config->join.items[0]).text);
    if (config->lead)
        introduce_lead(&shell->lead, cluster, admin);
    else
        text_copy(node.mesh.lead, sizeof node.mesh.lead, address_text(&config->join.items[0]).text);
    if (address_is_wildcard(&admin))
        text_copy(admin.host, sizeof admin.host, own.host);
    text_copy(shell->lead.admin, sizeof shell->lead.admin, address_text(&admin).text);
    shell->node = node_create(&node);
    if (shell->io_worker) {
        io_worker_serve(shell->io_worker, shell->node);
        shell->seat_views = seat_views_start(&shell->mesh.loop, shell->node, shell->io_worker);
        shell->query_reader =
            (QueryReader){config->data, worker_start(&shell->mesh.loop), .mesh = shell->node->mesh};
    }
    return true;
}

static void on_drain(void *context) {
    Shell *shell = context;
    node_drain(shell->node);
}

static void on_stop(void *context) {
    Shell *shell = context;
    if (shell->admin)
        http_server_stop(shell->admin);
    if (shell->monitor_server)
        http_server_stop(shell->monitor_server);
    shell->admin = shell->monitor_server = NULL;
    if (shell->seat_views)
        seat_views_stop(shell->seat_views);
    shell->query_reader.stopping = true;
    if (shell->record)
        record_store_stop(shell->record);
    if (shell->io_worker)
        io_worker_retire(shell->io_worker);
}

static void on_disk_effect(void *context, unsigned operation, Span bytes) {
    Shell *shell = context;
    io_worker_post(shell->io_worker, operation, bytes);
}

static void on_query_effect(void *context, NodeId gateway, Span bytes) {
    Shell *shell = context;
    if (shell->node->lead)
        query_reader_add(&shell->query_reader, shell->node->lead->moderation, gateway, bytes);
}

static void on_polled(void *context) {
    Shell *shell = context;
    if (shell->io_worker)
        io_worker_poll(shell->io_worker);
    if (!shell->announced && (shell->record || mesh_self(shell->node->mesh)->id != 0)) {
        shell->announced = true;
        process_notify("READY=1");
    }
}

static void on_worked(void *context, Micros cpu, Micros wall) {
    Shell *shell = context;
    shell->busy += wall;
    shard_note_cost(shell->node->shard, cpu, wall);
}

static int run_once(const ShardShellConfig *config) {
    Shell shell = {0};
    MeshShellHooks hooks = {&shell,
                            on_drain,
                            on_stop,
                            .disk_effect = on_disk_effect,
                            .record_effect = on_record_effect,
                            .query_effect = on_query_effect,
                            .polled = on_polled,
                            .worked = on_worked};
    mesh_shell_open(&shell.mesh, config->secret_path, &config->join);

    Error error;
    int status = EXIT_FAILURE;
    if (start(&shell, config, &error)) {
        status = mesh_shell_run(&shell.mesh, shell.node->mesh, hooks);
        node_destroy(shell.node);
    } else {
        complain("%s", error.text);
        on_stop(&shell);
    }
    mesh_shell_close(&shell.mesh);
    if (shell.query_reader.worker)
        worker_free(shell.query_reader.worker);
    if (shell.io_worker)
        io_worker_close(shell.io_worker);
    if (shell.seat_views)
        seat_views_free(shell.seat_views);
    if (shell.record)
        record_store_free(shell.record);
    return status == EXIT_DEPOSED && shell.mesh.draining ? EXIT_SUCCESS : status;
}

/* A deposed lead starts again from its disk, and so forgets all that was never acknowledged. */
int shard_shell_run(const ShardShellConfig *config) {
    int status = EXIT_DEPOSED;
    while (status == EXIT_DEPOSED)
        status = run_once(config);
    return status;
}

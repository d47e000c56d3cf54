#include "common/cluster/mesh_shell.h"

#include "common/cluster/mesh_admission.h"
#include "common/os/clock.h"
#include "common/os/log.h"

#include <sodium.h>
#include <unistd.h>

/* A core that is always behind must still let the loop hear links, players and signals. */
#define TURN_MAX MILLISECONDS(2)
#define WATCHDOG_GAP MILLISECONDS(250)

static void exit_soon(MeshShell *shell, int status) {
    if (!shell->exiting)
        shell->status = status;
    shell->exiting = true;
}

static Micros begin_work(MeshShell *shell) {
    Micros now = clock_now();
    if (shell->hooks.worked && !shell->work_began) {
        shell->work_began = now;
        shell->work_began_cpu_ns = clock_thread_cpu_ns();
    }
    return now;
}

static void end_work(MeshShell *shell) {
    if (!shell->work_began)
        return;
    shell->hooks.worked(shell->hooks.context,
                        (clock_thread_cpu_ns() - shell->work_began_cpu_ns) / 1000,
                        clock_now() - shell->work_began);
    shell->work_began = 0;
}

static void dial(MeshShell *shell, LinkId link, const char *address) {
    if (shell->ever_linked ||
        secret_read_any(shell->secret_path, &shell->secret, &shell->secret_error))
        links_dial(shell->links, link, address);
    else {
        error_set(&shell->secret_error, "%s (see --secret-file)", shell->secret_error.text);
        links_fail_dial(shell->links, link, shell->secret_error.text);
    }
}

static bool sends_to_player(const Outbox *outbox, size_t index, uint32_t connection) {
    return index < outbox->effects.count &&
           outbox->effects.items[index].kind == EFFECT_PLAYER_SEND &&
           outbox->effects.items[index].to == connection;
}

static void run_effect(MeshShell *shell, Outbox *outbox, size_t index) {
    Effect effect = outbox->effects.items[index];
    Span bytes = outbox_bytes(outbox, index);
    switch (effect.kind) {
    case EFFECT_DIAL:
        dial(shell, effect.to, (const char *)bytes.data);
        break;
    case EFFECT_SEND:
        links_send(shell->links, effect.to, bytes);
        break;
    case EFFECT_HANG_UP:
        links_hang_up(shell->links, effect.to);
        break;
    case EFFECT_PLAYER_SEND:
    case EFFECT_PLAYER_CLOSE:
        shell->hooks.player_effect(shell->hooks.context, effect.kind, effect.to, bytes,
                                   sends_to_player(outbox, index + 1, effect.to));
        break;
    case EFFECT_DISK:
        shell->hooks.disk_effect(shell->hooks.context, effect.to, bytes);
        break;
    case EFFECT_RECORD:
        shell->hooks.record_effect(shell->hooks.context, bytes);
        break;
    case EFFECT_QUERY:
        shell->hooks.query_effect(shell->hooks.context, effect.to, bytes);
        break;
    case EFFECT_LOG:
        log_effect((LogLevel)effect.to, bytes);
        break;
    case EFFECT_EXIT:
        exit_soon(shell, (int)effect.to);
        break;
    }
}

void mesh_shell_run_effects(MeshShell *shell) {
    Outbox *outbox = mesh_outbox(shell->mesh);
    if (outbox->effects.count == 0)
        return;
    for (size_t i = 0; i < outbox->effects.count; i++)
        run_effect(shell, outbox, i);
    outbox_clear(outbox);
    links_flush(shell->links);
}

static LinkId on_accepted(void *context, bool gateway_only) {
    MeshShell *shell = context;
    LinkId link = mesh_accept(shell->mesh, begin_work(shell));
    if (gateway_only)
        mesh_limit_to_gateway(shell->mesh, link);
    return link;
}

static void on_up(void *context, LinkId link) {
    MeshShell *shell = context;
    shell->ever_linked = true;
    mesh_link_up(shell->mesh, link, begin_work(shell));
    mesh_shell_run_effects(shell);
}

static void on_message(void *context, LinkId link, Span message) {
    MeshShell *shell = context;
    mesh_receive(shell->mesh, link, message, begin_work(shell));
    mesh_shell_run_effects(shell);
}

/* A process that has never been let in gives up on a wrong secret or release. One that has may be
 * holding players. */
static void on_down(void *context, LinkId link, const char *why) {
    MeshShell *shell = context;
    if (!shell->ever_linked && strcmp(why, LINK_WRONG_SECRET) == 0) {
        complain("cannot join: %s; %s must %s the lead's", why, shell->secret_path,
                 shell->secret.gateway[0] ? "be made from" : "hold the same as");
        exit_soon(shell, EXIT_FAILURE);
        return;
    }
    if (!shell->ever_linked && strcmp(why, LINK_OLD_RELEASE) == 0)
        mesh_link_refused(shell->mesh, link, why);
    else
        mesh_link_down(shell->mesh, link, why, begin_work(shell));
    mesh_shell_run_effects(shell);
}

static void on_alarm(uv_timer_t *timer) {
    (void)timer; /* it has woken the loop, which polls before it waits again */
}

static void stop(MeshShell *shell) {
    uv_prepare_stop(&shell->before_waiting);
    uv_timer_stop(&shell->alarm);
    uv_timer_stop(&shell->drain_deadline);
    if (shell->lookup)
        lead_lookup_stop(shell->lookup);
    links_close(shell->links);
    shell->links = NULL;
    if (shell->hooks.stop)
        shell->hooks.stop(shell->hooks.context);
}

static void on_before_waiting(uv_prepare_t *handle) {
    MeshShell *shell = handle->data;
    Micros began = begin_work(shell), now = began, due = 0;
    while (due <= now && now < began + TURN_MAX && !shell->exiting) {
        due = mesh_poll(shell->mesh, clock_now());
        mesh_shell_run_effects(shell);
        now = clock_now();
    }
    end_work(shell);
    if (shell->exiting) {
        stop(shell);
        return;
    }
    if (shell->hooks.polled)
        shell->hooks.polled(shell->hooks.context);
    if (now >= shell->watchdog_due) {
        shell->watchdog_due = now + WATCHDOG_GAP;
        process_notify("WATCHDOG=1");
        log_sweep(now);
    }
    uv_update_time(&shell->loop);
    Micros wait = due > now ? MIN(due - now, SECONDS(1)) : 0;
    uv_timer_start(&shell->alarm, on_alarm, (wait + 999) / 1000, 0);
}

static void on_drain_deadline(uv_timer_t *timer) {
    log_line(LOG_WARNING, "stopping_though_not_drained_after_s",
             "stopping, though not drained after %d s", MESH_SHELL_DRAIN_MS / 1000);
    exit_soon(timer->data, EXIT_FAILURE);
}

static void on_stop_signal(void *context) {
    MeshShell *shell = context;
    if (shell->draining || shell->exiting) {
        exit_soon(shell, EXIT_SUCCESS);
        return;
    }
    shell->draining = true;
    uv_timer_start(&shell->drain_deadline, on_drain_deadline, MESH_SHELL_DRAIN_MS, 0);
    shell->hooks.drain(shell->hooks.context);
    mesh_shell_run_effects(shell);
}

void mesh_shell_open(MeshShell *shell, const char *secret_path, const Addresses *leads) {
    *shell = (MeshShell){.secret_path = secret_path, .leads = leads};
    randombytes_buf(&shell->secret, sizeof shell->secret); /* so nobody gets in before it is read */
    REQUIRE(uv_loop_init(&shell->loop) == 0);
    uv_prepare_init(&shell->loop, &shell->before_waiting);
    uv_timer_init(&shell->loop, &shell->alarm);
    uv_timer_init(&shell->loop, &shell->drain_deadline);
    shell->before_waiting.data = shell->drain_deadline.data = shell;
    shell->signals = (StopSignals){.stop = on_stop_signal, .context = shell};
    process_catch_stop(&shell->loop, &shell->signals);
    shell->links = links_create(&shell->loop, &shell->secret,
                                (LinkEvents){shell, on_accepted, on_up, on_message, on_down});
}

MeshConfig mesh_shell_config(void) {
    MeshConfig config = {.pid = (uint32_t)getpid()};
    if (gethostname(config.host, sizeof config.host - 1) != 0)
        text_copy(config.host, sizeof config.host, "unknown");
    while (config.boot == 0)
        randombytes_buf(&config.boot, sizeof config.boot);
    return config;
}

int mesh_shell_run(MeshShell *shell, Mesh *mesh, MeshShellHooks hooks) {
    shell->mesh = mesh;
    shell->hooks = hooks;
    if (shell->leads->count > 0)
        shell->lookup = lead_lookup_start(&shell->loop, shell->leads, mesh);
    uv_prepare_start(&shell->before_waiting, on_before_waiting);
    uv_run(&shell->loop, UV_RUN_DEFAULT);
    return shell->status;
}

void mesh_shell_close(MeshShell *shell) {
    shell->exiting = true;
    if (shell->links)
        stop(shell);
    uv_run(&shell->loop, UV_RUN_DEFAULT);
    process_close_loop(&shell->loop);
}

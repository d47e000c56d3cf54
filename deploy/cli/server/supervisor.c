#include "deploy/cli/server/supervisor.h"

#include "common/observe/monitor.h"
#include "common/os/clock.h"
#include "common/os/log.h"
#include "common/os/process.h"
#include "deploy/cli/server/autoscale.h"

#include <errno.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    STEADY_MS = 1000, /* a child that lived this long is started again at once */
    BACKOFF_LEAST_MS = 50,
    BACKOFF_MOST_MS = 2000,
    CHECK_MS = 250,
    BUSY_NS = 5000000, /* of CPU between checks; its links' threads use less while it hangs */
};

typedef struct Supervisor Supervisor;

typedef struct {
    Supervisor *supervisor;
    const ChildPlan *plan;
    uv_process_t *process; /* null while it is down */
    /* The socket that it reports to. One holds only ten notices, so a shared one loses some. */
    int notices;
    uv_poll_t notices_poll;
    Arguments environment;
    uv_timer_t restart;
    uint64_t started_ms, backoff_ms;
    unsigned silent_ms,
        idle_ms; /* counted in checks, so that time we slept through is not held against it */
    unsigned stopping_ms, stopping_idle_ms; /* likewise */
    uint64_t cpu_ns, recent_cpu_ns;         /* in all, and between the last two checks */
    bool heard, ready, asked_to_stop;
} Child;

struct Supervisor {
    const SupervisorConfig *config;
    uv_loop_t loop;
    LIST(Child) children;
    char executable[PATH_MAX];
    uv_timer_t check_timer;
    StopSignals signals;
    Monitor monitor;
    Address monitored_on;
    uint64_t restarts;
    Autoscale autoscale;
    uint64_t scaled_ms; /* when that was last asked */
    bool all_ready, stopping;
    int status;
};

void child_plans_free(ChildPlans *plans) {
    LIST_EACH (plan, plans) {
        arguments_free(&plan->arguments);
        arguments_free(&plan->variables);
    }
    LIST_FREE(plans);
}

static void kill_slow_child(Child *child) {
    log_line(LOG_WARNING, "killing_which_has_not_stopped", "killing %s, which has not stopped",
             child->plan->name);
    uv_process_kill(child->process, SIGKILL);
}

static void stop_next(Supervisor *supervisor) {
    int order = INT_MAX;
    LIST_EACH (child, &supervisor->children) {
        if (child->process)
            order = MIN(order, child->plan->stop_order);
    }
    LIST_EACH (child, &supervisor->children) {
        if (child->process && child->plan->stop_order == order && !child->asked_to_stop) {
            child->asked_to_stop = true;
            uv_process_kill(child->process, SIGTERM);
        }
    }
    if (order == INT_MAX)
        uv_stop(&supervisor->loop);
}

static void stop(Supervisor *supervisor, int status) {
    supervisor->stopping = true;
    supervisor->status = status;
    LIST_EACH (child, &supervisor->children)
        uv_timer_stop(&child->restart);
    stop_next(supervisor);
}

static void on_stop_signal(void *context) {
    Supervisor *supervisor = context;
    if (!supervisor->stopping) {
        stop(supervisor, EXIT_SUCCESS);
        return;
    }
    LIST_EACH (child, &supervisor->children) {
        if (child->process && child->asked_to_stop)
            kill_slow_child(child);
    }
}

static void on_restart(uv_timer_t *timer);

static void restart_later(Child *child) {
    bool steady = uv_now(&child->supervisor->loop) - child->started_ms >= STEADY_MS;
    child->backoff_ms =
        steady ? 0 : CLAMP(2 * child->backoff_ms, BACKOFF_LEAST_MS, BACKOFF_MOST_MS);
    uv_timer_start(&child->restart, on_restart, child->backoff_ms, 0);
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void on_child_exit(uv_process_t *process, int64_t status, int signal_number) {
    Child *child = process->data;
    Supervisor *supervisor = child->supervisor;
    const char *name = child->plan->name;
    uv_close((uv_handle_t *)process, free_handle);
    child->process = NULL;
    child->asked_to_stop = false;

    Error outcome;
    if (signal_number)
        error_set(&outcome, "%s died of signal %d (%s)", name, signal_number,
                  strsignal(signal_number));
    else
        error_set(&outcome, "%s exited with status %d", name, (int)status);

    if (supervisor->stopping) {
        /* One that had only just started was not yet catching SIGTERM. */
        if (supervisor->status == EXIT_SUCCESS &&
            (status != 0 || (signal_number && signal_number != SIGTERM))) {
            log_line(LOG_WARNING, "while_stopping", "%s while stopping", outcome.text);
            supervisor->status = EXIT_FAILURE;
        }
        stop_next(supervisor);
    } else if (!supervisor->all_ready && !child->ready) {
        if (signal_number || status == 0) /* or else it has said why itself */
            complain("%s while starting", outcome.text);
        stop(supervisor, status == EXIT_USAGE ? EXIT_USAGE : EXIT_FAILURE);
    } else if (child->plan->may_retire && status == 0 && !signal_number) {
        log_line(LOG_INFO, "was_drained_and_stays_down", "%s was drained, and stays down", name);
    } else {
        log_line(status || signal_number ? LOG_WARNING : LOG_INFO, "starting_it_again",
                 "%s; starting it again", outcome.text);
        restart_later(child);
    }
}

/* Each has a session of its own, so that Ctrl-C reaches only us and they stop in order. */
static void start_child(Child *child) {
    Supervisor *supervisor = child->supervisor;
    const Arguments *given = &child->plan->arguments;
    char **arguments = NEW(char *, given->count + 2);
    arguments[0] = supervisor->executable;
    memcpy(arguments + 1, given->items, given->count * sizeof *arguments);
    uv_stdio_container_t stdio[] = {{.flags = UV_IGNORE},
                                    {.flags = UV_IGNORE},
                                    {.flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO}};
    uv_process_options_t options = {.exit_cb = on_child_exit,
                                    .file = supervisor->executable,
                                    .args = arguments,
                                    .env = child->environment.items,
                                    .flags = UV_PROCESS_DETACHED,
                                    .stdio_count = COUNT_OF(stdio),
                                    .stdio = stdio};
    uv_process_t *process = NEW(uv_process_t, 1);
    int code = uv_spawn(&supervisor->loop, process, &options);
    free(arguments);
    child->started_ms = uv_now(&supervisor->loop);
    if (!code) {
        process->data = child;
        child->process = process;
        child->silent_ms = child->idle_ms = child->stopping_ms = child->stopping_idle_ms = 0;
        child->cpu_ns = child->recent_cpu_ns = 0;
        child->heard = false;
        return;
    }
    uv_close((uv_handle_t *)process, free_handle);
    complain("cannot start %s from %s: %s", child->plan->name, options.file, uv_strerror(code));
    if (supervisor->all_ready)
        restart_later(child);
    else
        stop(supervisor, EXIT_FAILURE);
}

static void on_restart(uv_timer_t *timer) {
    Child *child = timer->data;
    child->supervisor->restarts++;
    start_child(child);
}

static void note_ready(Supervisor *supervisor, Child *child) {
    child->ready = true;
    bool all_ready = true, only_last_left = true;
    LIST_EACH (other, &supervisor->children) {
        all_ready &= other->ready;
        only_last_left &= other->ready || other->plan->starts_last;
    }
    LIST_EACH (other, &supervisor->children) {
        if (!other->started_ms && !other->plan->spare &&
            (only_last_left || !other->plan->starts_last) && !supervisor->stopping)
            start_child(other);
    }
    supervisor->all_ready = all_ready;
    if (all_ready && !supervisor->stopping) {
        /* Not sooner, so that a failure to start is the only thing said. */
        if (supervisor->monitored_on.host[0])
            log_line(LOG_INFO, "supervising_with_metrics_on", "supervising, with metrics on %s",
                     address_text(&supervisor->monitored_on).text);
        supervisor->config->ready(supervisor->config->context);
        process_notify("READY=1");
    }
}

/* Anyone on the machine could write to the socket, so the kernel is asked who did. */
static void on_notice(uv_poll_t *poll, int result, int events) {
    (void)result;
    (void)events;
    Child *child = poll->data;
    char text[64] = "";
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct ucred))];
    struct msghdr notice = {.msg_iov = &(struct iovec){text, sizeof text - 1},
                            .msg_iovlen = 1,
                            .msg_control = control,
                            .msg_controllen = sizeof control};
    struct cmsghdr *header =
        recvmsg(child->notices, &notice, 0) > 0 ? CMSG_FIRSTHDR(&notice) : NULL;
    if (!header || header->cmsg_type != SCM_CREDENTIALS)
        return;
    struct ucred sender;
    memcpy(&sender, CMSG_DATA(header), sizeof sender);
    if (!child->process || child->process->pid != sender.pid)
        return;
    child->silent_ms = child->idle_ms = 0;
    child->heard = true;
    if (!child->ready && strcmp(text, "READY=1") == 0)
        note_ready(child->supervisor, child);
}

/* A shard with too much to do is silent too, and starting it again would not help. */
static bool has_been_busy(Child *child) {
    clockid_t clock;
    struct timespec spent;
    if (clock_getcpuclockid(child->process->pid, &clock) != 0 || clock_gettime(clock, &spent) != 0)
        return false;
    uint64_t cpu_ns = (uint64_t)spent.tv_sec * 1000000000 + (uint64_t)spent.tv_nsec;
    child->recent_cpu_ns = cpu_ns - child->cpu_ns;
    child->cpu_ns = cpu_ns;
    return child->recent_cpu_ns > BUSY_NS;
}

/* Handing over or saving a large valley is work, and is waited for. */
static void await_stop(Child *child) {
    bool busy = has_been_busy(child) || child->plan->supervises;
    child->stopping_ms += CHECK_MS;
    child->stopping_idle_ms += busy ? 0 : CHECK_MS;
    if ((!busy && child->stopping_idle_ms == SUPERVISOR_STOP_MS) ||
        child->stopping_ms == SUPERVISOR_BUSY_MS)
        kill_slow_child(child);
}

static void scale(Supervisor *supervisor, unsigned elapsed_ms) {
    Child *first = supervisor->children.items, *next = NULL, *last = NULL;
    uint64_t cpu_ns = first->recent_cpu_ns;
    unsigned running = 1, most = 1;
    bool settled = first->process != NULL;
    LIST_EACH (child, &supervisor->children) {
        if (!child->plan->spare)
            continue;
        settled &= !child->asked_to_stop && !uv_is_active((uv_handle_t *)&child->restart);
        most++;
        running += child->process != NULL;
        cpu_ns += child->process ? child->recent_cpu_ns : 0;
        *(child->process ? &last : &next) = child;
    }
    if (!settled)
        return;
    float cores = (float)cpu_ns / 1e6f / (float)MAX(elapsed_ms, 1);
    unsigned wanted = autoscale_decide(&supervisor->autoscale, running, most, cores, elapsed_ms);
    if (wanted > running && next) {
        log_line(LOG_INFO, "adding_a_shard", "adding a shard, as %u use%s %.2f cores", running,
                 running == 1 ? "s" : "", cores);
        start_child(next);
    } else if (wanted < running && last) {
        log_line(LOG_INFO, "draining_a_shard", "draining a shard, as %u use only %.2f cores",
                 running, cores);
        last->asked_to_stop = true;
        uv_process_kill(last->process, SIGTERM);
    }
}

static void on_check(uv_timer_t *timer) {
    Supervisor *supervisor = timer->data;
    log_sweep(clock_now());
    process_notify("WATCHDOG=1");
    LIST_EACH (child, &supervisor->children) {
        if (child->process && child->asked_to_stop)
            await_stop(child);
        if (!child->process || child->asked_to_stop)
            continue;
        child->silent_ms += CHECK_MS;
        child->idle_ms = has_been_busy(child) || !child->heard ? 0 : child->idle_ms + CHECK_MS;
        if (child->idle_ms == child->plan->silence_ms || child->silent_ms == SUPERVISOR_BUSY_MS) {
            log_line(LOG_WARNING, "has_gone_silent_killing_it", "%s has gone silent; killing it",
                     child->plan->name);
            uv_process_kill(child->process, SIGKILL);
        }
    }
    uint64_t now_ms = uv_now(&supervisor->loop);
    if (supervisor->all_ready && !supervisor->stopping)
        scale(supervisor, (unsigned)(now_ms - supervisor->scaled_ms));
    supervisor->scaled_ms = now_ms;
}

/* Children get their settings from their plans, so ours must not reach them a second way. */
static void make_environment(Child *child, const char *notices_name) {
    Arguments *environment = &child->environment;
    LIST_EACH (variable, &child->plan->variables)
        arguments_add(environment, "%s", *variable);
    for (char **entry = environ; *entry; entry++)
        if (!text_starts_with(*entry, "HIRSEL_") && !text_starts_with(*entry, "NOTIFY_SOCKET="))
            arguments_add(environment, "%s", *entry);
    arguments_add(environment, "NOTIFY_SOCKET=@%s", notices_name);
    arguments_add(environment, PARENT_VARIABLE "=%d", getpid());
    *LIST_PUSH(environment) = NULL;
}

static bool prepare_child(Child *child) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    int notices = child->notices = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    /* Bound with no name, it is given an unused one. */
    if (notices < 0 || setsockopt(notices, SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) != 0 ||
        bind(notices, (struct sockaddr *)&name, sizeof name.sun_family) != 0 ||
        getsockname(notices, (struct sockaddr *)&name, &(socklen_t){sizeof name}) != 0)
        return false;
    make_environment(child, name.sun_path + 1);

    uv_loop_t *loop = &child->supervisor->loop;
    REQUIRE(uv_poll_init(loop, &child->notices_poll, notices) == 0);
    uv_poll_start(&child->notices_poll, UV_READABLE, on_notice);
    uv_timer_init(loop, &child->restart);
    child->notices_poll.data = child->restart.data = child;
    return true;
}

static bool prepare(Supervisor *supervisor) {
    uv_loop_t *loop = &supervisor->loop;
    REQUIRE(uv_loop_init(loop) == 0);
    uv_timer_init(loop, &supervisor->check_timer);
    supervisor->check_timer.data = supervisor;
    supervisor->scaled_ms = uv_now(loop);
    uv_timer_start(&supervisor->check_timer, on_check, CHECK_MS, CHECK_MS);
    supervisor->signals = (StopSignals){.stop = on_stop_signal, .context = supervisor};
    process_catch_stop(loop, &supervisor->signals);

    bool prepared =
        uv_exepath(supervisor->executable, &(size_t){sizeof supervisor->executable}) == 0;
    LIST_ZERO(&supervisor->children, supervisor->config->count);
    for (size_t i = 0; i < supervisor->children.count; i++) {
        Child *child = &supervisor->children.items[i];
        *child =
            (Child){.supervisor = supervisor, .plan = &supervisor->config->plans[i], .notices = -1};
        child->ready = child->plan->spare; /* nobody waits for it */
        prepared = prepared && prepare_child(child);
    }
    return prepared;
}

static const char *unready(void *context) {
    const Supervisor *supervisor = context;
    if (supervisor->stopping)
        return "Stopping.\n";
    return supervisor->all_ready ? NULL : "Starting.\n";
}

static void measure(void *context, Metrics *metrics) {
    const Supervisor *supervisor = context;
    metrics_put(metrics, METRIC_COUNTER, "hirsel_up_restarts_total", "Processes started again.",
                (double)supervisor->restarts);
}

static void supervise(Supervisor *supervisor) {
    Address address = supervisor->config->monitor;
    supervisor->monitor = (Monitor){supervisor, unready, measure};
    Error error;
    HttpServer *server = NULL;
    if (address.host[0] &&
        !(server = monitor_start(&supervisor->monitor, &supervisor->loop, &address, &error))) {
        complain("%s; choose another with --monitor", error.text);
        supervisor->status = EXIT_FAILURE;
        return;
    }
    supervisor->monitored_on = address;
    start_child(&supervisor->children.items[0]);
    uv_run(&supervisor->loop, UV_RUN_DEFAULT);
    if (server)
        http_server_stop(server);
}

int supervisor_run(const SupervisorConfig *config) {
    REQUIRE(config->count > 0);
    Supervisor supervisor = {.config = config};
    if (prepare(&supervisor)) {
        supervise(&supervisor);
    } else {
        complain("cannot supervise processes here: %s", strerror(errno));
        supervisor.status = EXIT_FAILURE;
    }
    process_close_loop(&supervisor.loop);
    LIST_EACH (child, &supervisor.children) {
        if (child->notices >= 0)
            close(child->notices);
        arguments_free(&child->environment);
    }
    LIST_FREE(&supervisor.children);
    return supervisor.status;
}

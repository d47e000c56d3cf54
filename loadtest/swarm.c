#include "loadtest/swarm.h"

#include "common/os/clock.h"
#include "common/os/process.h"
#include "loadtest/swarm_member.h"

enum {
    SWEEP_MS = 20,
    WAKES_PER_SWEEP_MAX = 100, /* so that a crowd of dials does not hold up those who play */
    GOING_HOME_MS = 2000,
};

typedef struct {
    const SwarmConfig *config;
    Tally *result;
    Venue venue;
    LIST(Member) members;
    uv_timer_t timer;
    StopSignals signals;
    bool measuring;
    Micros phase_began, swept_at, progress_due; /* the last counts from the phase's beginning */
    Micros cpu_before;
} Swarm;

static Micros cpu_used(void) {
    return clock_thread_cpu_ns() / 1000;
}

static void start_measuring(Swarm *swarm, Micros now) {
    memset(&swarm->venue.tally.measures, 0, sizeof(Measures));
    LIST_EACH (member, &swarm->members)
        bot_start_measuring(&member->bot, now);
    swarm->measuring = true;
    swarm->phase_began = now;
    swarm->progress_due = 0;
    swarm->cpu_before = cpu_used();
}

/* The timer's lateness is how long a snapshot could have lain unread. */
static void account(Swarm *swarm, Micros now) {
    Measures *measures = &swarm->venue.tally.measures;
    Micros passed = now - swarm->swept_at, lag = passed - MIN(passed, MILLISECONDS(SWEEP_MS));
    histogram_add(&measures->lag_us, lag);
    measures->lagging += lag > SNAPSHOT_LATE ? lag : 0;
    measures->elapsed = now - swarm->phase_began;
    LIST_EACH (member, &swarm->members)
        if (member->state == MEMBER_WAITING || member->state == MEMBER_JOINING)
            measures->missing += passed;
    swarm->swept_at = now;
}

static void go_home(Swarm *swarm, Micros now) {
    Measures *measures = &swarm->venue.tally.measures;
    LIST_EACH (member, &swarm->members)
        bot_stop_measuring(&member->bot, now);
    measures->cpu = cpu_used() - swarm->cpu_before;
    *swarm->result = swarm->venue.tally;
    swarm->result->ramped = swarm->measuring;
    swarm->venue.going_home = true;
    swarm->phase_began = now;
    LIST_EACH (member, &swarm->members)
        member_go_home(member, now);
}

static void see_home(Swarm *swarm, Micros now) {
    if (now - swarm->phase_began < MILLISECONDS(GOING_HOME_MS))
        LIST_EACH (member, &swarm->members)
            if (member->state != MEMBER_HOME)
                return;
    LIST_EACH (member, &swarm->members)
        member_abandon(member);
    uv_timer_stop(&swarm->timer);
}

static void wake_members(Swarm *swarm, Micros now) {
    unsigned woken = 0;
    LIST_EACH (member, &swarm->members)
        if (member->wake_at <= now && woken++ < WAKES_PER_SWEEP_MAX)
            member_wake(member, now);
}

static void show_progress(Swarm *swarm, Micros now) {
    Progress progress = {swarm->measuring, now - swarm->phase_began, 0, &swarm->venue.tally};
    if (progress.elapsed < swarm->progress_due)
        return;
    swarm->progress_due = SECONDS(progress.elapsed / SECONDS(1) + 1);
    LIST_EACH (member, &swarm->members)
        progress.seated += member->bot.seated;
    swarm->config->progress(&swarm->config->plan, &progress);
}

static void on_sweep(uv_timer_t *timer) {
    Swarm *swarm = timer->data;
    const Plan *plan = &swarm->config->plan;
    Micros now = clock_now();
    if (swarm->venue.going_home) {
        see_home(swarm, now);
        return;
    }
    account(swarm, now);
    if (swarm->measuring && now - swarm->phase_began >= plan->duration) {
        go_home(swarm, now);
        return;
    }
    if (!swarm->measuring && now - swarm->phase_began >= plan->ramp)
        start_measuring(swarm, now);
    wake_members(swarm, now);
    show_progress(swarm, now);
}

static void on_stop(void *context) {
    Swarm *swarm = context;
    if (swarm->venue.going_home)
        return;
    Micros now = clock_now();
    swarm->venue.tally.interrupted = true;
    account(swarm, now);
    go_home(swarm, now);
}

static void gather(Swarm *swarm) {
    const SwarmConfig *config = swarm->config;
    LIST_ZERO(&swarm->venue.targets, config->url_count);
    for (size_t i = 0; i < config->url_count; i++)
        swarm->venue.targets.items[i].url = config->urls[i];
    LIST_RESIZE(&swarm->members, config->plan.bots);
    swarm->phase_began = swarm->swept_at = clock_now();
    swarm->cpu_before = cpu_used();
    for (uint32_t i = 0; i < config->plan.bots; i++)
        member_init(&swarm->members.items[i], &swarm->venue, i, config->layout,
                    swarm->phase_began + config->plan.ramp * i / config->plan.bots);
}

static void disperse(Swarm *swarm) {
    LIST_EACH (member, &swarm->members)
        bot_free(&member->bot);
    LIST_EACH (target, &swarm->venue.targets)
        gallery_free(&target->gallery);
    LIST_FREE(&swarm->members);
    LIST_FREE(&swarm->venue.targets);
}

void swarm_run(const SwarmConfig *config, Tally *result) {
    Swarm *swarm = NEW(Swarm, 1);
    uv_loop_t *loop = &swarm->venue.loop;
    swarm->config = config;
    swarm->result = result;
    swarm->venue.plan = &config->plan;
    REQUIRE(uv_loop_init(loop) == 0);
    gather(swarm);

    swarm->signals = (StopSignals){.stop = on_stop, .context = swarm};
    process_catch_stop(loop, &swarm->signals);
    uv_timer_init(loop, &swarm->timer);
    swarm->timer.data = swarm;
    uv_timer_start(&swarm->timer, on_sweep, 0, SWEEP_MS);
    uv_run(loop, UV_RUN_DEFAULT);

    process_close_loop(loop);
    disperse(swarm);
    free(swarm);
}

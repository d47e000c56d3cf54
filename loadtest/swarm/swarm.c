#include "loadtest/swarm/swarm.h"

#include "common/os/clock.h"
#include "common/os/process.h"
#include "loadtest/swarm/swarm_member.h"
#include "proto/base/prefetch.h"

#include <inttypes.h>

enum {
    SWEEP_MS = 20,
    WAKES_PER_SWEEP_MAX = 100, /* so that a crowd of dials does not hold up those who play */
    ACTS_PER_TURN_MAX = 100,   /* so that snapshots are read, and timed, amid a burst of inputs */
    STOPPING_MS = 2000,
};

/* The time since the timeline was last added to, and the running counts as they then stood. */
typedef struct {
    Micros began, playing;
    Micros cpu;
    uint64_t bytes, disconnects;
} Stretch;

typedef struct {
    const SwarmConfig *config;
    SwarmRecord *record;
    SwarmContext context;
    LIST(SwarmMember) members; /* with room for all from the start, since they must not move */
    uint32_t bots;             /* the members so far, less the flooders */
    LIST(Micros) acts_at;      /* for each member, and with the same room */
    size_t next_to_act;
    uv_prepare_t before_waiting;
    uv_timer_t timer, alarm;
    StopSignals signals;

    SwarmPhase phase;
    Micros started_at, phase_began, phase_length, swept_at;
    Micros progress_due; /* from the phase's beginning */
    uint64_t tick_before;
    Stretch stretch;
    WaitSamples samples;
} Swarm;

static Micros cpu_used(void) {
    return clock_thread_cpu_ns() / 1000;
}

static void write_samples(Swarm *swarm) {
    if (swarm->phase == SWARM_MEASURING)
        LIST_EACH (sample, &swarm->samples)
            (void)fprintf(swarm->config->samples, "%zu,%s,%" PRIu64 "\n",
                          swarm->record->steps.count + 1, sample->is_gap ? "gap" : "input_latency",
                          sample->length);
    swarm->samples.count = 0;
}

/* Bots count each wait once, in the context; it reaches both the counters and the timeline from
 * here. */
static void end_stretch(Swarm *swarm, Micros now) {
    Counters *counters = &swarm->context.counters;
    Waits *fresh = &swarm->context.fresh;
    StatusPoller *status_poller = swarm->config->status_poller;
    Stretch last = swarm->stretch;
    swarm->stretch = (Stretch){now, 0, cpu_used(), counters->bytes, counters->disconnects};
    Interval interval = {.span = now - last.began,
                         .playing = last.playing,
                         .cpu = swarm->stretch.cpu - last.cpu,
                         .bytes = counters->bytes - last.bytes,
                         .disconnects = counters->disconnects - last.disconnects};
    if (status_poller)
        SWAP(interval.server, status_poller->fresh);
    if (swarm->phase != SWARM_WAITING)
        timeline_add(&swarm->record->timeline, last.began - swarm->started_at, interval, fresh);

    waits_merge(&counters->measures.waits, fresh);
    server_load_merge(&counters->measures.server, &interval.server);
    counters->measures.cpu += interval.cpu;
    write_samples(swarm);
    *fresh = (Waits){.raw = fresh->raw};
}

static void begin_phase(Swarm *swarm, SwarmPhase phase, Micros now, Micros length) {
    swarm->phase = phase;
    swarm->phase_began = now;
    swarm->phase_length = length;
    swarm->progress_due = 0;
    swarm->context.stalling = phase == SWARM_MEASURING;
    swarm->context.stopping = phase == SWARM_STOPPING;
    swarm->tick_before = swarm->context.counters.tick;
    memset(&swarm->context.counters.measures, 0, sizeof(Measures));
    LIST_EACH (member, &swarm->members)
        bot_start_measuring(&member->bot, now);
}

static MemberRole role_of(const SwarmPlan *plan, uint32_t index) {
    bool stalls = (index + 1) * plan->stall_percent / 100 > index * plan->stall_percent / 100;
    return stalls ? MEMBER_ROLE_STALLER : MEMBER_ROLE_PLAYER;
}

/* Ramps end by the timetable, however late they begin, so that several swarms keep in step. */
static void start_ramp(Swarm *swarm, Micros now) {
    const SwarmPlan *plan = &swarm->config->plan;
    size_t steps = swarm->record->steps.count;
    Micros ends_at = swarm->started_at + steps * (plan->ramp + plan->duration) + plan->ramp;
    Micros length = ends_at - MIN(now, ends_at);
    uint32_t joining = plan->step ? MIN(plan->step, plan->bots - swarm->bots) : plan->bots;
    for (uint32_t i = 0; i < joining; i++, swarm->bots++)
        member_init(LIST_PUSH(&swarm->members), &swarm->context, swarm->bots,
                    role_of(plan, swarm->bots), now + length * i / joining,
                    LIST_PUSH(&swarm->acts_at));
    for (uint32_t i = 0; steps == 0 && i < plan->flooders; i++)
        member_init(LIST_PUSH(&swarm->members), &swarm->context, plan->bots + i,
                    MEMBER_ROLE_FLOODER, now + length, LIST_PUSH(&swarm->acts_at));
    begin_phase(swarm, SWARM_RAMPING, now, length);
}

static void start_measuring(Swarm *swarm, Micros now) {
    swarm->context.stalling = true;
    LIST_EACH (member, &swarm->members)
        member_misbehave(member, now);
    end_stretch(swarm, now);
    begin_phase(swarm, SWARM_MEASURING, now, swarm->config->plan.duration);
}

/* Time in which the swarm was held up itself is not the server's silence. */
static bool server_is_gone(const Swarm *swarm, Micros now) {
    Micros limit = SECONDS(OUTAGE_S) + swarm->context.counters.measures.lag_us.max;
    bool lost = false;
    LIST_EACH (member, &swarm->members) {
        MemberHealth health = member_health(member, now - MIN(now, limit));
        if (health == HEALTH_SERVED)
            return false;
        lost |= health == HEALTH_LOST;
    }
    return lost;
}

static void end_step(Swarm *swarm, Micros now) {
    Counters *counters = &swarm->context.counters;
    LIST_EACH (member, &swarm->members)
        bot_stop_measuring(&member->bot, now);
    end_stretch(swarm, now);
    counters->measures.ticks = counters->tick - swarm->tick_before;
    counters->flooder_disconnects = swarm->context.flooding.disconnects;
    counters->outage = server_is_gone(swarm, now);
    counters->ramped = swarm->phase == SWARM_MEASURING;
    RampStep *step = LIST_PUSH(&swarm->record->steps);
    step->bots = swarm->bots;
    step->counters = *counters;
}

/* The timer's lateness is how long a snapshot could have lain unread. */
static void account(Swarm *swarm, Micros now) {
    Measures *measures = &swarm->context.counters.measures;
    Micros passed = now - swarm->swept_at, lag = passed - MIN(passed, MILLISECONDS(SWEEP_MS));
    histogram_add(&measures->lag_us, lag);
    measures->lagging += lag > SNAPSHOT_LATE ? lag : 0;
    if (passed > SNAPSHOT_LATE - SECONDS(TICKS_PER_SNAPSHOT) / TICKS_PER_S + MILLISECONDS(SWEEP_MS))
        measures->holdups += swarm->bots;
    measures->elapsed = now - swarm->phase_began;
    LIST_EACH (member, &swarm->members) {
        if (member->role == MEMBER_ROLE_FLOODER)
            continue;
        if (member->state == MEMBER_WAITING || member->state == MEMBER_JOINING)
            measures->missing += passed;
        else if (member->state == MEMBER_PLAYING)
            swarm->stretch.playing += passed;
    }
    if (swarm->tick_before == 0) /* no snapshot had come when the phase began */
        swarm->tick_before = swarm->context.counters.tick;
    swarm->swept_at = now;
}

static void begin_stopping(Swarm *swarm, Micros now) {
    begin_phase(swarm, SWARM_STOPPING, now, MILLISECONDS(STOPPING_MS));
    swarm->context.fresh.raw = NULL;
    if (swarm->config->status_poller)
        status_poller_stop(swarm->config->status_poller);
    LIST_EACH (member, &swarm->members)
        member_stop(member, now);
}

static void finish_stopping(Swarm *swarm, Micros now) {
    if (now - swarm->phase_began < swarm->phase_length)
        LIST_EACH (member, &swarm->members)
            if (member->state != MEMBER_DONE)
                return;
    LIST_EACH (member, &swarm->members)
        member_abandon(member);
    read_batcher_close(swarm->context.read_batcher);
    uv_prepare_stop(&swarm->before_waiting);
    uv_timer_stop(&swarm->alarm);
    uv_timer_stop(&swarm->timer);
}

static void end_phase(Swarm *swarm, Micros now) {
    const SwarmConfig *config = swarm->config;
    if (swarm->phase == SWARM_WAITING) {
        end_stretch(swarm, now);
        start_ramp(swarm, now);
    } else if (swarm->phase == SWARM_RAMPING) {
        start_measuring(swarm, now);
    } else {
        end_step(swarm, now);
        if (config->step_held(config->context, swarm->record) && swarm->bots < config->plan.bots)
            start_ramp(swarm, now);
        else
            begin_stopping(swarm, now);
    }
}

static void wake_members(Swarm *swarm, Micros now) {
    unsigned woken = 0;
    LIST_EACH (member, &swarm->members) {
        if (member->wake_at <= now && woken++ < WAKES_PER_SWEEP_MAX)
            member_wake(member, now);
        if (member->role != MEMBER_ROLE_PLAYER)
            member_misbehave(member, now);
    }
}

static void mark_seconds(Swarm *swarm, Micros now) {
    Micros second = (now - swarm->started_at) / SECONDS(1);
    if (second == (swarm->stretch.began - swarm->started_at) / SECONDS(1))
        return;
    end_stretch(swarm, now);
    if (swarm->config->status_poller)
        status_poller_ask(swarm->config->status_poller, &swarm->context.loop);
}

static void show_progress(Swarm *swarm, Micros now) {
    Progress progress = {.phase = swarm->phase,
                         .elapsed = now - swarm->phase_began,
                         .length = swarm->phase_length,
                         .bots = swarm->bots,
                         .counters = &swarm->context.counters};
    if (progress.elapsed < swarm->progress_due)
        return;
    swarm->progress_due = SECONDS(progress.elapsed / SECONDS(1) + 1);
    LIST_EACH (member, &swarm->members)
        progress.seated += member->bot.seated && member->role != MEMBER_ROLE_FLOODER;
    swarm->config->progress(&progress);
}

static void on_sweep(uv_timer_t *timer) {
    Swarm *swarm = timer->data;
    Micros now = clock_now();
    if (swarm->phase == SWARM_STOPPING) {
        finish_stopping(swarm, now);
        return;
    }
    account(swarm, now);
    if (swarm->phase != SWARM_WAITING)
        mark_seconds(swarm, now);
    if (now - swarm->phase_began >= swarm->phase_length)
        end_phase(swarm, now);
    if (swarm->phase != SWARM_STOPPING) {
        wake_members(swarm, now);
        show_progress(swarm, now);
    }
}

/* Takes members in turn from where it last stopped. */
static void act_members(Swarm *swarm, Micros now) {
    SwarmMember *due[ACTS_PER_TURN_MAX];
    size_t count = 0, members = swarm->members.count, at = swarm->next_to_act;
    for (size_t left = members; left > 0 && count < ACTS_PER_TURN_MAX; left--) {
        if (swarm->acts_at.items[at] <= now)
            due[count++] = &swarm->members.items[at];
        at = at + 1 < members ? at + 1 : 0;
    }
    swarm->next_to_act = at;
    for (size_t i = 0; i < count; i++) {
        prefetch(due[MIN(i + 1, count - 1)], sizeof(SwarmMember));
        member_act(due[i], clock_now());
    }
}

static void on_alarm(uv_timer_t *timer) {
    (void)timer; /* it has woken the loop */
}

static void on_before_waiting(uv_prepare_t *handle) {
    Swarm *swarm = handle->data;
    act_members(swarm, clock_now());
    Micros now = clock_now(), next_at = now + MILLISECONDS(SWEEP_MS);
    LIST_EACH (acts_at, &swarm->acts_at)
        next_at = MIN(next_at, *acts_at);
    uv_update_time(handle->loop);
    uv_timer_start(&swarm->alarm, on_alarm, (MAX(next_at, now) - now + 999) / 1000, 0);
}

static void on_stop(void *context) {
    Swarm *swarm = context;
    if (swarm->phase == SWARM_STOPPING)
        return;
    Micros now = clock_now();
    swarm->context.counters.interrupted = true;
    account(swarm, now);
    end_step(swarm, now);
    begin_stopping(swarm, now);
}

static UrlText url_text(const Url *url) {
    UrlText text;
    (void)snprintf(text.text, sizeof text.text, "%s://%s%s", url->secure ? "wss" : "ws",
                   address_text(&url->address).text, url->path);
    return text;
}

static void set_up(Swarm *swarm) {
    const SwarmConfig *config = swarm->config;
    SwarmContext *context = &swarm->context;
    context->plan = &config->plan;
    context->world = config->world;
    context->fresh.raw = config->samples ? &swarm->samples : NULL;
    if (config->samples)
        (void)fputs("step,figure,microseconds\n", config->samples);
    context->urls = config->urls;
    context->url_count = config->url_count;
    LIST_RESERVE(&swarm->members, config->plan.bots + config->plan.flooders);
    LIST_RESERVE(&swarm->acts_at, config->plan.bots + config->plan.flooders);

    Micros now = clock_now(), wall = clock_read_ns(CLOCK_REALTIME) / 1000;
    SwarmRecord *record = swarm->record;
    *record = (SwarmRecord){.plan = config->plan, .started_at = MAX(config->start_at, wall)};
    *LIST_PUSH(&record->tags) = config->plan.tag;
    for (size_t i = 0; i < config->url_count; i++)
        swarm_record_add_url(record, url_text(&config->urls[i]));
    swarm->started_at = now + (record->started_at - wall);
    swarm->swept_at = now;
    swarm->stretch = (Stretch){.began = now, .cpu = cpu_used()};
    begin_phase(swarm, SWARM_WAITING, now, swarm->started_at - now);
}

static void tear_down(Swarm *swarm) {
    LIST_EACH (member, &swarm->members)
        bot_free(&member->bot);
    for (size_t i = 0; i < GATEWAYS_SHARED_MAX; i++)
        decode_cache_free(&swarm->context.shared[i].decode_cache);
    LIST_FREE(&swarm->members);
    LIST_FREE(&swarm->acts_at);
    LIST_FREE(&swarm->samples);
}

void swarm_run(const SwarmConfig *config, SwarmRecord *record) {
    Swarm *swarm = NEW(Swarm, 1);
    uv_loop_t *loop = &swarm->context.loop;
    swarm->config = config;
    swarm->record = record;
    REQUIRE(uv_loop_init(loop) == 0);
    swarm->context.read_batcher = read_batcher_create(loop, BOT_READING_REST_MS);
    set_up(swarm);

    swarm->signals = (StopSignals){.stop = on_stop, .context = swarm};
    process_catch_stop(loop, &swarm->signals);
    uv_timer_init(loop, &swarm->timer);
    uv_timer_init(loop, &swarm->alarm);
    uv_prepare_init(loop, &swarm->before_waiting);
    swarm->timer.data = swarm->before_waiting.data = swarm;
    uv_prepare_start(&swarm->before_waiting, on_before_waiting);
    uv_timer_start(&swarm->timer, on_sweep, 0, SWEEP_MS);
    uv_run(loop, UV_RUN_DEFAULT);

    process_close_loop(loop);
    tear_down(swarm);
    free(swarm);
}

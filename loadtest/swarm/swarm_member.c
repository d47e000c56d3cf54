#include "loadtest/swarm/swarm_member.h"

#include "common/os/clock.h"
#include "common/text/escape.h"
#include "proto/base/prefetch.h"

enum {
    MESSAGE_MAX = 1 << 22,
    SILENCE_MS = 10000, /* after which a gateway counts as gone */
    RETRY_FIRST_MS = 50,
    RETRY_DOUBLINGS_MAX = 5,
    CATCH_UP_MS = 500, /* after a stall, while old snapshots are still arriving */
};

typedef enum { CHURN_DROP, CHURN_LEAVE, CHURN_STALL, CHURN_COUNT } ChurnAction;

static Micros random_delay(SwarmMember *member, uint32_t least_ms, uint32_t most_ms) {
    return MILLISECONDS(least_ms + rng_below(&member->rng, most_ms - least_ms + 1));
}

static void enter(SwarmMember *member, MemberState state, Micros wake_at) {
    member->state = state;
    member->wake_at = wake_at;
}

static void play(SwarmMember *member, Micros now) {
    bool churning =
        member->context->plan->scenario == SCENARIO_CHURN && member->role == MEMBER_ROLE_PLAYER;
    flood_start(&member->flood, now);
    enter(member, MEMBER_PLAYING, churning ? now + random_delay(member, 200, 20000) : NEVER);
}

static bool has_stalled_for_good(const SwarmMember *member) {
    return member->role == MEMBER_ROLE_STALLER && member->state == MEMBER_STALLED;
}

static bool is_delayed(const SwarmMember *member) {
    return slow_network_most(member->context->plan->network) > 0;
}

static void delay(SwarmMember *member, DelayLine *line, Span message, Micros now) {
    delay_line_put(line, message,
                   now + slow_network_one_way(member->context->plan->network, &member->rng));
}

static void send_delayed(SwarmMember *member, Micros until) {
    for (Span message; delay_line_take(&member->up, until, &message);)
        websocket_send(member->socket, message);
}

static void flush(SwarmMember *member, Micros now) {
    for (Span message; client_next_message(&member->bot.client, &message);) {
        if (is_delayed(member))
            delay(member, &member->up, message, now);
        else
            websocket_send(member->socket, message);
    }
    send_delayed(member, now);
}

/* Sends what is due, and notes when the next thing is. */
static void act(SwarmMember *member, Micros now) {
    bool silent = member->role == MEMBER_ROLE_FLOODER || member->state == MEMBER_STALLED;
    Micros next_at = silent ? NEVER : bot_act(&member->bot, now);
    flush(member, now);
    *member->acts_at =
        MIN(next_at, MIN(delay_line_due_at(&member->up), delay_line_due_at(&member->down)));
}

static void forget_socket(SwarmMember *member) {
    member->socket = NULL;
    *member->acts_at = NEVER;
    delay_line_clear(&member->up);
    delay_line_clear(&member->down);
}

static void disconnect(SwarmMember *member, Micros now) {
    if (member->socket)
        websocket_abort(member->socket);
    forget_socket(member);
    bot_closed(&member->bot, now);
}

static void leave(SwarmMember *member, Micros now) {
    bot_leave(&member->bot, now);
    flush(member, now);
    send_delayed(member, NEVER);
    websocket_set_reading(member->socket, true);
    websocket_close(member->socket, WEBSOCKET_NORMAL, "");
    forget_socket(member);
}

/* Tries the next gateway, at a random time so that a crowd does not all dial at once. */
static void lose_connection(SwarmMember *member, const char *why, Micros now) {
    SwarmContext *context = member->context;
    Counters *counters = member->bot.counters;
    if (has_stalled_for_good(member)) {
        member_abandon(member);
        return;
    }
    counters->disconnects += member->bot.seated;
    text_escape(counters->trouble, sizeof counters->trouble, why);
    disconnect(member, now);
    member->target = (member->target + 1) % context->url_count;
    uint32_t delay_ms = RETRY_FIRST_MS << MIN(member->failures, RETRY_DOUBLINGS_MAX);
    member->failures++;
    if (context->stopping)
        enter(member, MEMBER_DONE, NEVER);
    else
        enter(member, MEMBER_WAITING, now + random_delay(member, delay_ms / 2, delay_ms));
}

/* Gateways number their deltas differently, and one URL may lead to several. */
static DecodeCache *decode_cache_of(SwarmContext *context, uint64_t gateway_id) {
    for (size_t i = 0; gateway_id != 0 && i < GATEWAYS_SHARED_MAX; i++) {
        SharedDecoding *shared = &context->shared[i];
        if (shared->gateway_id == gateway_id || shared->gateway_id == 0) {
            shared->gateway_id = gateway_id;
            return &shared->decode_cache;
        }
    }
    return NULL;
}

static void on_opened(void *owner) {
    SwarmMember *member = owner;
    member->opened = true;
    websocket_set_read_batcher(member->socket, member->context->read_batcher);
    bot_opened(&member->bot,
               decode_cache_of(member->context, websocket_gateway_id(member->socket)));
    act(member, clock_now());
}

static size_t framed_size(size_t size) {
    return size + (size < 126 ? 2 : size <= UINT16_MAX ? 4 : 10);
}

/* To keep trying would defy the host, or count as guessing the code. */
static bool is_final(unsigned farewell) {
    return farewell == FAREWELL_CODE_NEEDED || farewell == FAREWELL_CODE_WRONG ||
           farewell == FAREWELL_GUESSING || farewell == FAREWELL_KICKED ||
           farewell == FAREWELL_BANNED;
}

static void receive(SwarmMember *member, Span message, Micros now) {
    if (member->role == MEMBER_ROLE_FLOODER && member->bot.seated)
        return; /* it reads, so that only its flooding is held against it, but decodes nothing */
    Received received = bot_receive(&member->bot, message, framed_size(message.size), now);
    if (received == RECEIVED_FAREWELL) {
        lose_connection(member, member->bot.client.farewell.text, now);
        if (is_final(member->bot.client.farewell.reason))
            member_abandon(member);
    } else if (received == RECEIVED_MALFORMED) {
        lose_connection(member, "the gateway sent a message that makes no sense", now);
    } else if (received == RECEIVED_WELCOME && member->context->stopping) {
        member_stop(member, now);
    } else if (received == RECEIVED_WELCOME && member->state == MEMBER_JOINING) {
        member->failures = 0;
        play(member, now);
    }
}

void member_act(SwarmMember *member, Micros now) {
    for (Span message; delay_line_take(&member->down, now, &message);)
        receive(member, message, now);
    if (member->socket)
        act(member, now);
}

/* A farewell is not delayed, or the connection's end would overtake it. */
static void on_message(void *owner, Span message) {
    SwarmMember *member = owner;
    prefetch(member, sizeof *member);
    Micros now = clock_now();
    Wire wire = wire_reader(message);
    if (is_delayed(member) && message_type(&wire) != SERVER_FAREWELL)
        delay(member, &member->down, message, now);
    else
        receive(member, message, now);
    if (member->socket)
        act(member, now);
}

/* An HTTP error is a refusal by the gateway or a proxy; a dial that fails is nobody's. */
static void note_refusal(SwarmMember *member, const char *why) {
    const char *status = strstr(why, "HTTP ");
    if (!status)
        return;
    const char *body = strstr(status, ": ");
    char reason[sizeof "HTTP 429"];
    text_copy(reason, sizeof reason, status);
    bot_refused(&member->bot, reason, body ? body + 2 : why);
}

static void on_closed(void *owner, const char *why) {
    SwarmMember *member = owner;
    member->socket = NULL;
    if (!member->opened)
        note_refusal(member, why);
    lose_connection(member, why, clock_now());
}

static void dial(SwarmMember *member) {
    static const WebSocketConfig config = {
        .subprotocol = PLAYER_SUBPROTOCOL,
        .message_max = MESSAGE_MAX,
        .idle_ms = SILENCE_MS,
        .opened = on_opened,
        .message = on_message,
        .closed = on_closed,
    };
    SwarmContext *context = member->context;
    member->opened = false;
    member->socket =
        websocket_dial(&context->loop, &context->urls[member->target], &config, member);
    enter(member, MEMBER_JOINING, NEVER);
}

static void churn(SwarmMember *member, Micros now) {
    Counters *counters = &member->context->counters;
    ChurnAction action = member->churn_actions++ % CHURN_COUNT;
    if (action == CHURN_DROP) {
        counters->drops++;
        enter(member, MEMBER_AWAY, now + random_delay(member, 100, 1000));
        bot_pause_timing(&member->bot, now, now);
        disconnect(member, member->wake_at);
    } else if (action == CHURN_LEAVE) {
        counters->leaves++;
        enter(member, MEMBER_AWAY, now + random_delay(member, 200, 2000));
        leave(member, now);
    } else {
        counters->stalls++;
        enter(member, MEMBER_STALLED, now + random_delay(member, 500, 3000));
        bot_pause_timing(&member->bot, now, member->wake_at + MILLISECONDS(CATCH_UP_MS));
        websocket_set_reading(member->socket, false);
    }
}

void member_init(SwarmMember *member, SwarmContext *context, uint32_t index, MemberRole role,
                 Micros join_at, Micros *acts_at) {
    *member = (SwarmMember){
        .role = role,
        .state = MEMBER_AWAY,
        .wake_at = join_at,
        .context = context,
        .rng = rng_for(context->plan->seed ^ context->plan->tag, 1, index),
        .churn_actions = index,
        .flood = {.kind = index % FLOOD_KIND_COUNT, .frames_per_s = context->plan->flood_rate},
    };
    member->acts_at = acts_at;
    *acts_at = NEVER;
    /* Shifted after each round of lone decoders, so that every gateway gets its share of them. */
    size_t targets = context->url_count;
    member->target = (index + (targets % 2 ? 0 : index / LONE_DECODER_EVERY)) % targets;
    bool flooder = role == MEMBER_ROLE_FLOODER;
    bot_init(&member->bot, index, context->plan, context->world,
             flooder ? &context->flooding : &context->counters,
             flooder ? &context->flooding.measures.waits : &context->fresh);
}

void member_wake(SwarmMember *member, Micros now) {
    if (member->state == MEMBER_PLAYING) {
        churn(member, now);
    } else if (member->state == MEMBER_STALLED) {
        websocket_set_reading(member->socket, true);
        play(member, now);
    } else {
        dial(member);
    }
}

void member_misbehave(SwarmMember *member, Micros now) {
    SwarmContext *context = member->context;
    if (member->state != MEMBER_PLAYING)
        return;
    if (member->role == MEMBER_ROLE_STALLER && context->stalling) {
        context->counters.stalled++;
        enter(member, MEMBER_STALLED, NEVER);
        bot_pause_timing(&member->bot, now, NEVER);
        websocket_set_reading(member->socket, false);
    } else if (member->role == MEMBER_ROLE_FLOODER) {
        context->counters.flooded += flood_send(&member->flood, member->socket, now);
    }
}

MemberHealth member_health(const SwarmMember *member, Micros since) {
    const Bot *bot = &member->bot;
    if (member->role == MEMBER_ROLE_FLOODER || !bot->timing.running || member->state == MEMBER_DONE)
        return HEALTH_UNKNOWN;
    if (!bot->seated)
        return member->failures > 0 ? HEALTH_LOST : HEALTH_UNKNOWN;
    return bot->timing.snapshot_at >= since ? HEALTH_SERVED : HEALTH_LOST;
}

void member_stop(SwarmMember *member, Micros now) {
    /* A goodbye would not be heard on a connection that has been misused. */
    if (has_stalled_for_good(member) ||
        (member->role == MEMBER_ROLE_FLOODER && member->state == MEMBER_PLAYING))
        disconnect(member, now);
    bool holds_seat = !key_is_blank(member->bot.client.hello.token);
    if (member->bot.seated) {
        leave(member, now);
        enter(member, MEMBER_DONE, NEVER);
    } else if (!holds_seat && !(member->socket && member->opened)) {
        member_abandon(member);
    } else if (!member->socket) {
        dial(member);
    }
}

void member_abandon(SwarmMember *member) {
    disconnect(member, NEVER);
    enter(member, MEMBER_DONE, NEVER);
}

#include "loadtest/peers/protocol_adapter.h"

enum {
    COLYSEUS_JOIN = 10,
    COLYSEUS_STATE = 14,
    COLYSEUS_PATCH = 15,
    COLYSEUS_INPUT = 19,
    COLYSEUS_TIMED = 128, /* the server's clock and its count of inputs follow the type */
    COLYSEUS_COUNT_AT = 5,
    COLYSEUS_FIELD = 128, /* plus its index, before its value */
};

static void send_message(CrowdPlayer *player, Span message) {
    player->counts->messages_up++;
    player->counts->bytes_up += message.size;
    websocket_send(player->socket, message);
}

static Micros hirsel_act(CrowdPlayer *player, Micros now) {
    Micros next_at = bot_act(&player->bot, now);
    for (Span message; client_next_message(&player->bot.client, &message);)
        send_message(player, message);
    return next_at;
}

static void hirsel_opened(CrowdPlayer *player) {
    bot_opened(&player->bot, &player->counts->decode_cache);
    player->acts_at = 0;
}

static bool hirsel_received(CrowdPlayer *player, Span message, Micros now) {
    Received received = bot_receive(&player->bot, message, message.size, now);
    if (received == RECEIVED_FAREWELL || received == RECEIVED_MALFORMED)
        return false;
    player->acts_at = hirsel_act(player, now);
    return true;
}

/* Times a snapshot that holds the count of inputs applied at `at`. The inputs that it allows leave
 * late in their ticks, where Hirsel steers those of its own clients. */
static bool take_snapshot(CrowdPlayer *player, Span snapshot, size_t at, Micros now) {
    uint32_t applied;
    if (snapshot.size < at + sizeof applied)
        return false;
    memcpy(&applied, snapshot.data + at, sizeof applied);
    Bot *bot = &player->bot;
    timing_snapshot(&bot->timing, bot->waits, now);
    timing_applied(&bot->timing, bot->waits, applied, now);
    player->inputs_allowed += TICKS_PER_SNAPSHOT;
    bool behind = player->inputs_allowed > player->inputs + TICKS_PER_SNAPSHOT;
    player->acts_at = behind ? now : now + TICK_TIME * 2 / 3;
    return applied <= player->inputs;
}

/* Returns when the next is due. */
static Micros send_input(CrowdPlayer *player, Span input, Micros now) {
    timing_sent(&player->bot.timing, ++player->inputs, now);
    send_message(player, input);
    uint32_t left = player->inputs_allowed - player->inputs;
    return left == 0                   ? NEVER
           : left < TICKS_PER_SNAPSHOT ? player->acts_at + TICK_TIME
                                       : now + TICK_TIME * 2 / 3;
}

static bool plain_received(CrowdPlayer *player, Span message, Micros now) {
    return take_snapshot(player, message, 0, now);
}

static Micros plain_act(CrowdPlayer *player, Micros now) {
    uint8_t input[CLIENT_MESSAGE_MAX] = {0};
    memcpy(input, &(uint32_t){player->inputs + 1}, sizeof player->inputs);
    size_t size = CLAMP(player->counts->input_bytes, sizeof player->inputs, sizeof input);
    return send_input(player, (Span){input, size}, now);
}

static bool colyseus_received(CrowdPlayer *player, Span message, Micros now) {
    unsigned type = message.size > 0 ? message.data[0] : 0;
    if (type == COLYSEUS_JOIN) {
        send_message(player, (Span){message.data, 1});
        return true;
    }
    if (type != (COLYSEUS_PATCH | COLYSEUS_TIMED))
        return type == (COLYSEUS_STATE | COLYSEUS_TIMED);
    return take_snapshot(player, message, COLYSEUS_COUNT_AT, now);
}

static Micros colyseus_act(CrowdPlayer *player, Micros now) {
    uint8_t aim = (uint8_t)player->inputs;
    uint8_t input[] = {COLYSEUS_INPUT, COLYSEUS_FIELD, aim, 0, COLYSEUS_FIELD + 1, 0, aim};
    return send_input(player, (Span){input, sizeof input}, now);
}

const ProtocolAdapter *protocol_adapter_named(const char *name) {
    static const ProtocolAdapter adapters[] = {
        {"hirsel", hirsel_opened, hirsel_received, hirsel_act},
        {"plain", NULL, plain_received, plain_act},
        {"colyseus", NULL, colyseus_received, colyseus_act},
    };
    for (size_t i = 0; i < COUNT_OF(adapters); i++) {
        if (strcmp(adapters[i].name, name) == 0)
            return &adapters[i];
    }
    return NULL;
}

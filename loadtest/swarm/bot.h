/* bot.h: one member of the swarm, with no I/O: a client, a BotPlayer, and the counting of what they
 * see. */
#pragma once

#include "common/client/bot_player.h"
#include "common/client/input_pacer.h"
#include "loadtest/measure/counters.h"
#include "proto/base/hash.h"

enum {
    LONE_DECODER_EVERY = 16,
    LONE_DECODERS_MAX = 32,  /* each costs as much as several other bots */
    BOT_READING_REST_MS = 1, /* a snapshot is timed when it is read, so this counts against it */
};

typedef struct {
    Client client;
    InputPacer pacer;
    BotPlayer player;
    Input input;      /* for its next step */
    bool input_fresh; /* none has been made since it thought */
    Counters *counters;
    Waits *waits;
    bool decodes_alone;

    Timing timing;
    Micros untimed_until;
    Micros accounted_at, timed; /* how long its timing has run, as of when */
    uint64_t bytes;             /* received in that time */

    bool joined, refused, scored;
    bool seated;    /* on this connection */
    Micros lost_at; /* when the connection to a seat that it means to resume ended; or NEVER */
    uint32_t day, score;
} Bot;

static inline bool bot_asks_for_place(const SwarmPlan *plan) {
    return plan->scenario == SCENARIO_CROWD || plan->scenario == SCENARIO_SPOT;
}

/* `world` is the valley's, and is read only by a bot that asks for a place. */
void bot_init(Bot *bot, uint32_t index, const SwarmPlan *plan, const World *world,
              Counters *counters, Waits *waits);
void bot_free(Bot *bot);

void bot_opened(Bot *bot, DecodeCache *shared);
void bot_closed(Bot *bot, Micros now);
void bot_refused(Bot *bot, const char *reason, const char *text);

/* `wire_size` includes the message's framing. */
Received bot_receive(Bot *bot, Span message, size_t wire_size, Micros now);

/* Makes the inputs whose time has come, and returns when to call again. Also call it after each
 * bot_receive. Then send the client's messages. */
Micros bot_act(Bot *bot, Micros now);

/* The bot is away by its own choice: nothing is timed until the first snapshot after `until`. */
void bot_pause_timing(Bot *bot, Micros now, Micros until);

/* Gives up the seat. */
void bot_leave(Bot *bot, Micros now);

void bot_start_measuring(Bot *bot, Micros now);
/* Counts the waits that are still open, at their length so far. The bot plays on. */
void bot_stop_measuring(Bot *bot, Micros now);

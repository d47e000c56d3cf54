#include "loadtest/swarm/bot.h"

#include "common/math/vec.h"
#include "proto/base/prefetch.h"

#include <stdio.h>

enum { RAIDER_EVERY = 4 };

void bot_init(Bot *bot, uint32_t index, const SwarmPlan *plan, const World *world,
              Counters *counters, Waits *waits) {
    Rng rng = rng_for(plan->seed ^ plan->tag, 0, index);
    bool crowding = plan->scenario == SCENARIO_CROWD;
    *bot = (Bot){
        .player.config = {.seed = rng_next(&rng),
                          .raider = index % RAIDER_EVERY == RAIDER_EVERY - 1,
                          .leash_m = crowding ? GOAL_LEASH_M : 0},
        .counters = counters,
        .waits = waits,
        .decodes_alone = plan->decode_all || (index % LONE_DECODER_EVERY == 0 &&
                                              index / LONE_DECODER_EVERY < LONE_DECODERS_MAX),
        .lost_at = NEVER,
    };
    Hello hello = {.kind = KIND_BOT, .has_near = bot_asks_for_place(plan)};
    text_copy(hello.code, sizeof hello.code, plan->code ? plan->code : "");
    Rng same_for_all = {0};
    if (hello.has_near)
        hello.near =
            game_bots[world->game]->place_near_goal(world, crowding ? &rng : &same_for_all);
    if (plan->tag)
        (void)snprintf(hello.name, sizeof hello.name, "bot %06x-%u", plan->tag >> 8, index + 1);
    else
        (void)snprintf(hello.name, sizeof hello.name, "bot %u", index + 1);
    View view = {.width_m = VIEW_WIDTH_M, .height_m = VIEW_HEIGHT_M, .wants = WANT_STANDINGS};
    client_init(&bot->client, &hello, view);
}

void bot_free(Bot *bot) {
    client_free(&bot->client);
    bot_player_free(&bot->player);
}

void bot_opened(Bot *bot, DecodeCache *shared) {
    client_opened(&bot->client, bot->decodes_alone ? NULL : shared);
}

void bot_closed(Bot *bot, Micros now) {
    if (bot->seated)
        bot->lost_at = now;
    bot->seated = false;
    client_closed(&bot->client);
}

void bot_refused(Bot *bot, const char *reason, const char *text) {
    refusal_counts_add(&bot->counters->refusals, reason, text, 1);
    bot->counters->refused += !bot->refused;
    bot->refused = true;
}

static void account(Bot *bot, Micros now) {
    if (bot->timing.running) {
        bot->timed += now - bot->accounted_at;
        bot->counters->measures.timed += now - bot->accounted_at;
    }
    bot->accounted_at = now;
}

static void note_welcome(Bot *bot, Micros now) {
    Counters *counters = bot->counters;
    bool resumed = bot->client.welcome.resumed, returning = bot->lost_at != NEVER;
    counters->joined += !bot->joined;
    counters->no_entities = !game_tools[bot->client.world.game]->entities;
    counters->seats_lost += (returning || bot->seated) && !resumed;
    if (returning && resumed) {
        counters->resumed++;
        histogram_add(&counters->resume_us, now - bot->lost_at);
    }
    if (!resumed)
        bot->score = 0;
    if (!bot->client.inputs_kept)
        timing_inputs_lost(&bot->timing);
    bot->joined = bot->seated = true;
    bot->input_fresh = false;
    bot->lost_at = NEVER;
}

static void note_score(Bot *bot, const Observation *observation) {
    Counters *counters = bot->counters;
    if (observation->day.number > counters->day) {
        counters->dawns += counters->day > 0;
        counters->day = observation->day.number;
    }
    if (observation->day.number > bot->day) {
        bot->day = observation->day.number;
        bot->score = 0;
    }
    if (observation->score > bot->score) {
        counters->scored += observation->score - bot->score;
        counters->scorers += !bot->scored;
        bot->scored = true;
        bot->score = observation->score;
    }
}

static void sample_chunk(Measures *measures, const World *world, const ChunkState *detail) {
    measures->entities_sampled += detail->entities.count;
    measures->grabbers_sampled += world->grabbing ? detail->avatars.count : 0;
    LIST_EACH (entity, &detail->entities) {
        measures->entities_moving += entity->step_x != 0 || entity->step_y != 0;
        measures->entities_lifted += world->grabbing && game_bots[world->game]->is_lifted(entity);
    }
}

static void note_view(Bot *bot, const Observation *observation) {
    Measures *measures = &bot->counters->measures;
    Vec place = observation->avatar.place;
    Vec goal = game_bots[observation->world->game]->goal_near(observation->world, place);
    bool sampling = bot->decodes_alone && observation->tick % TICKS_PER_CENSUS < TICKS_PER_SNAPSHOT;
    measures->observations++;
    measures->observations_near_goal += vec_distance(place, goal) <= GOAL_LEASH_M;
    for (DetailWalk seen = {.observation = observation}; detail_walk_next(&seen);) {
        measures->entities_seen += seen.detail->entities.count;
        measures->avatars_seen += seen.detail->avatars.count;
        if (sampling)
            sample_chunk(measures, observation->world, seen.detail);
    }
}

/* A press that has yet to be sent must not be lost. */
static void think(Bot *bot, const Observation *observation) {
    if (bot->input_fresh || client_inputs_due(&bot->client) == 0)
        return;
    bot->input = bot_player_think(&bot->player, observation);
    bot->input_fresh = true;
}

static void note_snapshot(Bot *bot, Micros now) {
    bot->counters->tick = MAX(bot->counters->tick, bot->client.latest.tick);
    account(bot, now);
    if (now >= bot->untimed_until)
        timing_snapshot(&bot->timing, bot->waits, now);
    timing_applied(&bot->timing, bot->waits, bot->client.prediction.inputs.applied, now);
    Observation observation;
    if (client_observe(&bot->client, &observation)) {
        note_score(bot, &observation);
        note_view(bot, &observation);
        think(bot, &observation);
    }
}

/* Thousands of bots do not fit the processor's cache, and one by one each chunk would be a wait. */
PREFETCHER prefetch_chunks(const Mirror *mirror) {
    LIST_EACH (seen, &mirror->chunks) {
        prefetch(seen->detail, seen->detail ? sizeof(ChunkState) : 0);
        prefetch(seen->summaries, seen->summaries ? sizeof(ChunkState) : 0);
    }
}

Received bot_receive(Bot *bot, Span message, size_t wire_size, Micros now) {
    Client *client = &bot->client;
    Counters *counters = bot->counters;
    uint64_t verified = client->mirror.verified, mismatches = client->mirror.mismatches;
    uint64_t corrections = client->prediction.corrections;
    prefetch_chunks(&client->mirror);
    Received received = client_receive(client, message);
    input_pacer_receive(&bot->pacer, client, received);
    counters->verified += client->mirror.verified - verified;
    counters->mismatches += client->mirror.mismatches - mismatches;
    counters->corrections += client->prediction.corrections - corrections;
    counters->protocol_errors += received == RECEIVED_MALFORMED;

    if (received == RECEIVED_WELCOME)
        note_welcome(bot, now);
    else if (received == RECEIVED_SNAPSHOT)
        note_snapshot(bot, now);
    else if (received == RECEIVED_FAREWELL && !bot->seated)
        bot_refused(bot, farewell_name(client->farewell.reason), client->farewell.text);
    counters->bytes += wire_size;
    if (now >= bot->untimed_until)
        bot->bytes += wire_size;
    return received;
}

Micros bot_act(Bot *bot, Micros now) {
    while (input_pacer_take(&bot->pacer, &bot->client, now, 0)) {
        client_step(&bot->client, bot->input);
        timing_sent(&bot->timing, bot->client.prediction.inputs.newest, now);
        bot->input = input_again(bot->input);
        bot->input_fresh = false;
    }
    return bot->pacer.next_at > now ? bot->pacer.next_at : NEVER;
}

void bot_pause_timing(Bot *bot, Micros now, Micros until) {
    account(bot, now);
    timing_stop(&bot->timing, bot->waits, now);
    bot->untimed_until = until;
}

void bot_leave(Bot *bot, Micros now) {
    bot_pause_timing(bot, now, now);
    client_leave(&bot->client);
    bot->seated = false;
}

void bot_start_measuring(Bot *bot, Micros now) {
    bot->accounted_at = now;
    bot->timed = bot->bytes = 0;
}

void bot_stop_measuring(Bot *bot, Micros now) {
    account(bot, now);
    Timing cut_short = bot->timing;
    timing_stop(&cut_short, bot->waits, now);
    if (bot->timed > 0)
        histogram_add(&bot->counters->measures.bits_per_s,
                      (uint64_t)((double)bot->bytes * 8 * SECONDS(1) / (double)bot->timed));
}

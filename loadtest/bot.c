#include "loadtest/bot.h"

#include "common/sim/vec.h"

#include <stdio.h>

enum { RAIDER_EVERY = 4, FOLD_START_M = 140 };

/* Evenly over the ground between a fold's band and FOLD_START_M. */
static Vec place_near_fold(const Layout *layout, Dice *dice) {
    float outer_m = MIN(FOLD_START_M, layout->radius_m);
    float fold_m = layout->rings.count ? layout->rings.items[0].radius_m : 0; /* a field has none */
    float inner_m = MIN(fold_m + layout->band_m, outer_m);
    float distance_m = sqrtf(dice_between(dice, inner_m * inner_m, outer_m * outer_m));
    size_t folds = layout->folds.count;
    Vec fold =
        folds ? layout->folds.items[dice_below(dice, (uint32_t)folds)] : layout_centre(layout);
    return vec_along(fold, vec_bearing(dice_between(dice, 0, TURN)), distance_m);
}

void bot_init(Bot *bot, uint32_t index, const Plan *plan, const Layout *layout, Tally *tally,
              Waits *waits) {
    Dice dice = dice_for(plan->seed ^ plan->tag, 0, index);
    bool at_fold = plan->scenario == SCENARIO_FOLD;
    *bot = (Bot){
        .brain = brain_create((BrainConfig){.seed = dice_roll(&dice),
                                            .raider = index % RAIDER_EVERY == RAIDER_EVERY - 1,
                                            .leash_m = at_fold ? FOLD_LEASH_M : 0}),
        .tally = tally,
        .waits = waits,
        .decodes_alone = plan->decode_all || index % LONE_DECODER_EVERY == 0,
        .lost_at = NEVER,
    };
    Hello hello = {.kind = KIND_BOT, .has_near = at_fold};
    text_copy(hello.code, sizeof hello.code, plan->code ? plan->code : "");
    if (at_fold)
        hello.near = place_near_fold(layout, &dice);
    if (plan->tag)
        (void)snprintf(hello.name, sizeof hello.name, "bot %06x-%u", plan->tag >> 8, index + 1);
    else
        (void)snprintf(hello.name, sizeof hello.name, "bot %u", index + 1);
    View view = {.width_m = VIEW_WIDTH_M, .height_m = VIEW_HEIGHT_M, .wants = WANT_STANDINGS};
    client_init(&bot->client, &hello, view);
}

void bot_free(Bot *bot) {
    client_free(&bot->client);
    brain_destroy(bot->brain);
}

void bot_opened(Bot *bot, Gallery *shared) {
    client_opened(&bot->client, bot->decodes_alone ? NULL : shared);
}

void bot_closed(Bot *bot, Micros now) {
    if (bot->seated)
        bot->lost_at = now;
    bot->seated = false;
    client_closed(&bot->client);
}

void bot_refused(Bot *bot, const char *reason, const char *text) {
    rebuffs_note(&bot->tally->rebuffs, reason, text, 1);
    bot->tally->refused += !bot->refused;
    bot->refused = true;
}

static void account(Bot *bot, Micros now) {
    if (bot->timing.running) {
        bot->timed += now - bot->accounted_at;
        bot->tally->measures.timed += now - bot->accounted_at;
    }
    bot->accounted_at = now;
}

static void note_welcome(Bot *bot, Micros now) {
    Tally *tally = bot->tally;
    bool resumed = bot->client.welcome.resumed, returning = bot->lost_at != NEVER;
    tally->joined += !bot->joined;
    tally->seats_lost += (returning || bot->seated) && !resumed;
    if (returning && resumed) {
        tally->resumed++;
        histogram_add(&tally->resume_us, now - bot->lost_at);
    }
    if (!resumed)
        bot->score = 0;
    if (!bot->client.inputs_kept)
        timing_inputs_lost(&bot->timing);
    bot->joined = bot->seated = true;
    bot->lost_at = NEVER;
}

static void note_score(Bot *bot, const Sight *sight) {
    Tally *tally = bot->tally;
    if (sight->day.number > tally->day) {
        tally->dawns += tally->day > 0;
        tally->day = sight->day.number;
    }
    if (sight->day.number > bot->day) {
        bot->day = sight->day.number;
        bot->score = 0;
    }
    if (sight->score > bot->score) {
        tally->scored += sight->score - bot->score;
        tally->scorers += !bot->scored;
        bot->scored = true;
        bot->score = sight->score;
    }
}

static void note_motion(Measures *measures, const Tracks *sheep) {
    measures->sheep_sampled += sheep->count;
    LIST_EACH (one, sheep)
        measures->sheep_moving += one->step_x != 0 || one->step_y != 0;
}

static void note_hands(Measures *measures, const Picture *animals) {
    measures->hands_sampled += animals->dogs.count;
    LIST_EACH (sheep, &animals->sheep) {
        unsigned lift = look_lift(sheep->traits[SHEEP_LOOK]);
        measures->sheep_aloft += lift == LIFT_HELD || lift >= LIFT_FLYING;
    }
}

static void note_view(Bot *bot, const Sight *sight) {
    Measures *measures = &bot->tally->measures;
    bool sampling = bot->decodes_alone && sight->tick % TICKS_PER_CENSUS < TICKS_PER_SNAPSHOT;
    measures->sights++;
    measures->sights_near_fold +=
        vec_distance(sight->dog.place, layout_fold_near(sight->layout, sight->dog.place)) <=
        FOLD_LEASH_M;
    for (size_t i = 0; i < sight->chunk_count; i++) {
        const Picture *animals = sight->chunks[i].animals;
        if (!animals)
            continue;
        measures->sheep_seen += animals->sheep.count;
        measures->dogs_seen += animals->dogs.count;
        if (sampling)
            note_motion(measures, &animals->sheep);
        if (sampling && layout_is_pasture(sight->layout))
            note_hands(measures, animals);
    }
}

static void note_snapshot(Bot *bot, Micros now) {
    bot->tally->tick = MAX(bot->tally->tick, bot->client.latest.tick);
    account(bot, now);
    if (now >= bot->untimed_until)
        timing_snapshot(&bot->timing, bot->waits, now);
    timing_applied(&bot->timing, bot->waits, bot->client.prediction.applied, now);
    Sight sight;
    if (client_sight(&bot->client, &sight)) {
        note_score(bot, &sight);
        note_view(bot, &sight);
    }
}

Heard bot_receive(Bot *bot, Span message, size_t wire_size, Micros now) {
    Client *client = &bot->client;
    Tally *tally = bot->tally;
    uint64_t verified = client->mirror.verified, mismatches = client->mirror.mismatches;
    uint64_t corrections = client->prediction.corrections;
    Heard heard = client_receive(client, message);
    tally->verified += client->mirror.verified - verified;
    tally->mismatches += client->mirror.mismatches - mismatches;
    tally->corrections += client->prediction.corrections - corrections;
    tally->protocol_errors += heard == HEARD_NONSENSE;

    if (heard == HEARD_WELCOME)
        note_welcome(bot, now);
    else if (heard == HEARD_SNAPSHOT)
        note_snapshot(bot, now);
    else if (heard == HEARD_FAREWELL && !bot->seated)
        bot_refused(bot, farewell_name(client->farewell.reason), client->farewell.text);
    tally->bytes += wire_size;
    if (now >= bot->untimed_until)
        bot->bytes += wire_size;
    return heard;
}

void bot_act(Bot *bot, Micros now) {
    Sight sight;
    if (client_inputs_due(&bot->client) == 0 || !client_sight(&bot->client, &sight))
        return;
    Input input = brain_think(bot->brain, &sight);
    timing_sent(&bot->timing, bot->client.prediction.made + 1, now);
    for (; client_inputs_due(&bot->client) > 0; input = input_again(input))
        client_step(&bot->client, input);
}

void bot_excuse(Bot *bot, Micros now, Micros until) {
    account(bot, now);
    timing_stop(&bot->timing, bot->waits, now);
    bot->untimed_until = until;
}

void bot_leave(Bot *bot, Micros now) {
    bot_excuse(bot, now, now);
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
        histogram_add(&bot->tally->measures.bits_per_s,
                      (uint64_t)((double)bot->bytes * 8 * SECONDS(1) / (double)bot->timed));
}

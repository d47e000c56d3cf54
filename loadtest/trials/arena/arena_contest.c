/* The arena trial: 100 house dogs, half of them raiders, have five minutes for 3,000 sheep. */
#include "loadtest/trials/arena/arena_day.h"
#include "loadtest/trials/arena/arena_drivers.h"
#include "loadtest/trials/trial.h"

enum { DOGS = 100, SHEEP_PER_DOG = 30, CONTEST_S = 300 };
static const float BEFORE_GATE_M = 5;

static Vec before_a_gate(const LeadConfig *config) {
    Layout layout = {0};
    valley_lay_out(valley_of(&config->game), config->seed, &layout);
    Vec gate = *layout_openings(&layout, 0);
    Vec place = vec_along(vec_add(layout.folds.items[0], gate), vec_unit(gate), BEFORE_GATE_M);
    layout_free(&layout);
    return place;
}

static void run_contest(Seeds seeds, Findings *findings) {
    Sample home = {0}, thefts = {0}, waiter = {0};
    findings_table(findings, (Table){"Each seed", .columns = {"seed", "sheep", "home %", "markings",
                                                              "thefts %", "mean score", "waiter"}});
    for (uint32_t seed = seeds.first; seed - seeds.first < seeds.count; seed++) {
        LeadConfig config = match_config("dale", seed);
        config.day_ticks = CONTEST_S * TICKS_PER_S;
        config.house_dogs = DOGS + 1; /* one gives way to the waiter */
        config.house = (HouseRules){SKILL_SHARP, 50};
        match_stock_at_dawn(&config, DOGS, SHEEP_PER_DOG);
        Match *match = match_start(&config);
        match_seat_player(match, before_a_gate(&config), driver_waiting, NULL);
        DayFigures day = day_play(match);
        double waited = match_player_score(match);
        match_end(match);

        *LIST_PUSH(&home) = day.home_percent;
        *LIST_PUSH(&thefts) = day.thefts_percent;
        *LIST_PUSH(&waiter) = 100 * waited / day.mean_score;
        findings_row(findings, (Row){{seed, day.sheep, day.home_percent, day.markings,
                                      day.thefts_percent, day.mean_score, waited}});
    }
    findings_check(findings,
                   (Check){"home_percent", "Sheep home in five minutes, %",
                           sample_take_median(&home), 70, INFINITY, .source = "34 to 55"});
    findings_check(findings, (Check){"thefts_percent", "Markings that are thefts, %",
                                     sample_take_median(&thefts), 10, 35, .source = "21"});
    findings_check(findings,
                   (Check){"waiter_percent", "Score for waiting at a gate, % of a house dog's",
                           sample_take_median(&waiter), -INFINITY, 10, .source = "nothing"});
}

const Trial trial_arena = {"arena", "100 house dogs, half of them raiders, for five minutes", 3,
                           run_contest};

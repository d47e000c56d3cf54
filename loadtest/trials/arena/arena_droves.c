/* The droves trial: whether house dogs play a host's map as well as they play the arena. */
#include "loadtest/trials/arena/arena_day.h"

enum { DOGS = 100 };

typedef struct {
    double home_percent, scorers_percent;
} Medians;

static Medians play_days(const char *valley, const char *title, Seeds seeds, Findings *findings) {
    Sample home = {0}, scorers = {0};
    findings_table(findings,
                   (Table){title, .columns = {"seed", "sheep", "home %", "scored %", "largest"}});
    for (uint32_t seed = seeds.first; seed - seeds.first < seeds.count; seed++) {
        LeadConfig config = match_config(valley, seed);
        config.house_dogs = DOGS;
        config.house = (HouseRules){SKILL_MIXED, 50};
        Match *match = match_start(&config);
        DayFigures day = day_play(match);
        match_end(match);
        *LIST_PUSH(&home) = day.home_percent;
        *LIST_PUSH(&scorers) = day.scorers_percent;
        findings_row(findings, (Row){{seed, day.sheep, day.home_percent, day.scorers_percent,
                                      day.largest_flock}});
    }
    return (Medians){sample_take_median(&home), sample_take_median(&scorers)};
}

static void run(Seeds seeds, Findings *findings) {
    Medians droves = play_days("droves", "On the droves", seeds, findings),
            arena = play_days("arena", "In the arena", seeds, findings);
    findings_check(findings,
                   (Check){"home_over_arena", "The share of sheep home, over the arena's",
                           droves.home_percent / arena.home_percent, .least = 0.9, INFINITY});
    findings_check(findings,
                   (Check){"scorers_over_arena", "Dogs that score, over the arena's",
                           droves.scorers_percent / arena.scorers_percent, .least = 0.9, INFINITY});
}

const Trial trial_droves = {"droves", "100 house dogs on a map, and in the arena", 3, run};

/* The throng and multitude trials: whether the arena is still a game with 1,000 dogs in it, and
 * with 10,000 when it has grown to suit. */
#include "loadtest/trials/arena/arena_day.h"
#include "loadtest/trials/trial.h"

enum { LONE_VISITS = 20 }; /* for each seed, each to a new valley */

typedef struct {
    uint32_t dogs;
    float size_m;
} Scale;

typedef struct {
    double scorers_percent, home_per_dog, largest_flock, busy_percent; /* medians */
    Newcomers newcomers;
} Days;

static LeadConfig config_at(Scale scale, uint32_t seed) {
    LeadConfig config = match_config("arena", seed);
    valley_resize(valley_of(&config.game), scale.size_m);
    return config;
}

static Days play_days(Scale scale, Seeds seeds, uint32_t raiders_percent, Findings *findings) {
    Sample scorers = {0}, home = {0}, largest = {0}, busy = {0};
    Newcomers newcomers = {0};
    for (uint32_t seed = seeds.first; seed - seeds.first < seeds.count; seed++) {
        LeadConfig config = config_at(scale, seed);
        config.house_dogs = scale.dogs;
        config.house = (HouseRules){SKILL_SHARP, raiders_percent};
        Match *match = match_start(&config);
        DayFigures day = day_play_with(match, &newcomers);
        match_end(match);

        *LIST_PUSH(&scorers) = day.scorers_percent;
        *LIST_PUSH(&home) = day.home_per_dog;
        *LIST_PUSH(&largest) = day.largest_flock;
        *LIST_PUSH(&busy) = day.busy_percent;
        findings_row(findings,
                     (Row){{seed, raiders_percent, day.sheep, day.home_per_dog, day.scorers_percent,
                            day.largest_flock, day.busy_percent, day.thefts_percent}});
    }
    return (Days){sample_take_median(&scorers), sample_take_median(&home),
                  sample_take_median(&largest), sample_take_median(&busy), newcomers};
}

static Newcomers play_alone(Scale scale, Seeds seeds) {
    Newcomers newcomers = {0};
    for (uint32_t visit = 0; visit < seeds.count * LONE_VISITS; visit++) {
        LeadConfig config = config_at(scale, seeds.first * LONE_VISITS + visit);
        newcomers_visit_alone(&newcomers, &config);
    }
    return newcomers;
}

typedef struct {
    double mark_s, point_s; /* by which nine in ten had them */
} Waits;

static Waits take_waits(Newcomers *newcomers, uint32_t dogs, uint32_t raiders_percent,
                        Findings *findings) {
    Sample *marks = &newcomers->mark_s, *points = &newcomers->point_s;
    Waits waits = {sample_quantile(marks, 0.9), sample_quantile(points, 0.9)};
    findings_row(findings, (Row){{dogs, raiders_percent, (double)marks->count,
                                  sample_quantile(marks, 0.5), sample_quantile(marks, 1),
                                  sample_quantile(points, 0.5), sample_quantile(points, 1)}});
    newcomers_free(newcomers);
    return waits;
}

static void run_at(Scale scale, Seeds seeds, Findings *findings) {
    findings_table(findings,
                   (Table){"Each day", .columns = {"seed", "raiders %", "sheep", "home a dog",
                                                   "scored %", "largest", "busy %", "thefts %"}});
    Days calm = play_days(scale, seeds, 0, findings),
         raiding = play_days(scale, seeds, 50, findings);
    Newcomers lone = play_alone(scale, seeds);
    findings_table(
        findings,
        (Table){
            "Newcomers' seconds to a first mark and a first point; they give up at 150",
            .columns = {"dogs", "raiders %", "newcomers", "mark", "slowest", "point", "slowest"}});
    Waits empty = take_waits(&lone, 0, 0, findings),
          full = take_waits(&calm.newcomers, scale.dogs, 0, findings),
          raided = take_waits(&raiding.newcomers, scale.dogs, 50, findings);
    const Check checks[] = {
        {"scorers_percent", "Dogs that score, %", calm.scorers_percent, .least = 90, INFINITY},
        {"home_per_dog", "Sheep home for each dog", calm.home_per_dog, .least = 30, INFINITY},
        {"largest_flock", "The largest flock", calm.largest_flock, .least = -INFINITY, 300},
        {"busy_percent", "Of the day, a dog has a flock, %", calm.busy_percent, .least = 50,
         INFINITY},
        {"raiding_scorers_percent", "Dogs that score when half of them raid, %",
         raiding.scorers_percent, .least = 70, INFINITY},
        {"empty_first_mark_s", "Alone, 9 newcomers in 10 mark a flock within, s", empty.mark_s,
         .least = -INFINITY, 20},
        {"empty_first_point_s", "Alone, 9 in 10 score within, s", empty.point_s, .least = -INFINITY,
         120},
        {"full_first_mark_s", "In the crowd, 9 in 10 mark a flock within, s",
         MAX(full.mark_s, raided.mark_s), .least = -INFINITY, 20},
        {"full_first_point_s", "In the crowd, 9 in 10 score within, s",
         MAX(full.point_s, raided.point_s), .least = -INFINITY, 120},
    };
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        findings_check(findings, checks[i]);
}

static void run_throng(Seeds seeds, Findings *findings) {
    run_at((Scale){1000, 896}, seeds, findings);
}

static void run_multitude(Seeds seeds, Findings *findings) {
    run_at((Scale){10000, 2816}, seeds, findings);
}

const Trial trial_throng = {"throng", "1,000 house dogs for a whole day", 1, run_throng};
const Trial trial_multitude = {
    "multitude", "10,000 house dogs and ten folds, for a whole day; slow", 1, run_multitude};

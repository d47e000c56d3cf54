/* The solo trial: one dog and one flock that starts beyond the dale's last hedge. */
#include "loadtest/trials/arena/arena_drivers.h"
#include "loadtest/trials/trial.h"

enum { FLOCK = 30, BIG_FLOCK = 150, APPROACH_S = 20 };
static const float BEYOND_HEDGE_M = 20, START_APART_M = 30, WALK_SPEED = 2, SPRINT_SPEED = 10;
static const float RUNNING_SPEED = 3.3f; /* more than a sheep without fear can reach */

static Match *start_with_one_flock(uint32_t seed, uint32_t sheep) {
    LeadConfig config = match_config("dale", seed);
    match_stock_at_dawn(&config, 1, sheep);
    SupplyRules *supply = &valley_of(&config.game)->supply;
    supply->flock_least = supply->flock_most = sheep;
    supply->nearest_m =
        valley_of(&config.game)->rings[valley_of(&config.game)->ring_count - 1].radius_m +
        BEYOND_HEDGE_M;
    return match_start(&config);
}

/* On the side toward the fold, which is the wrong one. */
static void seat_before_flock(Match *match, Driver *driver, Driving *driving) {
    Vec flock = flocks_of(match->ledger)->all.items[0].centre;
    Vec inward = vec_unit(vec_sub(layout_centre(layout_of(&match_region(match)->world)), flock));
    match_seat_player(match, vec_along(flock, inward, START_APART_M), driver, driving);
}

typedef struct {
    Driver *driver;
    Skill skill;
    uint32_t sheep;
    Steer steer;
} Way;

typedef struct {
    double median_home_percent, mean_score;
    double median_s;             /* until half the flock has scored; a whole day if it never does */
    double median_drift_percent; /* of a steered flock's walk that is across its way */
} Outcome;

static Outcome play_days(Seeds seeds, Way way) {
    Sample scores = {0}, times = {0}, drifts = {0};
    for (uint32_t seed = seeds.first; seed - seeds.first < seeds.count; seed++) {
        Match *match = start_with_one_flock(seed, way.sheep);
        Driving driving = driving_start(seed, way.skill);
        driving.steer = way.steer;
        seat_before_flock(match, way.driver, &driving);
        double half_home_s = MATCH_DAY_S;
        while (match->ledger->home < way.sheep && match_play(match)) {
            if (match->ledger->home > 0 && 2 * match_player_score(match) >= way.sheep)
                half_home_s = MIN(half_home_s, match_seconds(match));
        }
        *LIST_PUSH(&scores) = match_player_score(match);
        *LIST_PUSH(&times) = half_home_s;
        *LIST_PUSH(&drifts) = 100 * driving.drift / MAX(driving.walking_thoughts, 1);
        match_end(match);
        driving_free(&driving);
    }
    Outcome outcome = {100 * sample_quantile(&scores, 0.5) / way.sheep, sample_mean(&scores),
                       sample_take_median(&times), sample_take_median(&drifts)};
    LIST_FREE(&scores);
    return outcome;
}

static void note_runners(const Match *match, bool ran[FLOCK]) {
    const Region *region = match_region(match);
    LIST_EACH (chunk, &region->chunks) {
        const Herd *herd = &sheep_of(region)->herds[*chunk];
        for (size_t i = 0; i < herd->count; i++)
            ran[herd->id[i]] |=
                vec_length((Vec){herd->velocity_x[i], herd->velocity_y[i]}) > RUNNING_SPEED;
    }
}

static double median_running_percent(Seeds seeds, float speed) {
    Sample shares = {0};
    for (uint32_t seed = seeds.first; seed - seeds.first < seeds.count; seed++) {
        Match *match = start_with_one_flock(seed, FLOCK);
        Driving driving = driving_start(seed, SKILL_SHARP);
        driving.speed = speed;
        seat_before_flock(match, driver_approaching, &driving);
        bool ran[FLOCK] = {0};
        while (match_seconds(match) < APPROACH_S && match_play(match))
            note_runners(match, ran);
        unsigned runners = 0;
        for (size_t id = 0; id < FLOCK; id++)
            runners += ran[id];
        *LIST_PUSH(&shares) = 100.0 * runners / FLOCK;
        match_end(match);
        driving_free(&driving);
    }
    return sample_take_median(&shares);
}

static Check home_check(const char *name, const char *about, Outcome outcome) {
    return (Check){name, about, outcome.median_home_percent, .least = 95, .most = INFINITY};
}

static void check_approaches(Seeds seeds, Findings *findings) {
    findings_check(findings, (Check){"walk_runners_percent", "Sheep that run when walked up to, %",
                                     median_running_percent(seeds, WALK_SPEED), -INFINITY, 10,
                                     .source = "they walk away"});
    findings_check(findings, (Check){"sprint_runners_percent", "Sheep that run when sprinted at, %",
                                     median_running_percent(seeds, SPRINT_SPEED), 70, INFINITY,
                                     .source = "fear spreads"});
}

static void check_charging(Seeds seeds, Findings *findings, Outcome careful) {
    Outcome charging = play_days(seeds, (Way){driver_charging, .sheep = FLOCK});
    findings_check(findings, (Check){"charging_over_careful",
                                     "A charging dog's mean score over a careful one's",
                                     charging.mean_score / careful.mean_score, -INFINITY, 1.0 / 3,
                                     .source = "careful hands score more"});
}

static void check_steering(Seeds seeds, Findings *findings) {
    Outcome bell = play_days(seeds, (Way){driver_steering, .sheep = FLOCK, STEER_BELLWETHER});
    Outcome another = play_days(seeds, (Way){driver_steering, .sheep = FLOCK, STEER_ANOTHER});
    Outcome centre = play_days(seeds, (Way){driver_steering, .sheep = FLOCK, STEER_CENTRE});
    findings_check(findings, (Check){"bellwether_over_another",
                                     "Drift steering the bellwether, over another sheep",
                                     bell.median_drift_percent / another.median_drift_percent,
                                     -INFINITY, 0.8, .source = "usually the best move"});
    findings_table(findings,
                   (Table){"Drift across the flock's way, % of its walk, by what is steered",
                           .columns = {"bellwether", "another", "centre"}});
    findings_row(findings, (Row){{bell.median_drift_percent, another.median_drift_percent,
                                  centre.median_drift_percent}});
    findings_table(findings, (Table){"Median seconds to score half the flock, by what is steered",
                                     .columns = {"bellwether", "another", "centre"}});
    findings_row(findings, (Row){{bell.median_s, another.median_s, centre.median_s}});
}

static void run_solo(Seeds seeds, Findings *findings) {
    Outcome sharp = play_days(seeds, (Way){driver_careful, SKILL_SHARP, .sheep = FLOCK});
    Outcome fair = play_days(seeds, (Way){driver_careful, SKILL_FAIR, .sheep = FLOCK});
    Outcome easy = play_days(seeds, (Way){driver_careful, SKILL_EASY, .sheep = FLOCK});
    Outcome late = play_days(seeds, (Way){driver_late, SKILL_SHARP, .sheep = FLOCK});
    Outcome big = play_days(seeds, (Way){driver_careful, SKILL_SHARP, .sheep = BIG_FLOCK});
    Check home = home_check("home_percent", "Of 30 sheep, home within a day, %", sharp);
    home.source = "95 to 100";
    findings_check(findings, home);
    findings_check(findings, home_check("late_home_percent",
                                        "With the cursor 400 ms late and 2 m off, %", late));
    findings_check(findings, home_check("big_home_percent", "Of 150 sheep, %", big));
    findings_check(findings, home_check("easy_home_percent", "By an easy house dog, %", easy));
    findings_check(findings,
                   (Check){"easy_over_late", "The easy dog's time over the late driver's",
                           easy.median_s / late.median_s, .least = 1.01, .most = INFINITY});
    findings_table(findings, (Table){"Median seconds to score half the flock",
                                     .columns = {"sharp", "fair", "easy", "late", "150 sheep"}});
    findings_row(findings, (Row){{sharp.median_s, fair.median_s, easy.median_s, late.median_s,
                                  big.median_s}});
    check_approaches(seeds, findings);
    check_charging(seeds, findings, sharp);
    check_steering(seeds, findings);
}

const Trial trial_solo = {"solo", "One dog brings one flock home from beyond the hedges", 32,
                          run_solo};

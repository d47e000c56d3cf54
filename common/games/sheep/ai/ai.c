#include "common/games/sheep/ai/ai.h"

#include "common/games/sheep/ai/field/field_ai.h"
#include "common/games/sheep/ai/field/published_dogs.h"
#include "common/games/sheep/ai/hand_ai.h"
#include "common/games/sheep/ai/herding/difficulty.h"
#include "common/games/sheep/ai/herding/flock_choice.h"
#include "common/games/sheep/ai/herding/raid.h"
#include "common/games/sheep/ai/herding/route.h"
#include "common/games/sheep/ai/herding/traffic.h"
#include "common/games/sheep/world/dog.h"
#include "common/games/sheep/world/ways.h"

/* Flock summaries change once a census, so a dog looks that often and only steers in between. */
enum { LOOK_TICKS = TICKS_PER_CENSUS, LOOKS_PER_CHOICE = 5 };
enum { ONE_DOG_SHEEP_MOST = 32 };

static const float EASE = 0.45f; /* the share of a change of course made in one thought */
static const float SURVEY_M = 24;
static const float GRUDGE_S = 30, FETCH_S = 25, SHUN_S = 30, STUCK_S = 45, CLAIM_S = 4;

static const float STANDOFF_M = 5.5f, OPENING_STANDOFF_M = 4.5f, CLAIM_STANDOFF_M = 4;
static const float NEAR_OPENING_M = 15, CONTEST_M = 12, DRIVING_M = 10;
static const float BELL_SHARE = 0.5f; /* of the way from the centre to her, that it keeps behind */
static const float HANDLER_STANDOFF_SHARE = 0.55f; /* the best of the get-out trial's sweep */
static const float SEARCH_SPEED = 7, LANES_SEARCH_SPEED = 3, PATROL_SPEED = 3.5f;
static const float LAST_LANES_SHARE = 0.42f; /* of layout_share_m; within it, flocks run close */

/* A flock in hand. */
typedef struct {
    bool active;
    uint32_t flock;
    Vec place;
    bool marked;      /* it has worn this dog's mark */
    Tick ends_at;     /* put off for as long as it gets nearer home */
    Tick raid_until;  /* or 0, while not pressing a raid */
    Tick claim_until; /* or 0, while not pressing a free flock beside another dog */
    float nearest_home_m;
    Route route;
    Drive drive;
    TrafficWait traffic;
    float fumble;
    bool rests;
} Job;

/* Everything that a dawn wipes. */
typedef struct {
    Job job, fetch;
    Guard guard;
    Tick look_at, rest_until, shun_until, raid_again_at, fetch_again_at;
    uint32_t looks, shunned;
    bool has_post;
    Vec post;
} Mind;

struct Ai {
    AiConfig config;
    Difficulty difficulty;
    Rng rng;
    Scene scene;
    Tick tick;
    uint32_t day;
    Mind mind;
    FieldAi field_ai;
    Move move;
    Huddle huddle; /* that the move is about */
    Vec eased;
    HandAi hand_ai; /* in a pasture, in place of all the rest */
};

Ai *ai_create(AiConfig config) {
    Ai *ai = NEW(Ai, 1);
    ai->config = config;
    ai->difficulty = difficulty_for(config.skill);
    ai->rng = rng_for(config.seed, 0, 0);
    ai->move.reason = "wait";
    return ai;
}

void ai_destroy(Ai *ai) {
    if (!ai)
        return;
    scene_free(&ai->scene);
    field_ai_free(&ai->field_ai);
    free(ai);
}

const char *ai_reason(const Ai *ai) {
    return ai->move.reason;
}

Intent ai_intent(const Ai *ai) {
    return (Intent){ai->move.reason, ai->move.target, ai->huddle.centre, ai->huddle.radius_m};
}

static Job job_start(const SeenFlock *flock, Tick ends_at) {
    return (Job){.active = true,
                 .flock = flock->id,
                 .place = flock->place,
                 .ends_at = ends_at,
                 .nearest_home_m = FAR_M};
}

/* Finds the job's flock again, or the one that it has run into. */
static const SeenFlock *job_follow(Job *job, const Scene *scene) {
    if (!job->active)
        return NULL;
    const SeenFlock *flock = scene_flock(scene, job->flock);
    if (!flock)
        flock = scene_flock_at(scene, job->place);
    job->active = flock != NULL;
    if (flock) {
        job->flock = flock->id;
        job->place = flock->place;
    }
    return flock;
}

static void give_up(Mind *mind, Tick tick) {
    mind->job.active = mind->fetch.active = false;
    mind->shunned = mind->job.flock;
    mind->shun_until = tick + ticks_in(SHUN_S);
}

static const SeenFlock *reconsider(Ai *ai, const SeenFlock *current) {
    Mind *mind = &ai->mind;
    Tick tick = ai->tick;
    Preferences preferences = {.current = current,
                               .has_stake = mind->job.marked,
                               .raids = ai->config.raider && tick >= mind->raid_again_at,
                               .is_eager = ai->config.eager,
                               .shuns = tick < mind->shun_until,
                               .shunned = mind->shunned,
                               .leash_m = ai->config.leash_m};
    const SeenFlock *flock = choose_flock(&ai->scene, preferences);
    if (flock != current) {
        mind->job = flock ? job_start(flock, tick + ticks_in(STUCK_S)) : (Job){0};
        mind->fetch.active = false;
    } else if (flock && !mind->fetch.active && tick >= mind->fetch_again_at) {
        const SeenFlock *straggler = choose_straggler(&ai->scene, flock);
        if (straggler)
            mind->fetch = job_start(straggler, tick + ticks_in(FETCH_S));
    }
    return flock;
}

static bool in_last_lanes(const Scene *scene, Vec place) {
    float share_m = layout_share_m(layout_of(scene->observation->world));
    return is_within(place, scene->fold, LAST_LANES_SHARE * share_m);
}

static Move idle(Ai *ai) {
    Mind *mind = &ai->mind;
    const Scene *scene = &ai->scene;
    bool is_leashed = ai->config.leash_m > 0;
    if (ai->tick < mind->rest_until)
        return (Move){.target = scene->dog, .reason = "wait"};
    if (!mind->has_post)
        mind->post = choose_post(scene, &ai->rng, ai->config.leash_m);
    mind->has_post = vec_distance(scene->dog, mind->post) > 3;
    if (!mind->has_post && !is_leashed)
        mind->rest_until = ai->tick + ticks_in(rng_between(&ai->rng, 10, 25));
    if (is_leashed)
        return drive_travel(scene, mind->post, PATROL_SPEED, "patrol");
    float speed = in_last_lanes(scene, scene->dog) ? LANES_SEARCH_SPEED : SEARCH_SPEED;
    return drive_travel(scene, mind->post, speed, "search");
}

/* Brings a straggler to its flock, by way of the gap if the flock has gone through one. */
static Move fetch(Ai *ai, const SeenFlock *straggler, const SeenFlock *flock) {
    Scene *scene = &ai->scene;
    Job *job = &ai->mind.fetch;
    Huddle huddle = ai->huddle = scene_huddle(scene, straggler);
    Push push = {.way = route_way(&job->route, scene, &huddle),
                 .standoff_m = OPENING_STANDOFF_M,
                 .reason = "fetch"};
    const Layout *layout = layout_of(scene->observation->world);
    float flock_home_m = vec_distance(flock->place, scene->fold);
    if (job->route.rings_left == route_rings_inside(layout, flock_home_m) &&
        ways_are_clear(layout, huddle.centre, flock->place))
        push.way = vec_unit(vec_sub(flock->place, huddle.centre));
    return drive_flock(&job->drive, scene, &huddle, push);
}

static void note_progress(Job *job, const Scene *scene, const Huddle *huddle) {
    float home_m = route_home_m(&job->route, scene, huddle->centre);
    if (home_m < job->nearest_home_m - 3) {
        job->nearest_home_m = home_m;
        job->ends_at = scene->observation->tick + ticks_in(STUCK_S);
    }
}

/* Its sheep have run into a larger flock, whose dog will bring them home. One dog cannot keep a
 * very large flock moving, and a slow one blocks the last lanes, so then it stays to help. */
static bool is_left_to_owner(const Scene *scene, const SeenFlock *flock, const Huddle *huddle) {
    return huddle->mine > 0 && 2 * huddle->mine <= huddle->count &&
           flock->count <= ONE_DOG_SHEEP_MOST && !in_last_lanes(scene, flock->place) &&
           flock->owner != SEAT_NONE && flock->owner != scene->observation->seat &&
           scene_rivals(scene, flock->place, flock->radius_m + DRIVING_M) > 0;
}

/* A free flock that will not take its mark is another dog's: a rival's, or kept for a newcomer. */
static bool claim_has_failed(Job *job, const Scene *scene, const SeenFlock *flock,
                             const Huddle *huddle) {
    Tick tick = scene->observation->tick;
    if (flock->owner != SEAT_NONE)
        job->claim_until = 0;
    else if (job->claim_until == 0 && job->drive.flank_side == 0 && huddle->nearest_m < DRIVING_M &&
             scene_rivals(scene, flock->place, SURVEY_M) > 0)
        job->claim_until = tick + ticks_in(CLAIM_S);
    return job->claim_until != 0 && tick > job->claim_until;
}

static Move work(Ai *ai, const SeenFlock *flock, bool replans) {
    Scene *scene = &ai->scene;
    Mind *mind = &ai->mind;
    Job *job = &mind->job;
    Huddle huddle = ai->huddle = scene_huddle(scene, flock);
    if (replans) {
        route_plan(&job->route, scene, &huddle);
        job->fumble = rng_between(&ai->rng, -ai->difficulty.fumble, ai->difficulty.fumble);
        job->rests = rng_between(&ai->rng, 0, 1) < ai->difficulty.rest_share;
    }
    Vec way = vec_unit(vec_turn(route_way(&job->route, scene, &huddle), (Vec){1, job->fumble}));
    note_progress(job, scene, &huddle);
    Push push = {.way = way,
                 .aside = vec_scale(vec_sub(huddle.bell, huddle.centre), BELL_SHARE),
                 .reason = "drive"};
    bool is_at_opening = vec_distance(huddle.centre, job->route.opening) < NEAR_OPENING_M;
    push.standoff_m = is_at_opening ? OPENING_STANDOFF_M : STANDOFF_M;

    if (huddle.mine > 0) {
        job->marked = true;
        mind->has_post = false;
        job->raid_until = 0;
        drive_collect(&huddle, &push);
        traffic_mind(&job->traffic, scene, flock, job->route.opening, &push);
    } else {
        push.standoff_m = CLAIM_STANDOFF_M;
        push.reason = "claim";
    }
    Move move = drive_flock(&job->drive, scene, &huddle, push);
    if (job->rests && huddle.mine > 0 && huddle.nearest_m < CONTEST_M)
        move = (Move){.target = scene->dog, .reason = "watch"};

    bool is_contested =
        huddle.mine == 0 && flock->owner != SEAT_NONE && huddle.nearest_m < CONTEST_M;
    if (is_contested && job->raid_until == 0)
        job->raid_until = ai->tick + ticks_in(job->marked ? GRUDGE_S : ai->difficulty.raid_s);
    if (is_contested && job->drive.flank_side == 0 && (ai->config.raider || job->marked))
        move = raid_press(scene, &huddle, job->drive.velocity);
    if (job->raid_until != 0 && ai->tick > job->raid_until) {
        mind->raid_again_at = ai->tick + ticks_in(SHUN_S);
        give_up(mind, ai->tick);
    } else if (ai->tick > job->ends_at || is_left_to_owner(scene, flock, &huddle) ||
               (!ai->config.eager && claim_has_failed(job, scene, flock, &huddle))) {
        give_up(mind, ai->tick);
    }
    return move;
}

static Move look_over_field(Ai *ai) {
    FieldAi *field = &ai->field_ai;
    Move move = field_ai_look(field, &ai->scene, ai->config.standoff, &ai->rng);
    ai->huddle = (Huddle){.centre = field->flock_centre, .radius_m = field->reach_m};
    return move;
}

static Move look(Ai *ai) {
    Scene *scene = &ai->scene;
    Mind *mind = &ai->mind;
    bool chooses = (mind->looks++ + ai->config.seed) % LOOKS_PER_CHOICE == 0;
    ai->huddle = (Huddle){0};
    Box box = box_around(scene->dog, chooses ? VIEW_MAX_M : SURVEY_M);
    if (mind->job.active)
        box = box_join(box, box_around(mind->job.place, SURVEY_M));
    scene_survey(scene, box);

    const SeenFlock *flock = job_follow(&mind->job, scene);
    if (chooses)
        flock = reconsider(ai, flock);
    const SeenFlock *straggler = job_follow(&mind->fetch, scene);
    if (straggler && (!flock || straggler == flock || ai->tick > mind->fetch.ends_at)) {
        mind->fetch_again_at = ai->tick + ticks_in(straggler == flock ? 0 : FETCH_S);
        mind->fetch.active = false;
    }

    /* A flock in hand is not left for a raid on strays. */
    if (raid_calls_back(scene->observation) && !(flock && mind->job.marked && !mind->fetch.active))
        return drive_travel(scene, scene->observation->alert->place,
                            layout_of(scene->observation->world)->dog.top_speed, "defend");
    if (!flock)
        return idle(ai);
    return mind->fetch.active ? fetch(ai, straggler, flock) : work(ai, flock, chooses);
}

/* Outward speed fades to nothing just short of the leash's end, and turns inward beyond it. */
static Vec hold_leash(const Scene *scene, Vec velocity, float leash_m) {
    Vec offset = vec_sub(scene->dog, scene->fold), outward = vec_unit(offset);
    float excess = vec_dot(velocity, outward) - (leash_m - 1.5f - vec_length(offset));
    return excess > 0 ? vec_along(velocity, outward, -excess) : velocity;
}

static Input hand_over(Ai *ai, const Observation *observation) {
    const AiConfig *config = &ai->config;
    Handler handler = {.kind = config->method == METHOD_PAPER ? HANDLER_PAPER : HANDLER_STANDOFF,
                       .standoff = config->standoff > 0 ? config->standoff : HANDLER_STANDOFF_SHARE,
                       .outrun = true};
    Handling handling = handler_think(&handler, observation);
    ai->move = (Move){.target = handling.target, .reason = handling.reason};
    ai->huddle = (Huddle){.centre = handling.centre, .radius_m = handling.radius_m};
    return handling.input;
}

Input ai_think(Ai *ai, const Observation *observation) {
    if (layout_is_pasture(layout_of(observation->world)))
        return hand_ai_think(&ai->hand_ai, &ai->config, observation, &ai->move.reason);
    bool is_field = layout_is_field(layout_of(observation->world));
    if (is_field && ai->config.method != METHOD_OWN)
        return hand_over(ai, observation);
    Mind *mind = &ai->mind;
    if (observation->day.number != ai->day || observation->tick < ai->tick) {
        *mind = (Mind){0};
        field_ai_free(&ai->field_ai);
    }
    ai->day = observation->day.number;
    ai->tick = observation->tick;
    scene_open(&ai->scene, observation);
    if (mind->job.active)
        ai->scene.fold = layout_fold_near(layout_of(observation->world), mind->job.place);
    if (is_field)
        sheep_memory_update(&ai->field_ai.memory, &ai->scene);

    if (observation->tick >= mind->look_at) {
        /* Each dog keeps to a phase of its own, so that a thousand do not all look at once. */
        mind->look_at =
            observation->tick + LOOK_TICKS - (observation->tick + ai->config.seed) % LOOK_TICKS;
        ai->move = is_field ? look_over_field(ai) : look(ai);
        ai->move.velocity = vec_cap(ai->move.velocity, ai->difficulty.top_speed);
    }
    ai->eased = vec_along(ai->eased, vec_sub(ai->move.velocity, ai->eased), EASE);
    if (vec_length(ai->eased) < 0.01f)
        ai->eased = (Vec){0, 0};

    Vec velocity = ai->eased;
    if (is_field)
        velocity = field_ai_keep_clear(&ai->field_ai, &ai->scene, velocity);
    else if (ai->config.leash_m > 0)
        velocity = hold_leash(&ai->scene, velocity, ai->config.leash_m);
    bool barks = raid_barks(&mind->guard, observation, ai->difficulty.lapse_share, &ai->rng);
    return dog_aim(vec_scale(velocity, 1 / layout_of(observation->world)->dog.arrive_per_s),
                   barks ? BUTTON_ACTION : 0);
}

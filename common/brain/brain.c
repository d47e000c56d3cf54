#include "common/brain/brain.h"

#include "common/brain/choose.h"
#include "common/brain/fieldwork.h"
#include "common/brain/handler.h"
#include "common/brain/knack.h"
#include "common/brain/picker.h"
#include "common/brain/raid.h"
#include "common/brain/route.h"
#include "common/brain/traffic.h"
#include "common/sim/dog.h"

/* Flock summaries change once a census, so a dog looks that often and only steers in between. */
enum { LOOK_TICKS = TICKS_PER_CENSUS, LOOKS_PER_CHOICE = 5 };

static const float EASE = 0.45f; /* the share of a change of course made in one thought */
static const float SURVEY_M = 24;
static const float GRUDGE_S = 30, FETCH_S = 25, SHUN_S = 30, STUCK_S = 45;

static const float STANDOFF_M = 5.5f, OPENING_STANDOFF_M = 4.5f, CLAIM_STANDOFF_M = 4;
static const float NEAR_OPENING_M = 15, CONTEST_M = 12;
static const float BELL_SHARE = 0.5f; /* of the way from the centre to her, that it keeps behind */
static const float HANDLER_STANDOFF_SHARE = 0.55f; /* the best of the get-out trial's sweep */
static const float SEARCH_SPEED = 5, PATROL_SPEED = 3.5f;

/* A flock in hand. */
typedef struct {
    bool active;
    uint32_t flock;
    Vec place;
    bool marked;     /* it has worn this dog's mark */
    Tick ends_at;    /* put off for as long as it gets nearer home */
    Tick raid_until; /* or 0, while not pressing a raid */
    float nearest_home_m;
    Route route;
    Drive drive;
    Traffic traffic;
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

struct Brain {
    BrainConfig config;
    Knack knack;
    Dice dice;
    Scene scene;
    Tick tick;
    uint32_t day;
    Mind mind;
    Fieldwork fieldwork;
    Move move;
    Huddle huddle; /* that the move is about */
    Vec eased;
    Picker picker; /* in a pasture, in place of all the rest */
};

Brain *brain_create(BrainConfig config) {
    Brain *brain = NEW(Brain, 1);
    brain->config = config;
    brain->knack = knack_for(config.skill);
    brain->dice = dice_for(config.seed, 0, 0);
    brain->move.reason = "wait";
    return brain;
}

void brain_destroy(Brain *brain) {
    if (!brain)
        return;
    scene_free(&brain->scene);
    fieldwork_free(&brain->fieldwork);
    free(brain);
}

const char *brain_reason(const Brain *brain) {
    return brain->move.reason;
}

Intent brain_intent(const Brain *brain) {
    return (Intent){brain->move.reason, brain->move.target, brain->huddle.centre,
                    brain->huddle.radius_m};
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

static const SeenFlock *reconsider(Brain *brain, const SeenFlock *current) {
    Mind *mind = &brain->mind;
    Tick tick = brain->tick;
    Taste taste = {.current = current,
                   .has_stake = mind->job.marked,
                   .raids = brain->config.raider && tick >= mind->raid_again_at,
                   .shuns = tick < mind->shun_until,
                   .shunned = mind->shunned,
                   .leash_m = brain->config.leash_m};
    const SeenFlock *flock = choose_flock(&brain->scene, taste);
    if (flock != current) {
        mind->job = flock ? job_start(flock, tick + ticks_in(STUCK_S)) : (Job){0};
        mind->fetch.active = false;
    } else if (flock && !mind->fetch.active && tick >= mind->fetch_again_at) {
        const SeenFlock *straggler = choose_straggler(&brain->scene, flock);
        if (straggler)
            mind->fetch = job_start(straggler, tick + ticks_in(FETCH_S));
    }
    return flock;
}

static Move idle(Brain *brain) {
    Mind *mind = &brain->mind;
    const Scene *scene = &brain->scene;
    bool is_leashed = brain->config.leash_m > 0;
    if (brain->tick < mind->rest_until)
        return (Move){.target = scene->dog, .reason = "wait"};
    if (!mind->has_post)
        mind->post = choose_post(scene, &brain->dice, brain->config.leash_m);
    mind->has_post = vec_distance(scene->dog, mind->post) > 3;
    if (!mind->has_post && !is_leashed)
        mind->rest_until = brain->tick + ticks_in(dice_between(&brain->dice, 10, 25));
    return drive_travel(scene, mind->post, is_leashed ? PATROL_SPEED : SEARCH_SPEED,
                        is_leashed ? "patrol" : "search");
}

/* Brings a straggler to its flock, by way of the gap if the flock has gone through one. */
static Move fetch(Brain *brain, const SeenFlock *straggler, const SeenFlock *flock) {
    Scene *scene = &brain->scene;
    Job *job = &brain->mind.fetch;
    Huddle huddle = brain->huddle = scene_huddle(scene, straggler);
    Push push = {.way = route_way(&job->route, scene, &huddle),
                 .standoff_m = OPENING_STANDOFF_M,
                 .reason = "fetch"};
    float flock_home_m = vec_distance(flock->place, scene->fold);
    if (job->route.rings_left == route_rings_inside(scene->sight->layout, flock_home_m))
        push.way = vec_unit(vec_sub(flock->place, huddle.centre));
    return drive_flock(&job->drive, scene, &huddle, push);
}

static void note_progress(Job *job, const Scene *scene, const Huddle *huddle) {
    float home_m = vec_distance(huddle->centre, scene->fold);
    if (home_m < job->nearest_home_m - 3) {
        job->nearest_home_m = home_m;
        job->ends_at = scene->sight->tick + ticks_in(STUCK_S);
    }
}

static Move work(Brain *brain, const SeenFlock *flock, bool replans) {
    Scene *scene = &brain->scene;
    Mind *mind = &brain->mind;
    Job *job = &mind->job;
    Huddle huddle = brain->huddle = scene_huddle(scene, flock);
    note_progress(job, scene, &huddle);
    if (replans) {
        route_plan(&job->route, scene, &huddle);
        job->fumble = dice_between(&brain->dice, -brain->knack.fumble, brain->knack.fumble);
        job->rests = dice_between(&brain->dice, 0, 1) < brain->knack.rest_share;
    }
    Vec way = vec_unit(vec_turn(route_way(&job->route, scene, &huddle), (Vec){1, job->fumble}));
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
        job->raid_until = brain->tick + ticks_in(job->marked ? GRUDGE_S : brain->knack.raid_s);
    if (is_contested && job->drive.flank_side == 0 && (brain->config.raider || job->marked))
        move = raid_press(scene, &huddle, job->drive.velocity);
    if (job->raid_until != 0 && brain->tick > job->raid_until) {
        mind->raid_again_at = brain->tick + ticks_in(SHUN_S);
        give_up(mind, brain->tick);
    } else if (brain->tick > job->ends_at) {
        give_up(mind, brain->tick);
    }
    return move;
}

static Box box_holding(Box box, Vec place) {
    return (Box){{MIN(box.low.x, place.x - SURVEY_M), MIN(box.low.y, place.y - SURVEY_M)},
                 {MAX(box.high.x, place.x + SURVEY_M), MAX(box.high.y, place.y + SURVEY_M)}};
}

static Move look_over_field(Brain *brain) {
    Fieldwork *field = &brain->fieldwork;
    Move move = fieldwork_look(field, &brain->scene, brain->config.standoff, &brain->dice);
    brain->huddle = (Huddle){.centre = field->flock_centre, .radius_m = field->reach_m};
    return move;
}

static Move look(Brain *brain) {
    Scene *scene = &brain->scene;
    Mind *mind = &brain->mind;
    bool chooses = (mind->looks++ + brain->config.seed) % LOOKS_PER_CHOICE == 0;
    brain->huddle = (Huddle){0};
    Box box = box_around(scene->dog, chooses ? VIEW_MAX_M : SURVEY_M);
    scene_survey(scene, mind->job.active ? box_holding(box, mind->job.place) : box);

    const SeenFlock *flock = job_follow(&mind->job, scene);
    if (chooses)
        flock = reconsider(brain, flock);
    const SeenFlock *straggler = job_follow(&mind->fetch, scene);
    if (straggler && (!flock || straggler == flock || brain->tick > mind->fetch.ends_at)) {
        mind->fetch_again_at = brain->tick + ticks_in(straggler == flock ? 0 : FETCH_S);
        mind->fetch.active = false;
    }

    /* A flock in hand is not left for a raid on strays. */
    if (raid_calls_back(scene->sight) && !(flock && mind->job.marked && !mind->fetch.active))
        return drive_travel(scene, scene->sight->alert->place, scene->sight->layout->dog.top_speed,
                            "defend");
    if (!flock)
        return idle(brain);
    return mind->fetch.active ? fetch(brain, straggler, flock) : work(brain, flock, chooses);
}

/* Outward speed fades to nothing just short of the leash's end, and turns inward beyond it. */
static Vec hold_leash(const Scene *scene, Vec velocity, float leash_m) {
    Vec offset = vec_sub(scene->dog, scene->fold), outward = vec_unit(offset);
    float excess = vec_dot(velocity, outward) - (leash_m - 1.5f - vec_length(offset));
    return excess > 0 ? vec_along(velocity, outward, -excess) : velocity;
}

static Input hand_over(Brain *brain, const Sight *sight) {
    const BrainConfig *config = &brain->config;
    Handler handler = {.kind = config->method == METHOD_PAPER ? HANDLER_PAPER : HANDLER_STANDOFF,
                       .standoff = config->standoff > 0 ? config->standoff : HANDLER_STANDOFF_SHARE,
                       .outrun = true};
    Handling handling = handler_think(&handler, sight);
    brain->move = (Move){.target = handling.target, .reason = handling.reason};
    brain->huddle = (Huddle){.centre = handling.centre, .radius_m = handling.radius_m};
    return handling.input;
}

Input brain_think(Brain *brain, const Sight *sight) {
    if (layout_is_pasture(sight->layout))
        return picker_think(&brain->picker, &brain->config, sight, &brain->move.reason);
    bool is_field = layout_is_field(sight->layout);
    if (is_field && brain->config.method != METHOD_OWN)
        return hand_over(brain, sight);
    Mind *mind = &brain->mind;
    if (sight->day.number != brain->day || sight->tick < brain->tick) {
        *mind = (Mind){0};
        fieldwork_free(&brain->fieldwork);
    }
    brain->day = sight->day.number;
    brain->tick = sight->tick;
    scene_open(&brain->scene, sight);
    if (mind->job.active)
        brain->scene.fold = layout_fold_near(sight->layout, mind->job.place);
    if (is_field)
        roll_call(&brain->fieldwork.roll, &brain->scene);

    if (sight->tick >= mind->look_at) {
        /* Each dog keeps to a phase of its own, so that a thousand do not all look at once. */
        mind->look_at = sight->tick + LOOK_TICKS - (sight->tick + brain->config.seed) % LOOK_TICKS;
        brain->move = is_field ? look_over_field(brain) : look(brain);
        brain->move.velocity = vec_cap(brain->move.velocity, brain->knack.top_speed);
    }
    brain->eased = vec_along(brain->eased, vec_sub(brain->move.velocity, brain->eased), EASE);
    if (vec_length(brain->eased) < 0.01f)
        brain->eased = (Vec){0, 0};

    Vec velocity = brain->eased;
    if (is_field)
        velocity = fieldwork_keep_clear(&brain->fieldwork, &brain->scene, velocity);
    else if (brain->config.leash_m > 0)
        velocity = hold_leash(&brain->scene, velocity, brain->config.leash_m);
    bool barks = raid_barks(&mind->guard, sight, brain->knack.lapse_share, &brain->dice);
    return dog_aim(vec_scale(velocity, 1 / sight->layout->dog.arrive_per_s),
                   barks ? BUTTON_BARK : 0);
}

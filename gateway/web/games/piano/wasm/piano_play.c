/* piano_play.c: Piano Movers' side of web_game.h, and what its own TypeScript calls. */
#include "gateway/web/games/piano/wasm/controls.h"
#include "gateway/web/games/piano/wasm/scene_output.h"
#include "gateway/web/wasm/host.h"
#include "gateway/web/wasm/play.h"
#include "gateway/web/wasm/web_game.h"

#define LONGEST_STEP_M 1.0f
#define COASTING_MOST 1.5f /* spans of keyframes; any more could take the load into a wall */

typedef LIST(Figure) Figures;

static Round rounds[KEYFRAMES_MAX]; /* beside the buffer's keyframes */
static Site site;                   /* as it is shown */
static Site latest;                 /* for inputs, which go on while a hidden tab shows nothing */
static Pose behind, ahead;          /* the load, in those two keyframes */
static KeyframeSpan span;
static Figures movers;
static Figure own = {.posture.heading = {1, 0}, .opacity = 1};
static Controls controls;
static bool level_due;

static Round *round_of(const Keyframe *keyframe) {
    return &rounds[keyframe - play.snapshots.keyframes];
}

static bool is_showing(void) {
    return site.scale > 0;
}

void web_game_welcome(void) {
    level_due = true;
    if (!play.client.inputs_kept)
        controls.anchor_input = 0;
}

void web_game_snapshot(const Observation *observation) {
    const Keyframe *keyframe = snapshot_buffer_newest(&play.snapshots);
    site_read(&latest, observation->world, observation->bulletin);
    *round_of(keyframe) = latest.round;
    LIST_EACH (mover, &keyframe->layers[POSE_AVATARS]) {
        if (mover->id == observation->seat && !mover->distant)
            controls_confirm(&controls, (Anchor)mover->traits[AVATAR_SIGNAL],
                             play.client.latest.applied);
    }
}

Input web_game_input(Vec place) {
    if (latest.scale == 0)
        return mover_input((Vec){0, 0}, true, (Request){.kind = REQUEST_NONE});
    return controls_input(&controls, &play.client, &latest, place,
                          play.has_cursor ? &play.cursor : NULL);
}

static void merge_movers(const KeyPoses *poses, bool cut) {
    static Figures next;
    next.count = 0;
    for (FigureWalk walk = FIGURE_WALK(&movers, poses, cut); figure_walk_next(&walk);) {
        Figure *mover = walk.figure;
        if (mover && walk.pose)
            figure_follow(mover, walk.pose, cut);
        else if (mover)
            figure_leave(mover, mover->posture.velocity);
        *LIST_PUSH(&next) = mover ? *mover : figure_enter(walk.pose);
    }
    SWAP(movers, next);
}

void web_game_keyframe(const Keyframe *keyframe, bool cut) {
    const Round *round = round_of(keyframe);
    /* A hold may set the same level out again. */
    level_due |= !level_id_equal(site.round.level, round->level) ||
                 round->phase < site.round.phase || site.round.crowd != round->crowd;
    behind = cut || level_due || round->phase == ROUND_READY ? round->pose : ahead;
    ahead = round->pose;
    site_set(&site, play.client.world.layout, round);
    if (level_due)
        output_level(&site, ((const Course *)play.client.world.layout)->silent);
    level_due = false;
    keyframe_span_extend(&span, keyframe->tick, cut);
    merge_movers(&keyframe->layers[POSE_AVATARS], cut);
}

void web_game_frame(double now_ms, float elapsed_s) {
    Seat seat = play.client.welcome.seat;
    float share = keyframe_span_share(span, play.clock.tick);
    site.round.pose = pose_between(behind, ahead, MIN(share, COASTING_MOST));
    output_round(&site);
    LIST_EACH (mover, &movers) {
        if (elapsed_s > 0) {
            figure_glide(mover, share, elapsed_s, FIGURE_EASE_S, FADE_S);
            figure_step_to(mover, mover->eased, elapsed_s);
        }
        if (mover->pose.id != seat)
            output_mover(&site, mover, figure_tenancy(mover),
                         (Anchor)mover->pose.traits[AVATAR_SIGNAL]);
    }
    if (!play.client.prediction.placed)
        return;
    Motion motion = play_avatar(now_ms, LONGEST_STEP_M);
    own.pose.id = seat;
    own.place = motion.place;
    posture_update(&own.posture, motion.velocity, elapsed_s);
    output_mover(&site, &own, TENANCY_UNKNOWN, controls.anchor);
    output_advice(&site, own.place, controls.anchor);
}

/* Ties on, or lets go. False if the load is out of reach. */
EXPORT bool piano_toggle_rope(void) {
    bool was_tied = controls.anchor != ANCHOR_NONE;
    if (is_showing())
        controls_set_anchor(&controls,
                            was_tied ? ANCHOR_NONE : controls_reachable(&site, own.place));
    return was_tied || controls.anchor != ANCHOR_NONE;
}

EXPORT void piano_volunteer(bool willing) {
    controls.request = (Request){.kind = willing ? REQUEST_VOLUNTEER : REQUEST_RESIGN};
}

EXPORT void piano_chalk(float x, float y, float angle) {
    if (is_showing() && isfinite(x + y + angle))
        controls.request =
            (Request){.kind = REQUEST_CHALK, .pose = {site_from_valley(&site, (Vec){x, y}), angle}};
}

EXPORT void piano_autopilot(bool on) {
    controls.autopilot = play.autopilot = on;
}

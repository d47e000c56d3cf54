/* sheep_play.c: the sheep game's side of web_game.h, and what its own TypeScript calls. */
#include "common/games/sheep/ai/ai.h"
#include "common/games/sheep/world/dog.h"
#include "common/math/vec.h"
#include "gateway/web/games/sheep/wasm/grab_input.h"
#include "gateway/web/games/sheep/wasm/scene_output.h"
#include "gateway/web/wasm/host.h"
#include "gateway/web/wasm/play.h"
#include "gateway/web/wasm/web_game.h"

enum { BARK_SPARE_STEPS = 2 }; /* the valley counts ticks, which may run behind the steps */

static Interpolation scene;
static GrabInput grab = {.client = &play.client, .snapshots = &play.snapshots, .scene = &scene};
static Animal dog = {.figure = {.posture.heading = {1, 0}, .opacity = 1}, .changed_s = LONG_AGO_S};
static Ai *ai; /* null unless the autopilot is on */
static Input ai_input;
static uint32_t bark_cooldown_steps;
static bool bark_wanted, barked; /* since the last input; since the last frame */

void web_game_welcome(void) {
    if (!play.client.inputs_kept)
        predicted_sheep_give_up(&grab.predicted);
    output_layout(layout_of(&play.client.world));
}

void web_game_snapshot(const Observation *observation) {
    predicted_sheep_reconcile(&grab.predicted, snapshot_buffer_newest(&play.snapshots),
                              observation->seat, play.client.latest.applied);
    if (ai && observation->seat != SEAT_NONE)
        ai_input = ai_think(ai, observation);
}

static Input bark_if_able(const DogRules *rules, Input input) {
    bool barks = (bark_wanted || input.buttons & BUTTON_ACTION) && !bark_cooldown_steps;
    if (barks)
        bark_cooldown_steps = rules->bark_cooldown_ticks + BARK_SPARE_STEPS;
    bark_cooldown_steps -= bark_cooldown_steps > 0;
    barked |= barks;
    bark_wanted = false;
    input.buttons = barks ? BUTTON_ACTION : 0;
    return input;
}

Input web_game_input(Vec place) {
    const Layout *layout = layout_of(&play.client.world);
    Input input = ai_input;
    ai_input = input_again(ai_input);
    if (!ai && play.has_cursor)
        input = dog_aim(vec_sub(play.cursor, place), 0);
    if (!layout_is_pasture(layout))
        return bark_if_able(&layout->dog, input);
    return ai ? grab_follow_ai(&grab, input) : grab_steer(&grab, input);
}

void web_game_keyframe(const Keyframe *keyframe, bool cut) {
    interpolation_set_keyframe(&scene, keyframe, layout_of(&play.client.world), cut);
}

void web_game_frame(double now_ms, float elapsed_s) {
    const Layout *layout = layout_of(&play.client.world);
    Seat seat = play.client.welcome.seat;
    bool has_dog = play.client.prediction.placed;
    Motion motion = {0};
    if (has_dog) {
        motion = play_avatar(now_ms, dog_longest_move_m(&layout->dog));
        dog.figure.pose.id = seat;
        dog.figure.place = motion.place;
        posture_update(&dog.figure.posture, motion.velocity, elapsed_s);
        dog.changed_s = barked ? 0 : MIN(dog.changed_s + elapsed_s, LONG_AGO_S);
    }
    interpolation_advance(&scene, play.clock.tick, elapsed_s, seat, has_dog ? &motion : NULL);
    predicted_sheep_advance(&grab.predicted, &scene, layout, motion.place, elapsed_s);
    output_scene(&scene, has_dog ? &dog : NULL, barked, view_request_remoteness(&play.request));
    scene.events.count = 0;
    barked = false;
}

EXPORT void sheep_bark(void) {
    bark_wanted = true;
}

static const Animal *choose_sheep(float x, float y, float within_m) {
    return scene.hands && play.client.prediction.placed && isfinite(x + y + within_m)
               ? grab_choose(&grab, (Vec){x, y}, within_m)
               : NULL;
}

/* Where the sheep is that sheep_grab would choose, or null. */
EXPORT const Vec *sheep_liftable(float x, float y, float within_m) {
    const Animal *sheep = choose_sheep(x, y, within_m);
    return sheep ? &sheep->figure.place : NULL;
}

EXPORT void sheep_grab(float x, float y, float within_m) {
    const Animal *sheep = choose_sheep(x, y, within_m);
    if (sheep)
        grab_press(&grab, sheep->figure.pose.id);
}

EXPORT void sheep_let_go(float swing_x, float swing_y) {
    Vec velocity = isfinite(swing_x + swing_y) ? (Vec){swing_x, swing_y} : (Vec){0, 0};
    grab_release(&grab, swing_from(velocity));
}

/* The velocity of the last sheep that was let go. */
EXPORT const Vec *sheep_launch(void) {
    return &grab.predicted.launch;
}

EXPORT void sheep_autopilot(bool on, uint32_t seed, uint32_t method, float standoff) {
    play.autopilot = on;
    grab_release(&grab, (Swing){0});
    if (ai)
        ai_destroy(ai);
    AiConfig config = {.seed = seed, .method = method % METHOD_COUNT, .standoff = standoff};
    ai = on ? ai_create(config) : NULL;
    ai_input = (Input){0};
}

EXPORT const char *sheep_intent(void) {
    return ai ? ai_reason(ai) : "";
}

/* The autopilot's target, and its flock's centre and radius. */
EXPORT const Vec *sheep_plan(void) {
    static Vec plan[3];
    Intent intent = ai ? ai_intent(ai) : (Intent){0};
    Vec radius = {intent.flock_radius_m, 0};
    return memcpy(plan, (Vec[]){intent.target, intent.flock_centre, radius}, sizeof plan);
}

#include "gateway/web/wasm/play.h"

#include "common/brain/handler.h"
#include "common/sim/vec.h"
#include "gateway/web/wasm/news.h"
#include "gateway/web/wasm/playhead.h"
#include "gateway/web/wasm/show.h"
#include "gateway/web/wasm/steering.h"

enum {
    VIEW_MARGIN_M = 12, /* so that things fade in before they can be seen */
    VIEW_GRAIN_M = 16,
    SUMMARIES_ONLY_M = 480, /* in a view this wide, sheep are specks */
    FRAME_LONGEST_MS = 1000,
};

void IMPORT(host_paused)(void);

static bool studied;
static Handler handler;
static Handling handling;
static Client client;
static Overview overview;
static Seats asking;
static Steering steering;
static Playhead playhead;
static Reel reel;
static Stage stage;
static Actor dog = {.carriage.heading = {1, 0}, .opacity = 1, .changed_s = LONG_AGO_S};
static Box camera;
static double frame_ms;
static bool cut_due, showing;

static void flush(void) {
    for (Span message; client_next_message(&client, &message);)
        host_send(message.data, message.size);
    if (asking.count == 0 || !client.welcomed)
        return;
    static Bytes message;
    message.count = 0;
    Wire wire = message_start(wire_writer(&message), CLIENT_WHO);
    who_wire(&wire, &asking);
    host_send(message.items, message.count);
    asking.count = 0;
}

/* The rest of the inbox, cut to fit, though not in the middle of a character. */
static void read_text(Wire *wire, char *text, size_t capacity) {
    size_t size = MIN(wire->in.size, capacity - 1);
    while (size > 0 && size < wire->in.size && (wire->in.data[size] & 0xc0) == 0x80)
        size--;
    wire_bytes(wire, text, size);
    text[size] = '\0';
}

void play_start(bool watcher, bool has_near, float near_x, float near_y) {
    Hello hello = {.kind = watcher ? KIND_WATCHER : KIND_PLAYER,
                   .has_near = has_near,
                   .near = {CLAMP(near_x, 0, VALLEY_MAX_M), CLAMP(near_y, 0, VALLEY_MAX_M)}};
    Wire wire = wire_reader(inbox());
    key_wire(&wire, &hello.token);
    key_wire(&wire, &hello.identity);
    read_text(&wire, hello.name, sizeof hello.name);
    client_init(&client, &hello,
                (View){.width_m = VIEW_WIDTH_M, .height_m = VIEW_HEIGHT_M, .wants = WANTS_ALL});
}

void play_offer_code(void) {
    char code[CODE_CAPACITY];
    Wire wire = wire_reader(inbox());
    read_text(&wire, code, sizeof code);
    client_offer_code(&client, code);
}

const char *play_subprotocol(void) {
    return PLAYER_SUBPROTOCOL;
}

void play_opened(void) {
    client_opened(&client, NULL);
    flush();
}

void play_closed(void) {
    client_closed(&client);
}

void play_leave(void) {
    client_leave(&client);
    flush();
}

static uint16_t view_span(float span_m, float least_m) {
    float grains = ceilf((span_m + 2 * VIEW_MARGIN_M) / VIEW_GRAIN_M);
    return (uint16_t)CLAMP(grains * VIEW_GRAIN_M, least_m, VIEW_MAX_M);
}

/* A full valley's overview is larger than a second of snapshots. Unless the camera is wide enough
 * to show it, it only feeds the small map, which can wait. */
static bool follows_overview(void) {
    enum { DOTS_CHEAP = 200 };
    Vec size = vec_sub(camera.high, camera.low);
    return MAX(size.x, size.y) > 0.6f * VIEW_MAX_M ||
           overview.dogs.count + overview.flocks.count <= DOTS_CHEAP;
}

static uint8_t wants(Tick tick) {
    enum { SMALL_MAP_TICKS = 10 * TICKS_PER_S };
    return follows_overview() || tick - overview.tick >= SMALL_MAP_TICKS
               ? WANTS_ALL
               : WANTS_ALL & ~WANT_OVERVIEW;
}

/* While the dog is near the middle the view follows it, which needs no messages and goes on working
 * in a hidden tab. So does a view that cannot cover the camera, or it might leave out the dog. The
 * brain needs at least the view that it was made for. */
static void update_view(const Sight *sight) {
    Vec size = vec_sub(camera.high, camera.low), centre = vec_along(camera.low, size, 0.5f);
    Vec offset = vec_sub(sight->dog.place, centre);
    View view = {.wants = wants(sight->tick)};
    bool coverable = MAX(size.x, size.y) <= VIEW_MAX_M;
    view.has_centre = sight->seat == SEAT_NONE || (coverable && vec_length(offset) > CHUNK_M);
    if (view.has_centre)
        view.centre = (Vec){roundf(centre.x / VIEW_MARGIN_M) * VIEW_MARGIN_M,
                            roundf(centre.y / VIEW_MARGIN_M) * VIEW_MARGIN_M};
    else
        size = vec_along(size, (Vec){fabsf(offset.x), fabsf(offset.y)}, 2);
    view.width_m = view_span(size.x, VIEW_WIDTH_M);
    view.height_m = view_span(size.y, VIEW_HEIGHT_M);
    if (view.wants != client.view.wants || view.has_centre != client.view.has_centre ||
        view.width_m != client.view.width_m || view.height_m != client.view.height_m ||
        vec_distance(view.centre, client.view.centre) > 0)
        client_look(&client, view);
}

static void advance_dog(double now_ms) {
    steering_advance(&steering, &client, now_ms, (float)(playhead.delay_ms / TICK_MS) - 0.5f);
}

static void hear_welcome(void) {
    overview.flocks.count = overview.dogs.count = 0;
    reel.taken = reel.recorded;
    playhead.heard = 0;
    cut_due = true;
    news_welcome(&client);
}

static void hear_snapshot(double now_ms) {
    Sight sight;
    if (!client_sight(&client, &sight))
        return;
    playhead_hear(&playhead, sight.tick, now_ms);
    reel_record(&reel, &sight, follows_overview() ? &overview : &(Overview){0});
    if (studied)
        steering.thought = (handling = handler_think(&handler, &sight)).input;
    else if (steering.brain && sight.seat != SEAT_NONE)
        steering.thought = brain_think(steering.brain, &sight);
    if (camera.high.x > camera.low.x && now_ms - frame_ms < FRAME_LONGEST_MS)
        update_view(&sight);
    news_snapshot(&client);
}

bool play_receive(double now_ms) {
    advance_dog(now_ms); /* frames stop in a hidden tab, but messages do not */
    uint64_t mismatches = client.mirror.mismatches;
    switch (client_receive(&client, inbox())) {
    case HEARD_WELCOME:
        hear_welcome();
        break;
    case HEARD_SNAPSHOT:
        if (client.mirror.mismatches != mismatches)
            return false;
        hear_snapshot(now_ms);
        break;
    case HEARD_STANDINGS:
        news_standings(&client.standings, false);
        return true;
    case HEARD_PAUSE:
        host_paused();
        return true;
    case HEARD_FAREWELL:
        news_farewell(&client.farewell);
        return true;
    case HEARD_OTHER:
        return news_other(inbox(), &overview);
    case HEARD_NONSENSE:
        return false;
    }
    flush();
    return true;
}

void play_steer(bool has_cursor, float x, float y) {
    steering.has_cursor = has_cursor && isfinite(x + y);
    steering.cursor = (Vec){x, y};
}

void play_bark(void) {
    steering.bark_wanted = true;
}

void play_autopilot(bool on, uint32_t seed, uint32_t method, float standoff) {
    if (steering.brain)
        brain_destroy(steering.brain);
    steering.brain = on ? brain_create((BrainConfig){.seed = seed}) : NULL;
    steering.thought = (Input){0};
    studied = on && method > 0;
    handler = (Handler){(HandlerKind)(method - 1), standoff, true};
}

const char *play_intent(void) {
    return studied          ? (handling.reason ? handling.reason : "")
           : steering.brain ? brain_reason(steering.brain)
                            : "";
}

const float *play_plan(void) {
    static float plan[5];
    Intent intent = steering.brain ? brain_intent(steering.brain) : (Intent){0};
    if (studied)
        intent = (Intent){"", handling.target, handling.centre, handling.radius_m};
    return memcpy(plan,
                  (float[]){intent.target.x, intent.target.y, intent.flock_centre.x,
                            intent.flock_centre.y, intent.flock_radius_m},
                  sizeof plan);
}

void play_look(float x, float y, float width_m, float height_m) {
    Vec centre = {CLAMP(x, 0, VALLEY_MAX_M), CLAMP(y, 0, VALLEY_MAX_M)};
    Vec size = {CLAMP(width_m, 1, VALLEY_MAX_M), CLAMP(height_m, 1, VALLEY_MAX_M)};
    camera = (Box){vec_along(centre, size, -0.5f), vec_along(centre, size, 0.5f)};
}

bool play_ask_name(Seat seat) {
    if (asking.count == WHO_MAX || seat > SEATS_MAX)
        return false;
    *LIST_PUSH(&asking) = seat;
    return true;
}

static void cue_keyframes(bool cut) {
    for (const Keyframe *next; (cut || playhead.tick >= stage.to) && (next = reel_take(&reel));) {
        stage_cue(&stage, next, &client.layout, cut);
        cut = cut && next->tick + TICKS_PER_SNAPSHOT <= playhead.tick;
        cut_due = false;
        showing = true;
    }
}

static Motion play_dog(double now_ms, float elapsed_s) {
    Motion motion = steering_dog(&steering, &client, now_ms);
    dog.pose.id = client.welcome.seat;
    dog.place = motion.place;
    carriage_move(&dog.carriage, motion.velocity, elapsed_s);
    dog.changed_s = steering.barked ? 0 : MIN(dog.changed_s + elapsed_s, LONG_AGO_S);
    if (steering.barked)
        flush();
    return motion;
}

bool play_frame(double now_ms) {
    double elapsed_ms = CLAMP(now_ms - frame_ms, 0, FRAME_LONGEST_MS);
    float elapsed_s = (float)elapsed_ms / 1000;
    frame_ms = now_ms;
    advance_dog(now_ms);
    cut_due |= playhead.heard > 0 && !playhead_advance(&playhead, now_ms, elapsed_ms);
    cue_keyframes(cut_due);
    if (!showing)
        return false;

    bool has_dog = client.prediction.placed;
    Motion motion = has_dog ? play_dog(now_ms, elapsed_s) : (Motion){0};
    stage_play(&stage, playhead.tick, elapsed_s, client.welcome.seat, has_dog ? &motion : NULL);
    float span_m = MAX(camera.high.x - camera.low.x, camera.high.y - camera.low.y);
    float remoteness = (span_m - VIEW_MAX_M) / (SUMMARIES_ONLY_M - VIEW_MAX_M);
    show_stage(&stage, has_dog ? &dog : NULL, steering.barked, CLAMP(remoteness, 0, 1));
    stage.happenings.count = 0;
    steering.barked = false;
    return true;
}

const Pose *play_known_sheep(size_t index) {
    const Poses *sheep = &reel.keyframes[(reel.recorded - 1) % REEL_KEYFRAMES].layers[LAYER_SHEEP];
    return index < sheep->count ? &sheep->items[index] : NULL;
}

uint32_t play_corrections(void) {
    return (uint32_t)client.prediction.corrections;
}

double play_delay_ms(void) {
    return playhead.delay_ms;
}

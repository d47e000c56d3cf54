#include "gateway/web/wasm/play.h"

#include "common/math/vec.h"
#include "gateway/web/wasm/host.h"
#include "gateway/web/wasm/server_messages.h"
#include "gateway/web/wasm/web_game.h"

enum { FRAME_LONGEST_MS = 1000, FRAMES_AVERAGED = 30 };

void IMPORT(host_paused)(void);
void IMPORT(host_other_game)(void);

Play play;
static Seats asking;
static Tick keyframe_tick;                          /* of the last that the game was given */
static double frame_ms, frame_gap_ms = TICK_MS / 2; /* of the latest; and as a rule */
static Vec before_step;                             /* the avatar, before its latest */
static bool cut_due, showing;

static void flush(void) {
    for (Span message; client_next_message(&play.client, &message);)
        host_send(message.data, message.size);
    if (asking.count == 0 || !play.client.welcomed)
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

/* The inbox holds the token, the identity and then the name. */
EXPORT void play_start(bool watcher, bool has_near, float near_x, float near_y) {
    Hello hello = {.kind = watcher ? KIND_WATCHER : KIND_PLAYER,
                   .has_near = has_near,
                   .near = {CLAMP(near_x, 0, VALLEY_MAX_M), CLAMP(near_y, 0, VALLEY_MAX_M)}};
    Wire wire = wire_reader(inbox());
    key_wire(&wire, &hello.token);
    key_wire(&wire, &hello.identity);
    read_text(&wire, hello.name, sizeof hello.name);
    client_init(&play.client, &hello,
                (View){.width_m = VIEW_WIDTH_M, .height_m = VIEW_HEIGHT_M, .wants = WANTS_ALL});
}

/* The inbox holds the join code, for the next connection. */
EXPORT void play_offer_code(void) {
    char code[CODE_CAPACITY];
    Wire wire = wire_reader(inbox());
    read_text(&wire, code, sizeof code);
    client_offer_code(&play.client, code);
}

EXPORT const char *play_subprotocol(void) {
    return PLAYER_SUBPROTOCOL;
}

EXPORT void play_opened(void) {
    client_opened(&play.client, NULL);
    flush();
}

EXPORT void play_closed(void) {
    client_closed(&play.client);
}

EXPORT void play_leave(void) {
    client_leave(&play.client);
    flush();
}

static Micros micros(double ms) {
    return (Micros)(MAX(ms, 0) * 1000);
}

/* An input goes with the last frame before it is due, since the pointer is read no more often. */
static void make_inputs(double now_ms) {
    while (input_pacer_take(&play.pacer, &play.client, micros(now_ms), micros(frame_gap_ms))) {
        before_step = prediction_motion(&play.client.prediction).place;
        Input input = web_game_input(before_step);
        input.buttons |= play.autopilot ? BUTTON_AUTOPILOT : 0;
        client_step(&play.client, input);
    }
}

Motion play_avatar(double now_ms, float longest_m) {
    Motion after = prediction_motion(&play.client.prediction);
    Vec stride = vec_sub(after.place, before_step);
    if (!play.pacer.running || vec_length(stride) > longest_m)
        return (Motion){after.place, {0, 0}};
    double left_us = (double)play.pacer.next_at - (now_ms + frame_gap_ms) * 1000;
    /* A frame's time can be a little before that of a message which was handled ahead of it. With
     * hands, the step before may have been far shorter. */
    float share =
        (float)MAX(1 - left_us / (double)play.pacer.period, play.client.world.grabbing ? 0 : -1);
    return (Motion){vec_along(before_step, stride, share), after.velocity};
}

static bool welcomes_to_other_game(Span message) {
    Wire wire = wire_reader(message);
    if (message_type(&wire) != SERVER_WELCOME)
        return false;
    welcome_wire(&wire, &(Welcome){0});
    return !wire.failed && game_is_unknown(wire.in);
}

static void handle_welcome(void) {
    view_request_drop_overview(&play.request);
    play.snapshots.taken = play.snapshots.recorded;
    play.clock.samples = 0;
    cut_due = true;
    web_game_welcome();
    forward_welcome(&play.client);
}

static void handle_snapshot(double now_ms) {
    Observation observation;
    if (!client_observe(&play.client, &observation))
        return;
    render_clock_observe(&play.clock, observation.tick, now_ms);
    view_request_note_day(&play.request, observation.day.number);
    snapshot_buffer_record(&play.snapshots, &observation, &play.request.overview);
    web_game_snapshot(&observation);
    if (play.request.camera.high.x > play.request.camera.low.x &&
        now_ms - frame_ms < FRAME_LONGEST_MS)
        view_request_update(&play.request, &play.client, &observation);
    forward_snapshot(&play.client);
}

/* The inbox holds a message. False if it makes no sense, or leaves a chunk wrong. */
EXPORT bool play_receive(double now_ms) {
    make_inputs(now_ms); /* frames stop in a hidden tab, but messages do not */
    flush();
    if (welcomes_to_other_game(inbox())) {
        host_other_game();
        return true;
    }
    uint64_t mismatches = play.client.mirror.mismatches;
    Received received = client_receive(&play.client, inbox());
    input_pacer_receive(&play.pacer, &play.client, received);
    switch (received) {
    case RECEIVED_WELCOME:
        handle_welcome();
        break;
    case RECEIVED_SNAPSHOT:
        if (play.client.mirror.mismatches != mismatches)
            return false;
        handle_snapshot(now_ms);
        break;
    case RECEIVED_ARRIVAL:
    case RECEIVED_STANDINGS: /* sent before the view asked for ranks, so it comes again with them */
        return true;
    case RECEIVED_PAUSE:
        host_paused();
        return true;
    case RECEIVED_FAREWELL:
        forward_farewell(&play.client);
        return true;
    case RECEIVED_OTHER:
        return forward_other(inbox(), &play.client, &play.request.overview);
    case RECEIVED_MALFORMED:
        return false;
    }
    flush();
    return true;
}

EXPORT void play_steer(bool has_cursor, float x, float y) {
    play.has_cursor = has_cursor && isfinite(x + y);
    play.cursor = (Vec){x, y};
}

/* What the camera shows. */
EXPORT void play_look(float x, float y, float width_m, float height_m) {
    Vec centre = {CLAMP(x, 0, VALLEY_MAX_M), CLAMP(y, 0, VALLEY_MAX_M)};
    Vec size = {CLAMP(width_m, 1, VALLEY_MAX_M), CLAMP(height_m, 1, VALLEY_MAX_M)};
    play.request.camera = (Box){vec_along(centre, size, -0.5f), vec_along(centre, size, 0.5f)};
}

/* False if the question has to wait. */
EXPORT bool play_ask_name(Seat seat) {
    if (asking.count == WHO_MAX || seat > SEATS_MAX)
        return false;
    *LIST_PUSH(&asking) = seat;
    return true;
}

EXPORT void play_keep_in_sight(uint32_t seat) {
    client_keep_in_sight(&play.client, seat <= SEATS_MAX ? (Seat)seat : SEAT_NONE);
}

EXPORT float play_others(Seat seat) {
    const KeyPose *pose = keyframe_avatar(snapshot_buffer_newest(&play.snapshots), seat);
    return pose ? pose->others : 0;
}

static void take_keyframes(bool cut) {
    for (const Keyframe *next; (cut || play.clock.tick >= keyframe_tick) &&
                               (next = snapshot_buffer_take(&play.snapshots));) {
        web_game_keyframe(next, cut);
        keyframe_tick = next->tick;
        cut = cut && next->tick + TICKS_PER_SNAPSHOT <= play.clock.tick;
        cut_due = false;
        showing = true;
    }
}

/* False until there is something to show. */
EXPORT bool play_frame(double now_ms) {
    double elapsed_ms = CLAMP(now_ms - frame_ms, 0, FRAME_LONGEST_MS);
    frame_ms = now_ms;
    if (play.client.world.side == 0) /* there is none before the first welcome */
        return false;
    frame_gap_ms += (MIN(elapsed_ms, TICK_MS) - frame_gap_ms) / FRAMES_AVERAGED;
    make_inputs(now_ms);
    flush();
    cut_due |= play.clock.samples > 0 && !render_clock_advance(&play.clock, now_ms, elapsed_ms);
    take_keyframes(cut_due);
    if (!showing)
        return false;
    web_game_frame(now_ms, (float)elapsed_ms / 1000);
    return true;
}

/* An entity exactly as the latest snapshot has it, or null after the last. */
EXPORT const KeyPose *play_known_entity(size_t index) {
    const KeyPoses *poses = &snapshot_buffer_newest(&play.snapshots)->layers[POSE_ENTITIES];
    return index < poses->count ? &poses->items[index] : NULL;
}

/* These two are for tests and the browser's console. */
EXPORT uint32_t play_corrections(void) {
    return (uint32_t)play.client.prediction.corrections;
}

EXPORT double play_delay_ms(void) {
    return play.clock.delay_ms;
}

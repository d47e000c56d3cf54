/* play.h: the client that a page runs. A module holds one. Times are the host's, in milliseconds.
 * What it has to say goes to host_send, and what it hears or shows to the host's other functions.
 */
#pragma once

#include "gateway/web/wasm/host.h"
#include "gateway/web/wasm/reel.h"

/* The inbox holds the token, the identity and then the name. */
EXPORT void play_start(bool watcher, bool has_near, float near_x, float near_y);
/* The inbox holds the join code, for the next connection. */
EXPORT void play_offer_code(void);
EXPORT const char *play_subprotocol(void);

EXPORT void play_opened(void);
EXPORT void play_closed(void);
/* The inbox holds a message. False if it makes no sense, or leaves a picture wrong. */
EXPORT bool play_receive(double now_ms);
EXPORT void play_leave(void);

EXPORT void play_steer(bool has_cursor, float x, float y);
EXPORT void play_bark(void);
/* Where the sheep is that play_lift would choose, or null. */
EXPORT const Vec *play_liftable(float x, float y, float within_m);
EXPORT void play_lift(float x, float y, float within_m);
EXPORT void play_let_go(float swing_x, float swing_y);
/* The velocity of the last sheep that was let go. */
EXPORT const Vec *play_launch(void);
EXPORT void play_autopilot(bool on, uint32_t seed, uint32_t method, float standoff);
/* The brain's target, and its flock's centre and radius. */
EXPORT const float *play_plan(void);
EXPORT const char *play_intent(void);
/* What the camera shows. */
EXPORT void play_look(float x, float y, float width_m, float height_m);
/* False if the question has to wait. */
EXPORT bool play_ask_name(Seat seat);

/* False until there is something to show. */
EXPORT bool play_frame(double now_ms);

/* A sheep exactly as the latest snapshot has it, or null after the last. */
EXPORT const Pose *play_known_sheep(size_t index);
EXPORT uint32_t play_corrections(void);
EXPORT double play_delay_ms(void);

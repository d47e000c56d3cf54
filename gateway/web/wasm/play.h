/* play.h: the client that a page runs. A module holds one. Times are the host's, in milliseconds.
 * What it has to say goes to host_send, and what it hears or shows to the host's other functions.
 * The functions that the host calls are in play.c. */
#pragma once

#include "common/client/input_pacer.h"
#include "gateway/web/wasm/render_clock.h"
#include "gateway/web/wasm/snapshot_buffer.h"
#include "gateway/web/wasm/view_request.h"

/* A game may read any field, and changes none. */
typedef struct {
    Client client;
    ViewRequest request;
    SnapshotBuffer snapshots;
    RenderClock clock;
    InputPacer pacer;
    bool autopilot; /* the game says so, and then every input does */
    bool has_cursor;
    Vec cursor;
} Play;
extern Play play;

/* The avatar, part of the way through its latest step. One over `longest_m` is shown as a jump. */
Motion play_avatar(double now_ms, float longest_m);

/* seat_views.h: answers the routes that list every seat, which are too long for the thread that
 * ticks. That thread only copies the seats. Another writes the JSON, once for all who were waiting.
 * The answers then go out one at a time, and there is a rest before the next copy, so that any
 * number of readers cost a bounded share of each thread. Nobody gets a copy older than their
 * request. */
#pragma once

#include "shard/admin/views.h"
#include "shard/disk_io/io_worker.h"

enum { SEAT_VIEW_READERS_MAX = 256 };

typedef struct SeatViews SeatViews;

SeatViews *seat_views_start(uv_loop_t *loop, const Node *node, IoWorker *io_worker);
/* The node must lead. */
void seat_views_answer(SeatViews *views, SeatView *view, HttpRequest *request);
/* Refuses those who wait, and reads the node no more. */
void seat_views_stop(SeatViews *views);
/* Once the loop has been closed. */
void seat_views_free(SeatViews *views);

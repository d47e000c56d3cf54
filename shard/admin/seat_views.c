#include "shard/admin/seat_views.h"

#include "common/os/clock.h"
#include "common/os/worker.h"

enum {
    SENT_BYTES_PER_MS = 256 * 1024,
    RESTS_PER_WRITING = 4, /* so that the writer leaves a shared core to the valley */
};

typedef struct {
    SeatView *view;
    HttpDeferred *deferred;
} Reader;
typedef LIST(Reader) Readers;

struct SeatViews {
    Task task;
    const Node *node;
    IoWorker *io_worker;
    Worker *writer;
    uv_timer_t timer;
    Readers waiting, serving; /* for the next copy, and for this one */

    /* The writer's, while it has the task. */
    SeatView *view;
    SeatsCopy copy;
    Bytes answer;
    Micros writing_took;
};

static void start_answer(SeatViews *views) {
    views->view = views->waiting.items[0].view;
    size_t kept = 0;
    LIST_EACH (reader, &views->waiting)
        *(reader->view == views->view ? LIST_PUSH(&views->serving)
                                      : &views->waiting.items[kept++]) = *reader;
    views->waiting.count = kept;
    seats_copy_take(&views->copy, views->node->lead);
    worker_add(views->writer, &views->task);
}

static void write_answer(Task *task) {
    SeatViews *views = (SeatViews *)task;
    uint64_t began_ns = clock_thread_cpu_ns();
    answer_with_json(&views->answer, views->view(&views->copy));
    views->writing_took = (clock_thread_cpu_ns() - began_ns) / 1000;
}

static void send_answer(SeatViews *views, HttpDeferred *deferred) {
    if (!views->node->candidate) {
        http_deferred_respond(deferred, 200, JSON_TYPE, span_of(&views->answer));
        return;
    }
    Bytes held = {0};
    LIST_COPY(&held, &views->answer);
    io_worker_show(views->io_worker, deferred, held, LATE_REFUSED);
}

static void take_turn(uv_timer_t *timer) {
    SeatViews *views = timer->data;
    if (views->serving.count == 0) {
        if (views->waiting.count > 0)
            start_answer(views);
        return;
    }
    send_answer(views, views->serving.items[--views->serving.count].deferred);
    Micros rest = views->serving.count ? 0 : views->writing_took * RESTS_PER_WRITING;
    uv_timer_start(timer, take_turn, 1 + views->answer.count / SENT_BYTES_PER_MS + rest / 1000, 0);
}

static void on_written(Task *task) {
    take_turn(&((SeatViews *)task)->timer);
}

SeatViews *seat_views_start(uv_loop_t *loop, const Node *node, IoWorker *io_worker) {
    SeatViews *views = NEW(SeatViews, 1);
    *views = (SeatViews){{write_answer, on_written}, node, io_worker, .writer = worker_start(loop)};
    uv_timer_init(loop, &views->timer);
    views->timer.data = views;
    return views;
}

void seat_views_answer(SeatViews *views, SeatView *view, HttpRequest *request) {
    if (views->waiting.count >= SEAT_VIEW_READERS_MAX) {
        refuse_request(request, 503, "Too many readers are waiting for the list of seats.");
        return;
    }
    *LIST_PUSH(&views->waiting) = (Reader){view, http_defer(request)};
    if (views->serving.count == 0 && !uv_is_active((uv_handle_t *)&views->timer))
        start_answer(views);
}

static void refuse_all(Readers *readers) {
    LIST_EACH (reader, readers)
        respond_with_error(reader->deferred, 503, "The lead is stopping.");
    LIST_FREE(readers);
}

void seat_views_stop(SeatViews *views) {
    uv_timer_stop(&views->timer);
    refuse_all(&views->waiting);
    refuse_all(&views->serving);
}

void seat_views_free(SeatViews *views) {
    worker_free(views->writer);
    seats_copy_free(&views->copy);
    LIST_FREE(&views->answer);
    free(views);
}

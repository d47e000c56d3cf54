#include "common/os/rota.h"

#include "proto/prefetch.h"

#include <sys/epoll.h>
#include <unistd.h>

/* Starting to wait for an arrival makes the kernel check every place, so the more places there are,
 * the longer a lull it takes. */
enum { PLACES_PER_EMPTY_ROUND = 100 };

struct Rota {
    int epoll;
    uint64_t rest_ms;
    uv_poll_t arrival;
    uv_timer_t rest;
    LIST(struct epoll_event) ready; /* with room for every place */
    size_t places;
    unsigned empty_rounds; /* in a row */
};

/* Only arrivals are reported, which spares the kernel a second look at each socket. Asking again
 * reports whatever is there already. */
static bool ask(Rota *rota, int operation, RotaPlace *place) {
    struct epoll_event event = {EPOLLIN | EPOLLRDHUP | EPOLLET, {.ptr = place}};
    return epoll_ctl(rota->epoll, operation, place->descriptor, &event) == 0;
}

/* A connection's end takes a read of its own, after the one for its last bytes. */
static void visit(Rota *rota, const struct epoll_event *event) {
    RotaPlace *place = event->data.ptr;
    if (place->descriptor < 0)
        return;
    bool more = place->read(place->owner) || event->events != EPOLLIN;
    if (more && place->descriptor >= 0)
        (void)ask(rota, EPOLL_CTL_MOD, place);
}

static void on_arrival(uv_poll_t *arrival, int status, int events);

static void make_round(uv_timer_t *rest) {
    Rota *rota = rest->data;
    LIST_RESIZE(&rota->ready, rota->places + 1);
    int count = epoll_wait(rota->epoll, rota->ready.items, (int)rota->ready.count, 0);
    rota->empty_rounds = count > 0 ? 0 : rota->empty_rounds + 1;
    if (rota->empty_rounds > rota->places / PLACES_PER_EMPTY_ROUND) {
        uv_poll_start(&rota->arrival, UV_READABLE, on_arrival);
        return;
    }
    rota->ready.count = (size_t)MAX(count, 0);
    LIST_EACH (event, &rota->ready) {
        /* A place is part of its owner, which keeps what a read needs just after it. */
        prefetch(LIST_AHEAD(&rota->ready, event, 1)->data.ptr, 2 * (size_t)CACHE_LINE_BYTES);
        visit(rota, event);
    }
    uv_update_time(rest->loop);
    uv_timer_start(rest, make_round, rota->rest_ms, 0);
}

static void on_arrival(uv_poll_t *arrival, int status, int events) {
    (void)status;
    (void)events;
    uv_poll_stop(arrival);
    make_round(&((Rota *)arrival->data)->rest);
}

Rota *rota_create(uv_loop_t *loop, uint64_t rest_ms) {
    Rota *rota = NEW(Rota, 1);
    *rota = (Rota){.epoll = epoll_create1(EPOLL_CLOEXEC), .rest_ms = rest_ms};
    REQUIRE(rest_ms > 0 && uv_poll_init(loop, &rota->arrival, rota->epoll) == 0);
    uv_timer_init(loop, &rota->rest);
    rota->arrival.data = rota->rest.data = rota;
    uv_poll_start(&rota->arrival, UV_READABLE, on_arrival);
    return rota;
}

static void on_rest_closed(uv_handle_t *handle) {
    Rota *rota = handle->data;
    close(rota->epoll);
    LIST_FREE(&rota->ready);
    free(rota);
}

static void on_arrival_closed(uv_handle_t *handle) {
    uv_close((uv_handle_t *)&((Rota *)handle->data)->rest, on_rest_closed);
}

void rota_close(Rota *rota) {
    REQUIRE(rota->places == 0);
    uv_timer_stop(&rota->rest);
    uv_close((uv_handle_t *)&rota->arrival, on_arrival_closed);
}

bool rota_join(Rota *rota, RotaPlace *place) {
    bool joined = ask(rota, EPOLL_CTL_ADD, place);
    rota->places += joined;
    return joined;
}

void rota_leave(Rota *rota, RotaPlace *place) {
    REQUIRE(ask(rota, EPOLL_CTL_DEL, place));
    rota->places--;
    place->descriptor = -1;
}

#include "common/cluster/link.h"

#include "common/cluster/channel.h"
#include "common/os/log.h"

#include <dlfcn.h>
#include <netdb.h>
#include <stdio.h>

enum { SWEEP_MS = 100, REFUSAL_WARNING_MS = 60000 };

/* After the handshake, an empty message means goodbye. Whoever hears it closes, so the one who says
 * it knows that all before it has arrived. */
typedef enum {
    LINK_RESOLVING,
    LINK_DIALLING,
    LINK_PROVING,
    LINK_UP,
    LINK_CLOSING,
    LINK_ENDED,
} LinkState;

/* While it is pending, only its thread may touch `name` and `found`. */
typedef struct {
    uv_work_t work;
    uv_async_t *wake;
    bool pending;
    Address name;
    Endpoints found;
} Lookup;

typedef struct {
    LinkId id; /* 0 while the owner does not know of it, and after a hang-up */
    LinkState state;
    Lookup lookup;
    size_t tried;              /* of the addresses found, this link's own included */
    Error first_why;           /* the first of them failed */
    nng_stream_dialer *dialer; /* one for each attempt: a used one is not safe to use again */
    Operation dial;
    Channel channel;
    Framing framing;
    Ip peer; /* if it dialled us */
    bool proved;
    uint64_t deadline_ms; /* for the dial, the handshake, or the closing */
    const char *why;      /* it ended */
} Link;

struct Links {
    uv_async_t wake;
    uv_timer_t sweep;
    const Secret *secret;
    TlsTrust *trust;
    LinkEvents events;
    nng_stream_listener *listener;
    Operation accept;
    LIST(Link *) all; /* oldest first */
    uint64_t warn_at_ms;
    bool closing;
};

/* nng takes no socket address, and looks even an IP address up with AI_ADDRCONFIG. That refuses
 * 127.0.0.1 on a machine whose network has only IPv6, and ::1 where it has only IPv4. tcp4:// and
 * tcp6:// fail in the same way, and no option turns it off. So this stands in front of the C
 * library's function for the whole process, and takes that flag away. Hirsel never sets it. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int getaddrinfo(const char *host, const char *port, const struct addrinfo *hints,
                struct addrinfo **found) {
    __typeof__(getaddrinfo) *original = (__typeof__(original))dlsym(RTLD_NEXT, "getaddrinfo");
    struct addrinfo any_family = hints ? *hints : (struct addrinfo){0};
    any_family.ai_flags &= ~AI_ADDRCONFIG;
    return original(host, port, &any_family, found);
}

typedef struct {
    char text[sizeof "tcp://" + ADDRESS_CAPACITY];
} NngUrl;

static NngUrl url_of(const Endpoint *endpoint) {
    NngUrl url;
    Address numeric = address_of(endpoint);
    (void)snprintf(url.text, sizeof url.text, "tcp://%s", address_text(&numeric).text);
    return url;
}

static uint64_t now_ms(const Links *links) {
    return uv_now(links->wake.loop);
}

static Link *add_link(Links *links) {
    Link *link = NEW(Link, 1);
    *LIST_PUSH(&links->all) = link;
    return link;
}

static Link *find_link(const Links *links, LinkId id) {
    LIST_EACH (link, &links->all) {
        if (id != 0 && (*link)->id == id)
            return *link;
    }
    return NULL;
}

static void end_link(Links *links, Link *link, const char *why) {
    if (link->state == LINK_ENDED)
        return;
    link->state = LINK_ENDED;
    link->why = why;
    if (link->lookup.pending)
        (void)uv_cancel((uv_req_t *)&link->lookup.work);
    uv_async_send(&links->wake);
}

/* A closing link gets more time for as long as its peer keeps reading. */
static void flush(Links *links, Link *link) {
    Span bytes = channel_flush(&link->channel) ? framing_output(&link->framing) : (Span){0};
    if (bytes.size == 0)
        return;
    channel_send(&link->channel, bytes);
    if (framing_queued(&link->framing) > 0)
        uv_async_send(&links->wake);
    if (link->state == LINK_CLOSING)
        link->deadline_ms = now_ms(links) + LINK_LINGER_MS;
}

static void begin_closing(Links *links, Link *link) {
    link->id = 0;
    link->state = LINK_CLOSING;
    link->deadline_ms = now_ms(links) + LINK_LINGER_MS;
    if (link->proved)
        framing_queue(&link->framing, (Span){0});
    flush(links, link);
}

static void begin_handshake(Links *links, Link *link, nng_stream *stream) {
    channel_open(&link->channel, stream, &links->wake);
    framing_open(&link->framing, links->trust, links->secret, link->dialer != NULL);
    link->state = LINK_PROVING;
    link->deadline_ms = now_ms(links) + LINK_PROOF_MS;
}

/* It closes gracefully, so that our answer arrives and the peer can name the cause too. */
static void refuse(Links *links, Link *link) {
    begin_closing(links, link);
    if (now_ms(links) < links->warn_at_ms)
        return;
    links->warn_at_ms = now_ms(links) + REFUSAL_WARNING_MS;
    log_line(LOG_WARNING, "refused_a_process_that_tried_to",
             "refused a process that tried to join: %s", link->framing.failure);
}

static void bring_up(Links *links, Link *link) {
    link->state = LINK_UP;
    link->proved = true;
    if (!link->dialer)
        link->id =
            links->events.accepted(links->events.context, framing_is_gateway_only(&link->framing));
    links->events.up(links->events.context, link->id);
}

static void handle_bytes(Links *links, Link *link, Span bytes) {
    Framing *framing = &link->framing;
    framing_input(framing, bytes);
    if (link->state == LINK_PROVING && framing_is_proved(framing))
        bring_up(links, link);
    Span message;
    while (link->state != LINK_ENDED && framing_next(framing, &message)) {
        if (message.size == 0)
            end_link(links, link, "it hung up");
        else if (link->state == LINK_UP)
            links->events.message(links->events.context, link->id, message);
    }
    if (link->state == LINK_PROVING && !link->dialer && framing_refused(framing))
        refuse(links, link);
    else if (framing->failure)
        end_link(links, link, framing->failure);
}

static bool has_more_to_try(const Link *link) {
    return link->tried < link->lookup.found.count;
}

static void dial_next(Links *links, Link *link) {
    if (!has_more_to_try(link)) {
        end_link(links, link, "no such host");
        return;
    }
    const Endpoints *found = &link->lookup.found;
    int code = nng_stream_dialer_alloc(&link->dialer, url_of(&found->items[link->tried++]).text);
    if (!code)
        code = nng_stream_dialer_set_bool(link->dialer, NNG_OPT_TCP_NODELAY, true);
    if (code) {
        end_link(links, link, nng_strerror(code));
        return;
    }
    link->state = LINK_DIALLING;
    link->deadline_ms = now_ms(links) + LINK_DIAL_MS / found->count;
    operation_open(&link->dial, &links->wake);
    nng_stream_dialer_dial(link->dialer, operation_start(&link->dial));
}

static void look_up(uv_work_t *work) {
    Lookup *lookup = &((Link *)work->data)->lookup;
    (void)address_resolve(&lookup->name, &lookup->found, &(Error){""});
}

static void on_looked_up(uv_work_t *work, int status) {
    (void)status;
    Link *link = work->data;
    link->lookup.pending = false;
    uv_async_send(link->lookup.wake);
}

static void finish_dial(Links *links, Link *link) {
    int code = nng_aio_result(link->dial.aio);
    if (code)
        end_link(links, link, nng_strerror(code));
    else if (link->state == LINK_DIALLING)
        begin_handshake(links, link, nng_aio_get_output(link->dial.aio, 0));
    else
        nng_stream_free(nng_aio_get_output(link->dial.aio, 0));
}

static void poll_link(Links *links, Link *link) {
    if (link->state == LINK_RESOLVING && !link->lookup.pending)
        dial_next(links, link);
    if (operation_finished(&link->dial))
        finish_dial(links, link);
    if (link->state == LINK_RESOLVING || link->state == LINK_DIALLING)
        return;
    Span bytes;
    const char *failure = NULL;
    while (link->state != LINK_ENDED && channel_receive(&link->channel, &bytes, &failure))
        handle_bytes(links, link, bytes);
    if (failure)
        end_link(links, link, failure);
    flush(links, link);
}

static void free_link(Link *link) {
    if (link->dial.pending) {
        nng_stream_dialer_close(link->dialer);
        nng_aio_stop(link->dial.aio);
        if (nng_aio_result(link->dial.aio) == 0)
            nng_stream_free(nng_aio_get_output(link->dial.aio, 0));
    }
    channel_close(&link->channel);
    framing_close(&link->framing);
    operation_close(&link->dial);
    if (link->dialer)
        nng_stream_dialer_free(link->dialer);
    free(link);
}

/* Its id passes to a new link if there is another address to try. Otherwise the owner is told why
 * the first failed, since that is the likeliest to be right. */
static void report_or_redial(Links *links, Link *link) {
    LinkId id = link->id;
    link->id = 0;
    const char *why = link->first_why.text[0] && !link->proved ? link->first_why.text : link->why;
    if (link->proved || !has_more_to_try(link)) {
        links->events.down(links->events.context, id, why);
        return;
    }
    Link *next = add_link(links);
    *next = (Link){.id = id, .lookup.found = link->lookup.found, .tried = link->tried};
    error_set(&next->first_why, "%s", why);
    dial_next(links, next);
}

/* An abandoned dial is left to finish, since cancelling one races inside nng. */
static void remove_ended(Links *links) {
    for (size_t i = 0; i < links->all.count;) {
        Link *link = links->all.items[i];
        if (link->state == LINK_ENDED && link->id)
            report_or_redial(links, link);
        if (link->state == LINK_ENDED && !link->lookup.pending &&
            (!link->dial.pending || links->closing)) {
            LIST_REMOVE(&links->all, i);
            free_link(link);
        } else {
            i++;
        }
    }
}

static Ip peer_of(nng_stream *stream) {
    nng_sockaddr from;
    Ip peer = {{0}};
    if (nng_stream_get_addr(stream, NNG_OPT_REMADDR, &from) != 0)
        return peer;
    if (from.s_family == NNG_AF_INET)
        return ip_from_v4(&from.s_in.sa_addr);
    memcpy(peer.bytes, from.s_in6.sa_addr, sizeof peer.bytes);
    return peer;
}

static void limit_unproved(Links *links, Ip newcomer) {
    Link *unproved[LINK_UNPROVED_MAX];
    Ip peers[LINK_UNPROVED_MAX];
    size_t count = 0;
    LIST_EACH (link, &links->all) {
        if ((*link)->proved || (*link)->dialer || (*link)->state == LINK_RESOLVING ||
            (*link)->state == LINK_ENDED)
            continue;
        unproved[count] = *link;
        peers[count++] = (*link)->peer;
    }
    if (count == LINK_UNPROVED_MAX)
        end_link(links, unproved[ip_choose_evicted(peers, count, newcomer)], NULL);
}

static void add_accepted(Links *links, nng_stream *stream) {
    Ip peer = peer_of(stream);
    limit_unproved(links, peer);
    Link *link = add_link(links);
    link->peer = peer;
    begin_handshake(links, link, stream);
}

static void accept_next(Links *links) {
    if (links->listener && !links->accept.pending)
        nng_stream_listener_accept(links->listener, operation_start(&links->accept));
}

static void on_sweep_closed(uv_handle_t *handle) {
    Links *links = handle->data;
    LIST_FREE(&links->all);
    tls_trust_free(links->trust);
    free(links);
}

static void on_wake_closed(uv_handle_t *handle) {
    Links *links = handle->data;
    uv_close((uv_handle_t *)&links->sweep, on_sweep_closed);
}

static void on_wake(uv_async_t *wake) {
    Links *links = wake->data;
    /* After an error, such as having no descriptors left, it is the sweep that accepts again. */
    if (links->listener && operation_finished(&links->accept) &&
        nng_aio_result(links->accept.aio) == 0) {
        add_accepted(links, nng_aio_get_output(links->accept.aio, 0));
        accept_next(links);
    }
    for (size_t i = 0; i < links->all.count; i++)
        poll_link(links, links->all.items[i]);
    remove_ended(links);
    if (links->closing && links->all.count == 0) {
        uv_timer_stop(&links->sweep);
        uv_close((uv_handle_t *)wake, on_wake_closed);
    }
}

static void on_sweep(uv_timer_t *timer) {
    Links *links = timer->data;
    accept_next(links);
    LIST_EACH (each, &links->all) {
        Link *link = *each;
        if (link->state == LINK_RESOLVING || link->state == LINK_UP ||
            now_ms(links) < link->deadline_ms)
            continue;
        if (link->state != LINK_DIALLING)
            end_link(links, link, "it did not finish the TLS handshake");
        else if (has_more_to_try(link))
            end_link(links, link, nng_strerror(NNG_ETIMEDOUT));
    }
}

Links *links_create(uv_loop_t *loop, const Secret *secret, LinkEvents events) {
    Links *links = NEW(Links, 1);
    links->secret = secret;
    links->trust = tls_trust_keys();
    links->events = events;
    REQUIRE(uv_async_init(loop, &links->wake, on_wake) == 0);
    uv_timer_init(loop, &links->sweep);
    links->wake.data = links->sweep.data = links;
    uv_timer_start(&links->sweep, on_sweep, SWEEP_MS, SWEEP_MS);
    return links;
}

static void hang_up(Links *links, Link *link) {
    link->id = 0;
    if (link->state == LINK_UP)
        begin_closing(links, link);
    else if (link->state != LINK_CLOSING)
        end_link(links, link, NULL);
}

static void stop_listening(Links *links) {
    if (!links->listener)
        return;
    nng_stream_listener_close(links->listener);
    if (links->accept.pending) {
        nng_aio_stop(links->accept.aio);
        if (nng_aio_result(links->accept.aio) == 0)
            nng_stream_free(nng_aio_get_output(links->accept.aio, 0));
    }
    operation_close(&links->accept);
    nng_stream_listener_free(links->listener);
    links->listener = NULL;
}

void links_close(Links *links) {
    links->closing = true;
    stop_listening(links);
    LIST_EACH (link, &links->all)
        hang_up(links, *link);
    uv_async_send(&links->wake);
}

bool links_listen(Links *links, Address *address, Error *error) {
    Endpoint own;
    if (!address_resolve_own(address, &own, error))
        return false;
    int port = 0, code = nng_stream_listener_alloc(&links->listener, url_of(&own).text);
    if (!code)
        code = nng_stream_listener_set_bool(links->listener, NNG_OPT_TCP_NODELAY, true);
    if (!code)
        code = nng_stream_listener_listen(links->listener);
    if (!code)
        code = nng_stream_listener_get_int(links->listener, NNG_OPT_TCP_BOUND_PORT, &port);
    if (code) {
        stop_listening(links);
        return FAIL(error, "cannot listen on %s: %s", address_text(address).text,
                    code == NNG_EADDRINUSE ? uv_strerror(UV_EADDRINUSE) : nng_strerror(code));
    }
    address->port = (uint16_t)port;
    operation_open(&links->accept, &links->wake);
    accept_next(links);
    return true;
}

void links_dial(Links *links, LinkId id, const char *address) {
    Link *link = add_link(links);
    link->id = id;
    Lookup *lookup = &link->lookup;
    *lookup = (Lookup){.work.data = link, .wake = &links->wake};
    if (!address_parse(address, &lookup->name, &(Error){""})) {
        end_link(links, link, "that is not HOST:PORT");
    } else if (address_is_numeric(&lookup->name)) {
        look_up(&lookup->work);
        dial_next(links, link);
    } else {
        lookup->pending = true;
        REQUIRE(uv_queue_work(links->wake.loop, &lookup->work, look_up, on_looked_up) == 0);
    }
}

void links_fail_dial(Links *links, LinkId id, const char *why) {
    Link *link = add_link(links);
    link->id = id;
    end_link(links, link, why);
}

void links_send(Links *links, LinkId id, Span message) {
    REQUIRE(message.size > 0);
    Link *link = find_link(links, id);
    if (!link || link->state != LINK_UP)
        return;
    if (message.size > LINK_MESSAGE_MAX)
        end_link(links, link, "a message for it is over the size limit");
    else if (framing_queued(&link->framing) + message.size > LINK_QUEUE_MAX)
        end_link(links, link, "it is too far behind");
    else
        framing_queue(&link->framing, message);
}

void links_flush(Links *links) {
    LIST_EACH (link, &links->all)
        flush(links, *link);
}

void links_hang_up(Links *links, LinkId id) {
    Link *link = find_link(links, id);
    if (link)
        hang_up(links, link);
}

#include "gateway/sessions/sessions.h"

#include "proto/base/hosted.h"

/* The shell reads players in rounds, and each round's inputs should go at once. */
#define REQUESTS_GAP MILLISECONDS(1)

static void remove_house_dogs(Sessions *sessions) {
    LIST_EACH (session, &sessions->seated) {
        if (*session && (*session)->kind == KIND_HOUSE)
            session_destroy(*session);
    }
    sessions->seated.count = 0;
}

void sessions_free(Sessions *sessions) {
    remove_house_dogs(sessions);
    LIST_EACH (session, &sessions->connections)
        session_destroy(*session);
    LIST_FREE(&sessions->connections);
    LIST_FREE(&sessions->free_ids);
    LIST_FREE(&sessions->seated);
    LIST_FREE(&sessions->with_inputs);
    LIST_FREE(&sessions->asked);
    LIST_FREE(&sessions->names);
    moderation_free(&sessions->watch_rules);
    seat_requests_free(&sessions->requests);
    seat_replies_free(&sessions->replies);
}

static Key digest(const Sessions *sessions, Key secret) {
    return key_is_blank(secret) ? secret : sessions->config->hooks.digest(secret);
}

static void request_seat(Sessions *sessions, Session *session) {
    const GatewayHooks *hooks = &sessions->config->hooks;
    uint32_t count = (session->ticket >> TICKET_ID_BITS) % TICKET_COUNTS + 1;
    session->ticket = count << TICKET_ID_BITS | session->id;
    /* A join request whose answer was lost is repeated with the same token, and finds the same
     * seat. */
    if (key_is_blank(session->spare_token))
        session->spare_token = hooks->new_token(hooks->context);

    JoinRequest *request = LIST_PUSH(&sessions->requests.joins);
    *request = (JoinRequest){.ticket = session->ticket,
                             .kind = session->kind,
                             .as_of = sessions->published,
                             .resume = digest(sessions, session->hello.token),
                             .token = digest(sessions, session->spare_token),
                             .identity = digest(sessions, session->hello.identity),
                             .seat = session->seat,
                             .has_near = session->hello.has_near,
                             .near = session->hello.near,
                             .seats_most = session->seats_most};
    text_copy(request->name, sizeof request->name, session->hello.name);
    text_copy(request->code, sizeof request->code, session->hello.code);
    text_copy(request->address, sizeof request->address, session->address);
    if (sessions->requests.joins.count == SEATS_MAX)
        sessions_flush(sessions);
}

bool sessions_let_watch(Sessions *sessions, Key identity, const char *address, const char *code,
                        Micros now, Farewell *why) {
    Subnet subnet = subnet_parse(address);
    const Ban *ban = moderation_find_ban(&sessions->watch_rules, identity, subnet);
    if (ban)
        *why = farewell_from_host(FAREWELL_BANNED, ban->reason);
    return !ban && moderation_takes_code(&sessions->watch_rules, code, subnet, now, why);
}

/* False if it has been disconnected. */
static bool vet_watcher(Sessions *sessions, Session *session) {
    Farewell why;
    if (sessions_let_watch(sessions, digest(sessions, session->hello.identity), session->address,
                           session->hello.code, mesh_now(sessions->mesh), &why))
        return true;
    sessions_disconnect(sessions, session, why.reason, why.text);
    return false;
}

bool sessions_read_watch_rules(Sessions *sessions, Wire *wire) {
    sessions->watch_rules.normalize_code = sessions->config->hooks.normalize_code;
    moderation_entry_wire(wire, &sessions->watch_rules);
    if (!wire_done(wire))
        return false;
    LIST_EACH (session, &sessions->connections) {
        if ((*session)->state == SESSION_PLAYING && (*session)->kind == KIND_WATCHER)
            vet_watcher(sessions, *session);
    }
    return true;
}

static void admit(Sessions *sessions, Session *session) {
    if (session->kind != KIND_WATCHER) {
        request_seat(sessions, session);
        return;
    }
    if (IS_HOSTED && !vet_watcher(sessions, session))
        return;
    session->state = SESSION_PLAYING;
    session_welcome(session, mesh_outbox(sessions->mesh), sessions->broadcasts, false);
}

void sessions_lead_up(Sessions *sessions, bool new_world) {
    sessions->has_lead = true;
    if (sessions->boot != mesh_boot(sessions->mesh))
        sessions->published = 0;
    sessions->boot = mesh_boot(sessions->mesh);
    LIST_EACH (session, &sessions->connections) {
        if ((*session)->state != SESSION_WAITING)
            continue;
        (*session)->outdated |= new_world;
        if (new_world)
            viewport_clear(&(*session)->viewport);
        admit(sessions, *session);
    }
}

static void clear_requests(Sessions *sessions) {
    SeatRequests *requests = &sessions->requests;
    requests->joins.count = requests->disconnects.count = 0;
    requests->runs.count = requests->inputs.count = 0;
    sessions->with_inputs.count = 0;
}

void sessions_lead_down(Sessions *sessions) {
    sessions->has_lead = false;
    clear_requests(sessions);
    remove_house_dogs(sessions);
    LIST_EACH (session, &sessions->connections) {
        if ((*session)->state == SESSION_PLAYING)
            (*session)->state = SESSION_WAITING;
    }
}

Session *sessions_add(Sessions *sessions, Micros now) {
    Session *session;
    if (sessions->free_ids.count > 0) {
        session = sessions->connections.items[sessions->free_ids.items[--sessions->free_ids.count]];
    } else {
        /* A shell runs out of descriptors first. */
        REQUIRE(sessions->connections.count < 1 << TICKET_ID_BITS);
        session = NEW(Session, 1);
        session->id = (ConnectionId)sessions->connections.count;
        *LIST_PUSH(&sessions->connections) = session;
    }
    session_start(session, SESSION_OPENED);
    session->opened_at = now;
    return session;
}

Session *sessions_connection(const Sessions *sessions, ConnectionId id) {
    bool live = id < sessions->connections.count &&
                sessions->connections.items[id]->state != SESSION_CLOSED;
    return live ? sessions->connections.items[id] : NULL;
}

void sessions_replace(Sessions *sessions, Session *session) {
    sessions_disconnect(sessions, session, FAREWELL_REPLACED,
                        "this seat was resumed on another connection");
}

/* The lead cannot tell two of one gateway's connections apart, so the old one's inputs must stop
 * before the join request goes. */
static void replace_token_holders(Sessions *sessions, Key token) {
    LIST_EACH (session, &sessions->connections) {
        if ((*session)->state >= SESSION_WAITING && key_equal((*session)->hello.token, token))
            sessions_replace(sessions, *session);
    }
}

void sessions_hello(Sessions *sessions, Session *session, const Hello *hello) {
    bool watcher = hello->kind == KIND_WATCHER;
    if (watcher && sessions->counts.watchers >= sessions->config->watchers_most) {
        sessions_disconnect(sessions, session, FAREWELL_WATCHERS,
                            "this gateway has no room for more watchers (--max-watchers)");
        return;
    }
    session->kind = hello->kind;
    session->hello = *hello;
    sessions->config->hooks.clean_name(session->hello.name);
    if (watcher) {
        sessions->counts.watchers++;
        session->hello.token = (Key){{0}};
    } else if (!key_is_blank(hello->token)) {
        replace_token_holders(sessions, hello->token);
    }
    session->state = SESSION_WAITING;
    session->outdated = true;
    if (sessions->has_lead)
        admit(sessions, session);
}

Session *sessions_seated(const Sessions *sessions, Seat seat) {
    return seat < sessions->seated.count ? sessions->seated.items[seat] : NULL;
}

void sessions_forward(Sessions *sessions, const Session *session) {
    if (session->state == SESSION_PLAYING && input_ring_has_unsent(&session->inputs))
        *LIST_PUSH(&sessions->with_inputs) = session->seat;
}

void sessions_release_seat(Sessions *sessions, Disconnect disconnect) {
    *LIST_PUSH(&sessions->requests.disconnects) = disconnect;
    if (sessions->requests.disconnects.count == SEATS_MAX)
        sessions_flush(sessions);
}

static void withdraw_request(Sessions *sessions, uint32_t ticket) {
    for (size_t i = sessions->requests.joins.count; i-- > 0;) {
        if (sessions->requests.joins.items[i].ticket == ticket)
            LIST_REMOVE(&sessions->requests.joins, i);
    }
}

void sessions_remove(Sessions *sessions, Session *session, bool for_good) {
    if (session->state == SESSION_WAITING)
        withdraw_request(sessions, session->ticket);
    if (sessions_seated(sessions, session->seat) == session) {
        sessions->seated.items[session->seat] = NULL;
        sessions_release_seat(sessions, (Disconnect){session->seat, session->ticket, for_good});
    }
    sessions->counts.watchers -= session->kind == KIND_WATCHER;
    session->state = SESSION_CLOSED;
    *LIST_PUSH(&sessions->free_ids) = session->id;
}

void sessions_refuse(Sessions *sessions, Session *session, JoinRefusal refusal) {
    Outbox *outbox = mesh_outbox(sessions->mesh);
    sessions->counts.farewells[refusal.farewell.reason]++;
    Wire wire = session_send(session, outbox, SERVER_FAREWELL);
    farewell_wire(&wire, &refusal.farewell);
    if (refusal.place)
        wire_varint(&wire, &refusal.place);
    outbox_text(outbox, EFFECT_PLAYER_CLOSE, session->id, "%s", refusal.farewell.text);
    sessions_remove(sessions, session, false);
}

void sessions_disconnect(Sessions *sessions, Session *session, FarewellReason reason,
                         const char *text) {
    JoinRefusal refusal = {.farewell.reason = (uint8_t)reason};
    text_copy(refusal.farewell.text, sizeof refusal.farewell.text, text);
    sessions_refuse(sessions, session, refusal);
}

static bool has_requests(const Sessions *sessions) {
    return sessions->requests.joins.count + sessions->requests.disconnects.count +
           sessions->with_inputs.count;
}

void sessions_flush(Sessions *sessions) {
    if (!has_requests(sessions))
        return;
    LIST_EACH (seat, &sessions->with_inputs) {
        Session *session = sessions_seated(sessions, *seat);
        if (!session || !input_ring_has_unsent(&session->inputs))
            continue;
        InputRun run = input_ring_take_unsent(&session->inputs);
        *LIST_PUSH(&sessions->requests.runs) = (SeatRun){*seat, run.count, run.first};
        for (size_t i = 0; i < run.count; i++)
            *LIST_PUSH(&sessions->requests.inputs) = run.inputs[i];
    }
    Wire wire = mesh_send(sessions->mesh, LEAD_NODE, CLUSTER_SEAT_REQUESTS);
    seat_requests_wire(&wire, &sessions->requests);
    clear_requests(sessions);
}

Micros sessions_poll(Sessions *sessions, Micros now) {
    if (!has_requests(sessions))
        return NEVER;
    if (now < sessions->next_requests_at)
        return sessions->next_requests_at;
    sessions_flush(sessions);
    sessions->next_requests_at = now + REQUESTS_GAP;
    return NEVER;
}

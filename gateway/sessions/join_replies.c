#include "gateway/sessions/join_replies.h"

#include "gateway/sessions/house_dog.h"

static void vacate(Sessions *sessions, Seat seat) {
    Session *session = sessions_seated(sessions, seat);
    if (!session)
        return;
    sessions->seated.items[seat] = NULL;
    if (session->kind == KIND_HOUSE)
        session_destroy(session);
    else
        sessions_replace(sessions, session);
}

static void seat_session(Sessions *sessions, Session *session, const JoinReply *reply) {
    vacate(sessions, reply->seat);
    *LIST_AT(&sessions->seated, reply->seat) = session;
    session->state = SESSION_PLAYING;
    session->seat = reply->seat;
    session->seated_at = reply->tick;
}

/* Whether the valley that the client knows goes on, and all the inputs that it lacks are here. */
static bool can_continue(const Session *session, const JoinReply *reply) {
    return !session->outdated && reply->kind == REPLY_RESUMED && reply->seat == session->seat &&
           reply->tick >= session->sent.tick && input_ring_covers(&session->inputs, reply->applied);
}

static void seat_requester(Sessions *sessions, Session *session, const JoinReply *reply) {
    bool continues = can_continue(session, reply);
    seat_session(sessions, session, reply);
    if (continues) {
        input_ring_resend_after(&session->inputs, reply->applied);
        sessions_forward(sessions, session);
        return;
    }
    if (reply->kind == REPLY_SEATED || key_is_blank(session->hello.token)) {
        session->hello.token = session->spare_token;
        session->spare_token = (Key){{0}};
    }
    session->inputs = input_ring_after(reply->applied);
    session_welcome(session, mesh_outbox(sessions->mesh), sessions->broadcasts,
                    reply->kind == REPLY_RESUMED);
}

static void handle_house_reply(Sessions *sessions, const JoinReply *reply) {
    const Session *tenant = sessions_seated(sessions, reply->seat);
    if (reply->kind == REPLY_SEATED || reply->kind == REPLY_RESUMED) {
        Session *session =
            house_dog_create(reply->seat, sessions->replies.house, sessions->config->house_leash_m);
        session->inputs = input_ring_after(reply->applied);
        seat_session(sessions, session, reply);
    } else if (tenant && tenant->kind == KIND_HOUSE) {
        vacate(sessions, reply->seat);
    }
}

/* Null if whoever made that join request has gone. */
static Session *ticket_holder(const Sessions *sessions, uint32_t ticket) {
    Session *session = sessions_connection(sessions, ticket & ((1 << TICKET_ID_BITS) - 1));
    bool holds = session && session->ticket == ticket && session->state != SESSION_OPENED &&
                 session->kind != KIND_WATCHER;
    return holds ? session : NULL;
}

static void handle_connection_reply(Sessions *sessions, const JoinReply *reply) {
    Session *session = ticket_holder(sessions, reply->ticket);
    if (reply->kind == REPLY_EVICTED) {
        if (session)
            sessions_replace(sessions, session);
    } else if (reply->kind == REPLY_OVERTAKEN) {
        if (session)
            sessions_disconnect(sessions, session, FAREWELL_RESTARTING,
                                "this gateway had fallen behind; connect again to resume");
    } else if (!session) {
        /* It left while waiting. Nobody was told a new seat's token, so that is not kept. */
        sessions_release_seat(
            sessions, (Disconnect){reply->seat, reply->ticket, reply->kind == REPLY_SEATED});
    } else if (session->state == SESSION_WAITING) {
        seat_requester(sessions, session, reply);
    }
}

bool join_replies_read(Sessions *sessions, Wire *wire) {
    seat_replies_wire(wire, &sessions->replies);
    if (!wire_done(wire) || !sessions->has_lead)
        return false;
    broadcast_cache_add_names(sessions->broadcasts, &sessions->replies.names);
    broadcast_cache_rename(sessions->broadcasts, &sessions->replies.renamed);
    LIST_EACH (reply, &sessions->replies.replies) {
        if (reply->ticket == 0)
            handle_house_reply(sessions, reply);
        else
            handle_connection_reply(sessions, reply);
    }
    LIST_EACH (refusal, &sessions->replies.refusals) {
        Session *session = ticket_holder(sessions, refusal->ticket);
        if (session)
            sessions_refuse(sessions, session, *refusal);
    }
    return true;
}

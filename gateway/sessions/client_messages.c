#include "gateway/sessions/client_messages.h"

static const char *handle_hello(Sessions *sessions, Session *session, Wire *wire) {
    Hello hello = {0};
    hello_wire(wire, &hello);
    if (!wire_done(wire))
        return "the hello is malformed";
    if (session->state != SESSION_OPENED)
        return "a connection says hello only once";
    sessions_hello(sessions, session, &hello);
    return NULL;
}

static const char *handle_inputs(Sessions *sessions, Session *session, Wire *wire) {
    Inputs inputs = {0};
    inputs_wire(wire, &inputs);
    if (!wire_done(wire))
        return "the inputs are malformed";
    if (session->welcomes == 0)
        return "inputs came before the welcome";
    if ((uint8_t)(session->snapshots_sent - inputs.snapshots_seen) >
        (uint8_t)(session->snapshots_sent - session->snapshots_seen))
        return "the count of snapshots seen went back, or past those sent";
    if (session->kind == KIND_WATCHER && inputs.run.count > 0)
        return "a watcher has no dog to steer";
    session->snapshots_seen = inputs.snapshots_seen;

    uint32_t newest = session->inputs.newest;
    /* Inputs that crossed with a second welcome have the old numbers, through nobody's fault. */
    if (!input_ring_add_run(&session->inputs, &inputs.run) && session->welcomes == 1)
        return "the inputs skip a number, or too many are unacknowledged";
    if (session->inputs.newest != newest)
        sessions_forward(sessions, session);
    return NULL;
}

static const char *handle_view(Session *session, Wire *wire) {
    View view = {0};
    view_wire(wire, &view);
    if (!wire_done(wire))
        return "the view is malformed or too large";
    session->next_view = view;
    return NULL;
}

static const char *handle_who(Sessions *sessions, Session *session, Wire *wire) {
    who_wire(wire, &sessions->asked);
    if (!wire_done(wire))
        return "the list of seats is malformed or too long";
    if (session->welcomes == 0)
        return "names were asked for before the welcome";
    if (session_is_behind(session) || session->recent_lookups + sessions->asked.count > LOOKUPS_MAX)
        return NULL;
    session->recent_lookups += (uint32_t)MAX(sessions->asked.count, 1);
    sessions->names.count = 0;
    LIST_EACH (seat, &sessions->asked) {
        SeatName seat_name = name_table_find(&sessions->broadcasts->names, *seat);
        if (seat_name.seat != SEAT_NONE)
            *LIST_PUSH(&sessions->names) = seat_name;
    }
    Wire answer = session_send(session, mesh_outbox(sessions->mesh), SERVER_NAMES);
    names_wire(&answer, &sessions->names);
    return NULL;
}

static const char *handle_friend(Session *session, Wire *wire) {
    Seat seat = SEAT_NONE;
    seat_wire(wire, &seat);
    if (!wire_done(wire))
        return "the friend's seat is malformed";
    session->friend = seat;
    session->takes_crowd = true;
    return NULL;
}

static const char *handle_goodbye(Sessions *sessions, Session *session, const Wire *wire) {
    if (!wire_done(wire))
        return "a goodbye has no fields";
    outbox_text(mesh_outbox(sessions->mesh), EFFECT_PLAYER_CLOSE, session->id, "goodbye");
    sessions_remove(sessions, session, true);
    return NULL;
}

const char *client_messages_handle(Sessions *sessions, Session *session, Span message) {
    Wire wire = wire_reader(message);
    unsigned type = message_type(&wire);
    if (session->state == SESSION_OPENED && type != CLIENT_HELLO)
        return "the first message must be a hello";
    switch (type) {
    case CLIENT_HELLO:
        return handle_hello(sessions, session, &wire);
    case CLIENT_INPUTS:
        return handle_inputs(sessions, session, &wire);
    case CLIENT_VIEW:
        return handle_view(session, &wire);
    case CLIENT_WHO:
        return handle_who(sessions, session, &wire);
    case CLIENT_GOODBYE:
        return handle_goodbye(sessions, session, &wire);
    case CLIENT_FRIEND:
        return handle_friend(session, &wire);
    default:
        return "the message's type is unknown";
    }
}

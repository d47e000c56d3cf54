#include "gateway/sessions/session.h"

void session_start(Session *session, SessionState state) {
    *session = (Session){.state = state,
                         .view = {.width_m = VIEW_WIDTH_M, .height_m = VIEW_HEIGHT_M},
                         .viewport = session->viewport,
                         .id = session->id,
                         .ticket = session->ticket};
    session->next_view = session->view;
    viewport_clear(&session->viewport);
}

void session_destroy(Session *session) {
    bot_player_free(&session->bot);
    viewport_free(&session->viewport);
    free(session);
}

Wire session_send(const Session *session, Outbox *outbox, ServerType type) {
    return message_start(outbox_add(outbox, EFFECT_PLAYER_SEND, session->id), type);
}

void session_welcome(Session *session, Outbox *outbox, const BroadcastCache *broadcasts,
                     bool resumed) {
    session->welcomes++;
    session->outdated = session->has_avatar = false;
    session->sent = (SentState){0};
    /* The end of a day that it took no part in is not news, nor a name that it never knew. */
    session->sent.editions[CACHED_RENAMED] = broadcasts->messages[CACHED_RENAMED].edition;
    session->sent.days_ended = broadcasts->days_ended;
    viewport_clear(&session->viewport);

    Welcome welcome = {session->seat, session->hello.token, resumed, session->inputs.applied, ""};
    SeatName seat_name = name_table_find(&broadcasts->names, session->seat);
    text_copy(welcome.name, sizeof welcome.name,
              seat_name.seat != SEAT_NONE ? seat_name.name : session->hello.name);
    Wire wire = session_send(session, outbox, SERVER_WELCOME);
    welcome_wire(&wire, &welcome);
    bytes_append(wire.out, broadcasts->world_bytes.items, broadcasts->world_bytes.count);
}

bool session_is_behind(const Session *session) {
    uint8_t unacknowledged = (uint8_t)(session->snapshots_sent - session->snapshots_seen);
    return session->backed_up || unacknowledged >= SNAPSHOTS_UNACKED_MAX;
}

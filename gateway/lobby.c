#include "gateway/lobby.h"

/* The shell reads players in rounds, and each round's inputs should go at once. */
#define REQUESTS_GAP MILLISECONDS(1)

static void dismiss_house_dogs(Lobby *lobby) {
    LIST_EACH (guest, &lobby->seated) {
        if (*guest && (*guest)->kind == KIND_HOUSE)
            guest_destroy(*guest);
    }
    lobby->seated.count = 0;
}

void lobby_free(Lobby *lobby) {
    dismiss_house_dogs(lobby);
    LIST_EACH (guest, &lobby->connections)
        guest_destroy(*guest);
    LIST_FREE(&lobby->connections);
    LIST_FREE(&lobby->free_ids);
    LIST_FREE(&lobby->seated);
    LIST_FREE(&lobby->with_inputs);
    requests_free(&lobby->requests);
    answers_free(&lobby->answers);
}

static Key digest(const Lobby *lobby, Key secret) {
    return key_is_blank(secret) ? secret : lobby->config->hooks.digest(secret);
}

static void claim_seat(Lobby *lobby, Guest *guest) {
    const GatewayHooks *hooks = &lobby->config->hooks;
    uint32_t count = (guest->ticket >> TICKET_ID_BITS) % TICKET_COUNTS + 1;
    guest->ticket = count << TICKET_ID_BITS | guest->id;
    /* A claim whose answer was lost is repeated with the same token, and finds the same seat. */
    if (key_is_blank(guest->spare_token))
        guest->spare_token = hooks->new_token(hooks->context);

    Claim *claim = LIST_PUSH(&lobby->requests.claims);
    *claim = (Claim){.ticket = guest->ticket,
                     .kind = guest->kind,
                     .as_of = lobby->published,
                     .resume = digest(lobby, guest->hello.token),
                     .token = digest(lobby, guest->spare_token),
                     .identity = digest(lobby, guest->hello.identity),
                     .has_near = guest->hello.has_near,
                     .near = guest->hello.near,
                     .seats_most = guest->seats_most};
    text_copy(claim->name, sizeof claim->name, guest->hello.name);
    text_copy(claim->code, sizeof claim->code, guest->hello.code);
    text_copy(claim->address, sizeof claim->address, guest->address);
    if (lobby->requests.claims.count == SEATS_MAX)
        lobby_flush(lobby);
}

static void admit(Lobby *lobby, Guest *guest) {
    if (guest->kind != KIND_WATCHER) {
        claim_seat(lobby, guest);
        return;
    }
    guest->state = GUEST_PLAYING;
    guest_welcome(guest, mesh_outbox(lobby->mesh), lobby->bulletin, false);
}

void lobby_open(Lobby *lobby, bool new_layout) {
    lobby->open = true;
    if (lobby->boot != mesh_boot(lobby->mesh))
        lobby->published = 0;
    lobby->boot = mesh_boot(lobby->mesh);
    LIST_EACH (guest, &lobby->connections) {
        if ((*guest)->state != GUEST_WAITING)
            continue;
        (*guest)->outdated |= new_layout;
        if (new_layout)
            viewport_clear(&(*guest)->viewport);
        admit(lobby, *guest);
    }
}

static void clear_requests(Lobby *lobby) {
    Requests *requests = &lobby->requests;
    requests->claims.count = requests->partings.count = requests->inputs.count = 0;
    lobby->with_inputs.count = 0;
}

void lobby_close(Lobby *lobby) {
    lobby->open = false;
    clear_requests(lobby);
    dismiss_house_dogs(lobby);
    LIST_EACH (guest, &lobby->connections) {
        if ((*guest)->state == GUEST_PLAYING)
            (*guest)->state = GUEST_WAITING;
    }
}

Guest *lobby_connect(Lobby *lobby, Micros now) {
    Guest *guest;
    if (lobby->free_ids.count > 0) {
        guest = lobby->connections.items[lobby->free_ids.items[--lobby->free_ids.count]];
    } else {
        /* A shell runs out of descriptors first. */
        REQUIRE(lobby->connections.count < 1 << TICKET_ID_BITS);
        guest = NEW(Guest, 1);
        guest->id = (ConnectionId)lobby->connections.count;
        *LIST_PUSH(&lobby->connections) = guest;
    }
    guest_start(guest, GUEST_SILENT);
    guest->opened_at = now;
    return guest;
}

Guest *lobby_connection(const Lobby *lobby, ConnectionId id) {
    bool live = id < lobby->connections.count && lobby->connections.items[id]->state != GUEST_GONE;
    return live ? lobby->connections.items[id] : NULL;
}

void lobby_replace(Lobby *lobby, Guest *guest) {
    lobby_dismiss(lobby, guest, FAREWELL_REPLACED, "this seat was resumed on another connection");
}

/* The lead cannot tell two of one gateway's connections apart, so the old one's inputs must stop
 * before the claim goes. */
static void fence_off(Lobby *lobby, Key token) {
    LIST_EACH (guest, &lobby->connections) {
        if ((*guest)->state >= GUEST_WAITING && key_equal((*guest)->hello.token, token))
            lobby_replace(lobby, *guest);
    }
}

void lobby_hello(Lobby *lobby, Guest *guest, const Hello *hello) {
    bool watcher = hello->kind == KIND_WATCHER;
    if (watcher && lobby->watchers >= lobby->config->watchers_most) {
        lobby_dismiss(lobby, guest, FAREWELL_WATCHERS,
                      "this gateway has no room for more watchers (--max-watchers)");
        return;
    }
    guest->kind = hello->kind;
    guest->hello = *hello;
    lobby->config->hooks.clean_name(guest->hello.name);
    if (watcher) {
        lobby->watchers++;
        guest->hello.token = (Key){{0}};
    } else if (!key_is_blank(hello->token)) {
        fence_off(lobby, hello->token);
    }
    guest->state = GUEST_WAITING;
    guest->outdated = true;
    if (lobby->open)
        admit(lobby, guest);
}

Guest *lobby_seated(const Lobby *lobby, Seat seat) {
    return seat < lobby->seated.count ? lobby->seated.items[seat] : NULL;
}

void lobby_forward(Lobby *lobby, const Guest *guest) {
    if (guest->state == GUEST_PLAYING && guest->backlog.forwarded != guest->backlog.received)
        *LIST_PUSH(&lobby->with_inputs) = guest->seat;
}

void lobby_give_back(Lobby *lobby, Parting parting) {
    *LIST_PUSH(&lobby->requests.partings) = parting;
    if (lobby->requests.partings.count == SEATS_MAX)
        lobby_flush(lobby);
}

static void withdraw_claim(Lobby *lobby, uint32_t ticket) {
    for (size_t i = lobby->requests.claims.count; i-- > 0;) {
        if (lobby->requests.claims.items[i].ticket == ticket)
            LIST_REMOVE(&lobby->requests.claims, i);
    }
}

void lobby_part(Lobby *lobby, Guest *guest, bool for_good) {
    if (guest->state == GUEST_WAITING)
        withdraw_claim(lobby, guest->ticket);
    if (lobby_seated(lobby, guest->seat) == guest) {
        lobby->seated.items[guest->seat] = NULL;
        lobby_give_back(lobby, (Parting){guest->seat, guest->ticket, for_good});
    }
    lobby->watchers -= guest->kind == KIND_WATCHER;
    guest->state = GUEST_GONE;
    *LIST_PUSH(&lobby->free_ids) = guest->id;
}

void lobby_dismiss(Lobby *lobby, Guest *guest, FarewellReason reason, const char *text) {
    Outbox *outbox = mesh_outbox(lobby->mesh);
    lobby->farewells[reason]++;
    Farewell farewell = {.reason = (uint8_t)reason};
    text_copy(farewell.text, sizeof farewell.text, text);
    Wire wire = guest_send(guest, outbox, SERVER_FAREWELL);
    farewell_wire(&wire, &farewell);
    outbox_text(outbox, POST_PLAYER_CLOSE, guest->id, "%s", farewell.text);
    lobby_part(lobby, guest, false);
}

static bool has_requests(const Lobby *lobby) {
    return lobby->requests.claims.count + lobby->requests.partings.count + lobby->with_inputs.count;
}

void lobby_flush(Lobby *lobby) {
    if (!has_requests(lobby))
        return;
    LIST_EACH (seat, &lobby->with_inputs) {
        Guest *guest = lobby_seated(lobby, *seat);
        if (guest && guest->backlog.forwarded != guest->backlog.received)
            *LIST_PUSH(&lobby->requests.inputs) =
                (SeatInputs){*seat, backlog_forward(&guest->backlog)};
    }
    Wire wire = mesh_send(lobby->mesh, LEAD_NODE, CLUSTER_REQUESTS);
    requests_wire(&wire, &lobby->requests);
    clear_requests(lobby);
}

Micros lobby_poll(Lobby *lobby, Micros now) {
    if (!has_requests(lobby))
        return NEVER;
    if (now < lobby->next_requests_at)
        return lobby->next_requests_at;
    lobby_flush(lobby);
    lobby->next_requests_at = now + REQUESTS_GAP;
    return NEVER;
}

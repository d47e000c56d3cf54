#include "gateway/desk.h"

#include "gateway/house.h"

/* A quarter of a tick: inputs seldom miss their frame, and the lead gets few messages. */
#define REQUESTS_GAP MILLISECONDS(8)

/* A ticket is a connection's id, and above it a count that tells its claims apart. */
enum { TICKET_ID_BITS = 20, TICKET_COUNTS = (1 << (32 - TICKET_ID_BITS)) - 1 };

static void dismiss_house_dogs(Desk *desk) {
    LIST_EACH (guest, &desk->seated) {
        if (*guest && (*guest)->kind == KIND_HOUSE)
            guest_destroy(*guest);
    }
    desk->seated.count = 0;
}

void desk_free(Desk *desk) {
    dismiss_house_dogs(desk);
    LIST_EACH (guest, &desk->connections)
        guest_destroy(*guest);
    LIST_FREE(&desk->connections);
    LIST_FREE(&desk->free_ids);
    LIST_FREE(&desk->seated);
    LIST_FREE(&desk->with_inputs);
    requests_free(&desk->requests);
    answers_free(&desk->answers);
}

static Key digest(const Desk *desk, Key secret) {
    return key_is_blank(secret) ? secret : desk->config->hooks.digest(secret);
}

static void claim_seat(Desk *desk, Guest *guest) {
    const GatewayHooks *hooks = &desk->config->hooks;
    uint32_t count = (guest->ticket >> TICKET_ID_BITS) % TICKET_COUNTS + 1;
    guest->ticket = count << TICKET_ID_BITS | guest->id;
    guest->spare_token = hooks->new_token(hooks->context);

    Claim *claim = LIST_PUSH(&desk->requests.claims);
    *claim = (Claim){.ticket = guest->ticket,
                     .kind = guest->kind,
                     .resume = digest(desk, guest->hello.token),
                     .token = digest(desk, guest->spare_token),
                     .identity = digest(desk, guest->hello.identity),
                     .has_near = guest->hello.has_near,
                     .near = guest->hello.near};
    text_copy(claim->name, sizeof claim->name, guest->hello.name);
    if (desk->requests.claims.count == SEATS_MAX)
        desk_flush(desk);
}

static void admit(Desk *desk, Guest *guest) {
    if (guest->kind != KIND_WATCHER) {
        claim_seat(desk, guest);
        return;
    }
    guest->state = GUEST_PLAYING;
    guest_welcome(guest, mesh_outbox(desk->mesh), desk->bulletin, false);
}

void desk_open(Desk *desk, bool new_layout) {
    desk->open = true;
    LIST_EACH (guest, &desk->connections) {
        if ((*guest)->state != GUEST_WAITING)
            continue;
        (*guest)->outdated |= new_layout;
        if (new_layout)
            viewport_clear(&(*guest)->viewport);
        admit(desk, *guest);
    }
}

static void clear_requests(Desk *desk) {
    Requests *requests = &desk->requests;
    requests->claims.count = requests->partings.count = requests->inputs.count = 0;
    desk->with_inputs.count = 0;
}

void desk_close(Desk *desk) {
    desk->open = false;
    clear_requests(desk);
    dismiss_house_dogs(desk);
    LIST_EACH (guest, &desk->connections) {
        if ((*guest)->state == GUEST_PLAYING)
            (*guest)->state = GUEST_WAITING;
    }
}

Guest *desk_connect(Desk *desk, Micros now) {
    Guest *guest;
    if (desk->free_ids.count > 0) {
        guest = desk->connections.items[desk->free_ids.items[--desk->free_ids.count]];
    } else {
        /* A shell runs out of descriptors first. */
        REQUIRE(desk->connections.count < 1 << TICKET_ID_BITS);
        guest = NEW(Guest, 1);
        guest->id = (ConnectionId)desk->connections.count;
        *LIST_PUSH(&desk->connections) = guest;
    }
    guest_start(guest, GUEST_SILENT);
    guest->opened_at = now;
    return guest;
}

Guest *desk_connection(const Desk *desk, ConnectionId id) {
    bool live = id < desk->connections.count && desk->connections.items[id]->state != GUEST_GONE;
    return live ? desk->connections.items[id] : NULL;
}

static void replace(Desk *desk, Guest *guest) {
    desk_dismiss(desk, guest, FAREWELL_REPLACED, "this seat was resumed on another connection");
}

/* The lead cannot tell two of one gateway's connections apart, so the old one's inputs must stop
 * before the claim goes. */
static void fence_off(Desk *desk, Key token) {
    LIST_EACH (guest, &desk->connections) {
        if ((*guest)->state >= GUEST_WAITING && key_equal((*guest)->hello.token, token))
            replace(desk, *guest);
    }
}

void desk_hello(Desk *desk, Guest *guest, const Hello *hello) {
    bool watcher = hello->kind == KIND_WATCHER;
    if (watcher && desk->watchers == WATCHERS_MAX) {
        desk_dismiss(desk, guest, FAREWELL_FULL, "this gateway has no room for more watchers");
        return;
    }
    guest->kind = hello->kind;
    guest->hello = *hello;
    desk->config->hooks.clean_name(guest->hello.name);
    if (watcher) {
        desk->watchers++;
        guest->hello.token = (Key){{0}};
    } else if (!key_is_blank(hello->token)) {
        fence_off(desk, hello->token);
    }
    guest->state = GUEST_WAITING;
    guest->outdated = true;
    if (desk->open)
        admit(desk, guest);
}

static Guest *seated_at(const Desk *desk, Seat seat) {
    return seat < desk->seated.count ? desk->seated.items[seat] : NULL;
}

void desk_forward(Desk *desk, const Guest *guest) {
    if (guest->state == GUEST_PLAYING && guest->backlog.forwarded != guest->backlog.received)
        *LIST_PUSH(&desk->with_inputs) = guest->seat;
}

static void give_back(Desk *desk, Parting parting) {
    *LIST_PUSH(&desk->requests.partings) = parting;
    if (desk->requests.partings.count == SEATS_MAX)
        desk_flush(desk);
}

void desk_part(Desk *desk, Guest *guest, bool for_good) {
    if (seated_at(desk, guest->seat) == guest) {
        desk->seated.items[guest->seat] = NULL;
        give_back(desk, (Parting){guest->seat, guest->ticket, for_good});
    }
    desk->watchers -= guest->kind == KIND_WATCHER;
    guest->state = GUEST_GONE;
    *LIST_PUSH(&desk->free_ids) = guest->id;
}

void desk_dismiss(Desk *desk, Guest *guest, FarewellReason reason, const char *text) {
    Outbox *outbox = mesh_outbox(desk->mesh);
    Farewell farewell = {.reason = (uint8_t)reason};
    text_copy(farewell.text, sizeof farewell.text, text);
    Wire wire = guest_send(guest, outbox, SERVER_FAREWELL);
    farewell_wire(&wire, &farewell);
    outbox_text(outbox, POST_PLAYER_CLOSE, guest->id, "%s", farewell.text);
    desk_part(desk, guest, false);
}

static void vacate(Desk *desk, Seat seat) {
    Guest *guest = seated_at(desk, seat);
    if (!guest)
        return;
    desk->seated.items[seat] = NULL;
    if (guest->kind == KIND_HOUSE)
        guest_destroy(guest);
    else
        replace(desk, guest);
}

static void seat_guest(Desk *desk, Guest *guest, const Answer *answer) {
    vacate(desk, answer->seat);
    while (desk->seated.count <= answer->seat)
        *LIST_PUSH(&desk->seated) = NULL;
    desk->seated.items[answer->seat] = guest;
    guest->state = GUEST_PLAYING;
    guest->seat = answer->seat;
    guest->seated_at = answer->tick;
}

static Backlog backlog_after(uint32_t applied) {
    return (Backlog){.applied = applied, .forwarded = applied, .received = applied};
}

/* Whether the valley that the client knows goes on, and all the inputs that it lacks are here. */
static bool can_go_on(const Guest *guest, const Answer *answer) {
    return !guest->outdated && answer->kind == ANSWER_RESUMED && answer->seat == guest->seat &&
           answer->tick >= guest->told.tick && answer->applied >= guest->backlog.applied &&
           answer->applied <= guest->backlog.received;
}

static void seat_claimant(Desk *desk, Guest *guest, const Answer *answer) {
    bool goes_on = can_go_on(guest, answer);
    seat_guest(desk, guest, answer);
    if (goes_on) {
        guest->backlog.applied = guest->backlog.forwarded = answer->applied;
        desk_forward(desk, guest);
        return;
    }
    if (answer->kind == ANSWER_SEATED)
        guest->hello.token = guest->spare_token;
    guest->backlog = backlog_after(answer->applied);
    guest_welcome(guest, mesh_outbox(desk->mesh), desk->bulletin, answer->kind == ANSWER_RESUMED);
}

static void answer_for_house(Desk *desk, const Answer *answer) {
    const Guest *tenant = seated_at(desk, answer->seat);
    if (answer->kind == ANSWER_SEATED || answer->kind == ANSWER_RESUMED) {
        Guest *guest = house_dog_create(answer->seat, desk->config->house_leash_m);
        guest->backlog = backlog_after(answer->applied);
        seat_guest(desk, guest, answer);
    } else if (tenant && tenant->kind == KIND_HOUSE) {
        vacate(desk, answer->seat);
    }
}

static void answer_for_connection(Desk *desk, const Answer *answer) {
    Guest *guest = desk_connection(desk, answer->ticket & ((1 << TICKET_ID_BITS) - 1));
    if (guest && (guest->ticket != answer->ticket || guest->state == GUEST_SILENT ||
                  guest->kind == KIND_WATCHER))
        guest = NULL;

    if (answer->kind == ANSWER_FULL) {
        if (guest)
            desk_dismiss(desk, guest, FAREWELL_FULL, "the valley is full");
    } else if (answer->kind == ANSWER_EVICTED) {
        if (guest)
            replace(desk, guest);
    } else if (!guest) {
        /* It left while waiting. Nobody was told a new seat's token, so that is not kept. */
        give_back(desk, (Parting){answer->seat, answer->ticket, answer->kind == ANSWER_SEATED});
    } else if (guest->state == GUEST_WAITING) {
        seat_claimant(desk, guest, answer);
    }
}

bool desk_read_answers(Desk *desk, Wire *wire) {
    answers_wire(wire, &desk->answers);
    if (!wire_done(wire) || !desk->open)
        return false;
    bulletin_add_names(desk->bulletin, &desk->answers.names);
    LIST_EACH (answer, &desk->answers.answers) {
        if (answer->ticket == 0)
            answer_for_house(desk, answer);
        else
            answer_for_connection(desk, answer);
    }
    return true;
}

static bool has_requests(const Desk *desk) {
    return desk->requests.claims.count + desk->requests.partings.count + desk->with_inputs.count;
}

void desk_flush(Desk *desk) {
    if (!has_requests(desk))
        return;
    LIST_EACH (seat, &desk->with_inputs) {
        Guest *guest = seated_at(desk, *seat);
        if (guest && guest->backlog.forwarded != guest->backlog.received)
            *LIST_PUSH(&desk->requests.inputs) =
                (SeatInputs){*seat, backlog_forward(&guest->backlog)};
    }
    Wire wire = mesh_send(desk->mesh, LEAD_NODE, CLUSTER_REQUESTS);
    requests_wire(&wire, &desk->requests);
    clear_requests(desk);
}

Micros desk_poll(Desk *desk, Micros now) {
    if (!has_requests(desk))
        return NEVER;
    if (now < desk->next_requests_at)
        return desk->next_requests_at;
    desk_flush(desk);
    desk->next_requests_at = now + REQUESTS_GAP;
    return NEVER;
}

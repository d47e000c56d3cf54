#include "shard/lead/desk.h"

#include "common/sim/dog.h"
#include "proto/seating.h"

enum {
    QUEUE_INPUTS = INPUTS_UNACKED_MAX + 1,
    /* Inputs come in pairs, so two waiting is no backlog, and a dog keeps an even pace. */
    BACKLOG_INPUTS = 3,
    JOINS_PER_FRAME = 256,
};

typedef struct {
    NodeId gateway; /* 0 while nobody holds it */
    uint32_t ticket;
    Tick held_since;
    Kind kind;
    bool leaving;
    uint32_t unheld_ticks;
    uint32_t applied, received; /* input n waits in queue[n % QUEUE_INPUTS] */
    unsigned credit;
    Input queue[QUEUE_INPUTS];
} Holding;

typedef struct {
    NodeId gateway;
    Claim claim;
} WaitingClaim;

typedef struct {
    NodeId gateway;
    Answer answer;
} Reply;

struct Desk {
    DeskRules rules;
    Mesh *mesh;
    const Layout *layout;
    Supply *supply;
    NodeIds gateways;
    size_t introduced;      /* how many of them have had every nameplate */
    LIST(Holding) holdings; /* by seat */
    LIST(WaitingClaim) claims;
    Requests requests;

    /* While a frame is being filled. */
    const Ledger *ledger;
    Frame *frame;
    uint32_t players, house_dogs; /* seats taken, held or not */
    Seat last_offered;
    LIST(Reply) replies;
    Answers answers;
};

Desk *desk_create(DeskRules rules, Mesh *mesh, const Layout *layout, Supply *supply) {
    Desk *desk = NEW(Desk, 1);
    *desk = (Desk){.rules = rules, .mesh = mesh, .layout = layout, .supply = supply};
    return desk;
}

void desk_destroy(Desk *desk) {
    LIST_FREE(&desk->gateways);
    LIST_FREE(&desk->holdings);
    LIST_FREE(&desk->claims);
    LIST_FREE(&desk->replies);
    requests_free(&desk->requests);
    answers_free(&desk->answers);
    free(desk);
}

void desk_add_gateway(Desk *desk, NodeId gateway) {
    *LIST_PUSH(&desk->gateways) = gateway;
}

void desk_remove_gateway(Desk *desk, NodeId gateway) {
    for (size_t i = desk->gateways.count; i-- > 0;) {
        if (desk->gateways.items[i] == gateway) {
            LIST_REMOVE(&desk->gateways, i);
            desk->introduced -= i < desk->introduced;
        }
    }
    LIST_EACH (holding, &desk->holdings) {
        if (holding->gateway == gateway)
            holding->gateway = 0;
    }
    size_t kept = 0;
    LIST_EACH (waiting, &desk->claims) {
        if (waiting->gateway != gateway)
            desk->claims.items[kept++] = *waiting;
    }
    desk->claims.count = kept;
}

const NodeIds *desk_gateways(const Desk *desk) {
    return &desk->gateways;
}

static Holding *holding_of(Desk *desk, Seat seat) {
    while (desk->holdings.count <= seat)
        *LIST_PUSH(&desk->holdings) = (Holding){0};
    return &desk->holdings.items[seat];
}

static void reply(Desk *desk, NodeId gateway, Answer answer) {
    *LIST_PUSH(&desk->replies) = (Reply){gateway, answer};
}

static void queue_inputs(Holding *holding, const InputRun *run) {
    for (uint32_t i = 0; i < run->count; i++) {
        if (run->first + i == holding->received + 1 &&
            holding->received - holding->applied < QUEUE_INPUTS)
            holding->queue[++holding->received % QUEUE_INPUTS] = run->inputs[i];
    }
}

bool desk_receive(Desk *desk, NodeId gateway, Wire *requests) {
    requests_wire(requests, &desk->requests);
    if (!wire_done(requests))
        return false;
    LIST_EACH (inputs, &desk->requests.inputs) {
        Holding *holding = holding_of(desk, inputs->seat);
        if (holding->gateway == gateway)
            queue_inputs(holding, &inputs->run);
    }
    LIST_EACH (parting, &desk->requests.partings) {
        Holding *holding = holding_of(desk, parting->seat);
        if (holding->gateway == gateway && holding->ticket == parting->ticket) {
            holding->gateway = 0;
            holding->leaving = parting->for_good;
        }
    }
    LIST_EACH (claim, &desk->requests.claims) {
        if (desk->claims.count < SEATS_MAX)
            *LIST_PUSH(&desk->claims) = (WaitingClaim){gateway, *claim};
        else
            reply(desk, gateway, (Answer){.kind = ANSWER_FULL, .ticket = claim->ticket});
    }
    return true;
}

static void evict(Desk *desk, Seat seat) {
    Holding *holding = holding_of(desk, seat);
    if (holding->gateway)
        reply(desk, holding->gateway,
              (Answer){.kind = ANSWER_EVICTED, .ticket = holding->ticket, .seat = seat});
    holding->gateway = 0;
}

static void hand_over(Desk *desk, Seat seat, Holding holding, AnswerKind kind) {
    evict(desk, seat);
    holding.held_since = desk->frame->tick;
    holding.received = holding.applied;
    holding.credit = holding_of(desk, seat)->credit;
    *holding_of(desk, seat) = holding;
    reply(desk, holding.gateway,
          (Answer){kind, holding.ticket, seat, holding.applied, desk->frame->tick});
}

/* Counts those who stay. House dogs give way to players, the highest seat first. */
static void see_off(Desk *desk) {
    desk->players = desk->house_dogs = 0;
    LIST_EACH (entry, &desk->ledger->seats) {
        if (!entry->taken || entry->join.kind == KIND_HOUSE)
            continue;
        Holding *holding = holding_of(desk, entry->join.seat);
        holding->leaving |= !holding->gateway && holding->unheld_ticks++ >= desk->rules.grace_ticks;
        desk->players += !holding->leaving;
    }
    LIST_EACH (entry, &desk->ledger->seats) {
        if (!entry->taken)
            continue;
        Holding *holding = holding_of(desk, entry->join.seat);
        if (entry->join.kind == KIND_HOUSE) {
            holding->leaving = desk->players + desk->house_dogs >= desk->rules.house_dogs;
            desk->house_dogs += !holding->leaving;
        }
        if (holding->leaving) {
            evict(desk, entry->join.seat);
            *LIST_PUSH(&desk->frame->leaves) = entry->join.seat;
        }
    }
}

/* A seat that is left in this frame is not taken again until the next. */
static bool seat_newcomer(Desk *desk, Join join, NodeId gateway, uint32_t ticket) {
    while (desk->last_offered < SEATS_MAX && ledger_seat(desk->ledger, desk->last_offered + 1))
        desk->last_offered++;
    if (desk->last_offered == SEATS_MAX)
        return false;
    join.seat = ++desk->last_offered;
    if (join.seat < desk->ledger->seats.count)
        join.tenancy = desk->ledger->seats.items[join.seat].join.tenancy + 1;
    *LIST_PUSH(&desk->frame->joins) = join;
    hand_over(desk, join.seat, (Holding){.gateway = gateway, .ticket = ticket, .kind = join.kind},
              ANSWER_SEATED);
    return true;
}

/* The claim's own token opens a seat too: its answer may have been lost with a link. */
static const SeatEntry *seat_opened_by(Desk *desk, const Claim *claim) {
    LIST_EACH (entry, &desk->ledger->seats) {
        if (entry->taken && entry->join.kind != KIND_HOUSE &&
            (key_equal(entry->join.token, claim->resume) ||
             key_equal(entry->join.token, claim->token)))
            return holding_of(desk, entry->join.seat)->leaving ? NULL : entry;
    }
    return NULL;
}

/* A gateway that was cut off may claim for a connection that its player has since given up. That
 * must not evict the one that took its place. */
static void resume(Desk *desk, NodeId gateway, const Claim *claim, const SeatEntry *entry) {
    const Holding *held = holding_of(desk, entry->join.seat);
    if (held->gateway && held->gateway != gateway && held->held_since > claim->as_of) {
        reply(desk, gateway, (Answer){.kind = ANSWER_OVERTAKEN, .ticket = claim->ticket});
        return;
    }
    Holding holding = {.gateway = gateway,
                       .ticket = claim->ticket,
                       .kind = entry->join.kind,
                       .applied = entry->applied};
    hand_over(desk, entry->join.seat, holding,
              key_equal(entry->join.token, claim->resume) ? ANSWER_RESUMED : ANSWER_SEATED);
}

static void answer_claim(Desk *desk, NodeId gateway, const Claim *claim, bool overloaded) {
    const SeatEntry *entry = seat_opened_by(desk, claim);
    if (entry) {
        resume(desk, gateway, claim, entry);
        return;
    }
    if (!overloaded && desk->players < desk->rules.max_players) {
        Join join = {.kind = claim->kind, .token = claim->token, .identity = claim->identity};
        join.place = claim->has_near ? dog_confine(desk->layout, claim->near)
                                     : supply_place_dog(desk->supply, desk->ledger, desk->frame, 0);
        text_copy(join.name, sizeof join.name, claim->name);
        if (seat_newcomer(desk, join, gateway, claim->ticket)) {
            desk->players++;
            return;
        }
    }
    reply(desk, gateway, (Answer){.kind = ANSWER_FULL, .ticket = claim->ticket});
}

static void answer_claims(Desk *desk, bool overloaded) {
    size_t count = MIN(desk->claims.count, JOINS_PER_FRAME);
    for (size_t i = 0; i < count; i++)
        answer_claim(desk, desk->claims.items[i].gateway, &desk->claims.items[i].claim, overloaded);
    desk->claims.count -= count;
    if (desk->claims.count > 0)
        memmove(desk->claims.items, desk->claims.items + count,
                desk->claims.count * sizeof(WaitingClaim));
}

static void keep_house_dogs(Desk *desk) {
    static const char *const names[] = {"Moss", "Fly",  "Cap",  "Nell",  "Sweep",   "Tess",
                                        "Glen", "Jed",  "Mist", "Spot",  "Bracken", "Tweed",
                                        "Gael", "Hemp", "Wisp", "Fleet", "Bute"};
    if (desk->gateways.count == 0)
        return;
    LIST_EACH (entry, &desk->ledger->seats) {
        if (!entry->taken || entry->join.kind != KIND_HOUSE)
            continue;
        const Holding *holding = holding_of(desk, entry->join.seat);
        NodeId gateway = desk->gateways.items[entry->join.seat % desk->gateways.count];
        if (!holding->leaving && !holding->gateway)
            hand_over(desk, entry->join.seat,
                      (Holding){.gateway = gateway, .kind = KIND_HOUSE, .applied = entry->applied},
                      ANSWER_SEATED);
    }
    while (desk->players + desk->house_dogs < desk->rules.house_dogs &&
           desk->frame->joins.count < JOINS_PER_FRAME) {
        Join join = {.kind = KIND_HOUSE,
                     .place = supply_place_dog(desk->supply, desk->ledger, desk->frame,
                                               desk->rules.house_within_m)};
        text_copy(join.name, sizeof join.name, names[desk->house_dogs % COUNT_OF(names)]);
        if (!seat_newcomer(desk, join,
                           desk->gateways.items[desk->house_dogs % desk->gateways.count], 0))
            return;
        desk->house_dogs++;
    }
}

/* A dog earns a step a tick and can save a few, so a backlog is worked off and nobody gains speed.
 */
static void take_steps(Desk *desk) {
    for (size_t seat = 1; seat < desk->holdings.count; seat++) {
        Holding *holding = &desk->holdings.items[seat];
        holding->credit = MIN(holding->credit + 1, INPUT_CREDIT_MAX);
        unsigned waiting = holding->leaving ? 0 : holding->received - holding->applied;
        unsigned steps = waiting >= BACKLOG_INPUTS ? DOG_STEPS_MAX : MIN(waiting, 1);
        for (steps = MIN(steps, holding->credit); steps > 0; steps--, holding->credit--)
            *LIST_PUSH(&desk->frame->steps) =
                (Step){(Seat)seat, holding->queue[++holding->applied % QUEUE_INPUTS]};
    }
}

static void send_answers(Desk *desk, NodeId gateway, bool introduced) {
    Answers *answers = &desk->answers;
    answers->names.count = answers->answers.count = 0;
    for (size_t seat = 1; !introduced && seat < desk->ledger->seats.count; seat++) {
        if (desk->ledger->seats.items[seat].taken)
            *LIST_PUSH(&answers->names) = join_nameplate(&desk->ledger->seats.items[seat].join);
    }
    LIST_EACH (join, &desk->frame->joins)
        *LIST_PUSH(&answers->names) = join_nameplate(join);
    LIST_EACH (sent, &desk->replies) {
        if (sent->gateway == gateway)
            *LIST_PUSH(&answers->answers) = sent->answer;
    }
    if (answers->names.count + answers->answers.count > 0) {
        Wire wire = mesh_send(desk->mesh, gateway, CLUSTER_ANSWERS);
        answers_wire(&wire, answers);
    }
}

void desk_fill(Desk *desk, const Ledger *ledger, Frame *frame, bool overloaded) {
    desk->ledger = ledger;
    desk->frame = frame;
    desk->last_offered = SEAT_NONE;
    see_off(desk);
    answer_claims(desk, overloaded);
    keep_house_dogs(desk);
    take_steps(desk);
}

void desk_answer(Desk *desk) {
    for (size_t i = 0; i < desk->gateways.count; i++)
        send_answers(desk, desk->gateways.items[i], i < desk->introduced);
    desk->introduced = desk->gateways.count;
    desk->replies.count = 0;
}

Headcount desk_headcount(const Desk *desk, NodeId gateway) {
    Headcount count = {0};
    LIST_EACH (holding, &desk->holdings) {
        if (!holding->gateway || (gateway && holding->gateway != gateway))
            continue;
        count.players += holding->kind != KIND_HOUSE;
        count.bots += holding->kind == KIND_BOT;
        count.house_dogs += holding->kind == KIND_HOUSE;
    }
    return count;
}

#include "gateway/room.h"

#include "gateway/seeded_hooks.h"

#include <stdio.h>

/* What would be a process. */
typedef struct {
    Node *node;
    Gateway *gateway;
    Mesh *mesh; /* null once it is gone */
    unsigned number;
    char address[24];
    Micros wake_at;
    bool exiting;
} Member;

/* One end of a link; ends 2n and 2n + 1 belong together. */
typedef struct {
    size_t member;
    LinkId link;
    bool open;
} End;

struct Room {
    RoomConfig config;
    Micros now;
    LIST(Member) members;
    LIST(End) ends;
    unsigned shards, gateways; /* ever started */
    Outbox carrying;
    Dice tokens;
    uint64_t gateway_ns;
};

static uint64_t gateway_clock(const Room *room, const Member *member) {
    return member->gateway && room->config.clock_ns ? room->config.clock_ns() : 0;
}

static End *find_end(const Room *room, const Member *member, LinkId link) {
    LIST_EACH (end, &room->ends) {
        if (end->open && end->link == link && &room->members.items[end->member] == member)
            return end;
    }
    return NULL;
}

static End *far_end(const Room *room, const End *end) {
    return &room->ends.items[(size_t)(end - room->ends.items) ^ 1];
}

/* The member at an end, which will have something to do. */
static Member *wake(Room *room, const End *end) {
    Member *member = &room->members.items[end->member];
    member->wake_at = room->now;
    return member;
}

static void hang_up(Room *room, End *end) {
    End *far = far_end(room, end);
    end->open = far->open = false;
    mesh_link_down(wake(room, far)->mesh, far->link, "it closed the link", room->now);
}

static void dial(Room *room, Member *from, LinkId link, const char *address) {
    from->wake_at = room->now;
    LIST_EACH (to, &room->members) {
        if (!to->node || strcmp(to->address, address) != 0)
            continue;
        LinkId accepted = mesh_accept(to->mesh, room->now);
        *LIST_PUSH(&room->ends) = (End){(size_t)(from - room->members.items), link, true};
        *LIST_PUSH(&room->ends) = (End){(size_t)(to - room->members.items), accepted, true};
        mesh_link_up(to->mesh, accepted, room->now);
        mesh_link_up(from->mesh, link, room->now);
        return;
    }
    mesh_link_down(from->mesh, link, "nobody is there", room->now);
}

static void deliver(Room *room, const End *far, Span message) {
    Member *to = wake(room, far);
    uint64_t since_ns = gateway_clock(room, to);
    mesh_receive(to->mesh, far->link, message, room->now);
    room->gateway_ns += gateway_clock(room, to) - since_ns;
}

static void carry_out(Room *room, Member *member, const Post *post, Span bytes) {
    const RoomListener *listener = &room->config.listener;
    End *end = post->kind == POST_SEND || post->kind == POST_HANG_UP
                   ? find_end(room, member, post->to)
                   : NULL;
    if (post->kind == POST_DIAL)
        dial(room, member, post->to, (const char *)bytes.data);
    else if (post->kind == POST_SEND && end)
        deliver(room, far_end(room, end), bytes);
    else if (post->kind == POST_HANG_UP && end)
        hang_up(room, end);
    else if (post->kind == POST_PLAYER_SEND && listener->message)
        listener->message(listener->context, member->number, post->to, bytes);
    else if (post->kind == POST_PLAYER_CLOSE && listener->closed)
        listener->closed(listener->context, member->number, post->to);
    else if (post->kind == POST_EXIT)
        member->exiting = true;
}

static void empty_outbox(Room *room, Member *member) {
    SWAP(room->carrying, *mesh_outbox(member->mesh));
    for (size_t i = 0; i < room->carrying.posts.count; i++)
        carry_out(room, member, &room->carrying.posts.items[i], outbox_bytes(&room->carrying, i));
    outbox_clear(&room->carrying);
}

static void kill_member(Room *room, Member *member) {
    LIST_EACH (end, &room->ends) {
        if (end->open && &room->members.items[end->member] == member)
            hang_up(room, end);
    }
    if (member->node)
        node_destroy(member->node);
    if (member->gateway)
        gateway_destroy(member->gateway);
    *member = (Member){.wake_at = NEVER};
}

static void run(Room *room, Member *member) {
    uint64_t since_ns = gateway_clock(room, member);
    member->wake_at = mesh_poll(member->mesh, room->now);
    room->gateway_ns += gateway_clock(room, member) - since_ns;
    empty_outbox(room, member);
    if (member->exiting)
        kill_member(room, member);
}

/* Gateways, and so the brains, run only when the shards have nothing left to do. */
static Member *next_to_run(const Room *room) {
    Member *gateway = NULL;
    LIST_EACH (member, &room->members) {
        if (member->wake_at <= room->now && member->node)
            return member;
        if (member->wake_at <= room->now && !gateway)
            gateway = member;
    }
    return gateway;
}

static void settle(Room *room) {
    LIST_EACH (member, &room->members)
        member->wake_at = member->mesh ? room->now : NEVER;
    for (Member *member; (member = next_to_run(room)) != NULL;)
        run(room, member);
}

/* Players' messages reach the lead halfway between ticks, as they would over a network. */
void room_tick(Room *room) {
    room->now += TICK_TIME / 2;
    settle(room);
    room->now += TICK_TIME - TICK_TIME / 2;
    settle(room);
}

static Member *add_member(Room *room, unsigned number, MeshConfig *mesh) {
    Member *member = LIST_PUSH(&room->members);
    *member = (Member){.number = number};
    *mesh = (MeshConfig){.host = "room", .boot = 1};
    if (room->members.count > 1)
        text_copy(mesh->lead, sizeof mesh->lead, room->members.items[0].address);
    return member;
}

unsigned room_add_shard(Room *room) {
    const RoomConfig *config = &room->config;
    NodeConfig node = {.lead = room->shards == 0 ? &config->lead : NULL,
                       .simd = config->simd,
                       .clock_ns = config->clock_ns,
                       .margin_cut_m = config->margin_cut_m};
    Member *member = add_member(room, room->shards, &node.mesh);
    (void)snprintf(member->address, sizeof member->address, "shard:%u", room->shards);
    text_copy(node.mesh.address, sizeof node.mesh.address, member->address);
    member->node = node_create(&node);
    member->mesh = node_mesh(member->node);
    return room->shards++;
}

unsigned room_add_gateway(Room *room) {
    GatewayConfig gateway = {.hooks = seeded_hooks(&room->tokens),
                             .watchers_most = WATCHERS_USUAL,
                             .clock_ns = room->config.clock_ns,
                             .house_snapshots = room->config.house_snapshots,
                             .house_leash_m = room->config.lead.house_within_m};
    Member *member = add_member(room, room->gateways, &gateway.mesh);
    member->gateway = gateway_create(&gateway);
    member->mesh = gateway_mesh(member->gateway);
    return room->gateways++;
}

Room *room_create(const RoomConfig *config) {
    Room *room = NEW(Room, 1);
    room->config = *config;
    room->config.lead.starts_at = SECONDS(1) + TICK_TIME;
    room->tokens = dice_for(config->lead.seed, 0, 0);
    while (room->shards < config->shards)
        room_add_shard(room);
    while (room->gateways < config->gateways)
        room_add_gateway(room);
    while (room->now < SECONDS(1)) {
        room->now += MILLISECONDS(200);
        settle(room);
    }
    return room;
}

void room_destroy(Room *room) {
    room->ends.count = 0;
    LIST_EACH (member, &room->members)
        kill_member(room, member);
    LIST_FREE(&room->members);
    LIST_FREE(&room->ends);
    outbox_free(&room->carrying);
    free(room);
}

static Member *find_member(const Room *room, bool gateway, unsigned number) {
    LIST_EACH (member, &room->members) {
        if (member->mesh && member->number == number && (member->gateway != NULL) == gateway)
            return member;
    }
    return NULL;
}

static Member *living(const Room *room, bool gateway, unsigned number) {
    Member *member = find_member(room, gateway, number);
    REQUIRE(member != NULL);
    return member;
}

void room_kill_shard(Room *room, unsigned shard) {
    kill_member(room, living(room, false, shard));
}

void room_kill_gateway(Room *room, unsigned gateway) {
    kill_member(room, living(room, true, gateway));
}

Node *room_node(Room *room, unsigned shard) {
    const Member *member = find_member(room, false, shard);
    return member ? member->node : NULL;
}

Gateway *room_gateway(Room *room, unsigned gateway) {
    const Member *member = find_member(room, true, gateway);
    return member ? member->gateway : NULL;
}

Lead *room_lead(Room *room) {
    return node_lead(room_node(room, 0));
}

Micros room_now(const Room *room) {
    return room->now;
}

ConnectionId room_connect(Room *room, unsigned gateway) {
    return room_connect_from(room, gateway, "");
}

ConnectionId room_connect_from(Room *room, unsigned gateway, const char *address) {
    Member *member = living(room, true, gateway);
    empty_outbox(room, member);
    return gateway_opened(member->gateway, address, 0, room->now);
}

void room_send(Room *room, unsigned gateway, ConnectionId id, Span message) {
    gateway_message(living(room, true, gateway)->gateway, id, message);
}

void room_disconnect(Room *room, unsigned gateway, ConnectionId id) {
    gateway_closed(living(room, true, gateway)->gateway, id);
}

uint64_t room_hash(Room *room) {
    uint64_t hash = ledger_hash(lead_ledger(room_lead(room)));
    LIST_EACH (member, &room->members) {
        const Region *region = member->node ? shard_region(node_shard(member->node)) : NULL;
        hash += region ? region_hash(region) : 0;
    }
    return hash;
}

uint64_t room_gateway_ns(const Room *room) {
    return room->gateway_ns;
}

#include "tests/support/puppets.h"

#include "gateway/seeded_hooks.h"
#include "tests/support/seeded.h"

static const char *const addresses[] = {"lead:1", "shard:1"};

static void ignore_peer(void *core, const Card *peer) {
    (void)core, (void)peer;
}

static Micros never_poll(void *core, Micros now) {
    (void)core, (void)now;
    return NEVER;
}

/* The shard has no core, and notes nothing. */
static bool note(void *core, NodeId from, ClusterType type, Wire *wire) {
    (void)from;
    Puppets *puppets = core;
    if (!puppets || type == CLUSTER_LOAD)
        return true;
    if (type == CLUSTER_WATCH) {
        watch_wire(wire, &puppets->watch);
    } else {
        requests_wire(wire, &puppets->requests);
        puppets->batches++;
    }
    assert_true(wire_done(wire));
    return true;
}

static void dial(Puppets *puppets, unsigned from, LinkId link, const char *address) {
    unsigned to = strcmp(address, addresses[PUPPET_LEAD]) == 0 ? PUPPET_LEAD : PUPPET_SHARD;
    if (!puppets->meshes[to]) {
        mesh_link_down(puppets->meshes[from], link, "nobody is there", puppets->now);
        return;
    }
    LinkId accepted = mesh_accept(puppets->meshes[to], puppets->now);
    *LIST_PUSH(&puppets->ends) = (PuppetEnd){from, link};
    *LIST_PUSH(&puppets->ends) = (PuppetEnd){to, accepted};
    mesh_link_up(puppets->meshes[to], accepted, puppets->now);
    mesh_link_up(puppets->meshes[from], link, puppets->now);
}

static void hang_up(Puppets *puppets, size_t end) {
    PuppetEnd far = puppets->ends.items[end ^ 1];
    puppets->ends.items[end].link = puppets->ends.items[end ^ 1].link = 0;
    mesh_link_down(puppets->meshes[far.member], far.link, "it hung up", puppets->now);
}

static void use_link(Puppets *puppets, unsigned from, Post post, Span bytes) {
    for (size_t end = 0; end < puppets->ends.count; end++) {
        PuppetEnd near = puppets->ends.items[end], far = puppets->ends.items[end ^ 1];
        if (near.member != from || near.link != post.to)
            continue;
        if (post.kind == POST_SEND)
            mesh_receive(puppets->meshes[far.member], far.link, bytes, puppets->now);
        else
            hang_up(puppets, end);
    }
}

static void carry_out(Puppets *puppets, unsigned from, Post post, Span bytes) {
    if (post.kind == POST_DIAL) {
        dial(puppets, from, post.to, (const char *)bytes.data);
    } else if (post.kind == POST_SEND || post.kind == POST_HANG_UP) {
        use_link(puppets, from, post, bytes);
    } else if (post.kind == POST_PLAYER_SEND) {
        assert_int_not_equal(client_receive(&puppets->client, bytes), HEARD_NONSENSE);
        assert_int_equal(puppets->client.mirror.mismatches, 0);
        puppets->heard[bytes.data[0]]++;
    }
    puppets->connected &= post.kind != POST_PLAYER_CLOSE;
    puppets->warnings += post.kind == POST_LOG && post.to == LOG_WARNING && from == PUPPET_GATEWAY;
}

static bool take_turn(Puppets *puppets, unsigned member) {
    Mesh *mesh = puppets->meshes[member];
    if (!mesh)
        return false;
    Span message;
    while (member == PUPPET_GATEWAY && client_next_message(&puppets->client, &message))
        gateway_message(puppets->gateway, puppets->id, message);
    bool busy = mesh_poll(mesh, puppets->now) <= puppets->now;
    Outbox posts = {0};
    SWAP(posts, *mesh_outbox(mesh));
    busy |= posts.posts.count > 0;
    for (size_t i = 0; i < posts.posts.count; i++)
        carry_out(puppets, member, posts.posts.items[i], outbox_bytes(&posts, i));
    outbox_free(&posts);
    return busy;
}

void puppets_run(Puppets *puppets, Micros time) {
    Micros until = puppets->now + time;
    do {
        puppets->now = MIN(puppets->now + MILLISECONDS(10), until);
        for (bool busy = true; busy;) {
            busy = false;
            for (unsigned member = 0; member < PUPPET_COUNT; member++)
                busy |= take_turn(puppets, member);
        }
    } while (puppets->now < until);
}

Wire puppets_say(Puppets *puppets, unsigned puppet, ClusterType type) {
    return mesh_send(puppets->meshes[puppet], mesh_self(puppets->meshes[PUPPET_GATEWAY])->id, type);
}

static void start_puppet(Puppets *puppets, unsigned puppet) {
    bool lead = puppet == PUPPET_LEAD;
    MeshConfig config = {.boot = puppets->now};
    text_copy(config.address, sizeof config.address, addresses[puppet]);
    text_copy(config.lead, sizeof config.lead, lead ? "" : addresses[PUPPET_LEAD]);
    MeshOwner owner = {lead ? puppets : NULL, ignore_peer, ignore_peer, note, never_poll};
    puppets->meshes[puppet] = mesh_create(&config, ROLE_SHARD, owner);
}

void puppets_start_lead(Puppets *puppets) {
    start_puppet(puppets, PUPPET_LEAD);
    puppets_run(puppets, SECONDS(1));
    Wire wire = puppets_say(puppets, PUPPET_LEAD, CLUSTER_LAYOUT);
    layout_wire(&wire, &puppets->layout);
    puppets_run(puppets, MILLISECONDS(10));
}

void puppets_stop_lead(Puppets *puppets) {
    for (size_t end = 0; end < puppets->ends.count; end++) {
        if (puppets->ends.items[end].member == PUPPET_LEAD && puppets->ends.items[end].link != 0)
            hang_up(puppets, end);
    }
    mesh_destroy(puppets->meshes[PUPPET_LEAD]);
    puppets->meshes[PUPPET_LEAD] = NULL;
    puppets_run(puppets, 0);
}

Puppets *puppets_create(Hello hello) {
    Puppets *puppets = NEW(Puppets, 1);
    puppets->now = SECONDS(1);
    puppets->layout = (Layout){.side = 4, .radius_m = 64, .band_m = 1, .dog = {2.2f, 10, 30, 36}};
    *LIST_PUSH(&puppets->layout.rings) = (Ring){10, 1, 4, 1};
    *LIST_PUSH(&puppets->layout.folds) = (Vec){64, 64};
    *LIST_PUSH(&puppets->layout.openings) = (Vec){10, 0};

    GatewayConfig config = {.hooks = seeded_hooks(&puppets->tokens),
                            .watchers_most = WATCHERS_USUAL};
    text_copy(config.mesh.lead, sizeof config.mesh.lead, addresses[PUPPET_LEAD]);
    puppets->gateway = gateway_create(&config);
    puppets->meshes[PUPPET_GATEWAY] = gateway_mesh(puppets->gateway);
    puppets->id = gateway_opened(puppets->gateway, "", 0, puppets->now);
    puppets->connected = true;
    client_init(&puppets->client, &hello, (View){.width_m = 128, .height_m = 128});
    client_opened(&puppets->client, NULL);
    start_puppet(puppets, PUPPET_SHARD);
    puppets_start_lead(puppets);
    return puppets;
}

void puppets_destroy(Puppets *puppets) {
    gateway_destroy(puppets->gateway);
    mesh_destroy(puppets->meshes[PUPPET_SHARD]);
    if (puppets->meshes[PUPPET_LEAD])
        mesh_destroy(puppets->meshes[PUPPET_LEAD]);
    LIST_FREE(&puppets->ends);
    layout_free(&puppets->layout);
    watch_free(&puppets->watch);
    requests_free(&puppets->requests);
    client_free(&puppets->client);
    free(puppets);
}

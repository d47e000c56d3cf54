#include "tests/support/fake_shards.h"

#include "gateway/local/seeded_hooks.h"
#include "tests/support/seeded.h"

static const char *const addresses[] = {"lead:1", "shard:1"};

static void ignore_peer(void *core, const NodeInfo *peer) {
    (void)core, (void)peer;
}

static Micros never_poll(void *core, Micros now) {
    (void)core, (void)now;
    return NEVER;
}

static void flip_bits(Bytes *bits, const WatchChanges *changes) {
    LIST_EACH (id, changes)
        *LIST_AT(bits, *id / 8) ^= (uint8_t)(1 << *id % 8);
}

/* The shard has no core, and notes nothing. */
static bool note(void *core, NodeId from, ClusterType type, Wire *wire) {
    (void)from;
    FakeShards *fakes = core;
    if (!fakes || type == CLUSTER_LOAD)
        return true;
    if (type == CLUSTER_WATCH) {
        watch_wire(wire, &fakes->watch);
        flip_bits(&fakes->watched.chunks, &fakes->watch.chunks);
        flip_bits(&fakes->watched.seats, &fakes->watch.seats);
    } else {
        seat_requests_wire(wire, &fakes->requests);
        fakes->batches++;
    }
    assert_true(wire_done(wire));
    return true;
}

static void dial(FakeShards *fakes, unsigned from, LinkId link, const char *address) {
    unsigned to = strcmp(address, addresses[FAKE_LEAD]) == 0 ? FAKE_LEAD : FAKE_SHARD;
    if (!fakes->meshes[to]) {
        mesh_link_down(fakes->meshes[from], link, "nobody is there", fakes->now);
        return;
    }
    LinkId accepted = mesh_accept(fakes->meshes[to], fakes->now);
    *LIST_PUSH(&fakes->ends) = (FakeShardEnd){from, link};
    *LIST_PUSH(&fakes->ends) = (FakeShardEnd){to, accepted};
    mesh_link_up(fakes->meshes[to], accepted, fakes->now);
    mesh_link_up(fakes->meshes[from], link, fakes->now);
}

static void hang_up(FakeShards *fakes, size_t end) {
    FakeShardEnd far = fakes->ends.items[end ^ 1];
    fakes->ends.items[end].link = fakes->ends.items[end ^ 1].link = 0;
    mesh_link_down(fakes->meshes[far.member], far.link, "it hung up", fakes->now);
}

static void use_link(FakeShards *fakes, unsigned from, Effect effect, Span bytes) {
    for (size_t end = 0; end < fakes->ends.count; end++) {
        FakeShardEnd near = fakes->ends.items[end], far = fakes->ends.items[end ^ 1];
        if (near.member != from || near.link != effect.to)
            continue;
        if (effect.kind == EFFECT_SEND)
            mesh_receive(fakes->meshes[far.member], far.link, bytes, fakes->now);
        else
            hang_up(fakes, end);
    }
}

static void carry_out(FakeShards *fakes, unsigned from, Effect effect, Span bytes) {
    if (effect.kind == EFFECT_DIAL) {
        dial(fakes, from, effect.to, (const char *)bytes.data);
    } else if (effect.kind == EFFECT_SEND || effect.kind == EFFECT_HANG_UP) {
        use_link(fakes, from, effect, bytes);
    } else if (effect.kind == EFFECT_PLAYER_SEND) {
        assert_int_not_equal(client_receive(&fakes->client, bytes), RECEIVED_MALFORMED);
        assert_int_equal(fakes->client.mirror.mismatches, 0);
        fakes->received[bytes.data[0]]++;
    }
    fakes->connected &= effect.kind != EFFECT_PLAYER_CLOSE;
    fakes->warnings +=
        effect.kind == EFFECT_LOG && effect.to == LOG_WARNING && from == FAKE_GATEWAY;
}

static bool take_turn(FakeShards *fakes, unsigned member) {
    Mesh *mesh = fakes->meshes[member];
    if (!mesh)
        return false;
    Span message;
    while (member == FAKE_GATEWAY && client_next_message(&fakes->client, &message))
        gateway_message(fakes->gateway, fakes->id, message);
    bool busy = mesh_poll(mesh, fakes->now) <= fakes->now;
    Outbox effects = {0};
    SWAP(effects, *mesh_outbox(mesh));
    busy |= effects.effects.count > 0;
    for (size_t i = 0; i < effects.effects.count; i++)
        carry_out(fakes, member, effects.effects.items[i], outbox_bytes(&effects, i));
    outbox_free(&effects);
    return busy;
}

void fake_shards_run(FakeShards *fakes, Micros time) {
    Micros until = fakes->now + time;
    do {
        fakes->now = MIN(fakes->now + MILLISECONDS(10), until);
        for (bool busy = true; busy;) {
            busy = false;
            for (unsigned member = 0; member < FAKE_COUNT; member++)
                busy |= take_turn(fakes, member);
        }
    } while (fakes->now < until);
}

Wire fake_shards_send(FakeShards *fakes, unsigned fake, ClusterType type) {
    return mesh_send(fakes->meshes[fake], mesh_self(fakes->meshes[FAKE_GATEWAY])->id, type);
}

static void start_fake(FakeShards *fakes, unsigned fake) {
    bool lead = fake == FAKE_LEAD;
    MeshConfig config = {.boot = fakes->now};
    text_copy(config.address, sizeof config.address, addresses[fake]);
    text_copy(config.lead, sizeof config.lead, lead ? "" : addresses[FAKE_LEAD]);
    MeshOwner owner = {lead ? fakes : NULL, ignore_peer, ignore_peer, note, never_poll};
    fakes->meshes[fake] = mesh_create(&config, ROLE_SHARD, owner);
}

void fake_shards_start_lead(FakeShards *fakes) {
    fakes->watched.chunks.count = fakes->watched.seats.count = 0;
    start_fake(fakes, FAKE_LEAD);
    fake_shards_run(fakes, SECONDS(1));
    Wire wire = fake_shards_send(fakes, FAKE_LEAD, CLUSTER_WORLD);
    layout_wire(&wire, &fakes->layout);
    fake_shards_run(fakes, MILLISECONDS(10));
}

void fake_shards_stop_lead(FakeShards *fakes) {
    for (size_t end = 0; end < fakes->ends.count; end++) {
        if (fakes->ends.items[end].member == FAKE_LEAD && fakes->ends.items[end].link != 0)
            hang_up(fakes, end);
    }
    mesh_destroy(fakes->meshes[FAKE_LEAD]);
    fakes->meshes[FAKE_LEAD] = NULL;
    fake_shards_run(fakes, 0);
}

FakeShards *fake_shards_create(Hello hello) {
    FakeShards *fakes = NEW(FakeShards, 1);
    fakes->now = SECONDS(1);
    fakes->layout = (Layout){.side = 4, .radius_m = 64, .band_m = 1, .dog = {2.2f, 10, 30, 36}};
    *LIST_PUSH(&fakes->layout.rings) = (Ring){10, 1, 4, 1};
    *LIST_PUSH(&fakes->layout.folds) = (Vec){64, 64};
    *LIST_PUSH(&fakes->layout.openings) = (Vec){10, 0};

    GatewayConfig config = {.hooks = seeded_hooks(&fakes->tokens),
                            .watchers_most = WATCHERS_DEFAULT};
    text_copy(config.mesh.lead, sizeof config.mesh.lead, addresses[FAKE_LEAD]);
    fakes->gateway = gateway_create(&config);
    fakes->meshes[FAKE_GATEWAY] = gateway_mesh(fakes->gateway);
    fakes->id = gateway_opened(fakes->gateway, "", 0, fakes->now);
    fakes->connected = true;
    client_init(&fakes->client, &hello, (View){.width_m = 128, .height_m = 128});
    client_opened(&fakes->client, NULL);
    start_fake(fakes, FAKE_SHARD);
    fake_shards_start_lead(fakes);
    return fakes;
}

void fake_shards_destroy(FakeShards *fakes) {
    gateway_destroy(fakes->gateway);
    mesh_destroy(fakes->meshes[FAKE_SHARD]);
    if (fakes->meshes[FAKE_LEAD])
        mesh_destroy(fakes->meshes[FAKE_LEAD]);
    LIST_FREE(&fakes->ends);
    layout_free(&fakes->layout);
    watch_free(&fakes->watch);
    LIST_FREE(&fakes->watched.chunks);
    LIST_FREE(&fakes->watched.seats);
    seat_requests_free(&fakes->requests);
    client_free(&fakes->client);
    free(fakes);
}

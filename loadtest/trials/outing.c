#include "loadtest/trials/outing.h"

#include "common/sim/dog.h"
#include "common/sim/vec.h"
#include "common/valleys/valleys.h"

enum { DAY_S = 3600, JOINING_TICKS_MOST = 60 };

Valley field_named(const char *name) {
    Valley valley;
    char error[256];
    REQUIRE(valley_load(name, &valley, error, sizeof error));
    return valley;
}

static void on_message(void *context, unsigned gateway, ConnectionId id, Span message) {
    (void)gateway, (void)id;
    Wire wire = wire_writer(&((Outing *)context)->unread);
    wire_span(&wire, &message);
}

static void take_turn(Outing *outing) {
    Client *client = &outing->client;
    Span message;
    for (Wire wire = wire_reader(span_of(&outing->unread)); wire_has_more(&wire);) {
        wire_span(&wire, &message);
        Heard heard = client_receive(client, message);
        REQUIRE(heard != HEARD_NONSENSE && heard != HEARD_FAREWELL);
        if (heard == HEARD_WELCOME)
            client_look(client, field_view(&client->layout));
    }
    outing->unread.count = 0;
    Sight sight;
    if (client_inputs_due(client) > 0 && client_sight(client, &sight)) {
        Input input = outing->steering ? outing->steering(outing->context, &sight) : (Input){0};
        while (client_inputs_due(client) > 0)
            client_step(client, input);
    }
    while (client_next_message(client, &message))
        room_send(outing->room, 0, outing->connection, message);
}

static void read_truth(Outing *outing) {
    const Region *region = shard_region(node_shard(room_node(outing->room, 0)));
    outing->sheep.count = 0;
    if (!region)
        return;
    LIST_EACH (chunk, &region->ground)
        for (size_t index = 0; index < region->herds[*chunk].count; index++)
            *LIST_PUSH(&outing->sheep) = herd_get(&region->herds[*chunk], index);
    if (region->dogs.count > 0)
        outing->dog = region->dogs.items[0].motion;
}

void outing_tick(Outing *outing) {
    room_tick(outing->room);
    take_turn(outing);
    read_truth(outing);
    outing->ticks++;
}

static bool sees_whole_flock(const Outing *outing) {
    Sight sight;
    Bunch bunch;
    if (!client_sight(&outing->client, &sight))
        return false;
    bunch_from_sight(&bunch, &sight);
    return bunch.count == sight.layout->paddock.flock_count;
}

Outing *outing_start(const Valley *valley, uint32_t seed) {
    Outing *outing = NEW(Outing, 1);
    outing->room =
        room_create(&(RoomConfig){.lead = {.valley = *valley,
                                           .seed = seed,
                                           .day_ticks = DAY_S * TICKS_PER_S,
                                           .max_players = 1,
                                           .grace_ticks = TICKS_PER_S},
                                  .shards = 1,
                                  .gateways = 1,
                                  .listener = {.context = outing, .message = on_message}});
    outing->layout = &outing->client.layout;
    client_init(&outing->client, &(Hello){.kind = KIND_PLAYER, .name = "Handler"},
                (View){.width_m = VIEW_WIDTH_M, .height_m = VIEW_HEIGHT_M});
    outing->connection = room_connect(outing->room, 0);
    client_opened(&outing->client, NULL);
    while (!sees_whole_flock(outing)) {
        REQUIRE(outing->ticks < JOINING_TICKS_MOST);
        outing_tick(outing);
    }
    outing->ticks = 0;
    return outing;
}

void outing_end(Outing *outing) {
    room_destroy(outing->room);
    client_free(&outing->client);
    LIST_FREE(&outing->unread);
    LIST_FREE(&outing->sheep);
    free(outing);
}

bool outing_goes_on(Outing *outing, double until_s) {
    if (outing->sheep.count == 0 || outing_seconds(outing) >= until_s)
        return false;
    outing_tick(outing);
    return outing->sheep.count > 0;
}

Input steer_by_handler(void *handler, const Sight *sight) {
    return handler_think(handler, sight).input;
}

Input steer_to_station(void *context, const Sight *sight) {
    const Station *station = context;
    Bunch bunch;
    bunch_from_sight(&bunch, sight);
    Vec aim = vec_sub(bunch_station(&bunch, station->way, station->standoff_m), sight->dog.place);
    return dog_aim(vec_cap(aim, station->speed / sight->layout->dog.arrive_per_s), 0);
}

#include "tests/support/faults/troupe.h"

#include <stdio.h>

void troupe_init(Troupe *troupe, Witness *witness, uint32_t seed) {
    *troupe = (Troupe){.witness = witness, .dice = dice_for(seed, 0, 4)};
    for (unsigned i = 0; i < PLAYERS_MAX; i++) {
        Player *player = &troupe->players[i];
        Hello hello = {.kind = i % 3 ? KIND_PLAYER : KIND_BOT, .identity = {{1, (uint8_t)i}}};
        if (i == 0)
            hello.kind = KIND_WATCHER;
        (void)snprintf(hello.name, sizeof hello.name, "host %u", FIRST_PLAYER + i);
        client_init(&player->client, &hello, (View){.width_m = 64, .height_m = 48});
        player->brain = brain_create((BrainConfig){.seed = seed + i, .raider = i % 4 == 3});
        player->dial_at = dice_below(&troupe->dice, (uint32_t)SECONDS(1));
        player->patience = SECONDS(2 + dice_below(&troupe->dice, 8));
    }
}

void troupe_free(Troupe *troupe) {
    for (Player *player = troupe->players; player < troupe->players + PLAYERS_MAX; player++) {
        client_free(&player->client);
        brain_destroy(player->brain);
    }
}

static unsigned host_of(const Troupe *troupe, const Player *player) {
    return FIRST_PLAYER + (unsigned)(player - troupe->players);
}

static void hang_up(Troupe *troupe, Player *player, Micros away) {
    World *world = troupe->witness->world;
    network_close(&world->network, player->socket);
    client_closed(&player->client);
    player->socket = NULL;
    player->dial_at = world_now(world) + away;
}

static void speak(Troupe *troupe, Player *player) {
    for (Span message; client_next_message(&player->client, &message);)
        network_send(&troupe->witness->world->network, player->socket, PACKET_MESSAGE, message);
}

static void lose_seat(Troupe *troupe, Player *player) {
    Witness *witness = troupe->witness;
    bool expired = witness_head(witness) >= player->held_at + witness->grace_ticks;
    if (player->seat != SEAT_NONE && !expired && !player->unwanted &&
        player->undos == witness->undos)
        world_fail(witness->world, "%s lost seat %u", player->client.hello.name, player->seat);
    player->seat = SEAT_NONE;
}

static void hear_welcome(Troupe *troupe, Player *player) {
    const Welcome *welcome = &player->client.welcome;
    world_log(troupe->witness->world, host_of(troupe, player), "%s seat %u at host %u",
              welcome->resumed ? "resumed" : "took", welcome->seat, player->socket->far_host);
    if (!welcome->resumed || welcome->seat != player->seat) {
        lose_seat(troupe, player);
        player->held_at = 0;
    }
    troupe->resumes += welcome->resumed;
    player->seat = welcome->seat;
    player->turned_away = false;
}

static void hear_snapshot(Troupe *troupe, Player *player, uint32_t applied_before) {
    Witness *witness = troupe->witness;
    Client *client = &player->client;
    witness_snapshot(witness, client);
    if (client->mirror.mismatches > 0)
        world_fail(witness->world, "a checksum of %s failed", client->hello.name);
    if (client->prediction.corrections > player->corrections && player->undos == witness->undos)
        world_fail(witness->world, "the prediction of %s was corrected at tick %u",
                   client->hello.name, client->latest.tick);
    player->corrections = client->prediction.corrections;
    player->held_at = client->latest.tick;
    if (client->latest.tick > witness->undone_until)
        player->undos = witness->undos;

    Sight sight;
    if (!client_sight(client, &sight))
        return;
    bool sees_animals = false;
    LIST_EACH (seen, &client->mirror.chunks)
        sees_animals |= seen->animals != NULL;
    if (sees_animals && (sight.seat == SEAT_NONE || client->latest.applied > applied_before))
        player->stepped_at = sight.tick;
    Input input = sight.seat == SEAT_NONE ? (Input){0} : brain_think(player->brain, &sight);
    while (client_inputs_due(client) > 0)
        client_step(client, input);
}

static void hear_farewell(Troupe *troupe, Player *player) {
    World *world = troupe->witness->world;
    const Farewell *farewell = &player->client.farewell;
    world_log(world, host_of(troupe, player), "was told: %s", farewell->text);
    if (farewell->reason == FAREWELL_FULL || farewell->reason == FAREWELL_BUSY) {
        lose_seat(troupe, player);
        player->turned_away = true;
        troupe->refusals++;
    } else if (farewell->reason == FAREWELL_KICKED) {
        lose_seat(troupe, player);
    } else if (farewell->reason != FAREWELL_RESTARTING) {
        world_fail(world, "%s was sent away: %s", player->client.hello.name, farewell->text);
    }
}

static void hear_message(Troupe *troupe, Player *player, Span message) {
    uint32_t applied = player->client.latest.applied;
    Heard heard = client_receive(&player->client, message);
    if (heard == HEARD_WELCOME)
        hear_welcome(troupe, player);
    else if (heard == HEARD_SNAPSHOT)
        hear_snapshot(troupe, player, applied);
    else if (heard == HEARD_FAREWELL)
        hear_farewell(troupe, player);
    else if (heard == HEARD_NONSENSE)
        world_fail(troupe->witness->world, "%s heard nonsense", player->client.hello.name);
}

void troupe_hear(Troupe *troupe, const Socket *socket, const Packet *packet) {
    Player *player = &troupe->players[socket->host - FIRST_PLAYER];
    player->give_up_at = world_now(troupe->witness->world) + player->patience;
    if (packet->kind == PACKET_CLOSE) {
        hang_up(troupe, player, player->turned_away ? SECONDS(1) : MILLISECONDS(100));
        return;
    }
    if (packet->kind == PACKET_ACCEPT)
        client_opened(&player->client, NULL);
    else
        hear_message(troupe, player, span_of(&packet->bytes));
    speak(troupe, player);
}

void troupe_act(Troupe *troupe) {
    World *world = troupe->witness->world;
    for (Player *player = troupe->players; player < troupe->players + PLAYERS_MAX; player++) {
        if (player->socket && world_now(world) >= player->give_up_at) {
            world_log(world, host_of(troupe, player), "gave up on host %u",
                      player->socket->far_host);
            hang_up(troupe, player, 0);
        }
        if (!player->socket && world_now(world) >= player->dial_at) {
            unsigned gateway =
                FIRST_GATEWAY + dice_below(&troupe->dice, FIRST_PLAYER - FIRST_GATEWAY);
            player->socket = network_dial(&world->network, host_of(troupe, player), gateway);
            player->give_up_at = world_now(world) + player->patience;
        }
    }
}

bool troupe_send_away(Troupe *troupe, bool goodbye, Micros span) {
    World *world = troupe->witness->world;
    Player *player = &troupe->players[dice_below(&troupe->dice, PLAYERS_MAX)];
    if (!player->client.welcomed)
        return false;
    world_log(world, host_of(troupe, player), goodbye ? "says goodbye" : "drops out");
    if (goodbye) {
        client_leave(&player->client);
        speak(troupe, player);
        player->seat = SEAT_NONE;
    } else {
        network_cut(&world->network, player->socket, span);
    }
    hang_up(troupe, player, dice_below(&troupe->dice, 2) ? span / 2 : 0);
    return true;
}

void troupe_call_back(Troupe *troupe) {
    for (Player *player = troupe->players; player < troupe->players + PLAYERS_MAX; player++)
        player->dial_at = 0;
}

const Player *troupe_straggler(const Troupe *troupe, Tick since) {
    for (const Player *player = troupe->players; player < troupe->players + PLAYERS_MAX; player++) {
        bool playing = player->client.seeing && player->stepped_at > since &&
                       player->stepped_at <= witness_head(troupe->witness);
        if (!playing && !player->turned_away)
            return player;
    }
    return NULL;
}

/* What a server sends: through the client's core, its mirror and prediction, and into a brain. */
#include "common/brain/brain.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/rehearsal.h"

enum { HEAR, RECONNECT, ACTION_COUNT };

static void play_on(Client *client, Brain *brain) {
    Sight sight;
    if (!client_sight(client, &sight) || sight.seat == SEAT_NONE)
        return;
    Input input = brain_think(brain, &sight);
    REQUIRE(input.buttons <= BUTTONS_ALL);
    while (client_inputs_due(client) > 0)
        client_step(client, input);
}

void fuzz_play(const Script *script) {
    Client client;
    rehearsal_client(&client);
    Brain *brain = brain_create((BrainConfig){.seed = 1, .raider = script->count % 2});
    LIST_EACH (part, script) {
        Heard heard = part->action % ACTION_COUNT == HEAR ? client_receive(&client, part->bytes)
                                                          : HEARD_FAREWELL;
        if (heard == HEARD_NONSENSE || heard == HEARD_FAREWELL)
            client_opened(&client, NULL);
        if (heard == HEARD_SNAPSHOT)
            play_on(&client, brain);
        for (Span message; client_next_message(&client, &message);)
            REQUIRE(message.size <= CLIENT_MESSAGE_MAX);
    }
    brain_destroy(brain);
    client_free(&client);
}

static void note_heard(Span message) {
    seed_add(HEAR, message);
}

static void note_drop(void) {
    seed_add(RECONNECT, (Span){0});
}

void fuzz_set_up(void) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        rehearsal_set_stage(stage);
        REQUIRE(rehearsal_run((Prompter){.player_heard = note_heard, .player_dropped = note_drop}));
        seed_sow();
        REQUIRE(rehearsal_run((Prompter){.player_heard = note_heard, .player_dropped = seed_sow}));
        seed_sow();
    }
}

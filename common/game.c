#include "common/game.h"

#include <math.h>

enum { TIMES_FULL_MOST = 2, SIZE_GRAIN_M = 64 };

uint32_t size_m_for_players(float size_m, uint32_t room, uint32_t players) {
    if (room == 0 || players <= TIMES_FULL_MOST * room)
        return 0;
    float wanted_m = size_m * sqrtf((float)players / (float)room);
    return MIN((uint32_t)roundf(wanted_m / SIZE_GRAIN_M) * SIZE_GRAIN_M, VALLEY_MAX_M);
}

/* The first game's bytes have no id, and can never start like this. */
static const uint8_t ID_FOLLOWS[] = {255, 255};

static bool starts_with_id(Span bytes) {
    return bytes.size > sizeof ID_FOLLOWS && memcmp(bytes.data, ID_FOLLOWS, sizeof ID_FOLLOWS) == 0;
}

bool game_is_unknown(Span config_or_world) {
    GameId game = starts_with_id(config_or_world) ? config_or_world.data[sizeof ID_FOLLOWS] : 0;
    return game >= game_count || !game_rules[game];
}

static GameId game_id_wire(Wire *wire, GameId game) {
    if (wire_reading(wire) ? !starts_with_id(wire->in) : game == 0)
        return 0;
    wire_u16(wire, &(uint16_t){UINT16_MAX});
    game = (GameId)wire_choice(wire, game, game_count);
    wire_check(wire, game != 0);
    return game;
}

void game_config_wire(Wire *wire, GameConfig *config) {
    GameId game = game_id_wire(wire, config->id);
    if (wire_reading(wire))
        *config = (GameConfig){.id = game};
    game_leads[game]->wire_config(wire, config);
}

void world_wire(Wire *wire, World *world) {
    GameId game = game_id_wire(wire, world->game);
    if (game != world->game)
        world_free(world);
    game_rules[game]->wire_world(wire, world);
    world->game = game;
    wire_check(wire, world->side >= 1 && world->side <= VALLEY_MAX_M / CHUNK_M);
}

void world_free(World *world) {
    if (world->layout)
        game_rules[world->game]->free_layout(world->layout);
    *world = (World){0};
}

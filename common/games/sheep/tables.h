/* tables.h: the sheep game, as the engine sees it. The arena, the pasture and the trial fields are
 * all this game: a valley's file chooses between them. */
#pragma once

#include "common/game.h"

extern const GameRules sheep_game_rules;
extern const GameLead sheep_game_lead;
extern const GameShard sheep_game_shard;
extern const GameBots sheep_game_bots;
extern const GameTools sheep_game_tools;

void sheep_game_draw(const World *world, const char *title, FILE *out);
void sheep_game_find_moments(const Ledger *ledger, bool last, Bytes *memory, GameMoments *found);

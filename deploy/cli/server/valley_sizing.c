#include "deploy/cli/server/valley_sizing.h"

#include "deploy/cli/server_settings.h"

static ValleyInfo describe(const GameConfig *game) {
    return game_tools[game->id]->describe(game);
}

/* False if the valley cannot be played at that size. 0 is its own. */
static bool resize(const LeadConfig *config, uint32_t size_m, GameConfig *game) {
    *game = config->unsized;
    return !game_tools[game->id]->adjust(game, size_m, config->keep_loose);
}

uint32_t valley_sizing_width_m(const LeadConfig *config) {
    ValleyInfo valley = describe(&config->unsized);
    uint32_t size_m = size_m_for_players(valley.size_m, valley.room, config->max_players);
    return size_m && resize(config, size_m, &(GameConfig){0}) ? size_m : 0;
}

static bool goes_on_at(LeadConfig *config, uint32_t size_m, const Setup *stored) {
    return resize(config, size_m, &config->game) && setup_fits(stored, &config->game, config->seed);
}

void valley_sizing_set_width(LeadConfig *config, const Setup *stored) {
    if (stored && (goes_on_at(config, 0, stored) ||
                   goes_on_at(config, (uint32_t)describe(&stored->game).size_m, stored)))
        return;
    resize(config, valley_sizing_width_m(config), &config->game);
}

void valley_sizing_set_seats(LeadConfig *config, const Setup *stored) {
    uint32_t room = MIN(describe(&config->game).room, SEATS_MAX);
    config->suited_seats = room > DEFAULT_MAX_PLAYERS ? room : 0;
    bool goes_on = stored && setup_fits(stored, &config->game, config->seed);
    uint32_t seats = goes_on ? stored->seats : config->suited_seats;
    config->max_players = seats ? seats : DEFAULT_MAX_PLAYERS;
}

/* tools.c: Piano Movers' part in hosts' commands and pages. */
#include "common/config/valley_files.h"
#include "common/games/piano/course_file.h"
#include "common/games/piano/play/state.h"
#include "common/games/piano/tables.h"
#include "common/games/piano/world/site.h"
#include "common/text/json.h"

static uint64_t read_deliveries(const Ledger *ledger) {
    return ledger->home;
}

static void print_built_in(const char *name, FILE *out) {
    Span text = built_in_valley_find(name).contents;
    (void)fwrite(text.data, 1, text.size, out);
}

/* A test proves the built-in levels. */
static bool load(const char *name, Span text, GameConfig *config, Error *error) {
    return course_parse(name, text, course_of(config), error) &&
           (valley_is_built_in(name) || course_prove(name, course_of(config), error));
}

static const char *adjust(GameConfig *config, uint32_t size_m, uint32_t keep_loose) {
    (void)config, (void)keep_loose;
    return size_m ? "Piano Movers takes no --size, since each level is sized for its crowd" : NULL;
}

static ValleyInfo describe(const GameConfig *config) {
    const Course *course = course_of(config);
    ValleyInfo info = {.game = "piano", .size_m = SITE_SIDE * CHUNK_M};
    text_copy(info.name, sizeof info.name, course->name);
    (void)snprintf(info.goals, sizeof info.goals, "%u set level%s", course->level_count,
                   course->level_count == 1 ? "" : "s");
    return info;
}

/* Movers pass through one another, so no number of them spoils it. */
static void check_room(const GameConfig *config, uint32_t max_players) {
    (void)config, (void)max_players;
}

static json_t *box_json(Box box) {
    return json_pack("[ffff]", box.low.x, box.low.y, box.high.x, box.high.y);
}

static json_t *boxes_json(const Box *boxes, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, box_json(boxes[i]));
    return array;
}

static void describe_ground(const World *world, const Ledger *ledger, json_t *map) {
    Site site = {0};
    site_set(&site, world->layout, &piano_state(ledger)->round);
    const Level *level = &site.level;
    Vec origin = site_to_valley(&site, (Vec){0, 0});
    Vec load = site_to_valley(&site, site.round.pose.place);
    json_put_real(map, "radius_m", (float)world->side * CHUNK_M / 2);
    json_put(map, "load", json_pack("[fff]", load.x, load.y, site.round.pose.angle));
    json_t *object = json_put(map, "level", json_object());
    json_put(object, "origin", json_pack("[ff]", origin.x, origin.y));
    json_put_real(object, "scale", site.scale);
    json_put(object, "size", json_pack("[ff]", level->size.x, level->size.y));
    json_put(object, "exit", box_json(level->exit));
    json_put(object, "walls", boxes_json(level->walls, level->wall_count));
    json_put(object, "parts", boxes_json(site.load.shape.parts, site.load.shape.part_count));
}

static void find_moments(const Ledger *ledger, bool last, Bytes *memory, GameMoments *found) {
    (void)last, (void)memory;
    enum { RUN_UP_TICKS = 8 * TICKS_PER_S };
    const PianoState *state = piano_state(ledger);
    if (state->round.phase != ROUND_DELIVERED || state->phase_at != ledger->tick)
        return;
    unsigned level = state->round.level.number + 1u, seconds = state->round.ticks / TICKS_PER_S;
    GameMoment *moment = LIST_PUSH(found);
    *moment = (GameMoment){ledger->tick - MIN(ledger->tick, RUN_UP_TICKS), .size = level};
    (void)snprintf(moment->text, sizeof moment->text, "Level %u is delivered, in %u:%02u", level,
                   seconds / 60, seconds % 60);
}

const GameTools piano_game_tools = {
    .name = "piano",
    .avatars = "movers",
    .figures = (const GameFigure[]){{"deliveries", read_deliveries}, {0}},
    .valleys = "common/games/piano/valleys/",
    .print_built_in = print_built_in,
    .load = load,
    .adjust = adjust,
    .describe = describe,
    .check_room = check_room,
    .draw = piano_game_draw,
    .describe_ground = describe_ground,
    .find_moments = find_moments,
};

/* tools.c: the sheep game's part in hosts' commands and pages. */
#include "common/games/sheep/tables.h"

#include "common/games/sheep/valley/valley_file.h"
#include "common/games/sheep/valley/valley_text.h"
#include "common/os/log.h"
#include "common/text/json.h"

enum { DOGS_PER_FOLD = 1000 };

static bool load(const char *name, Span text, GameConfig *config, Error *error) {
    return valley_parse(name, text, valley_of(config), error);
}

/* The census of many more would not fit in a message between processes. A pasture's come in close
 * together, where finding them places would keep the lead silent for too long. */
static const char *flocks_fault(const Valley *valley) {
    float mean_size = (float)(valley->supply.flock_least + valley->supply.flock_most) / 2;
    float most = valley->shape == SHAPE_PASTURE ? 125000 : 500000;
    return valley_sheep_at_dawn(valley) > most * mean_size
               ? "a valley may have 500000 flocks, and a pasture 125000; give it larger ones, or "
                 "fewer sheep"
               : NULL;
}

static const char *adjust(GameConfig *config, uint32_t size_m, uint32_t keep_loose) {
    Valley *valley = valley_of(config);
    if (size_m && valley->map.count > 0 && (float)size_m != valley->size_m)
        return "a valley with a [map] has only the size that its file gives";
    if (size_m)
        valley_resize(valley, (float)size_m);
    if (keep_loose)
        valley->supply.keep_loose = keep_loose;
    const char *fault = valley_fault(valley);
    return fault ? fault : flocks_fault(valley);
}

static ValleyInfo describe(const GameConfig *config) {
    const Valley *valley = valley_of(config);
    ValleyInfo info = {.game = valley->shape == SHAPE_PASTURE ? "pasture" : "sheep",
                       .size_m = valley->size_m};
    text_copy(info.name, sizeof info.name, valley->name);
    (void)snprintf(info.goals, sizeof info.goals, "%u fold%s", valley->folds,
                   valley->folds == 1 ? "" : "s");
    if (valley->shape == SHAPE_DISC && valley->map.count == 0)
        info.room = valley->folds * DOGS_PER_FOLD;
    return info;
}

static void check_room(const GameConfig *config, uint32_t max_players) {
    const Valley *valley = valley_of(config);
    uint32_t size_m =
        size_m_for_players(valley->size_m, valley->folds * DOGS_PER_FOLD, max_players);
    if (valley->shape != SHAPE_DISC || size_m == 0)
        return;
    log_line(LOG_WARNING, "players_would_jam_this_valley_as",
             "%u players would jam this valley, as a fold has lanes for about 1,000; "
             "--size %u adds enough folds",
             max_players, size_m);
}

static void append_line(json_t *array, Vec from, Vec to) {
    const float ends[] = {from.x, from.y, to.x, to.y};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        json_array_append_new(array, json_real(ends[i]));
}

static json_t *field_json(const Layout *layout) {
    const Paddock *paddock = &layout->paddock;
    const Goal *goal = &layout->goal;
    json_t *field = json_object();
    append_line(json_put(field, "bounds", json_array()), paddock->bounds.low, paddock->bounds.high);
    json_t *fences = json_put(field, "fences", json_array());
    for (size_t i = 0; i < paddock->fence_count; i++)
        append_line(fences, paddock->fences[i].from, paddock->fences[i].to);
    if (goal->kind == GOAL_CIRCLE)
        json_put(field, "circle", json_pack("[fff]", goal->place.x, goal->place.y, goal->radius_m));
    return field;
}

static void describe_ground(const World *world, const Ledger *ledger, json_t *object) {
    (void)ledger;
    const Layout *layout = layout_of(world);
    json_put_real(object, "radius_m", layout->radius_m);
    json_t *folds = json_put(object, "folds", json_array());
    LIST_EACH (fold, &layout->folds)
        json_array_append_new(folds, json_pack("[ff]", fold->x, fold->y));
    json_t *rings = json_put(object, "rings", json_array());
    LIST_EACH (ring, &layout->rings)
        json_array_append_new(rings, json_real(ring->radius_m));
    json_t *hedges = json_put(object, "hedges", json_array());
    LIST_EACH (hedge, &layout->hedges)
        append_line(hedges, hedge->from, hedge->to);
    if (layout_is_field(layout))
        json_put(object, "field", field_json(layout));
}

const GameTools sheep_game_tools = {
    .name = "sheep",
    .avatars = "dogs",
    .entities = "sheep",
    .valleys = VALLEYS_FOLDER,
    .print_built_in = valley_text_print,
    .load = load,
    .adjust = adjust,
    .describe = describe,
    .check_room = check_room,
    .draw = sheep_game_draw,
    .describe_ground = describe_ground,
    .find_moments = sheep_game_find_moments,
};

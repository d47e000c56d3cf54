#include "common/games/sheep/valley/valley_keys.h"

#include "common/math/vec.h"

/* The valleys in which a key means something. The bits below these are the models of sheep. */
enum {
    DISCS = 1 << (MODEL_COUNT + SHAPE_DISC),
    FIELDS = 1 << (MODEL_COUNT + SHAPE_FIELD),
    PASTURES = 1 << (MODEL_COUNT + SHAPE_PASTURE),
    PENS = 1 << (MODEL_COUNT + SHAPE_COUNT),
    CIRCLES = PENS << 1,
    ROUND = DISCS | PASTURES,
    DOGS = DISCS | FIELDS,
    EVERYWHERE = DISCS | FIELDS | PASTURES,
};

bool valley_key_applies(const Setting *key, const Valley *valley) {
    unsigned scope = 1u << valley->sheep.model | 1u << (MODEL_COUNT + valley->shape);
    if (valley->shape == SHAPE_FIELD && valley->plan.goal.kind != GOAL_FOLD)
        scope |= valley->plan.goal.kind == GOAL_PEN ? PENS : CIRCLES;
    return setting_applies(key, scope);
}

const char *valley_key_needs(const Setting *key) {
    static const struct {
        unsigned scope;
        const char *needs;
    } scopes[] = {{DISCS, "shape = disc"},
                  {FIELDS, "shape = field"},
                  {PASTURES, "shape = pasture"},
                  {ROUND, "shape = disc or pasture"},
                  {DOGS, "shape = disc or field"},
                  {PENS, "a field whose goal is a pen"},
                  {CIRCLES, "a field whose goal is a circle"}};
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        if (scopes[i].scope == key->scope)
            return scopes[i].needs;
    return "another model of sheep";
}

static void store_ring_count(double hedges, void *field) {
    *(uint32_t *)field = (uint32_t)hedges + 1; /* the fold's fence is a ring too */
}

static void store_ticks_per_100(double seconds, void *field) {
    *(uint32_t *)field = (uint32_t)floor(seconds * (TICKS_PER_S * 100) + 0.5);
}

static void store_bearing(double degrees, void *field) {
    *(Vec *)field = vec_bearing((float)degrees * (TURN / 360));
}

/* After the range come the scope, and then any other fields by name. */
#define KEY(heading, key, kind, member, low, high, ...)                                            \
    {                                                                                              \
        .section = (heading), .name = (key), .type = SETTING_##kind,                               \
        .offset = offsetof(Valley, member), .size = sizeof(VALLEY_DEFAULTS.member),                \
        .least = (low), .most = (high), .scope = __VA_ARGS__                                       \
    }
#define SETTING_f32 SETTING_REAL
#define SETTING_u32 SETTING_COUNT
#define SHEEP_KEY(type, wired, name, least, most, value, models)                                   \
    KEY("sheep", #name, wired, sheep.name, least, most, models, .optional = true),
#define SHEEP_DEFAULT(type, wired, name, least, most, value, models) .name = (type)(value),

const Valley VALLEY_DEFAULTS = {.folds = 1, .sheep = {SHEEP_RULES(SHEEP_DEFAULT)}};

/* Where a range lets a gate be missing or too narrow, valley_fault says what that would mean. */
static const Setting keys[] = {
    KEY("valley", "shape", CHOICE, shape, SHAPE_DISC, SHAPE_PASTURE, EVERYWHERE,
        .shape = "disc|field|pasture", .optional = true),
    KEY("valley", "size_m", REAL, size_m, 2 * CHUNK_M, VALLEY_MAX_M, ROUND),
    KEY("valley", "folds", COUNT, folds, 1, FOLDS_MAX, DISCS, .optional = true),
    KEY("valley", "hedges", COUNT, ring_count, 0, RINGS_MAX - 1, DISCS, .store = store_ring_count),
    KEY("valley", "ponds", COUNT, ponds, 0, OBSTACLES_MAX, EVERYWHERE),
    KEY("valley", "trees", COUNT, trees, 0, OBSTACLES_MAX, EVERYWHERE),
    KEY("fold", "radius_m", REAL, rings[0].radius_m, 1, 4000, ROUND),
    KEY("fold", "thickness_m", REAL, rings[0].thickness_m, 2, 8, DISCS),
    KEY("fold", "gates", COUNT, rings[0].opening_count, 0, OPENINGS_MAX, DISCS),
    KEY("fold", "gate_m", REAL, rings[0].opening_m, 0, 200, DISCS),
    KEY("fold", "band_m", REAL, band_m, 1, CHUNK_M, DISCS),
    KEY("hedge", "radius_m", REAL, rings[1].radius_m, 9, 4090, DISCS),
    KEY("hedge", "thickness_m", REAL, rings[1].thickness_m, 2, 8, DISCS),
    KEY("hedge", "gaps", COUNT, rings[1].opening_count, 0, OPENINGS_MAX, DISCS),
    KEY("hedge", "gap_m", REAL, rings[1].opening_m, 0, 200, DISCS),
    KEY("dog", "arrive_per_s", REAL, dog.arrive_per_s, 0.1, 15, DOGS),
    KEY("dog", "top_speed", REAL, dog.top_speed, 1, 40, DOGS),
    KEY("dog", "acceleration", REAL, dog.acceleration, 1, 1000, DOGS),
    KEY("dog", "bark_cooldown_s", TICKS, dog.bark_cooldown_ticks, 0.1, 60, DOGS),
    KEY("hand", "follow_per_s", REAL, hand.follow_per_s, 1, 15, PASTURES),
    KEY("hand", "top_speed", REAL, hand.top_speed, 1, HAND_SPEED_MAX, PASTURES),
    KEY("hand", "carry_speed", REAL, hand.carry_speed, 1, HAND_SPEED_MAX, PASTURES),
    KEY("hand", "reach_m", REAL, hand.reach_m, 1, 8, PASTURES),
    KEY("hand", "least_swing", REAL, hand.least_swing, 0, 499, PASTURES),
    KEY("hand", "full_swing", REAL, hand.full_swing, 2, 500, PASTURES),
    KEY("hand", "least_launch", REAL, hand.least_launch, 0, HAND_SPEED_MAX, PASTURES),
    KEY("hand", "full_launch", REAL, hand.full_launch, 2, HAND_SPEED_MAX, PASTURES),
    KEY("hand", "hang_s", REAL, hand.hang_s, 0, 2, PASTURES),
    KEY("hand", "sure_m", REAL, hand.sure_m, 0, 300, PASTURES),
    KEY("hand", "scatter", REAL, hand.scatter, 0, 0.5, PASTURES),
    KEY("hand", "landed_s", TICKS, hand.landed_ticks, 0.1, 60, PASTURES),
    KEY("hand", "set_down_s", TICKS, hand.set_down_ticks, 0.1, 60, PASTURES),
    KEY("hand", "idle_s", TICKS, hand.idle_ticks, 0.1, 60, PASTURES),
    KEY("marks", "claim_s", TICKS, marks.claim_ticks, 0.1, 60, DOGS),
    KEY("marks", "claim_s_per_sheep", REAL, marks.claim_ticks_per_100, 0, 1, DOGS,
        .store = store_ticks_per_100),
    KEY("marks", "raid_s", TICKS, marks.raid_ticks, 0.1, 60, DOGS),
    KEY("marks", "raid_s_per_sheep", REAL, marks.raid_ticks_per_100, 0, 1, DOGS,
        .store = store_ticks_per_100),
    KEY("marks", "longest_s", TICKS, marks.longest_ticks, 0.1, 600, DOGS),
    KEY("marks", "lead", REAL, marks.lead, 1, 10, DOGS),
    KEY("marks", "least_pressure", REAL, marks.least_pressure, 0, 2, DOGS),
    KEY("marks", "defence", REAL, marks.defence, 0, 10, DOGS),
    KEY("marks", "bark_window_s", TICKS, marks.bark_window_ticks, 0, 60, DOGS),
    KEY("marks", "bark_reach_m", REAL, marks.bark_reach_m, 0, 200, DOGS),
    KEY("supply", "flock_least", COUNT, supply.flock_least, 1, 200, ROUND),
    KEY("supply", "flock_most", COUNT, supply.flock_most, 1, 200, ROUND),
    KEY("supply", "sheep_per_dog", COUNT, supply.sheep_per_dog, 0, 1000, ROUND),
    KEY("supply", "least_dogs", COUNT, supply.least_dogs, 0, SEATS_MAX, ROUND),
    KEY("supply", "dawn_share", REAL, supply.dawn_share, 0, 1, DISCS),
    KEY("supply", "loose_most", COUNT, supply.loose_most, 1, LOOSE_MAX, ROUND),
    KEY("supply", "nearest_m", REAL, supply.nearest_m, 0, 4090, ROUND),
    KEY("supply", "keep_loose", COUNT, supply.keep_loose, 0, LOOSE_MAX, ROUND),
    KEY("supply", "crowd_share", REAL, supply.crowd_share, 0, 1, DISCS),
    KEY("supply", "crowd_m", REAL, supply.crowd_m, 0, 4096, DISCS),
    KEY("supply", "farthest_m", REAL, supply.farthest_m, 0, 4096, PASTURES),
    KEY("field", "width_m", REAL, plan.size.x, FIELD_LEAST_M, FIELD_MOST_M, FIELDS),
    KEY("field", "height_m", REAL, plan.size.y, FIELD_LEAST_M, FIELD_MOST_M, FIELDS),
    KEY("field", "sheep", COUNT, plan.sheep, 1, FLOCK_MOST, FIELDS),
    KEY("field", "flock_x_m", REAL, plan.flock.x, 0, FIELD_MOST_M, FIELDS),
    KEY("field", "flock_y_m", REAL, plan.flock.y, 0, FIELD_MOST_M, FIELDS),
    KEY("field", "spread_m", REAL, plan.spread_m, 0, FIELD_MOST_M, FIELDS, .optional = true),
    KEY("field", "dog_x_m", REAL, plan.dog.x, 0, FIELD_MOST_M, FIELDS),
    KEY("field", "dog_y_m", REAL, plan.dog.y, 0, FIELD_MOST_M, FIELDS),
    KEY("field", "walls", COUNT, plan.walls, 0, PLAN_FENCES_MAX, FIELDS, .optional = true),
    KEY("field", "fences", COUNT, plan.fence_count, 0, PLAN_FENCES_MAX, FIELDS, .optional = true),
    KEY("fence", "from_x_m", REAL, plan.fences[0].from.x, 0, FIELD_MOST_M, FIELDS),
    KEY("fence", "from_y_m", REAL, plan.fences[0].from.y, 0, FIELD_MOST_M, FIELDS),
    KEY("fence", "to_x_m", REAL, plan.fences[0].to.x, 0, FIELD_MOST_M, FIELDS),
    KEY("fence", "to_y_m", REAL, plan.fences[0].to.y, 0, FIELD_MOST_M, FIELDS),
    KEY("goal", "kind", CHOICE, plan.goal.kind, GOAL_PEN, GOAL_CIRCLE, FIELDS,
        .shape = "pen|circle"),
    KEY("goal", "x_m", REAL, plan.goal.place.x, 0, FIELD_MOST_M, FIELDS),
    KEY("goal", "y_m", REAL, plan.goal.place.y, 0, FIELD_MOST_M, FIELDS),
    KEY("goal", "radius_m", REAL, plan.goal.radius_m, 1, FIELD_MOST_M, CIRCLES),
    KEY("goal", "facing_degrees", REAL, plan.goal.facing, 0, 360, PENS, .store = store_bearing),
    KEY("goal", "gate_m", REAL, plan.goal.gate_m, 0, FIELD_MOST_M, PENS),
    KEY("goal", "width_m", REAL, plan.goal.width_m, 0, FIELD_MOST_M, PENS),
    KEY("goal", "depth_m", REAL, plan.goal.depth_m, 0, FIELD_MOST_M, PENS),
    KEY("goal", "wing_m", REAL, plan.goal.wing_m, 0, FIELD_MOST_M, PENS),
    KEY("sheep", "model", CHOICE, sheep.model, MODEL_GRID, MODEL_FIXED_STEP, EVERYWHERE,
        .shape = "grid|neighbours|fixed-step", .optional = true),
    SHEEP_RULES(SHEEP_KEY)};
const SettingTable VALLEY_KEYS = SETTING_TABLE(keys);
_Static_assert(COUNT_OF(keys) <= VALLEY_KEYS_MAX, "a reader notes the line of each");

static int hedge_count(const Valley *valley) {
    return (int)valley->ring_count - 1;
}

static int fence_count(const Valley *valley) {
    return (int)valley->plan.fence_count;
}

const SectionSeries *section_series_named(const char *section) {
    static const SectionSeries SERIES[] = {
        {"hedge", "[valley] has hedges", RINGS_MAX - 1, sizeof(Ring), hedge_count},
        {"fence", "[field] has fences", PLAN_FENCES_MAX, sizeof(Fence), fence_count},
    };
    for (const SectionSeries *series = SERIES; series < SERIES + COUNT_OF(SERIES); series++)
        if (text_starts_with(section, series->name))
            return series;
    return NULL;
}

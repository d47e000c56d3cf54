#include "common/games/sheep/valley/valley.h"

#include "common/games/sheep/sim/herd.h"
#include "common/games/sheep/valley/disc.h"
#include "common/games/sheep/world/folds.h"
#include "common/math/vec.h"
#include "proto/base/hash.h"
#include "proto/base/hosted.h"

static void marks_wire(Wire *wire, MarkRules *rules) {
    wire_u32(wire, &rules->claim_ticks);
    wire_u32(wire, &rules->claim_ticks_per_100);
    wire_u32(wire, &rules->raid_ticks);
    wire_u32(wire, &rules->raid_ticks_per_100);
    wire_u32(wire, &rules->longest_ticks);
    wire_u32(wire, &rules->bark_window_ticks);
    wire_f32(wire, &rules->bark_reach_m);
    wire_f32(wire, &rules->lead);
    wire_f32(wire, &rules->least_pressure);
    wire_f32(wire, &rules->defence);
}

static void supply_wire(Wire *wire, SupplyRules *rules) {
    wire_u32(wire, &rules->flock_least);
    wire_u32(wire, &rules->flock_most);
    wire_u32(wire, &rules->sheep_per_dog);
    wire_u32(wire, &rules->least_dogs);
    wire_u32(wire, &rules->loose_most);
    wire_u32(wire, &rules->keep_loose);
    wire_f32(wire, &rules->dawn_share);
    wire_f32(wire, &rules->nearest_m);
    wire_f32(wire, &rules->crowd_share);
    wire_f32(wire, &rules->crowd_m);
}

/* With their length, so that a valley saved with fewer rules still opens. */
static void rules_wire(Wire *wire, SheepRules *rules) {
    Bytes bytes = {0};
    Wire inner = wire_writer(&bytes);
    if (!wire_reading(wire))
        sheep_rules_wire(&inner, rules);
    Span body = span_of(&bytes);
    wire_span(wire, &body);
    if (wire_reading(wire)) {
        *rules = (SheepRules){0};
        inner = wire_reader(body);
        sheep_rules_wire(&inner, rules);
        wire_check(wire, wire_done(&inner));
    }
    LIST_FREE(&bytes);
}

/* A disc with a map is written as one more shape, so that other valleys keep their bytes. */
static void shape_wire(Wire *wire, Valley *valley) {
    enum { MAPPED_DISC = SHAPE_COUNT };
    unsigned shape =
        wire_choice(wire, valley->map.count ? MAPPED_DISC : valley->shape, MAPPED_DISC + 1);
    valley->shape = shape == MAPPED_DISC ? SHAPE_DISC : (Shape)shape;
    if (shape == MAPPED_DISC)
        map_plan_wire(wire, &valley->map);
    else
        valley->map.count = 0;
}

void valley_wire(Wire *wire, Valley *valley) {
    wire_text(wire, valley->name, sizeof valley->name);
    wire_f32(wire, &valley->size_m);
    wire_f32(wire, &valley->band_m);
    wire_u32(wire, &valley->ponds);
    wire_u32(wire, &valley->trees);
    wire_u32(wire, &valley->folds);
    valley->ring_count = (uint32_t)wire_count(wire, valley->ring_count, RINGS_MAX);
    for (Ring *ring = valley->rings; ring < valley->rings + valley->ring_count; ring++) {
        wire_f32(wire, &ring->radius_m);
        wire_f32(wire, &ring->thickness_m);
        wire_f32(wire, &ring->opening_m);
        wire_u16(wire, &ring->opening_count);
    }
    wire_f32(wire, &valley->dog.arrive_per_s);
    wire_f32(wire, &valley->dog.top_speed);
    wire_f32(wire, &valley->dog.acceleration);
    wire_u16(wire, &valley->dog.bark_cooldown_ticks);
    marks_wire(wire, &valley->marks);
    supply_wire(wire, &valley->supply);
    shape_wire(wire, valley);
    plan_wire(wire, &valley->plan);
    rules_wire(wire, &valley->sheep);
    if (valley->shape == SHAPE_PASTURE) {
        hand_rules_wire(wire, &valley->hand);
        wire_f32(wire, &valley->supply.farthest_m);
    }
    if (IS_HOSTED) /* a tab's valley was checked when it was packed */
        wire_check(wire, !valley_fault(valley));
}

/* Rounded, and never from something to nothing. */
static uint32_t scaled(uint32_t count, float by, uint32_t most) {
    float exact = (float)count * by + 0.5f;
    return count ? (uint32_t)CLAMP(exact, 1.0f, (float)most) : 0;
}

/* With the ground that each fold has, but not so far that neighbours' hedges crowd each other. */
static float ring_stretch(const Valley *valley, uint32_t folds, float size_m) {
    float stretch = size_m / valley->size_m * sqrtf((float)valley->folds / (float)folds);
    float room_m = folds_room_m(folds, size_m / 2) - 2 * LANE_M;
    float outermost_m = valley->rings[valley->ring_count - 1].radius_m;
    return folds > valley->folds ? MIN(stretch, room_m / outermost_m) : stretch;
}

void valley_resize(Valley *valley, float size_m) {
    if (valley->shape == SHAPE_FIELD || valley->map.count > 0)
        return;
    float area = (size_m / valley->size_m) * (size_m / valley->size_m);
    uint32_t folds = valley->shape == SHAPE_DISC ? scaled(valley->folds, area, FOLDS_MAX) : 1;
    float stretch = ring_stretch(valley, folds, size_m);
    valley->size_m = size_m;
    valley->folds = folds;
    valley->ponds = scaled(valley->ponds, area, OBSTACLES_MAX / 2);
    valley->trees = scaled(valley->trees, area, OBSTACLES_MAX - valley->ponds);
    if (valley->shape == SHAPE_PASTURE)
        return;
    for (Ring *ring = valley->rings; ring < valley->rings + valley->ring_count; ring++) {
        ring->radius_m *= stretch;
        ring->opening_count = (uint16_t)scaled(ring->opening_count, stretch, OPENINGS_MAX);
    }
    SupplyRules *supply = &valley->supply;
    supply->loose_most = scaled(supply->loose_most, area, LOOSE_MAX);
    supply->keep_loose = scaled(supply->keep_loose, area, LOOSE_MAX);
    supply->nearest_m *= stretch;
    supply->crowd_m *= stretch;
}

void valley_lay_out(const Valley *valley, uint32_t seed, Layout *layout) {
    layout_free(layout);
    *layout = (Layout){.dog = valley->dog, .sheep = valley->sheep};
    Rng rng = rng_for(seed, 0, 0);
    if (valley->shape == SHAPE_FIELD) {
        plan_lay_out(&valley->plan, layout);
        plan_scatter(layout, valley->plan.walls, valley->ponds, valley->trees, &rng);
        return;
    }
    disc_lay_out(valley, &rng, layout);
}

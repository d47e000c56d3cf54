#include "common/sim/valley.h"

#include "common/sim/dog.h"
#include "common/sim/field.h"
#include "common/sim/vec.h"
#include "proto/hash.h"

#define LANE_M 8.0f       /* the least open ground between any two things in a sheep's way */
#define FORECOURT_M 12.0f /* kept clear round each opening */
#define NARROWEST_M 4.0f  /* an opening, and the hedge between two */
#define THINNEST_M 2.0f   /* any thinner, and a census cell could hold sheep from both sides */
enum { PLACING_TRIES = 40, FLOCK_MOST = 200 };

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

void valley_wire(Wire *wire, Valley *valley) {
    wire_text(wire, valley->name, sizeof valley->name);
    wire_f32(wire, &valley->size_m);
    wire_f32(wire, &valley->band_m);
    wire_u32(wire, &valley->ponds);
    wire_u32(wire, &valley->trees);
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
    wire_check(wire, !valley_fault(valley));
}

/* Rounded, and never from something to nothing. */
static uint32_t scaled(uint32_t count, float by, uint32_t most) {
    float exact = (float)count * by + 0.5f;
    return count ? (uint32_t)CLAMP(exact, 1.0f, (float)most) : 0;
}

void valley_resize(Valley *valley, float size_m) {
    float stretch = size_m / valley->size_m, area = stretch * stretch;
    valley->size_m = size_m;
    for (Ring *ring = valley->rings; ring < valley->rings + valley->ring_count; ring++) {
        ring->radius_m *= stretch;
        ring->opening_count = (uint16_t)scaled(ring->opening_count, stretch, OPENINGS_MAX);
    }
    valley->ponds = scaled(valley->ponds, area, OBSTACLES_MAX / 2);
    valley->trees = scaled(valley->trees, area, OBSTACLES_MAX - valley->ponds);
    SupplyRules *supply = &valley->supply;
    supply->loose_most = scaled(supply->loose_most, area, SHEEP_MAX);
    supply->keep_loose = scaled(supply->keep_loose, area, SHEEP_MAX);
    supply->nearest_m *= stretch;
    supply->crowd_m *= stretch;
}

static const char *rings_fault(const Valley *valley) {
    if (valley->ring_count == 0)
        return "the valley has no fold";
    float inside_m = 0;
    size_t openings = 0;
    for (const Ring *ring = valley->rings; ring < valley->rings + valley->ring_count; ring++) {
        float hedge_m = TURN * ring->radius_m / (float)ring->opening_count - ring->opening_m;
        if (ring->thickness_m < THINNEST_M)
            return "a hedge or the fold's fence is less than 2 m thick";
        if (ring->radius_m - ring->thickness_m / 2 < inside_m + LANE_M)
            return "each ring needs 8 m of open ground inside it";
        if (ring->opening_count == 0 || ring->opening_m < NARROWEST_M)
            return "each ring needs an opening at least 4 m wide";
        if (ring->opening_m + ring->thickness_m > 2 * ring->radius_m)
            return "an opening is wider than its ring";
        if (hedge_m < ring->thickness_m + 1)
            return "a ring's openings are too many or too wide to leave hedge between them";
        inside_m = ring->radius_m + ring->thickness_m / 2;
        openings += ring->opening_count;
    }
    if (inside_m + LANE_M > valley->size_m / 2)
        return "the outermost ring needs 8 m of open ground outside it";
    return openings > OPENINGS_MAX ? "the rings have more than 8192 openings in all" : NULL;
}

static const char *supply_fault(const Valley *valley) {
    const SupplyRules *supply = &valley->supply;
    if (supply->flock_least == 0 || supply->flock_most > FLOCK_MOST)
        return "a new flock must have from 1 to 200 sheep";
    if (supply->flock_least > supply->flock_most)
        return "the smallest flock is larger than the largest";
    if (supply->keep_loose > SHEEP_MAX || supply->loose_most > SHEEP_MAX)
        return "more than 2000000 sheep would be loose";
    if (supply->nearest_m <= valley->rings[0].radius_m ||
        supply->nearest_m + LANE_M > valley->size_m / 2)
        return "new flocks must come in between the fold and the valley's edge";
    if (supply->crowd_share > 0 && supply->crowd_m < supply->nearest_m + LANE_M)
        return "the crowd needs 8 m of ground beyond the nearest place where flocks come in";
    return NULL;
}

const char *valley_fault(const Valley *valley) {
    const DogRules *dog = &valley->dog;
    if (!(valley->size_m >= 2 * CHUNK_M && valley->size_m <= VALLEY_MAX_M))
        return "the valley must be from 64 to 8192 m across";
    if (valley->band_m <= 0 || valley->band_m > CHUNK_M)
        return "the fold's band must be wider than 0 and at most 32 m";
    if ((uint64_t)valley->ponds + valley->trees > OBSTACLES_MAX)
        return "the valley has more than 16384 ponds and trees";
    if (dog->arrive_per_s <= 0 || dog->top_speed <= 0 || dog->acceleration <= 0)
        return "the dog cannot move";
    /* A shard hears only of dogs in the chunks next to its own. */
    if (DOG_REACH_M + dog_longest_move_m(dog) >= CHUNK_M - 0.01f)
        return "the dog's top speed must be under 44.8 m/s";
    const char *fault = rings_fault(valley);
    return fault ? fault : supply_fault(valley);
}

static void open_ring(Layout *layout, const Ring *ring, Dice *dice) {
    float spacing = TURN / (float)ring->opening_count;
    float first = dice_between(dice, 0, spacing);
    *LIST_PUSH(&layout->rings) = *ring;
    for (int index = 0; index < ring->opening_count; index++)
        *LIST_PUSH(&layout->openings) = vec_along(
            layout_centre(layout), vec_bearing(first + spacing * (float)index), ring->radius_m);
}

/* With a lane all round every obstacle, a sheep only ever has one wall to mind. */
static bool stands_clear(const Layout *layout, Obstacle obstacle) {
    float out_m = vec_distance(obstacle.centre, layout_centre(layout));
    float room_m = obstacle.radius_m + LANE_M;
    if (out_m < layout->rings.items[0].radius_m + layout->band_m + room_m ||
        out_m > layout->radius_m - VERGE_M - room_m)
        return false;
    const Vec *opening = layout->openings.items;
    LIST_EACH (ring, &layout->rings) {
        if (fabsf(out_m - ring->radius_m) < room_m + ring->thickness_m / 2)
            return false;
        for (int index = 0; index < ring->opening_count; index++, opening++)
            if (vec_distance(obstacle.centre, *opening) <
                room_m + ring->opening_m / 2 + FORECOURT_M)
                return false;
    }
    LIST_EACH (other, &layout->obstacles)
        if (vec_distance(obstacle.centre, other->centre) < room_m + other->radius_m)
            return false;
    return true;
}

/* An obstacle that finds no room is left out. */
static void scatter(Layout *layout, ObstacleKind kind, uint32_t count, Dice *dice) {
    static const struct {
        float least_m, most_m;
    } RADII[] = {[OBSTACLE_POND] = {4, 9}, [OBSTACLE_TREE] = {1, 2}};
    for (uint32_t index = 0; index < count; index++) {
        for (int tries = 0; tries < PLACING_TRIES; tries++) {
            Vec bearing = vec_bearing(dice_between(dice, 0, TURN));
            float out_m = layout->radius_m * sqrtf(dice_between(dice, 0, 1));
            Obstacle obstacle = {kind, vec_along(layout_centre(layout), bearing, out_m),
                                 dice_between(dice, RADII[kind].least_m, RADII[kind].most_m)};
            if (stands_clear(layout, obstacle)) {
                *LIST_PUSH(&layout->obstacles) = obstacle;
                break;
            }
        }
    }
}

void valley_lay_out(const Valley *valley, uint32_t seed, Layout *layout) {
    layout->side = (uint16_t)-floorf(-valley->size_m / CHUNK_M);
    layout->radius_m = valley->size_m / 2;
    layout->band_m = valley->band_m;
    layout->dog = valley->dog;
    layout->rings.count = layout->openings.count = layout->obstacles.count = 0;
    Dice dice = dice_for(seed, 0, 0);
    for (uint32_t ring = 0; ring < valley->ring_count; ring++)
        open_ring(layout, &valley->rings[ring], &dice);
    scatter(layout, OBSTACLE_POND, valley->ponds, &dice);
    scatter(layout, OBSTACLE_TREE, valley->trees, &dice);
}

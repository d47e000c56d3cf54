/* sheep_rules.h: a valley's kind of sheep: which stages step them, and with what weights. */
#pragma once

#include "proto/base/units.h"

enum { FLOCK_MOST = SPAWN_MAX }; /* sheep in a new flock, and so on a field */

typedef enum {
    MODEL_GRID,       /* the arena's: sheep read grids, so any number of shards can share them */
    MODEL_NEIGHBOURS, /* forces from each sheep's exact nearest neighbours */
    MODEL_FIXED_STEP, /* likewise, but a heading and a stride, as in Strömbom et al. 2014 */
    MODEL_COUNT,
} SheepModel;

/* The models that read a rule. */
enum {
    FOR_GRID = 1 << MODEL_GRID,
    FOR_NEIGHBOURS = 1 << MODEL_NEIGHBOURS,
    FOR_FIXED_STEP = 1 << MODEL_FIXED_STEP,
    FOR_EXACT = FOR_NEIGHBOURS | FOR_FIXED_STEP,
};

/* One line a rule: its type, the wire_ function that carries it, its name, its range, its value
 * where a file does not set it, and who reads it. docs/game.md says what each means. Clients are
 * promised the first three, whose defaults describe the grid's sheep. Add new rules at the end. */
#define SHEEP_RULES(RULE)                                                                          \
    RULE(float, f32, flight_zone_m, 1, 100, 18, FOR_EXACT)                                         \
    RULE(float, f32, top_speed, 0.125, 8, 5.5, FOR_EXACT)                                          \
    RULE(float, f32, spacing_m, 0.25, 5, 1.2, FOR_EXACT)                                           \
    RULE(float, f32, leaders, 0, 1, 0, FOR_GRID | FOR_NEIGHBOURS)                                  \
    RULE(float, f32, loners, 0, 1, 0, FOR_GRID | FOR_NEIGHBOURS)                                   \
    RULE(float, f32, old_ewes, 0, 1, 0, FOR_GRID | FOR_NEIGHBOURS)                                 \
    RULE(float, f32, flighty, 0, 1, 0, FOR_GRID | FOR_NEIGHBOURS)                                  \
    RULE(float, f32, stare_s, 0, 60, 1.5, FOR_GRID | FOR_NEIGHBOURS)                               \
    RULE(uint32_t, u32, neighbours, 1, FLOCK_MOST, 7, FOR_EXACT)                                   \
    RULE(uint32_t, u32, attracted_to, 1, FLOCK_MOST, FLOCK_MOST, FOR_NEIGHBOURS)                   \
    RULE(uint32_t, u32, aligned_with, 0, FLOCK_MOST, 0, FOR_NEIGHBOURS)                            \
    RULE(float, f32, resample_s, 0, 60, 0.35, FOR_NEIGHBOURS)                                      \
    RULE(float, f32, dog_push, 0, 100, 1, FOR_EXACT)                                               \
    RULE(float, f32, repulsion, 0, 100, 2, FOR_EXACT)                                              \
    RULE(float, f32, attraction, 0, 100, 1, FOR_EXACT)                                             \
    RULE(float, f32, alignment, 0, 100, 0, FOR_NEIGHBOURS)                                         \
    RULE(float, f32, turn, 0, 100, 0, FOR_NEIGHBOURS)                                              \
    RULE(float, f32, noise, 0, 100, 0.3, FOR_EXACT)                                                \
    RULE(float, f32, acceleration, 0.125, 100, 1, FOR_NEIGHBOURS)                                  \
    RULE(float, f32, drag_per_s, 0, 15, 1, FOR_NEIGHBOURS)                                         \
    RULE(float, f32, graze_speed, 0, 8, 0.45, FOR_NEIGHBOURS)                                      \
    RULE(float, f32, fright, 0, 100, 1, FOR_NEIGHBOURS)                                            \
    RULE(float, f32, alarm, 0, 1, 0, FOR_NEIGHBOURS)                                               \
    RULE(float, f32, alarm_per_s, 0, 30, 7, FOR_NEIGHBOURS)                                        \
    RULE(float, f32, calm_per_s, 0, 30, 1, FOR_NEIGHBOURS)                                         \
    RULE(float, f32, reactivity, 0, 1, 0, FOR_NEIGHBOURS)                                          \
    RULE(float, f32, intent, 0, 1, 0, FOR_NEIGHBOURS)                                              \
    RULE(uint32_t, u32, step_ticks, 1, 30, 4, FOR_FIXED_STEP)                                      \
    RULE(float, f32, inertia, 0, 100, 0.5, FOR_FIXED_STEP)                                         \
    RULE(float, f32, graze_chance, 0, 1, 0.05, FOR_FIXED_STEP)                                     \
    RULE(float, f32, compounding, 0, 1, 0, FOR_NEIGHBOURS)                                         \
    RULE(float, f32, sidestep, 0, 10, 0, FOR_NEIGHBOURS)                                           \
    RULE(float, f32, balking, 0, 100, 0, FOR_NEIGHBOURS)

/* All zero is the grid's sheep, every one of them plain. */
typedef struct {
    SheepModel model;
#define RULE(type, wired, name, least, most, fallback, readers) type name;
    SHEEP_RULES(RULE)
#undef RULE
} SheepRules;

/* Format 2's rules are left off the end unless they are used. Those left off keep their values. */
void sheep_rules_wire(Wire *wire, SheepRules *rules);

/* Null, or why no sheep can live by them. */
const char *sheep_rules_fault(const SheepRules *rules);

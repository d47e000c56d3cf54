/* step.h: what the stepper shares with the builds of its step.
 * The step is written once, in the headers of this folder, over the lanes of lanes.h. Each .c file
 * here builds it at one width. */
#pragma once

#include "common/games/sheep/sim/herd.h"
#include "common/games/sheep/world/terrain.h"
#include "common/math/simd.h"

typedef struct Stepper Stepper;

#define PERSONAL_SPACE_M 1.2f
#define SEARCH_M 1.25f /* a little more, so that rounding never hides a neighbour */

enum { BLOCK_M = 6 };

/* The sheep in one 6 m block. Sums are in fixed point and may wrap round: only their difference
 * from a nearby place is ever used. */
enum { SUM_COUNT, SUM_X, SUM_Y, SUM_VELOCITY_X, SUM_VELOCITY_Y, SUM_FELT_X, SUM_FELT_Y, MOST_FEAR };
typedef struct {
    uint32_t of[8];
} Totals;

/* A dog's flight zone. */
typedef struct {
    Seat seat;
    Vec place;
    Vec stretch;     /* its heading, times the share by which the zone is longer ahead */
    float radius_m;  /* behind and beside it */
    float longest_m; /* ahead */
    float menace;    /* threat for each unit of pressure */
    Box box;
} Zone;

/* How much of the step a chunk needs, this tick. */
typedef enum {
    MOOD_NONE,     /* it has no sheep, or is not to be stepped */
    MOOD_CALM,     /* its sheep can only graze */
    MOOD_WARY,     /* they were calm, but an alarmed sheep is near */
    MOOD_RESTLESS, /* a dog is near, or one of its own is not calm */
} Mood;

typedef struct {
    float x[LANES_MAX], y[LANES_MAX];
    int32_t shove_x[LANES_MAX], shove_y[LANES_MAX];
} BodyGroup;

/* A calm chunk as it last stood. Its bodies are its sheep, and then its margin. */
typedef struct {
    size_t sheep_count;
    LIST(BodyGroup) groups;
    LIST(uint64_t) nearby; /* by figure: a bit for each group near it, or 0 until that is needed */
    float drift_m;         /* no figure has gone farther since those were last all 0 */
} SpacingCache;

/* What one chunk needs from beyond its edges, for one tick. */
typedef struct {
    LIST(Vec) margin;     /* sheep that may touch its own */
    LIST(uint32_t) zones; /* that reach it */
} Surroundings;

typedef struct {
    const char *name;
    bool (*is_calm)(const Herd *herd);
    bool (*is_alarmed_in)(const Herd *herd, Box box);
    void (*offer_rim)(Stepper *stepper, ChunkId chunk);
    void (*tally)(Stepper *stepper, ChunkId chunk);
    void (*tally_ghosts)(Stepper *stepper, const SheepGhosts *ghosts);
    /* Returns its counted work. `next` is only prefetched. */
    uint32_t (*step)(Stepper *stepper, ChunkId chunk, ChunkId next, Tick tick);
} StepPath;

extern const StepPath step_scalar, step_portable, step_avx2, step_avx512;
const StepPath *step_path(Simd simd);

struct Stepper {
    const Layout *layout;
    const Terrain *terrain;
    const StepPath *path;
    uint32_t seed;
    size_t chunk_count;
    Herd *herds;
    uint8_t *moods; /* of Mood */
    Surroundings *surroundings;
    SpacingCache *spacing_caches;
    ChunkIds stepping;
    LIST(Zone) zones;

    int blocks_across;       /* with an empty border, so that every block has eight neighbours */
    Totals *totals;          /* all zero between steps */
    LIST(uint32_t) occupied; /* the blocks that are not, meanwhile */

    /* Room for the chunk in hand. */
    Bytes minds;
    LIST(int32_t) slots;
    LIST(float) sorted_x, sorted_y;
    LIST(const Wall *) walls;

    struct ExactFlock *flock; /* in place of all that, where sheep know their exact neighbours */
};

#include "common/brain/scene.h"

static const float SUMMARY_LAG_M = 0.7f; /* how far a flock trots between summaries */
static const float HUDDLE_MOST_M = 14;   /* one dog has no hold on more than this */

void scene_open(Scene *scene, const Sight *sight) {
    scene->sight = sight;
    scene->dog = sight->dog.place;
    scene->fold = layout_centre(sight->layout);
}

void scene_free(Scene *scene) {
    LIST_FREE(&scene->flocks);
    LIST_FREE(&scene->sheep);
}

/* A walk over the chunks in sight that touch a box. */
typedef struct {
    const SeenChunk *next, *end;
    unsigned side;
    ChunkRange range;
    Vec corner; /* of the chunk last returned */
} Sweep;

static Sweep sweep_start(const Sight *sight, Box box) {
    return (Sweep){.next = sight->chunks,
                   .end = sight->chunk_count ? sight->chunks + sight->chunk_count : sight->chunks,
                   .side = sight->layout->side,
                   .range = chunks_under(sight->layout->side, box)};
}

static const SeenChunk *sweep_next(Sweep *sweep) {
    ChunkRange range = sweep->range;
    while (sweep->next != sweep->end) {
        const SeenChunk *seen = sweep->next++;
        int column = (int)(seen->chunk % sweep->side), row = (int)(seen->chunk / sweep->side);
        if (column >= range.left && column <= range.right && row >= range.top &&
            row <= range.bottom) {
            sweep->corner = (Vec){(float)(column * CHUNK_M), (float)(row * CHUNK_M)};
            return seen;
        }
    }
    return NULL;
}

static float distance_squared(Vec a, Vec b) {
    return vec_dot(vec_sub(a, b), vec_sub(a, b));
}

static bool is_within(Vec a, Vec b, float reach_m) {
    return distance_squared(a, b) < reach_m * reach_m;
}

void scene_survey(Scene *scene, Box box) {
    scene->flocks.count = 0;
    Sweep sweep = sweep_start(scene->sight, box);
    for (const SeenChunk *seen; (seen = sweep_next(&sweep));) {
        if (!seen->flocks)
            continue;
        LIST_EACH (track, &seen->flocks->flocks) {
            *LIST_PUSH(&scene->flocks) = (SeenFlock){
                .id = track->id,
                .count = track->traits[FLOCK_COUNT],
                .place = flock_place(sweep.corner, track),
                .radius_m = track->traits[FLOCK_RADIUS],
                .owner = track->traits[FLOCK_OWNER],

            };
        }
    }
}

const SeenFlock *scene_flock(const Scene *scene, uint32_t id) {
    LIST_EACH (flock, &scene->flocks) {
        if (flock->id == id)
            return flock;
    }
    return NULL;
}

const SeenFlock *scene_flock_at(const Scene *scene, Vec place) {
    Pick pick = {.score = -3};
    LIST_EACH (flock, &scene->flocks) {
        pick_offer(&pick, flock, flock->radius_m - vec_distance(flock->place, place));
    }
    return pick.flock;
}

/* Sheep do not say which flock they are in, so any inside its circle is taken for a member. */
static uint32_t gather_sheep(Scene *scene, Vec middle, float reach_m) {
    uint32_t mine = 0;
    Sweep sweep = sweep_start(scene->sight, box_around(middle, reach_m));
    for (const SeenChunk *seen; (seen = sweep_next(&sweep));) {
        if (!seen->animals)
            continue;
        LIST_EACH (track, &seen->animals->sheep) {
            Vec place = animal_place(sweep.corner, track);
            if (is_within(place, middle, reach_m)) {
                *LIST_PUSH(&scene->sheep) = place;
                mine += track->traits[SHEEP_MARK] == scene->sight->seat;
            }
        }
    }
    return mine;
}

static Vec sheep_centre(const Scene *scene) {
    int64_t x = 0, y = 0;
    LIST_EACH (place, &scene->sheep) {
        x += (int64_t)(place->x * ANIMAL_UNITS_PER_M);
        y += (int64_t)(place->y * ANIMAL_UNITS_PER_M);
    }
    return vec_scale((Vec){(float)x, (float)y},
                     1 / ((float)scene->sheep.count * ANIMAL_UNITS_PER_M));
}

Huddle scene_huddle(Scene *scene, const SeenFlock *flock) {
    float radius_m = MIN(flock->radius_m, HUDDLE_MOST_M);
    Vec middle = vec_add(flock->place,
                         vec_cap(vec_sub(scene->dog, flock->place), flock->radius_m - radius_m));
    scene->sheep.count = 0;
    uint32_t mine = gather_sheep(scene, middle, radius_m + SUMMARY_LAG_M);
    if (scene->sheep.count == 0)
        return (Huddle){.count = flock->count,
                        .mine = flock->owner == scene->sight->seat ? flock->count : 0,
                        .centre = middle,
                        .radius_m = radius_m,
                        .nearest_m = vec_distance(scene->dog, middle) - radius_m,
                        .outermost_m = vec_distance(scene->fold, middle) + radius_m};

    Vec centre = sheep_centre(scene);
    float widest = 0, nearest = FAR_M, outermost = 0;
    LIST_EACH (place, &scene->sheep) {
        widest = MAX(widest, distance_squared(*place, centre));
        nearest = MIN(nearest, distance_squared(*place, scene->dog));
        outermost = MAX(outermost, distance_squared(*place, scene->fold));
    }
    return (Huddle){.count = (uint32_t)scene->sheep.count,
                    .mine = mine,
                    .centre = centre,
                    .radius_m = sqrtf(widest),
                    .nearest_m = sqrtf(nearest),
                    .outermost_m = sqrtf(outermost)};
}

float scene_extent_m(const Scene *scene, const Huddle *huddle, Vec direction) {
    float extent_m = scene->sheep.count ? 0 : huddle->radius_m;
    LIST_EACH (place, &scene->sheep) {
        extent_m = MAX(extent_m, vec_dot(vec_sub(*place, huddle->centre), direction));
    }
    return extent_m;
}

unsigned scene_rivals(const Scene *scene, Vec place, float reach_m) {
    unsigned count = 0;
    Sweep sweep = sweep_start(scene->sight, box_around(place, reach_m));
    for (const SeenChunk *seen; (seen = sweep_next(&sweep));) {
        if (!seen->animals)
            continue;
        LIST_EACH (dog, &seen->animals->dogs) {
            count += dog->id != scene->sight->seat &&
                     is_within(animal_place(sweep.corner, dog), place, reach_m);
        }
    }
    return count;
}

bool scene_shows(const Scene *scene, Box box) {
    Sweep sweep = sweep_start(scene->sight, box);
    ChunkRange range = sweep.range;
    int unseen = (range.right - range.left + 1) * (range.bottom - range.top + 1);
    for (const SeenChunk *seen; (seen = sweep_next(&sweep));)
        unseen -= seen->animals != NULL;
    return unseen == 0;
}

/* Which chunks a view takes, and that what hardly changes costs nothing. */
#include "gateway/sessions/viewport.h"

#include "common/math/vec.h"
#include "tests/support/seeded.h"

enum { SIDE = 12, SHARD = 1 };

typedef struct {
    ChunkCache chunk_cache;
    Viewport viewport;
    Bytes records;
    Rng rng;
} Scene;

static void fill_chunk(Scene *scene, ChunkId id, size_t sheep) {
    CachedChunk *chunk = &scene->chunk_cache.chunks.items[id];
    CachedState *entities = &chunk->layers[CHUNK_DETAIL];
    chunk->source = SHARD;
    entities->version++;
    LIST_RESIZE(&entities->state.entities, sheep);
    for (uint32_t i = 0; i < sheep; i++)
        entities->state.entities.items[i] = (Track){.id = i};
}

static void scene_start(Scene *scene, size_t sheep_per_chunk) {
    *scene = (Scene){.rng = rng_announced(31)};
    chunk_cache_reset(&scene->chunk_cache, SIDE);
    for (ChunkId chunk = 0; chunk < SIDE * SIDE; chunk++)
        fill_chunk(scene, chunk, sheep_per_chunk);
}

static void scene_end(Scene *scene) {
    chunk_cache_free(&scene->chunk_cache);
    viewport_free(&scene->viewport);
    LIST_FREE(&scene->records);
}

/* Returns the bytes that it costs. */
static size_t look_from(Scene *scene, Vec dog) {
    View view = {.width_m = VIEW_WIDTH_M, .height_m = VIEW_HEIGHT_M};
    viewport_select(&scene->viewport, &scene->chunk_cache, &view, &dog);
    scene->records.count = 0;
    Wire wire = wire_writer(&scene->records);
    viewport_write(&scene->viewport, &scene->chunk_cache, &wire);
    return scene->records.count;
}

static uint32_t entities_sent(const Scene *scene) {
    size_t total = 0;
    LIST_EACH (view_chunk, &scene->viewport.chunks) {
        const CachedChunk *chunk = &scene->chunk_cache.chunks.items[view_chunk->chunk];
        total += view_chunk->detailed ? chunk->layers[CHUNK_DETAIL].state.entities.count : 0;
    }
    return (uint32_t)total;
}

static const ViewChunk *view_chunk_at(const Scene *scene, Vec place) {
    LIST_EACH (view_chunk, &scene->viewport.chunks) {
        if (view_chunk->chunk == chunk_at(SIDE, place))
            return view_chunk;
    }
    require_failed("that place is in view", __FILE__, __LINE__);
}

static void the_nearest_four_go_however_full_they_are(void **state) {
    (void)state;
    Scene scene;
    scene_start(&scene, 500);
    for (int trial = 0; trial < 200; trial++) {
        Vec dog = rng_place(&scene.rng, (Vec){192, 192}, 40);
        look_from(&scene, dog);
        assert_int_equal(entities_sent(&scene), VIEW_CHUNKS_ALWAYS * 500);
        assert_true(view_chunk_at(&scene, rng_place(&scene.rng, dog, 7))->detailed);
    }
    scene_end(&scene);
}

static void an_uneven_crowd_fills_the_limit_and_never_passes_it(void **state) {
    (void)state;
    enum { LOOKS = 500 };
    Scene scene;
    scene_start(&scene, 0);
    for (ChunkId chunk = 0; chunk < SIDE * SIDE; chunk++)
        fill_chunk(&scene, chunk, rng_below(&scene.rng, 300));
    size_t sheep = 0;
    for (int look = 0; look < LOOKS; look++) {
        Vec dog = vec_along((Vec){192, 192}, vec_bearing((float)look / 50), 90);
        look_from(&scene, dog);
        assert_true(entities_sent(&scene) <= VIEW_ENTITIES_MAX);
        sheep += entities_sent(&scene);
        view_chunk_at(&scene, vec_add(dog, (Vec){VIEW_WIDTH_M / 2.0f, VIEW_HEIGHT_M / 2.0f}));
        view_chunk_at(&scene, vec_sub(dog, (Vec){VIEW_WIDTH_M / 2.0f, VIEW_HEIGHT_M / 2.0f}));
    }
    assert_in_range(sheep / LOOKS, 1100, VIEW_ENTITIES_MAX);
    scene_end(&scene);
}

static void a_dog_that_dithers_on_a_border_is_sent_nothing_again(void **state) {
    (void)state;
    Scene scene;
    scene_start(&scene, 160);
    Vec border = {192, 196}; /* where the view's edges lie along those of chunks, too */
    look_from(&scene, vec_add(border, (Vec){1.5f, 1.5f}));
    look_from(&scene, vec_sub(border, (Vec){1.5f, 1.5f}));
    for (int look = 0; look < 100; look++)
        assert_int_equal(look_from(&scene, rng_place(&scene.rng, border, 1.5f)), 0);
    assert_true(look_from(&scene, vec_add(border, (Vec){20, 0})) > 0);
    scene_end(&scene);
}

static void a_chunk_at_the_limit_does_not_flap(void **state) {
    (void)state;
    Scene scene;
    scene_start(&scene, 150);
    Vec dog = {200, 200};
    unsigned flaps = 0;
    look_from(&scene, dog);
    for (int look = 0; look < 100; look++) {
        uint32_t before = entities_sent(&scene);
        fill_chunk(&scene, chunk_at(SIDE, dog), 140 + rng_below(&scene.rng, 20));
        look_from(&scene, dog);
        flaps += abs((int)entities_sent(&scene) - (int)before) > 100;
    }
    assert_int_equal(flaps, 0);
    scene_end(&scene);
}

static void a_grazing_flock_costs_nothing_and_a_driven_one_is_followed(void **state) {
    (void)state;
    Scene scene;
    scene_start(&scene, 0);
    Vec pasture = {200.25f, 200.25f};
    Summary flock = {.id = 7, .place = pasture, .count = 30, .radius_m = 6};
    WorldUpdate news = {.summaries = {&flock, 1, 1}};
    for (int census = 0; census < 100; census++) {
        summary_index_update(&scene.chunk_cache.summaries, SIDE, &news);
        assert_int_equal(look_from(&scene, pasture) > 0, census == 0);
        flock.place = rng_place(&scene.rng, pasture, 0.7f);
        flock.radius_m = (uint16_t)(5 + rng_below(&scene.rng, 2));
    }
    for (int census = 0; census < 100; census++) {
        flock.place.x += 0.4f;
        flock.radius_m = (uint16_t)(2 + rng_below(&scene.rng, 8));
        summary_index_update(&scene.chunk_cache.summaries, SIDE, &news);
        look_from(&scene, pasture);
        ChunkId chunk = chunk_at(SIDE, flock.place);
        const Tracks *shown =
            &scene.chunk_cache.chunks.items[chunk].layers[CHUNK_SUMMARIES].state.summaries;
        REQUIRE(shown->count == 1);
        float off_m =
            vec_distance(summary_place(chunk_corner(SIDE, chunk), shown->items), flock.place);
        assert_true(off_m <= 1 && shown->items->traits[SUMMARY_RADIUS] >= flock.radius_m + off_m);
    }
    for (int census = 0; census < 9; census++) {
        bool hops = census % 3 == 0;
        flock.place.y += hops ? 3.0f : 0;
        summary_index_update(&scene.chunk_cache.summaries, SIDE, &news);
        assert_int_equal(look_from(&scene, pasture) > 0, hops);
    }
    scene_end(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_four_go_however_full_they_are),
        cmocka_unit_test(an_uneven_crowd_fills_the_limit_and_never_passes_it),
        cmocka_unit_test(a_dog_that_dithers_on_a_border_is_sent_nothing_again),
        cmocka_unit_test(a_chunk_at_the_limit_does_not_flap),
        cmocka_unit_test(a_grazing_flock_costs_nothing_and_a_driven_one_is_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

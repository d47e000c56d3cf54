/* The rules of marking, played out by scripted dogs on real sheep. Every scene runs on one shard
 * and on four, with the flock lying across a corner where they meet, and the two must agree. */
#include "common/games/sheep/world/dog.h"
#include "common/math/vec.h"
#include "tests/support/seeded.h"
#include "tests/support/sheep/wired_regions.h"

enum { OWNER = 1, RAIDER = 2, SEATS = 3, SHARDS = 4, FLOCK = 30 };

/* Corners of chunks: in the open, in the band far from the gate, and in the band before it. */
#define FOLD_M 25.0f
static const Vec OPEN_CORNER = {64, 64}, BAND_CORNER = {96, 128}, GATE_CORNER = {160, 128};
static const Vec WEST = {-1, 0}, EAST = {1, 0};

#define DRIVING_M 2.5f
#define WATCHING_M 16.0f /* beyond a standing dog's pressure, within a bark's reach */

/* A dog keeps `gap_m` beyond the flock, measured alike on opposite sides. */
typedef struct {
    Vec side;
    float gap_m;
    bool barking;
    bool lying_down; /* it stays where it is instead */
} Post;

typedef struct {
    Layout layout;
    WiredRegions *one, *four;
    Map map;
    Frame frame; /* the next */
    Post posts[SEATS];
    Kind kinds[SEATS];
    unsigned cornered; /* censuses at which sheep were pressed, and stood in all four shards */
} Scene;

static int set_up(void **state) {
    Scene *scene = *state = NEW(Scene, 1);
    scene->kinds[OWNER] = scene->kinds[RAIDER] = KIND_BOT;
    MarkRules rules;
    wired_regions_paddock(&scene->layout, &rules, FOLD_M);
    uint32_t seed = seed_announced(12);
    scene->one = wired_regions_create(&scene->layout, &rules, seed, 1);
    scene->four = wired_regions_create(&scene->layout, &rules, seed, SHARDS);
    map_chequer(&scene->map, scene->layout.side);
    return 0;
}

static int tear_down(void **state) {
    Scene *scene = *state;
    bool was_cornered = scene->cornered > 0;
    wired_regions_destroy(scene->one);
    wired_regions_destroy(scene->four);
    layout_free(&scene->layout);
    map_free(&scene->map);
    frame_free(&scene->frame);
    free(scene);
    assert_true(was_cornered);
    return 0;
}

static Tick now(const Scene *scene) {
    return scene->one->ledger.tick;
}

static Vec post_place(Scene *scene, Post post) {
    const SheepList *flock = wired_regions_sheep(scene->one);
    Vec middle = {0, 0};
    LIST_EACH (sheep, flock)
        middle = vec_along(middle, sheep_place(sheep), 1 / (float)flock->count);
    float reach_m = 0;
    LIST_EACH (sheep, flock) {
        float along_m = vec_dot(vec_sub(sheep_place(sheep), middle), post.side);
        reach_m = MAX(reach_m, fabsf(along_m));
    }
    return vec_along(middle, post.side, reach_m + post.gap_m);
}

static bool is_cornered(const Scene *scene) {
    bool pressed = false, everywhere = true;
    const SheepList *flock = wired_regions_sheep(scene->four);
    LIST_EACH (sheep, flock)
        pressed |= sheep->pressure > 0;
    for (unsigned slot = 0; slot < SHARDS; slot++)
        everywhere &= region_entity_count(scene->four->regions[slot]) > 0;
    return pressed && everywhere;
}

static void play_tick(Scene *scene) {
    Frame *frame = &scene->frame;
    frame->tick = now(scene) + 1;
    for (unsigned seat = 1; seat < SEATS; seat++) {
        const Avatar *dog = wired_regions_dog(scene->one, seat);
        if (!dog || scene->posts[seat].lying_down ||
            region_entity_count(scene->one->regions[0]) == 0)
            continue;
        Post post = scene->posts[seat];
        Vec offset = vec_sub(post_place(scene, post), dog->motion.place);
        *LIST_PUSH(&frame->steps) =
            (SeatInput){seat, dog_aim(offset, post.barking ? BUTTON_ACTION : 0)};
    }
    wired_regions_tick(scene->one, frame, NULL);
    wired_regions_tick(scene->four, frame, frame->tick == 1 ? &scene->map : NULL);
    assert_int_equal(wired_regions_hash(scene->four), wired_regions_hash(scene->one));
    scene->cornered += frame->tick % TICKS_PER_CENSUS == 0 && is_cornered(scene);
    frame_clear(frame);
}

static void play_until(Scene *scene, Tick tick) {
    while (now(scene) < tick)
        play_tick(scene);
}

/* Lets a flock in, and a census see it. */
static void release(Scene *scene, uint16_t count, Vec place) {
    *LIST_PUSH(&scene->frame.spawns) = (Spawn){0, count, place, SEAT_NONE};
    play_until(scene, TICKS_PER_CENSUS);
}

/* A dog appears at its post. */
static void join(Scene *scene, Seat seat, Vec side, float gap_m) {
    scene->posts[seat] = (Post){.side = side, .gap_m = gap_m};
    *LIST_PUSH(&scene->frame.joins) = (Join){
        .seat = seat, .kind = scene->kinds[seat], .place = post_place(scene, scene->posts[seat])};
}

static void replace_sheep(Scene *scene, SheepList *flock) {
    wired_regions_place(scene->one, flock, NULL);
    wired_regions_place(scene->four, flock, NULL);
    LIST_FREE(flock);
}

static SheepList copy_sheep(Scene *scene) {
    const SheepList *flock = wired_regions_sheep(scene->one);
    SheepList copy = {0};
    LIST_COPY(&copy, flock);
    return copy;
}

/* Driving a flock to mark it would move it off its corner, so these scenes start with the marks
 * on, and the owner standing off to one side. */
static void release_owned(Scene *scene, Vec place, Vec owner_side, float owner_gap_m) {
    release(scene, FLOCK, place);
    join(scene, OWNER, owner_side, owner_gap_m);
    play_tick(scene);
    SheepList flock = copy_sheep(scene);
    LIST_EACH (sheep, &flock)
        sheep->mark = OWNER;
    replace_sheep(scene, &flock);
    play_until(scene, 2 * TICKS_PER_CENSUS);
}

/* In six rows of five and all alike, so that chance favours neither side. */
static void release_evenly(Scene *scene, Vec place) {
    release(scene, FLOCK, place);
    SheepList flock = copy_sheep(scene);
    LIST_EACH (sheep, &flock) {
        uint32_t column = sheep->id % 5, row = sheep->id / 5;
        sheep->x = place.x + 1.3f * ((float)column - 2);
        sheep->y = place.y + 1.3f * ((float)row - 2.5f);
        sheep->reactivity = 0.75f;
    }
    replace_sheep(scene, &flock);
    play_until(scene, 2 * TICKS_PER_CENSUS);
}

static size_t wearing(Scene *scene, Seat seat) {
    size_t count = 0;
    const SheepList *flock = wired_regions_sheep(scene->four);
    LIST_EACH (sheep, flock)
        count += sheep->mark == seat;
    return count;
}

static uint32_t fullest_ring_ticks(const Scene *scene) {
    uint32_t ticks = 0;
    LIST_EACH (flock, &flocks_of(&scene->four->ledger)->all)
        ticks = MAX(ticks, flock->ring_ticks);
    return ticks;
}

static uint32_t score(const Scene *scene, Seat seat) {
    const SeatEntry *entry = ledger_seat(&scene->four->ledger, seat);
    REQUIRE(entry != NULL);
    return entry->score;
}

/* Plays until any sheep wears the dog's mark, for at most ten seconds. */
static Tick ticks_to_mark(Scene *scene, Seat seat) {
    Tick start = now(scene);
    while (wearing(scene, seat) == 0 && now(scene) < start + 10 * TICKS_PER_S)
        play_tick(scene);
    return now(scene) - start;
}

static void a_driven_flock_is_marked_all_at_once(void **state) {
    Scene *scene = *state;
    release(scene, FLOCK, OPEN_CORNER);
    join(scene, OWNER, WEST, DRIVING_M);
    assert_int_equal(ticks_to_mark(scene, OWNER), 36);
    assert_int_equal(wearing(scene, OWNER), FLOCK);
    assert_true(is_cornered(scene));
}

static void a_raider_takes_an_unguarded_flock(void **state) {
    Scene *scene = *state;
    release_owned(scene, vec_along(OPEN_CORNER, WEST, 6), EAST, 60);
    scene->posts[OWNER].barking = true;
    join(scene, RAIDER, WEST, DRIVING_M);
    assert_int_equal(ticks_to_mark(scene, RAIDER), 84);
    assert_int_equal(wearing(scene, RAIDER), FLOCK);
    assert_true(is_cornered(scene));
}

static void an_owner_barking_nearby_keeps_the_flock(void **state) {
    Scene *scene = *state;
    release_owned(scene, OPEN_CORNER, (Vec){0, 1}, WATCHING_M);
    scene->posts[OWNER].barking = true;
    join(scene, RAIDER, WEST, DRIVING_M);
    uint32_t fullest_ticks = 0;
    while (now(scene) < 10 * TICKS_PER_S) {
        play_tick(scene);
        fullest_ticks = MAX(fullest_ticks, fullest_ring_ticks(scene));
    }
    assert_in_range(fullest_ticks, TICKS_PER_CENSUS, 18);
    assert_int_equal(wearing(scene, OWNER), FLOCK);

    scene->posts[OWNER].barking = false;
    ticks_to_mark(scene, RAIDER);
    assert_int_equal(wearing(scene, RAIDER), FLOCK);
}

static void strays_are_marked_in_under_a_second_and_a_half(void **state) {
    Scene *scene = *state;
    release(scene, 6, OPEN_CORNER);
    join(scene, OWNER, WEST, 4);
    assert_true(ticks_to_mark(scene, OWNER) < 45);
    assert_int_equal(wearing(scene, OWNER), 6);
}

static void drive_home(Scene *scene) {
    while (scene->four->ledger.home < FLOCK && now(scene) < 60 * TICKS_PER_S)
        play_tick(scene);
    assert_int_equal(scene->four->ledger.home, FLOCK);
}

static void sheep_pay_only_the_dog_whose_mark_they_wear(void **state) {
    Scene *scene = *state;
    release_owned(scene, GATE_CORNER, EAST, 60);
    join(scene, RAIDER, EAST, DRIVING_M);
    drive_home(scene);
    assert_int_equal(score(scene, OWNER), FLOCK);
    assert_int_equal(score(scene, RAIDER), 0);
}

/* Two dogs abreast drive the flock in, and neither is ever in control for long enough. */
static void unmarked_sheep_pay_nobody(void **state) {
    Scene *scene = *state;
    release_evenly(scene, GATE_CORNER);
    join(scene, OWNER, vec_bearing(0.5f), DRIVING_M);
    join(scene, RAIDER, vec_bearing(-0.5f), DRIVING_M);
    while (scene->four->ledger.home == 0 && now(scene) < 60 * TICKS_PER_S)
        play_tick(scene);
    assert_int_equal(wearing(scene, OWNER) + wearing(scene, RAIDER), 0);
    assert_true(scene->four->ledger.home > 0);
    assert_int_equal(score(scene, OWNER) + score(scene, RAIDER), 0);
}

static void marks_wash_off_when_a_dog_leaves(void **state) {
    Scene *scene = *state;
    release(scene, FLOCK, OPEN_CORNER);
    join(scene, OWNER, WEST, DRIVING_M);
    ticks_to_mark(scene, OWNER);
    assert_int_equal(wearing(scene, OWNER), FLOCK);
    *LIST_PUSH(&scene->frame.leaves) = OWNER;
    for (int tick = 0; tick < 2 * TICKS_PER_CENSUS; tick++) {
        play_tick(scene);
        assert_int_equal(wearing(scene, SEAT_NONE), FLOCK);
        LIST_EACH (flock, &flocks_of(&scene->four->ledger)->all)
            assert_int_equal(flock->owner | flock->taker, SEAT_NONE);
    }
}

static uint32_t ring_ticks_after_a_bark(Scene *scene, Tick age_ticks) {
    const Tick census = 7 * TICKS_PER_CENSUS;
    release_owned(scene, OPEN_CORNER, (Vec){0, 1}, WATCHING_M);
    join(scene, RAIDER, WEST, DRIVING_M);
    play_until(scene, census - age_ticks - 1);
    assert_true(fullest_ring_ticks(scene) > 0);
    scene->posts[OWNER].barking = true;
    play_tick(scene);
    scene->posts[OWNER].barking = false;
    play_until(scene, census);
    assert_true(is_cornered(scene));
    return fullest_ring_ticks(scene);
}

static void a_bark_18_ticks_old_counts(void **state) {
    assert_int_equal(ring_ticks_after_a_bark(*state, 18), 0);
}

static void a_bark_19_ticks_old_does_not(void **state) {
    assert_int_equal(ring_ticks_after_a_bark(*state, 19), TICKS_PER_CENSUS);
}

static void nobodys_sheep_can_be_taken_in_the_band(void **state) {
    Scene *scene = *state;
    release_owned(scene, BAND_CORNER, WEST, 60);
    join(scene, RAIDER, WEST, DRIVING_M);
    while (now(scene) < 6 * TICKS_PER_S) {
        play_tick(scene);
        assert_int_equal(fullest_ring_ticks(scene), 0);
    }
    assert_int_equal(wearing(scene, OWNER), FLOCK);
}

static void unmarked_sheep_can_be_marked_in_the_band(void **state) {
    Scene *scene = *state;
    release(scene, FLOCK, BAND_CORNER);
    join(scene, RAIDER, WEST, DRIVING_M);
    assert_int_equal(ticks_to_mark(scene, RAIDER), 36);
    assert_int_equal(wearing(scene, RAIDER), FLOCK);
}

static void two_flanking_dogs_leave_nobody_in_control(void **state) {
    Scene *scene = *state;
    release_evenly(scene, OPEN_CORNER);
    join(scene, OWNER, WEST, DRIVING_M);
    join(scene, RAIDER, EAST, DRIVING_M);
    scene->posts[OWNER].lying_down = scene->posts[RAIDER].lying_down = true;
    while (now(scene) < 10 * TICKS_PER_CENSUS) {
        play_tick(scene);
        assert_int_equal(fullest_ring_ticks(scene), 0);
    }
    assert_int_equal(wearing(scene, SEAT_NONE), FLOCK);

    /* Either was pressing hard enough, but for the other. */
    *LIST_PUSH(&scene->frame.leaves) = RAIDER;
    play_until(scene, now(scene) + TICKS_PER_CENSUS);
    assert_int_equal(fullest_ring_ticks(scene), TICKS_PER_CENSUS);
    scene->posts[OWNER].lying_down = false;
    ticks_to_mark(scene, OWNER);
    assert_int_equal(wearing(scene, OWNER), FLOCK);
}

static void a_newcomer_cannot_be_robbed(void **state) {
    Scene *scene = *state;
    scene->kinds[OWNER] = KIND_PLAYER;
    release_owned(scene, vec_along(OPEN_CORNER, WEST, 6), EAST, 60);
    join(scene, RAIDER, WEST, DRIVING_M);
    ticks_to_mark(scene, RAIDER);
    assert_int_equal(wearing(scene, OWNER), FLOCK);
}

static void but_by_another_newcomer(void **state) {
    Scene *scene = *state;
    scene->kinds[OWNER] = scene->kinds[RAIDER] = KIND_PLAYER;
    a_raider_takes_an_unguarded_flock(state);
}

static void a_free_flock_is_kept_for_a_newcomer_who_is_near(void **state) {
    Scene *scene = *state;
    scene->kinds[OWNER] = KIND_PLAYER;
    release(scene, FLOCK, OPEN_CORNER);
    join(scene, OWNER, (Vec){0, 1}, 12);
    join(scene, RAIDER, WEST, DRIVING_M);
    play_until(scene, now(scene) + 3 * TICKS_PER_S);
    assert_int_equal(wearing(scene, SEAT_NONE), FLOCK);
    *LIST_PUSH(&scene->frame.leaves) = OWNER;
    ticks_to_mark(scene, RAIDER);
    assert_int_equal(wearing(scene, RAIDER), FLOCK);
}

static size_t marked_after_leaving_a_ring(Scene *scene) {
    release(scene, FLOCK, OPEN_CORNER);
    join(scene, OWNER, WEST, DRIVING_M);
    while (fullest_ring_ticks(scene) == 0 && now(scene) < 3 * TICKS_PER_S)
        play_tick(scene);
    scene->posts[OWNER].gap_m = 60;
    play_until(scene, now(scene) + 3 * TICKS_PER_S);
    return wearing(scene, OWNER);
}

static void a_ring_drains_when_its_dog_runs_off(void **state) {
    assert_int_equal(marked_after_leaving_a_ring(*state), 0);
}

static void but_a_newcomers_fills(void **state) {
    Scene *scene = *state;
    scene->kinds[OWNER] = KIND_PLAYER;
    assert_int_equal(marked_after_leaving_a_ring(scene), FLOCK);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_driven_flock_is_marked_all_at_once),
        TEST(a_raider_takes_an_unguarded_flock),
        TEST(an_owner_barking_nearby_keeps_the_flock),
        TEST(strays_are_marked_in_under_a_second_and_a_half),
        TEST(sheep_pay_only_the_dog_whose_mark_they_wear),
        TEST(unmarked_sheep_pay_nobody),
        TEST(marks_wash_off_when_a_dog_leaves),
        TEST(a_bark_18_ticks_old_counts),
        TEST(a_bark_19_ticks_old_does_not),
        TEST(nobodys_sheep_can_be_taken_in_the_band),
        TEST(unmarked_sheep_can_be_marked_in_the_band),
        TEST(two_flanking_dogs_leave_nobody_in_control),
        TEST(a_newcomer_cannot_be_robbed),
        TEST(but_by_another_newcomer),
        TEST(a_free_flock_is_kept_for_a_newcomer_who_is_near),
        TEST(a_ring_drains_when_its_dog_runs_off),
        TEST(but_a_newcomers_fills),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

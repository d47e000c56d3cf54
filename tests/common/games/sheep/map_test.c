/* Valleys with a [map]: reading them, refusing them, and walking home among their hedges. */
#include "common/games/sheep/valley/valley_file.h"
#include "common/games/sheep/world/ways.h"
#include "common/math/vec.h"
#include "loadtest/trials/arena/arena_newcomers.h"
#include "shard/storage/checkpoint_file.h"
#include "tests/support/fixture.h"
#include "tests/support/seeded.h"
#include "tests/support/sheep/test_field.h"

#define VALLEY "[valley]\nformat = 1\nbase = dale\nsize_m = 256\nponds = 0\ntrees = 0\n"
#define MAP VALLEY "hedges = 0\n[map]\n"                           /* its first line is line 9 */
#define PADDOCK "hedge = 60 -20, 100 -20, 100 20, 60 20, 60 -20\n" /* closed all round */

static bool parse(const char *text, Valley *valley, Error *error) {
    return valley_parse("map", span_of_text(text), valley, error);
}

static Valley parsed(const char *text) {
    Valley valley;
    Error error;
    if (!parse(text, &valley, &error))
        fail_msg("%s", error.text);
    return valley;
}

static void assert_at(const Layout *layout, Vec place, float x, float y) {
    assert_true(vec_distance(vec_sub(place, layout_centre(layout)), (Vec){x, y}) < 0.01f);
}

static void things_stand_where_the_file_puts_them_and_reach_a_client(void **state) {
    (void)state;
    Valley valley = parsed(MAP "gap = 62 0, 10\n" PADDOCK "Pond = -70  40 ,12\ntree=0 90,0 -90\n");
    Layout made = {0}, layout = {0};
    valley_lay_out(&valley, 1, &made);
    Bytes bytes = {0};
    Wire writer = wire_writer(&bytes);
    layout_wire(&writer, &made);
    Wire reader = wire_reader(span_of(&bytes));
    layout_wire(&reader, &layout);
    assert_true(wire_done(&reader));

    REQUIRE(layout.hedges.count == 5 && layout.gaps.count == 1 && layout.obstacles.count == 3);
    assert_at(&layout, layout.gaps.items[0].place, 60, 0);
    assert_float_equal(layout.gaps.items[0].home_m, 60, 0.01f);
    assert_at(&layout, layout.hedges.items[3].to, 60, 6);
    assert_at(&layout, layout.hedges.items[4].from, 60, -6);
    assert_at(&layout, layout.obstacles.items[0].centre, -70, 40);
    assert_float_equal(layout.obstacles.items[0].radius_m, 12, 0);
    assert_at(&layout, layout.obstacles.items[2].centre, 0, -90);
    assert_int_equal(layout.obstacles.items[2].kind, OBSTACLE_TREE);
    LIST_FREE(&bytes);
    layout_free(&made);
    layout_free(&layout);
}

static void a_mistake_is_named_with_its_line_or_its_place(void **state) {
    (void)state;
    static const char *const MISTAKES[][2] = {
        {MAP "wall = 1 2\n", ":9: [map] has no key \"wall\""},
        {VALLEY "[mpa]\ntree = 0 90\n", ":8: there is no section [mpa]; did you mean [map]?"},
        {MAP "hedge = 60 0\n", ":9: hedge must be two or more places"},
        {MAP "hedge = 60 0 90 0\n", ":9: hedge must be two or more places"},
        {MAP "hedge = 60,0 90,0\n", ":9: hedge must be two or more places"},
        {MAP "tree =\n", ":9: tree must be one or more places"},
        {MAP "tree = 60,5 40\n", ":9: tree must be one or more places"},
        {MAP "tree = 60.5 40\n", ":9: tree takes whole metres from -1024 to 1024, and \"60.5\""},
        {MAP "tree = 65596 40\n", ":9: tree takes whole metres"},
        {MAP "tree = nan 40\n", ":9: tree takes whole metres"},
        {MAP "pond = 80 0\n", ":9: pond must be a place and a radius"},
        {MAP "pond = 80 0, 5, 6\n", ":9: pond must be a place and a radius"},
        {MAP "pond = 80 0, 261\n", ":9: a pond's radius must be from 3 to 50 m"},
        {MAP PADDOCK "gap = 60 0, 7\n", ":10: a gap's width must be from 8 to 100 m"},
        {MAP PADDOCK "gap = 50 0, 10\n", ":10: the gap at 50 0 is more than 5 m from any hedge"},
        {MAP "gap = 50 0, 10\n", ":9: the gap at 50 0 is more than 5 m from any hedge"},
        {MAP "hedge = 60 0, 139 0\n", ":9: the point at 139 0 is more than 10 m beyond"},
        {MAP "hedge = 60 0, 60 0\n", ":9: the point at 60 0 comes twice"},
        {MAP "hedge = 60 40, -60 40\n", ":9: the point at -60 40 takes a hedge within 8 m"},
        {MAP "tree = 0 40\n", ":9: the tree at 0 40 needs 8 m between it and the fold's band"},
        {MAP "tree = 0 117\n", ":9: the tree at 0 117 needs 10 m between it and the valley's"},
        {MAP "tree = 80 28\n" PADDOCK, ":9: the tree at 80 28 needs 8 m between it and any hedge"},
        {MAP "tree = 0 90\npond = 0 75, 6\n", ":10: the pond at 0 75 needs 8 m between it and"},
        {"[valley]\nformat = 1\nbase = droves\nsize_m = 700\n", ": its base's point at "},
        {VALLEY "[map]\ntree = 0 90\n", ": [map] needs shape = disc, folds = 1 and hedges = 0"},
        {"[valley]\nformat = 1\nbase = droves\nsize_m = 2049\n", ": a valley with a [map] may be"},
        {MAP PADDOCK, ": there is no way to the fold from the ground at 79 0:"},
        {MAP "hedge = 60 -3, 60 -20, 100 -20, 100 20, 60 20, 60 3\n",
         ": there is no way to the fold from the ground at 79 0:"},
        {MAP "hedge = -90 -90, 90 -90\n",
         ": there is no way to the fold from the ground at 0 -105:"},
    };
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        Valley valley;
        Error error;
        assert_false(parse(MISTAKES[i][0], &valley, &error));
        char *cause = error.text + strlen("map");
        cause[strlen(MISTAKES[i][1])] = 0;
        assert_string_equal(cause, MISTAKES[i][1]);
    }
}

static void a_map_has_room_for_only_so_much(void **state) {
    (void)state;
    Bytes text = {0};
    bytes_append(&text, MAP, strlen(MAP));
    const char line[] = "hedge = -100 70, 100 70\n";
    for (int lines = 1; lines <= MAP_PLACES_MAX / 2 + 1; lines++) {
        Valley valley;
        Error error;
        bytes_append(&text, line, strlen(line));
        if (lines < MAP_PLACES_MAX / 2)
            continue;
        assert_false(valley_parse("map", span_of(&text), &valley, &error));
        assert_string_equal(error.text,
                            lines == MAP_PLACES_MAX / 2
                                ? "map: a map may have 20000 m of hedge, in 512 straight pieces"
                                : "map:209: a map may name at most 400 places");
    }
    LIST_FREE(&text);
}

/* From anywhere that a flock may come in, and about as far as the waypoints promise. */
static void assert_ways_lead_home(const Valley *valley) {
    enum { WALKS = 100 };
    Rng rng = rng_announced(1);
    Layout layout = {0};
    valley_lay_out(valley, 1, &layout);
    layout.obstacles.count = 0;
    Terrain *terrain = terrain_create(&layout);
    Vec fold = layout_centre(&layout);
    for (int walk = 0; walk < WALKS; walk++) {
        Vec place = rng_place(&rng, fold, layout.radius_m);
        if (!terrain_is_clear(terrain, place, 4))
            continue;
        Waypoint next = ways_next(&layout, place);
        float left_m = vec_distance(place, next.place) + next.home_m;
        while (vec_distance(place, fold) > valley->rings[0].radius_m + valley->band_m) {
            place = vec_add(place, vec_cap(vec_sub(ways_next(&layout, place).place, place), 2));
            left_m -= 2;
            assert_true(left_m > 0 && terrain_is_clear(terrain, place, 1));
        }
    }
    terrain_destroy(terrain);
    layout_free(&layout);
}

static void waypoints_lead_home_through_gaps_and_round_ends(void **state) {
    (void)state;
    const Valley valleys[] = {
        built_in_valley("droves"), parsed(MAP PADDOCK "gap = 100 0, 8\n"),
        parsed(MAP "hedge = 50 0, 50 50, -50 50, -50 -50, 70 -50, 70 70, -70 70, -70 -70\n"),
        /* With no room for a wide turn: in a lane, and by the edge. */
        parsed(MAP "hedge = 50 40, 50 -40, 105 -40, 105 40, 61 40, 61 -29, 94 -29\n"),
        parsed(MAP "hedge = 70 -115, 70 93\n")};
    for (size_t i = 0; i < COUNT_OF(valleys); i++)
        assert_ways_lead_home(&valleys[i]);
}

static void no_sheep_is_pressed_through_a_sharp_corner(void **state) {
    (void)state;
    Valley valley = parsed(MAP "hedge = 45 -15, 100 0, 45 15\n");
    TestField *field = test_field_create(&valley, seed_announced(1), SIMD_AUTO);
    Vec centre = layout_centre(&field->layout);
    test_field_release(field, vec_add(centre, (Vec){72, 0}), 40);
    test_field_add_dog(field, vec_add(centre, (Vec){55, 0}));
    for (int tick = 0; tick < 40 * TICKS_PER_S; tick++) {
        test_field_run_dog(field, 0, vec_add(centre, (Vec){82, 0}), 1.5f);
        test_field_step(field);
        test_field_sheep(field);
        LIST_EACH (sheep, &field->sheep)
            assert_true(terrain_is_clear(field->terrain, sheep_place(sheep), 0.35f));
    }
    test_field_destroy(field);
}

static void a_saved_map_still_opens_as_the_valley_of_its_file(void **state) {
    (void)state;
    Path path = fixture_path("format-2.checkpoint");
    Bytes file = file_read(&path);
    Setup setup = {0};
    Checkpoint checkpoint = {0};
    assert_int_equal(checkpoint_read(span_of(&file), &setup, &checkpoint), READ_WHOLE);
    assert_int_equal(layout_of(&setup.world)->hedges.count, 5);
    GameConfig config = valley_config(built_in_valley(fixture_path("map.ini").text));
    assert_true(setup_fits(&setup, &config, 7));
    valley_of(&config)->map.places[0].x++;
    assert_false(setup_fits(&setup, &config, 7));
    world_free(&setup.world);
    LIST_FREE(&checkpoint.ledger);
    LIST_FREE(&checkpoint.blobs);
    LIST_FREE(&file);
}

static void a_newcomer_who_is_alone_soon_marks_a_flock_and_scores(void **state) {
    (void)state;
    Newcomers newcomers = {0};
    LeadConfig config = match_config("droves", seed_announced(1));
    newcomers_visit_alone(&newcomers, &config);
    assert_true(sample_mean(&newcomers.mark_s) < 20 && sample_mean(&newcomers.point_s) < 120);
    newcomers_free(&newcomers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(things_stand_where_the_file_puts_them_and_reach_a_client),
        cmocka_unit_test(a_mistake_is_named_with_its_line_or_its_place),
        cmocka_unit_test(a_map_has_room_for_only_so_much),
        cmocka_unit_test(waypoints_lead_home_through_gaps_and_round_ends),
        cmocka_unit_test(no_sheep_is_pressed_through_a_sharp_corner),
        cmocka_unit_test(a_saved_map_still_opens_as_the_valley_of_its_file),
        cmocka_unit_test(a_newcomer_who_is_alone_soon_marks_a_flock_and_scores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

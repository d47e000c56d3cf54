/* Valley files of Piano Movers, and the levels that follow theirs. */
#include "common/games/piano/course_file.h"
#include "common/games/piano/world/generator.h"
#include "tests/support/seeded.h"

#define HEADING "[valley]\nformat = 1\ngame = piano\n"
#define LEVEL HEADING "[level 1]\nname = Door\n"
#define ROOM LEVEL "room = 12 5\nstart = 2.5 2.5 0\nexit = 7 0 12 5\n"
#define BEAM ROOM "part = 0 0 3 1\n"

static bool read_text(const char *text, Course *course, Error *error) {
    return course_parse("f", span_of_text(text), course, error) && course_prove("f", course, error);
}

static void a_bad_file_is_refused_with_its_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"[valley]\ngame = piano", "f: [valley] needs format = 1"},
        {"[valley]\nformat = 2", "f:2: this is format \"2\""},
        {HEADING "chalk = maybe", "f:4: chalk must be on or off"},
        {HEADING "base = dale", "the only base"},
        {HEADING "[level 7]\nname = x", "there is no section [level 7]"},
        {HEADING "[level 2]\nname = x", "f: [level 1]: it is missing; a file's levels replace"},
        {HEADING "[level 1]\nlook = sofa", "f: [level 1]: it needs name"},
        {LEVEL "name = Again", "f:6: name is already set on line 5"},
        {LEVEL "wal = 1 1 2 2", "no key \"wal\"; did you mean wall?"},
        {LEVEL "room = 12", "room takes a width and a height"},
        {LEVEL "room = 12 5 3", "room takes a width and a height"},
        {LEVEL "room = 12 five", "\"five\" is not a number"},
        {LEVEL "room = 1e30 5", "1e30 is too large"},
        {LEVEL "look = harp", "look must be timber, sofa or piano"},
        {LEVEL "room = 40 5\nstart = 2 2 0\nexit = 7 0 12 5", "at most 32 m each way"},
        {LEVEL "room = 12 5\nstart = 2 2 0\nexit = 7 0 13 5", "exit must be a box within"},
        {LEVEL "room = 12 5\nstart = 2 9 0\nexit = 7 0 12 5", "start must be within"},
        {ROOM, "the load needs a part"},
        {ROOM "part = 0 0 2 1", "from 3 to 10 m long"},
        {BEAM "part = 0 2 1 3", "must touch one another"},
        {BEAM "part = 0 0 1 1\npart = 0 0 1 1\npart = 0 0 1 1\npart = 0 0 1 1\npart = 0 0 1 1\n"
              "part = 0 0 1 1",
         "f:15: a level may have at most 6 parts"},
        {BEAM "wall = 6 0 6.05 2", "at least 0.1 m each way"},
        {LEVEL "room = 32 32\nstart = 9 9 0\nexit = 16 0 32 32\npart = 0 0 9 1",
         "too large to plan"},
        {LEVEL "room = 32 32\nstart = 9 9 0\nexit = 16 0 32 32\npart = 0 0 4 1",
         "too long to plan"},
        {BEAM "wall = 3 0 3.1 2.4", "the load starts in a wall"},
        {LEVEL "room = 12 5\nstart = 9 2 0\nexit = 7 0 12 5\npart = 0 0 3 1", "starts in the exit"},
        {LEVEL "room = 12 5\nstart = 2 2 0\nexit = 11 0 12 5\npart = 0 0 3 1", "does not fit in"},
        {BEAM "wall = 6 0 6.1 2\nwall = 6 2.9 6.1 5", "f: [level 1]: no way was found"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Course course;
        Error error = {""};
        if (read_text(cases[i][0], &course, &error) || !strstr(error.text, cases[i][1]))
            fail_msg("wanted \"%s\", and got \"%s\"", cases[i][1], error.text);
    }
}

static void a_level_reads_alike_however_it_is_typed(void **state) {
    (void)state;
    Course clean, typed;
    Error error;
    assert_true(read_text(BEAM "wall = 6 0 6.1 1.7\nwall = 6 3.3 6.1 5", &clean, &error));
    assert_true(
        read_text("[Valley]\r\nGame = Piano\r\nFormat = 1\r\n[Level1]\r\nName = \"Door\"\r\n"
                  "Room = 12,\t5 ; metres\r\nStart = 2,5 2,5 360\r\nExit = 12, 5, 7, 0\r\n"
                  "Look = Timber\r\nPart = 0 1 3 0\r\n"
                  "Wall = 6 0 6,1 1,7\r\nWall = 6, 3.3, 6.1, 5\r\n",
                  &typed, &error));
    assert_memory_equal(&clean, &typed, sizeof clean);
    assert_true(clean.levels[0].wall_count == 2 && clean.levels[0].walls[1].low.y == 3.3f);
}

static void a_file_with_no_levels_has_the_built_in_ones_which_can_be_solved(void **state) {
    (void)state;
    Course course;
    Error error;
    assert_true(read_text(HEADING "chalk = off", &course, &error));
    assert_true(course.silent && course.level_count == 3);
    assert_string_equal(course.levels[2].name, "The grand piano");
}

static void every_draft_of_a_generated_level_is_well_formed(void **state) {
    (void)state;
    Rng rng = rng_announced(1);
    for (unsigned i = 0; i < 5000; i++) {
        Level level;
        course_level(&(Course){0}, (LevelId){rng_next(&rng), (uint16_t)i, (uint8_t)(i % 40)},
                     &level);
        assert_null(level_fault(&level));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_file_is_refused_with_its_cause),
        cmocka_unit_test(a_level_reads_alike_however_it_is_typed),
        cmocka_unit_test(a_file_with_no_levels_has_the_built_in_ones_which_can_be_solved),
        cmocka_unit_test(every_draft_of_a_generated_level_is_well_formed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "common/games/piano/course_file.h"

#include "common/config/ini_file.h"
#include "common/games/piano/play/planner.h"
#include "common/os/embedded.h"
#include "common/text/name.h"

#include <strings.h>

#define FORMAT "1"
#define BUILT_IN "common/games/piano/valleys/piano.ini"
#define NUMBER_MAX 1000

typedef enum { VALLEY_FORMAT, VALLEY_GAME, VALLEY_BASE, VALLEY_NAME, VALLEY_CHALK } ValleyKey;
static const char *const VALLEY_KEYS[] = {"format", "game", "base", "name", "chalk", NULL};

/* Those before LEVEL_LOOK are required, and the last two may be repeated. */
typedef enum {
    LEVEL_NAME,
    LEVEL_ROOM,
    LEVEL_START,
    LEVEL_EXIT,
    LEVEL_LOOK,
    LEVEL_PART,
    LEVEL_WALL,
    LEVEL_KEY_COUNT
} LevelKey;
static const char *const LEVEL_KEYS[] = {"name", "room", "start", "exit",
                                         "look", "part", "wall",  NULL};

typedef struct {
    Course *course;
    int lines[1 + LEVELS_MAX][LEVEL_KEY_COUNT]; /* that set each key; [valley]'s come first */
} CourseReader;

/* Finds a word in a list that ends with null. */
static bool choose(const char *const *words, const char *word, unsigned *found) {
    for (*found = 0; words[*found]; ++*found)
        if (strcasecmp(words[*found], word) == 0)
            return true;
    return false;
}

static bool find_key(const char *const *keys, const IniEntry *entry, unsigned *key, Error *error) {
    if (choose(keys, entry->key, key))
        return true;
    Suggestion suggestion = {.word = entry->key};
    for (; *keys; keys++)
        suggestion_offer(&suggestion, *keys);
    error_set(error, "[%s] has no key \"%s\"", entry->section, entry->key);
    return suggestion.nearest &&
           FAIL(error, "%s; did you mean %s?", error->text, suggestion.nearest);
}

static bool set_once(int *line, const IniEntry *entry, Error *error) {
    if (*line)
        return FAIL(error, "%s is already set on line %d", entry->key, *line);
    *line = entry->line;
    return true;
}

static bool read_name(const IniEntry *entry, char *name, size_t capacity, Error *error) {
    size_t size = strlen(entry->value);
    if (size == 0 || size >= capacity || !text_is_plain(entry->value))
        return FAIL(error, "name must be 1 to %zu bytes of plain text", capacity - 1);
    text_copy(name, capacity, entry->value);
    return ini_text_is_whole(entry, error);
}

/* They are parted by spaces, with or without a comma first. `form` names them, for errors. */
static bool read_numbers(const IniEntry *entry, const char *form, float *numbers, size_t count,
                         Error *error) {
    char text[INI_LINE_MAX + 1], *rest = NULL;
    text_copy(text, sizeof text, entry->value);
    char *word = strtok_r(text, " \t", &rest);
    for (; word && count > 0; word = strtok_r(NULL, " \t", &rest), count--) {
        double number;
        if (word[strlen(word) - 1] == ',')
            word[strlen(word) - 1] = '\0';
        if (!ini_number(word, false, &number, error))
            return FAIL(error, "%s takes %s, with spaces between: %s", entry->key, form,
                        error->text);
        if (fabs(number) > NUMBER_MAX)
            return FAIL(error, "%s is too large for %s", word, entry->key);
        *numbers++ = (float)number;
    }
    return (!word && count == 0) ||
           FAIL(error, "%s takes %s, with spaces between", entry->key, form);
}

/* Any two opposite corners will do. */
static bool read_box(const IniEntry *entry, Box *box, Error *error) {
    float at[4];
    if (!read_numbers(entry, "the x and y of two opposite corners", at, COUNT_OF(at), error))
        return false;
    *box = box_join(box_around((Vec){at[0], at[1]}, 0), box_around((Vec){at[2], at[3]}, 0));
    return true;
}

static bool add_box(const IniEntry *entry, Box *boxes, uint32_t *count, unsigned most,
                    Error *error) {
    if (*count == most)
        return FAIL(error, "a level may have at most %u %ss", most, entry->key);
    return read_box(entry, &boxes[(*count)++], error);
}

static bool read_level_key(Level *level, LevelKey key, const IniEntry *entry, Error *error) {
    static const char *const looks[] = {"timber", "sofa", "piano", NULL};
    float numbers[3] = {0};
    unsigned look;
    bool read;
    switch (key) {
    case LEVEL_NAME:
        return read_name(entry, level->name, sizeof level->name, error);
    case LEVEL_ROOM:
        read = read_numbers(entry, "a width and a height", numbers, 2, error);
        level->size = (Vec){numbers[0], numbers[1]};
        return read;
    case LEVEL_START:
        read = read_numbers(entry, "an x, a y and an angle in degrees", numbers, 3, error);
        level->start = (Pose){{numbers[0], numbers[1]}, angle_wrap(numbers[2] * (TURN / 360))};
        return read;
    case LEVEL_EXIT:
        return read_box(entry, &level->exit, error);
    case LEVEL_LOOK:
        read = choose(looks, entry->value, &look);
        level->shape.look = (LoadLook)look;
        return read || FAIL(error, "look must be timber, sofa or piano");
    case LEVEL_PART:
        return add_box(entry, level->shape.parts, &level->shape.part_count, PARTS_MAX, error);
    default:
        return add_box(entry, level->walls, &level->wall_count, WALLS_MAX, error);
    }
}

static bool read_valley_key(Course *course, ValleyKey key, const IniEntry *entry, Error *error) {
    static const char *const switches[] = {"on", "off", "yes", "no", "true", "false", NULL};
    unsigned choice;
    switch (key) {
    case VALLEY_FORMAT:
        return strcmp(entry->value, FORMAT) == 0 ||
               FAIL(error, "this is format \"%s\", and this Hirsel reads format " FORMAT,
                    entry->value);
    case VALLEY_BASE:
        return strcasecmp(entry->value, "piano") == 0 ||
               FAIL(error, "the only base for this game is piano");
    case VALLEY_NAME:
        return read_name(entry, course->name, sizeof course->name, error);
    case VALLEY_CHALK:
        if (!choose(switches, entry->value, &choice))
            return FAIL(error, "chalk must be on or off");
        course->silent = choice % 2;
        return true;
    default:
        return true; /* `game` has done its work by bringing the file here */
    }
}

static bool read_entry(void *context, const IniEntry *entry, Error *error) {
    CourseReader *reader = context;
    Course *course = reader->course;
    unsigned key;
    if (strcmp(entry->section, "valley") == 0)
        return find_key(VALLEY_KEYS, entry, &key, error) &&
               set_once(&reader->lines[0][key], entry, error) &&
               read_valley_key(course, (ValleyKey)key, entry, error);

    char *end = NULL;
    bool is_level = text_starts_with(entry->section, "level");
    long number = is_level ? strtol(entry->section + strlen("level"), &end, 10) : 0;
    if (number < 1 || number > LEVELS_MAX || *end)
        return FAIL(error, "there is no section [%s], only [valley] and [level 1] to [level %d]",
                    entry->section, LEVELS_MAX);
    course->level_count = MAX(course->level_count, (uint32_t)number);
    return find_key(LEVEL_KEYS, entry, &key, error) &&
           (key >= LEVEL_PART || set_once(&reader->lines[number][key], entry, error)) &&
           read_level_key(&course->levels[number - 1], (LevelKey)key, entry, error);
}

static bool check_level(const Level *level, const int *lines, Error *error) {
    if (!memcmp(lines, (int[LEVEL_KEY_COUNT]){0}, sizeof(int[LEVEL_KEY_COUNT])))
        return FAIL(error, "it is missing; a file's levels replace the built-in ones, and are "
                           "numbered from 1 with no gaps");
    for (LevelKey key = 0; key < LEVEL_LOOK; key++)
        if (!lines[key])
            return FAIL(error, "it needs %s", LEVEL_KEYS[key]);
    const char *fault = level_fault(level);
    if (fault)
        return FAIL(error, "%s", fault);
    uint32_t poses = planner_size(level, PLANNER_STEP_M);
    return poses <= PLANNER_POSES_MAX ||
           FAIL(error,
                "it is too large to plan, with %u poses where %d are allowed; make the room or "
                "the load smaller",
                poses, PLANNER_POSES_MAX);
}

static bool read_course(const char *name, Span text, Course *course, Error *error) {
    memset(course, 0, sizeof *course);
    CourseReader reader = {.course = course};
    if (!ini_file_parse(name, text, read_entry, &reader, error))
        return false;
    if (!reader.lines[0][VALLEY_FORMAT])
        return FAIL(error, "%s: [valley] needs format = " FORMAT, name);
    if (!reader.lines[0][VALLEY_NAME])
        text_copy(course->name, sizeof course->name, "piano");
    for (unsigned i = 0; i < course->level_count; i++)
        if (!check_level(&course->levels[i], reader.lines[1 + i], error))
            return FAIL(error, "%s: [level %u]: %s", name, 1 + i, error->text);
    return true;
}

bool course_parse(const char *name, Span text, Course *course, Error *error) {
    if (!read_course(name, text, course, error))
        return false;
    if (course->level_count > 0)
        return true;
    Course built_in;
    REQUIRE(read_course(BUILT_IN, embedded_find(BUILT_IN)->contents, &built_in, error));
    course->level_count = built_in.level_count;
    memcpy(course->levels, built_in.levels, sizeof course->levels);
    return true;
}

static const char *route_fault(Planner *planner) {
    const Level *level = &planner->level;
    if (collider_gap(&planner->collider, level->start, PLANNER_STEP_M) < PLANNER_STEP_M / 2)
        return "the load starts in a wall, or within 0.1 m of one";
    if (box_holds(level->exit, load_bounds(&planner->load, level->start)))
        return "the load starts in the exit";
    if (!planner_run(planner, PLANNER_SLICES_MAX))
        return "it takes too long to plan; give it less open floor, or fewer walls or parts";
    if (planner->cost == 0)
        return "the load does not fit in the exit with 0.4 m to spare all round";
    if (planner_summarize(planner).cost == 0)
        return "no way was found from the start to the exit; the load needs about 0.3 m to spare "
               "in every opening";
    return NULL;
}

bool course_prove(const char *name, const Course *course, Error *error) {
    Planner planner = {0};
    const char *fault = NULL;
    unsigned number = 0;
    while (!fault && number < course->level_count) {
        planner_start(&planner, &course->levels[number++], PLANNER_STEP_M);
        fault = route_fault(&planner);
    }
    planner_free(&planner);
    return !fault || FAIL(error, "%s: [level %u]: %s", name, number, fault);
}

#include "common/games/piano/world/level.h"

/* Allows for the rounding of a box that is written exactly THINNEST_M thick. */
static bool is_thick(Box box) {
    Vec size = box_size(box);
    return MIN(size.x, size.y) > 0.99f * THINNEST_M;
}

static bool is_one_piece(const Shape *shape) {
    unsigned joined = 1, count = shape->part_count;
    for (unsigned pass = 1; pass < count; pass++)
        for (unsigned a = 0; a < count; a++)
            for (unsigned b = 0; b < count; b++)
                if (joined >> a & 1 && boxes_touch(shape->parts[a], shape->parts[b]))
                    joined |= 1u << b;
    return joined == (1u << count) - 1;
}

static const char *shape_fault(const Shape *shape) {
    if (shape->part_count == 0)
        return "the load needs a part";
    Box whole = shape->parts[0];
    for (unsigned part = 0; part < shape->part_count; part++) {
        if (!is_thick(shape->parts[part]))
            return "each part must be at least 0.1 m each way";
        whole = box_join(whole, shape->parts[part]);
    }
    float length_m = MAX(box_size(whole).x, box_size(whole).y);
    if (length_m < 3 || length_m > PART_MAX_M)
        return "the load must be from 3 to 10 m long; it is enlarged to suit the crowd";
    return is_one_piece(shape) ? NULL : "the load's parts must touch one another";
}

const char *level_fault(const Level *level) {
    Box room = level_room(level);
    if (!is_thick(room) || MAX(level->size.x, level->size.y) > ROOM_MAX_M)
        return "the room may be at most 32 m each way; it is enlarged to suit the crowd";
    if (!is_thick(level->exit) || !box_holds(room, level->exit))
        return "the exit must be a box within the room";
    if (box_distance(room, level->start.place) > 0)
        return "the start must be within the room";
    for (unsigned wall = 0; wall < level->wall_count; wall++)
        if (!is_thick(level->walls[wall]) || !box_holds(room, level->walls[wall]))
            return "each wall must be within the room, and at least 0.1 m each way";
    return shape_fault(&level->shape);
}

static void box_wire(Wire *wire, Box *box) {
    vec_wire(wire, &box->low);
    vec_wire(wire, &box->high);
}

static void boxes_wire(Wire *wire, Box *boxes, uint32_t *count, size_t most) {
    *count = (uint32_t)wire_count(wire, *count, most);
    for (unsigned i = 0; i < *count; i++)
        box_wire(wire, &boxes[i]);
}

static void level_wire(Wire *wire, Level *level) {
    wire_text(wire, level->name, sizeof level->name);
    vec_wire(wire, &level->size);
    pose_wire(wire, &level->start);
    box_wire(wire, &level->exit);
    WIRE_ENUM(wire, &level->shape.look, LOAD_LOOK_COUNT);
    boxes_wire(wire, level->shape.parts, &level->shape.part_count, PARTS_MAX);
    boxes_wire(wire, level->walls, &level->wall_count, WALLS_MAX);
    wire_check(wire, !level_fault(level) && fabsf(level->start.angle) < TURN);
}

void course_wire(Wire *wire, Course *course) {
    if (wire_reading(wire))
        memset(course, 0, sizeof *course);
    wire_text(wire, course->name, sizeof course->name);
    wire_bool(wire, &course->silent);
    course->level_count = (uint32_t)wire_count(wire, course->level_count, LEVELS_MAX);
    wire_check(wire, course->level_count > 0);
    for (unsigned i = 0; i < course->level_count; i++)
        level_wire(wire, &course->levels[i]);
}

#include "common/games/sheep/census/pieces.h"

#include "common/math/vec.h"

/* Far beyond any sheep, yet small enough that no sum overflows and every answer fits the wire. */
enum { PLACE_MAX_M = 2 * VALLEY_MAX_M, SPEED_MAX = 64, PUSH_MAX = 64 };

#define ROUNDING_M 0.01f /* more than a slanted coordinate can be out by */

static void sum_add(VecSum *sum, VecSum more) {
    sum->x += more.x;
    sum->y += more.y;
}

void piece_join(Piece *whole, const Piece *part) {
    if (whole->count == 0) {
        *whole = *part;
        return;
    }
    whole->count += part->count;
    whole->lowest_id = MIN(whole->lowest_id, part->lowest_id);
    sum_add(&whole->place, part->place);
    sum_add(&whole->velocity, part->velocity);
    sum_add(&whole->push, part->push);
    whole->box = box_join(whole->box, part->box);
    whole->slant = box_join(whole->slant, part->slant);
    int livelier = ORDER(part->bell.reactivity, whole->bell.reactivity);
    if (livelier > 0 || (livelier == 0 && part->bell.id < whole->bell.id))
        whole->bell = part->bell;
}

/* A piece's two boxes make an octagon that holds every sheep. This is its farthest corner. */
static float radius_m(const Piece *whole, Vec centre) {
    Box box = whole->box, slant = whole->slant;
    const Vec corners[] = {
        {box.high.x, slant.high.x - box.high.x}, {box.high.x, box.high.x - slant.high.y},
        {box.low.x, slant.low.x - box.low.x},    {box.low.x, box.low.x - slant.low.y},
        {slant.high.x - box.high.y, box.high.y}, {slant.low.y + box.high.y, box.high.y},
        {slant.low.x - box.low.y, box.low.y},    {slant.high.y + box.low.y, box.low.y},
    };
    float farthest = 0;
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        Vec offset = vec_sub(corners[i], centre);
        farthest = MAX(farthest, vec_dot(offset, offset));
    }
    return sqrtf(farthest) + ROUNDING_M;
}

/* Back in whole units, and divided. */
static Vec sum_over(VecSum sum, float divisor) {
    return (Vec){(float)sum.x / (divisor * CENSUS_UNITS), (float)sum.y / (divisor * CENSUS_UNITS)};
}

FlockShape piece_shape(const Piece *whole) {
    float count = (float)whole->count;
    Vec centre = sum_over(whole->place, count);
    return (FlockShape){.count = whole->count,
                        .lowest_id = whole->lowest_id,
                        .bell_id = whole->bell.id,
                        .radius_m = radius_m(whole, centre),
                        .centre = centre,
                        .velocity = sum_over(whole->velocity, count),
                        .push = sum_over(whole->push, sqrtf(count)),
                        .bell = whole->bell.place,
                        .box = whole->box};
}

PieceGoal piece_goal(uint32_t piece, const FlockShape *own, const FlockShape *followed) {
    return (PieceGoal){piece,
                       sqrtf((float)followed->count),
                       followed->centre,
                       followed->velocity,
                       own->push,
                       followed->bell,
                       followed->bell_id};
}

static inline void sum_wire(Wire *wire, VecSum *sum, uint32_t count, int64_t each_max) {
    int64_t most = count * each_max * CENSUS_UNITS;
    wire_i64(wire, &sum->x);
    wire_i64(wire, &sum->y);
    wire_check(wire, sum->x >= -most && sum->x <= most && sum->y >= -most && sum->y <= most);
}

static inline bool is_within(Vec vec, float most) {
    return fabsf(vec.x) <= most && fabsf(vec.y) <= most;
}

static inline void place_wire(Wire *wire, Vec *place) {
    vec_wire(wire, place);
    wire_check(wire, is_within(*place, PLACE_MAX_M));
}

static void piece_wire(Wire *wire, Piece *piece) {
    wire_u32(wire, &piece->count);
    wire_check(wire, piece->count >= 1 && piece->count <= ENTITIES_MAX);
    wire_u32(wire, &piece->lowest_id);
    sum_wire(wire, &piece->place, piece->count, PLACE_MAX_M);
    sum_wire(wire, &piece->velocity, piece->count, SPEED_MAX);
    sum_wire(wire, &piece->push, piece->count, PUSH_MAX);
    place_wire(wire, &piece->box.low);
    place_wire(wire, &piece->box.high);
    place_wire(wire, &piece->slant.low);
    place_wire(wire, &piece->slant.high);
    wire_u32(wire, &piece->bell.id);
    wire_f32(wire, &piece->bell.reactivity);
    place_wire(wire, &piece->bell.place);
}

static bool shape_is_sane(const FlockShape *shape) {
    return shape->count >= 1 && shape->count <= ENTITIES_MAX && shape->radius_m >= 0 &&
           shape->radius_m <= WIRE_FLOAT_MAX && is_within(shape->centre, PLACE_MAX_M) &&
           is_within(shape->velocity, SPEED_MAX) && is_within(shape->push, WIRE_FLOAT_MAX) &&
           is_within(shape->bell, PLACE_MAX_M) && is_within(shape->box.low, PLACE_MAX_M) &&
           is_within(shape->box.high, PLACE_MAX_M);
}

static bool sums_are_sane(const PieceSums *sums, PieceSumKind kind, size_t piece_count) {
    uint32_t key_most = kind == SUM_ORIGIN ? UINT32_MAX : SEATS_MAX, piece = 0;
    LIST_EACH (sum, sums) {
        if (sum->piece < piece || sum->kind != kind || sum->key == 0 || sum->key > key_most)
            return false;
        piece = sum->piece;
    }
    return sums->count == 0 || piece < piece_count;
}

static void border_cell_wire(Wire *wire, BorderCell *cell) {
    wire_u16(wire, &cell->column);
    wire_u16(wire, &cell->row);
    wire_u32(wire, &cell->piece);
}

void pieces_wire(Wire *wire, Pieces *pieces) {
    WIRE_AS_IT_LIES(wire, &pieces->whole, ENTITIES_MAX);
    LIST_EACH (shape, &pieces->whole)
        wire_check(wire, shape_is_sane(shape));
    WIRE_LIST(wire, &pieces->cut, ENTITIES_MAX, piece_wire);
    for (PieceSumKind kind = 0; kind < SUM_KIND_COUNT; kind++) {
        WIRE_AS_IT_LIES(wire, &pieces->sums[kind], ENTITIES_MAX);
        wire_check(wire, sums_are_sane(&pieces->sums[kind], kind,
                                       pieces->whole.count + pieces->cut.count));
    }
    WIRE_LIST(wire, &pieces->cells, ENTITIES_MAX, border_cell_wire);
    LIST_EACH (cell, &pieces->cells)
        wire_check(wire, cell->piece < pieces->cut.count);
}

void pieces_free(Pieces *pieces) {
    LIST_FREE(&pieces->whole);
    LIST_FREE(&pieces->cut);
    for (PieceSumKind kind = 0; kind < SUM_KIND_COUNT; kind++)
        LIST_FREE(&pieces->sums[kind]);
    LIST_FREE(&pieces->cells);
}

static void piece_goal_wire(Wire *wire, PieceGoal *goal) {
    wire_u32(wire, &goal->piece);
    wire_f32(wire, &goal->root);
    wire_check(wire, goal->root >= 1);
    place_wire(wire, &goal->centre);
    vec_wire(wire, &goal->velocity);
    vec_wire(wire, &goal->push);
    place_wire(wire, &goal->bell);
    wire_u32(wire, &goal->bell_id);
}

void verdict_wire(Wire *wire, Verdict *verdict) {
    WIRE_AS_IT_LIES(wire, &verdict->answers, ENTITIES_MAX);
    LIST_EACH (answer, &verdict->answers)
        wire_check(wire, answer->flock != 0 && answer->mark <= SEATS_MAX);
    WIRE_LIST(wire, &verdict->goals, ENTITIES_MAX, piece_goal_wire);
    LIST_EACH (goal, &verdict->goals)
        wire_check(wire, goal->piece < verdict->answers.count);
}

void verdict_free(Verdict *verdict) {
    LIST_FREE(&verdict->answers);
    LIST_FREE(&verdict->goals);
}

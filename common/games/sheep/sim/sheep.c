#include "common/games/sheep/sim/sheep.h"

#include "proto/base/hash.h"

#define LANES 4
#include "common/math/lanes.h"

static bool within(float value, float limit) {
    return value >= -limit && value <= limit;
}

/* Loose bounds, inside which the step's fixed-point sums cannot overflow. */
INLINE bool ghost_is_sane(SheepGhost ghost) {
    return ghost.place.x >= 0 && ghost.place.x <= VALLEY_MAX_M && ghost.place.y >= 0 &&
           ghost.place.y <= VALLEY_MAX_M && within(ghost.velocity.x, 16) &&
           within(ghost.velocity.y, 16) && within(ghost.felt.x, 2) && within(ghost.felt.y, 2) &&
           ghost.fear >= 0 && ghost.fear <= 1;
}

/* As wire_f32 would have them. Without their signs, floats are in the order of their bits, and
 * whatever is not a number comes last. */
static bool floats_are_sane(const Sheep *sheep) {
#define FIELD(type, name) _Generic((type)0, float : INT32_MAX, default : 0),
    static const int32_t MAGNITUDES[] = {SHEEP_FIELDS(FIELD)};
#undef FIELD
    int32_t most;
    memcpy(&most, &(float){WIRE_FLOAT_MAX}, sizeof most);
    Mask wild = ints(0);
#pragma GCC unroll 8
    for (size_t at = 0; at + LANES <= COUNT_OF(MAGNITUDES); at += LANES) {
        Ints fields;
        memcpy(&fields, (const char *)sheep + at * sizeof(int32_t), sizeof fields);
        wild |= (fields & *(const Ints *)&MAGNITUDES[at]) > most;
    }
    /* A vector that overlapped the one before would wait for the sheep to reach memory. */
    _Static_assert(offsetof(Sheep, bell_y) % sizeof(Ints) == 0 &&
                       offsetof(Sheep, bell_y) + sizeof(float) == sizeof *sheep,
                   "one field is left over");
    return !any(wild) && within(sheep->bell_y, WIRE_FLOAT_MAX);
}

/* The table leaves no padding, and one copy is much quicker than one for each field. */
void sheep_wire(Wire *wire, Sheep *sheep) {
    wire_bytes(wire, sheep, sizeof *sheep);
    if (!wire_reading(wire))
        return;
    wire_check(wire, floats_are_sane(sheep));
    wire_check(wire, ghost_is_sane(sheep_ghost(sheep)));
    wire_check(wire, sheep->reactivity >= 0 && sheep->reactivity <= 1);
    wire_check(wire, sheep->mark <= SEATS_MAX && sheep->presser <= SEATS_MAX);
    wire_check(wire, sheep->pressure >= 0 && sheep->pressure <= 1);
    wire_check(wire, sheep->bolt_ticks >= 0 && sheep->squeezed_ticks >= 0);
}

bool sheep_read(Wire *wire, int side, Sheep *sheep) {
    sheep_wire(wire, sheep);
    wire_check(wire, chunks_cover(side, sheep_place(sheep)));
    return !wire->failed;
}

/* Each field has its own odd weight, which the compiler works out, so the products do not wait
 * for one another and a change to any one field always changes the sum. */
uint64_t sheep_hash(const Sheep *sheep) {
    uint64_t sum = 0, weight = 1;
    uint32_t word;
#define FIELD(type, name)                                                                          \
    memcpy(&word, &sheep->name, sizeof word);                                                      \
    weight *= 0xd1342543de82ef95u;                                                                 \
    sum += word * weight;
    SHEEP_FIELDS(FIELD)
#undef FIELD
    return hash_add(sum, 0);
}

void sheep_ghost_wire(Wire *wire, SheepGhost *ghost) {
    vec_wire(wire, &ghost->place);
    vec_wire(wire, &ghost->velocity);
    vec_wire(wire, &ghost->felt);
    wire_f32(wire, &ghost->fear);
    wire_check(wire, ghost_is_sane(*ghost));
}

/* How animals are kept, hashed and sent. */
#include "common/games/sheep/sim/herd.h"

#include "common/games/sheep/sim/birth.h"
#include "tests/support/seeded.h"

static Sheep sheep_numbered(uint32_t id) {
    return sheep_born(&(Layout){0}, 1, &(Spawn){id, 1, {100, 100}, SEAT_NONE}, 0, id);
}

static void a_herd_keeps_whole_sheep_in_order_of_id(void **state) {
    (void)state;
    Rng rng = rng_announced(1);
    Herd herd = {0};
    bool present[200] = {0};
    for (int change = 0; change < 600; change++) {
        uint32_t id = rng_below(&rng, COUNT_OF(present));
        size_t index = 0;
        for (uint32_t lower = 0; lower < id; lower++)
            index += present[lower];
        Sheep sheep = sheep_numbered(id);
        if (present[id])
            herd_remove(&herd, index);
        else
            herd_insert(&herd, &sheep);
        present[id] = !present[id];
    }
    size_t index = 0;
    for (uint32_t id = 0; id < COUNT_OF(present); id++) {
        if (!present[id])
            continue;
        Sheep kept = herd_get(&herd, index++), expected = sheep_numbered(id);
        assert_memory_equal(&kept, &expected, sizeof kept);
    }
    assert_int_equal(herd.count, index);
    assert_int_equal(herd.capacity % LANES_MAX, 0);
    herd_free(&herd);
}

static void every_bit_of_a_sheep_is_in_its_hash(void **state) {
    (void)state;
    Sheep sheep = sheep_numbered(7);
    for (size_t bit = 0; bit < 8 * sizeof sheep; bit++) {
        Sheep changed = sheep;
        ((uint8_t *)&changed)[bit / 8] ^= 1 << bit % 8;
        assert_true(sheep_hash(&changed) != sheep_hash(&sheep));
    }
}

/* Padding is neither sent nor hashed. */
static void a_dogs_hash_covers_exactly_what_is_sent(void **state) {
    (void)state;
    Avatar dog = {.seat = 3, .motion = {{1, 2}, {3, 4}}, .applied = 5};
    Bytes sent = {0}, other = {0};
    Wire writer = wire_writer(&sent);
    avatar_wire(&writer, &dog);
    for (size_t byte = 0; byte < sizeof dog; byte++) {
        Avatar changed = dog;
        ((uint8_t *)&changed)[byte] ^= 1;
        other.count = 0;
        writer = wire_writer(&other);
        avatar_wire(&writer, &changed);
        assert_int_equal(avatar_hash(&changed) == avatar_hash(&dog),
                         hash_span(span_of(&other)) == hash_span(span_of(&sent)));
    }
    LIST_FREE(&sent);
    LIST_FREE(&other);
}

static bool arrives(Sheep sheep) {
    Bytes bytes = {0};
    Sheep read = {0};
    Wire writer = wire_writer(&bytes);
    sheep_wire(&writer, &sheep);
    Wire reader = wire_reader(span_of(&bytes));
    sheep_wire(&reader, &read);
    LIST_FREE(&bytes);
    return wire_done(&reader) && sheep_hash(&read) == sheep_hash(&sheep);
}

static void an_impossible_sheep_is_refused(void **state) {
    (void)state;
    assert_true(arrives(sheep_numbered(7)));
    const Sheep impossible[] = {{.x = -1},          {.y = 9000},      {.velocity_x = 99},
                                {.felt_y = -5},     {.fear = 2},      {.mark = 65000},
                                {.bolt_ticks = -1}, {.reactivity = 9}};
    for (size_t index = 0; index < COUNT_OF(impossible); index++)
        assert_false(arrives(impossible[index]));
}

static void no_float_of_a_sheep_may_be_wild_but_whole_numbers_may_be_large(void **state) {
    (void)state;
#define FIELD(type, name) _Generic((type)0, float : true, default : false),
    const bool is_float[] = {SHEEP_FIELDS(FIELD)};
#undef FIELD
    const float wild[] = {NAN, -NAN, INFINITY, WIRE_FLOAT_MAX + 1, -WIRE_FLOAT_MAX - 1};
    for (size_t field = 0; field < COUNT_OF(is_float); field++) {
        for (size_t i = 0; is_float[field] && i < COUNT_OF(wild); i++) {
            Sheep sheep = {0};
            memcpy((char *)&sheep + field * sizeof(float), &wild[i], sizeof(float));
            assert_false(arrives(sheep));
        }
    }
    assert_true(arrives((Sheep){.id = UINT32_MAX, .born = INT32_MAX, .bell_y = -WIRE_FLOAT_MAX}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_herd_keeps_whole_sheep_in_order_of_id),
        cmocka_unit_test(every_bit_of_a_sheep_is_in_its_hash),
        cmocka_unit_test(a_dogs_hash_covers_exactly_what_is_sent),
        cmocka_unit_test(an_impossible_sheep_is_refused),
        cmocka_unit_test(no_float_of_a_sheep_may_be_wild_but_whole_numbers_may_be_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "proto/base/wire.h"

#include "tests/support/damage.h"
#include "tests/support/seeded.h"

#include <math.h>

#define READER_OF(...)                                                                             \
    wire_reader((Span){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})

static void fields_are_little_endian_and_varints_lowest_first(void **state) {
    (void)state;
    float one = 1;
    Bytes bytes = {0};
    Wire out = wire_writer(&bytes);
    wire_u16(&out, &(uint16_t){0x0102});
    wire_u32(&out, &(uint32_t){0xfffffffe});
    wire_varint(&out, &(uint32_t){300});
    wire_f32(&out, &one);
    wire_text(&out, (char[8]){"Fly"}, 8);
    const uint8_t expected[] = {2, 1, 254, 255, 255, 255, 0xac, 2, 0, 0, 128, 63, 3, 'F', 'l', 'y'};
    assert_int_equal(bytes.count, sizeof expected);
    assert_memory_equal(bytes.items, expected, sizeof expected);
    LIST_FREE(&bytes);
}

static void lists_of_varints_round_trip_and_fail_when_cut(void **state) {
    (void)state;
    Rng rng = rng_announced(1);
    LIST(uint32_t) sent = {0}, got = {0};
    *LIST_PUSH(&sent) = UINT32_MAX;
    while (sent.count < 300)
        *LIST_PUSH(&sent) = rng_number(&rng);
    Bytes bytes = {0}, copy = {0};
    Wire out = wire_writer(&bytes);
    WIRE_LIST(&out, &sent, 300, wire_varint);
    for (size_t size = 0; size <= bytes.count; size++) {
        Wire in = wire_reader(damage_cut(&copy, span_of(&bytes), size));
        WIRE_LIST(&in, &got, 300, wire_varint);
        assert_int_equal(wire_done(&in), size == bytes.count);
    }
    assert_int_equal(got.count, sent.count);
    assert_memory_equal(got.items, sent.items, sent.count * sizeof *sent.items);
    LIST_FREE(&sent);
    LIST_FREE(&got);
    LIST_FREE(&bytes);
    LIST_FREE(&copy);
}

static void a_varint_beyond_32_bits_fails(void **state) {
    (void)state;
    Wire readers[] = {READER_OF(0xff, 0xff, 0xff, 0xff, 0x10),
                      READER_OF(0x80, 0x80, 0x80, 0x80, 0x80, 0)};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        uint32_t value = 1;
        wire_varint(&readers[i], &value);
        assert_true(readers[i].failed);
        assert_int_equal(value, 0);
    }
}

static void after_a_failure_every_field_reads_as_zero(void **state) {
    (void)state;
    Wire in = READER_OF(7, 7, 7);
    uint32_t word = 1;
    uint8_t byte = 1;
    wire_u32(&in, &word);
    wire_u8(&in, &byte);
    assert_int_equal(word | byte, 0);
    assert_false(wire_has_more(&in));
    assert_false(wire_done(&in));
}

static void bytes_left_over_are_not_done(void **state) {
    (void)state;
    Wire in = READER_OF(7, 7);
    wire_u8(&in, &(uint8_t){0});
    assert_true(wire_has_more(&in));
    assert_false(wire_done(&in));
}

static void wild_floats_fail(void **state) {
    (void)state;
    const float wild[] = {NAN, INFINITY, -INFINITY, 2 * WIRE_FLOAT_MAX, -2 * WIRE_FLOAT_MAX};
    for (size_t i = 0; i < COUNT_OF(wild); i++) {
        Wire in = wire_reader((Span){(const uint8_t *)&wild[i], sizeof *wild});
        float value = 1;
        wire_f32(&in, &value);
        assert_true(in.failed);
        assert_true(value == 0);
    }
}

static void a_count_cannot_pass_its_limit_or_the_bytes_left(void **state) {
    (void)state;
    Wire fair = READER_OF(2, 0, 0), over_limit = fair, over_bytes = READER_OF(3, 0, 0);
    assert_int_equal(wire_count(&fair, 0, 2), 2);
    assert_int_equal(wire_count(&over_limit, 0, 1), 0);
    assert_int_equal(wire_count(&over_bytes, 0, 100), 0);
    assert_true(!fair.failed && over_limit.failed && over_bytes.failed);
}

static void text_must_fit_and_hold_no_terminator(void **state) {
    (void)state;
    Wire fits = READER_OF(3, 'M', 'e', 'g'), too_long = READER_OF(4, 'M', 'o', 's', 's');
    Wire split = READER_OF(3, 'a', 0, 'b');
    char text[4];
    wire_text(&fits, text, sizeof text);
    assert_string_equal(text, "Meg");
    wire_text(&too_long, text, sizeof text);
    assert_string_equal(text, "");
    wire_text(&split, text, sizeof text);
    assert_true(wire_done(&fits) && too_long.failed && split.failed);
}

static void a_choice_outside_its_enum_fails(void **state) {
    (void)state;
    Wire in = READER_OF(2, 3), flag = READER_OF(2);
    assert_int_equal(wire_choice(&in, 0, 3), 2);
    assert_false(in.failed);
    assert_int_equal(wire_choice(&in, 0, 3), 0);
    wire_bool(&flag, &(bool){false});
    assert_true(in.failed && flag.failed);
}

static void a_drained_list_keeps_its_room_until_a_burst_is_over(void **state) {
    (void)state;
    const struct {
        size_t filling;
        bool keeps_room;
    } ticks[] = {{1000, true}, {0, true}, {1 << 20, true}, {1 << 19, true}, {1000, false}};
    Bytes bytes = {0};
    for (size_t i = 0; i < COUNT_OF(ticks); i++) {
        LIST_RESIZE(&bytes, ticks[i].filling);
        LIST_DRAIN(&bytes);
        assert_int_equal(bytes.count, 0);
        assert_int_equal(bytes.capacity > 0, ticks[i].keeps_room);
    }
    LIST_FREE(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_are_little_endian_and_varints_lowest_first),
        cmocka_unit_test(lists_of_varints_round_trip_and_fail_when_cut),
        cmocka_unit_test(a_varint_beyond_32_bits_fails),
        cmocka_unit_test(after_a_failure_every_field_reads_as_zero),
        cmocka_unit_test(bytes_left_over_are_not_done),
        cmocka_unit_test(wild_floats_fail),
        cmocka_unit_test(a_count_cannot_pass_its_limit_or_the_bytes_left),
        cmocka_unit_test(text_must_fit_and_hold_no_terminator),
        cmocka_unit_test(a_choice_outside_its_enum_fails),
        cmocka_unit_test(a_drained_list_keeps_its_room_until_a_burst_is_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A gateway's table of every seat's name. */
#include "gateway/cache/name_table.h"
#include "proto/base/hash.h"
#include "tests/support/seeded.h"

enum { SEATS = 40 };

static void each_seat_has_its_latest_name_in_bounded_room(void **state) {
    (void)state;
    Rng rng = rng_for(1, 0, 0);
    NameTable table = {0};
    SeatName latest[SEATS + 2] = {0};
    for (unsigned turn = 0; turn < 2000; turn++) {
        SeatName name = {.seat = (Seat)(1 + rng_below(&rng, SEATS)),
                         .tenancy = (uint8_t)turn,
                         .kind = rng_below(&rng, KIND_COUNT)};
        memset(name.name, (int)('a' + turn % 26), rng_below(&rng, NAME_CAPACITY));
        name_table_put(&table, &name);
        latest[name.seat] = name;
        size_t in_use = 0;
        for (size_t seat = 0; seat < COUNT_OF(latest); seat++) {
            SeatName found = name_table_find(&table, (Seat)seat);
            assert_int_equal(found.seat, latest[seat].seat);
            assert_int_equal(found.tenancy, latest[seat].tenancy);
            assert_int_equal(found.kind, latest[seat].kind);
            assert_string_equal(found.name, latest[seat].name);
            in_use += found.seat ? strlen(found.name) + 3 : 0;
        }
        assert_in_range(table.records.count, in_use, 2 * in_use);
    }
    name_table_free(&table);
    assert_int_equal(name_table_find(&table, 1).seat, SEAT_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_seat_has_its_latest_name_in_bounded_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

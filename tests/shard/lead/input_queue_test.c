/* The lead's queue of each seat's inputs, with no cluster round it. */
#include "shard/lead/seats/input_queue.h"
#include "tests/support/seeded.h"

enum { GATEWAY = 7 };

typedef struct {
    Ledger ledger;
    Frame frame;
    SeatTable table;
} Rig;

static int set_up(void **state) {
    Rig *rig = *state = NEW(Rig, 1);
    rig->table = (SeatTable){.ledger = &rig->ledger, .frame = &rig->frame};
    seat_queues_restart(&rig->table.queues, 1, GATEWAY, 0);
    seat_queues_restart(&rig->table.queues, 900, GATEWAY, 0);
    return 0;
}

static int tear_down(void **state) {
    Rig *rig = *state;
    seat_table_free(&rig->table);
    frame_free(&rig->frame);
    free(rig);
    return 0;
}

/* Each input's aim is its number and its seat. */
static void send_runs(Rig *rig, const SeatRun *runs, size_t count) {
    SeatRequests *requests = &rig->table.requests;
    requests->runs.count = requests->inputs.count = 0;
    for (const SeatRun *run = runs; run < runs + count; run++) {
        *LIST_PUSH(&requests->runs) = *run;
        for (uint32_t i = 0; i < run->count; i++)
            *LIST_PUSH(&requests->inputs) =
                (Input){.aim_x = (int16_t)(run->first + i), .aim_y = (int16_t)run->seat};
    }
    input_queue_add(&rig->table, GATEWAY, 0);
}

static void expect_each_in_order(Rig *rig, int of_first, int of_other) {
    int taken[2] = {0};
    for (int tick = 0; tick < 2 * INPUTS_UNACKED_MAX; tick++) {
        frame_clear(&rig->frame);
        input_queue_take(&rig->table);
        LIST_EACH (step, &rig->frame.steps) {
            assert_int_equal(step->input.aim_y, step->seat);
            assert_int_equal(step->input.aim_x, ++taken[step->seat != 1]);
        }
    }
    assert_int_equal(taken[0], of_first);
    assert_int_equal(taken[1], of_other);
}

static void inputs_come_out_once_and_in_order_however_runs_overlap(void **state) {
    const SeatRun runs[] = {{900, 2, 1}, {1, 3, 1},  {1, 2, 1},
                            {900, 0, 3}, {1, 14, 2}, {900, 3, 2}};
    send_runs(*state, runs, COUNT_OF(runs));
    expect_each_in_order(*state, INPUTS_UNACKED_MAX, 4);
}

static void a_run_that_leaves_a_hole_overflows_or_is_a_strangers_is_ignored(void **state) {
    const SeatRun runs[] = {{1, 2, 0},  {1, 1, 2}, {5, 2, 1},  {1, 2, 1},
                            {1, 14, 3}, {1, 1, 4}, {900, 1, 1}};
    send_runs(*state, runs, COUNT_OF(runs));
    expect_each_in_order(*state, 2, 1);
}

static void a_seat_that_changes_gateway_loses_its_inputs_and_disturbs_no_other(void **state) {
    Rig *rig = *state;
    const SeatRun runs[] = {{1, 5, 1}, {900, 6, 1}, {901, 1, 1}};
    send_runs(rig, runs, COUNT_OF(runs));
    seat_queues_restart(&rig->table.queues, 1, GATEWAY + 1, 0);
    seat_queues_restart(&rig->table.queues, 2, GATEWAY + GATEWAYS_MAX, 0);
    const SeatRun later[] = {{1, 1, 1}, {2, 1, 1}, {900, 1, 7}};
    send_runs(rig, later, COUNT_OF(later));
    expect_each_in_order(rig, 0, 7);
}

static void a_message_is_malformed_unless_its_runs_add_up_to_its_inputs(void **state) {
    Rig *rig = *state;
    send_runs(rig, &(SeatRun){1, 2, 1}, 1);
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    seat_requests_wire(&wire, &rig->table.requests);
    enum { COUNT_AT = 3 + sizeof(Seat) }; /* after three lists' counts */
    assert_int_equal(bytes.items[COUNT_AT], 2);
    for (int count = 0; count <= INPUTS_UNACKED_MAX + 1; count++) {
        bytes.items[COUNT_AT] = (uint8_t)count;
        wire = wire_reader(span_of(&bytes));
        seat_requests_wire(&wire, &rig->table.requests);
        assert_int_equal(wire_done(&wire), count == 2);
    }
    LIST_FREE(&bytes);
}

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(inputs_come_out_once_and_in_order_however_runs_overlap),
        RIG_TEST(a_run_that_leaves_a_hole_overflows_or_is_a_strangers_is_ignored),
        RIG_TEST(a_seat_that_changes_gateway_loses_its_inputs_and_disturbs_no_other),
        RIG_TEST(a_message_is_malformed_unless_its_runs_add_up_to_its_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

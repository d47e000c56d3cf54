/* tests/fixtures/assisted-3.checkpoint and assisted-2.journal were saved from one day, in which two
 * players used the autopilot, one of them left, and the host scheduled a day and paused. */
#include "shard/storage/checkpoint_file.h"
#include "shard/storage/journal_file.h"
#include "tests/support/fixture.h"
#include "tests/support/seeded.h"

enum { SCHEDULED_UNIX_S = 1800000000 };

static Bytes read_fixture(const char *name, uint8_t format) {
    Path path = fixture_path(name);
    Bytes file = file_read(&path);
    assert_int_equal(file.items[FILE_MAGIC_SIZE], format);
    return file;
}

static void a_checkpoint_keeps_assisted_scores_and_its_schedule(void **state) {
    (void)state;
    Bytes file = read_fixture("assisted-3.checkpoint", 3);
    Setup setup = {0};
    Checkpoint checkpoint = {0};
    assert_int_equal(checkpoint_read(span_of(&file), &setup, &checkpoint), READ_WHOLE);
    Ledger ledger = {.game = setup.game.id};
    Wire wire = wire_reader(span_of(&checkpoint.ledger));
    ledger_wire(&wire, &ledger);
    Schedule schedule = ledger.plan.schedule;
    assert_true(schedule.unix_s == SCHEDULED_UNIX_S && schedule.then_hold);
    assert_int_equal(schedule.ticks, 600 * TICKS_PER_S);
    assert_true(ledger.departed.count == 1 && ledger.departed.items[0].assisted);
    unsigned assisted = 0;
    LIST_EACH (entry, &ledger.seats)
        assisted += entry->assisted;
    assert_int_equal(assisted, 1);

    /* An older release would call it damaged if it claimed a format that lacks these. */
    checkpoint_write(&file, &setup, &checkpoint);
    assert_int_equal(file.items[FILE_MAGIC_SIZE], CHECKPOINT_FORMAT);
    ledger_free(&ledger);
    world_free(&setup.world);
    checkpoint_free(&checkpoint);
    LIST_FREE(&file);
}

static void a_journal_keeps_the_autopilot_a_schedule_and_a_pause(void **state) {
    (void)state;
    Bytes file = read_fixture("assisted-2.journal", 2);
    JournalReader reader = journal_open(span_of(&file));
    bool assisted = false, scheduled = false, paused = false;
    for (JournalEntry entry; journal_next(&reader, &entry);) {
        if (!entry.is_frame)
            continue;
        Frame frame = {0};
        Wire wire = wire_reader(entry.frame);
        frame_wire(&wire, &frame);
        LIST_EACH (step, &frame.steps)
            assisted |= (step->input.buttons & BUTTON_AUTOPILOT) != 0;
        scheduled |= frame.has_plan && frame.plan.schedule.unix_s == SCHEDULED_UNIX_S;
        paused |= frame.paused;
        frame_free(&frame);
    }
    assert_int_equal(reader.outcome, READ_WHOLE);
    assert_true(assisted && scheduled && paused);
    LIST_FREE(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_checkpoint_keeps_assisted_scores_and_its_schedule),
        cmocka_unit_test(a_journal_keeps_the_autopilot_a_schedule_and_a_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

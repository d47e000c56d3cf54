#include "loadtest/bench/replay.h"
#include "tests/support/faults/expect.h"

#include <stdio.h>

/* A lead, and a gateway whose house dogs bring sheep home. */
static Simulator *start_valley(void) {
    Simulator *sim = sim_create(seed_announced(1));
    sim->lead.house_dogs = 6;
    sim_start(sim, LEAD_HOST);
    sim_start(sim, FIRST_GATEWAY);
    return sim;
}

static Ledger *ledger_of(const Simulator *sim) {
    return lead_ledger(sim_lead(sim));
}

/* Returns the tick of its last frame. */
static Tick kill_lead(Simulator *sim) {
    Tick tick = ledger_of(sim)->tick;
    sim_kill(sim, LEAD_HOST);
    return tick;
}

/* The tick that a lead would go on from. */
static Tick recover(Simulator *sim, size_t *notes) {
    Recovery recovery;
    assert_true(recovery_open(&recovery, fake_disk_storage_reader(&sim->disk)) &&
                recovery_load_latest(&recovery));
    assert_true(recovery.found);
    Tick head = replay_buffer_head(&recovery.replay);
    *notes = recovery.notes.effects.count;
    recovery_free(&recovery);
    return head;
}

static ReplayResult stop_and_replay(Simulator *sim) {
    sim_drain(sim, LEAD_HOST);
    EXPECT_SOON(sim, !sim_lead(sim));
    Recovery recovery;
    ReplayResult replay = {0};
    assert_true(recovery_open(&recovery, fake_disk_storage_reader(&sim->disk)) &&
                replay_run(&recovery, 2, &replay));
    recovery_free(&recovery);
    assert_true(replay.checked > 0);
    assert_int_equal(replay.mismatches, 0);
    return replay;
}

static uint32_t total_of(const Scores *scores) {
    uint32_t total = 0;
    LIST_EACH (score, scores)
        total += score->score;
    return total;
}

static uint32_t scored_today(const Simulator *sim) {
    Scores scores = {0};
    ledger_scores(ledger_of(sim), &scores);
    uint32_t total = total_of(&scores);
    LIST_FREE(&scores);
    return total;
}

static void a_journal_torn_anywhere_gives_every_whole_frame(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    run_to(sim, 20);
    Tick last = kill_lead(sim);
    Bytes *journal = &fake_disk_newest(&sim->disk, FILE_JOURNAL, 0)->bytes;
    size_t size = journal->count, notes;
    assert_int_equal(recover(sim, &notes), last);

    Tick before = last, steps = 0;
    for (size_t length = size; length-- > 0;) {
        journal->count = length;
        Tick head = recover(sim, &notes);
        assert_in_range(before - head, 0, 1);
        assert_true(notes > 0 || head == before); /* a frame that was cut into is mentioned */
        steps += before - head;
        before = head;

        /* A power cut may leave zeros instead. Where the bytes were zeros, nothing is lost. */
        journal->count = size;
        journal->items[length] = 0;
        assert_in_range(recover(sim, &notes), head, head + 1);
    }
    assert_int_equal(steps, last - 1); /* dawn's checkpoint holds the first */
    sim_destroy(sim);
}

static void damage_anywhere_in_a_journal_is_reported(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    run_to(sim, 20);
    kill_lead(sim);
    Bytes *journal = &fake_disk_newest(&sim->disk, FILE_JOURNAL, 0)->bytes;
    size_t notes;
    recover(sim, &notes);
    assert_int_equal(notes, 0);
    for (size_t place = 0; place < journal->count; place++) {
        journal->items[place] ^= 0x40;
        recover(sim, &notes);
        assert_int_equal(notes, 1);
        journal->items[place] ^= 0x40;
    }
    for (size_t place = journal->count; place-- > 0;) {
        bool changes = journal->items[place] != 0;
        journal->items[place] = 0;
        recover(sim, &notes);
        assert_true(notes == 1 || !changes);
    }
    sim_destroy(sim);
}

static void a_missing_frame_journal_or_checkpoint_is_reported(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    run_to(sim, 20);
    kill_lead(sim);
    FakeFile *journal = fake_disk_newest(&sim->disk, FILE_JOURNAL, 0);
    Bytes holed = {0};
    journal_write_header(&holed);
    JournalReader reader = journal_open(span_of(&journal->bytes));
    for (JournalEntry entry; journal_next(&reader, &entry);) {
        if (entry.is_frame && entry.tick != 10)
            journal_write_frame(&holed, entry.frame);
    }
    SWAP(journal->bytes, holed);
    LIST_FREE(&holed);
    size_t notes;
    assert_int_equal(recover(sim, &notes), 9);
    assert_int_equal(notes, 1);

    journal->name[0] = 'x';
    sim_start(sim, LEAD_HOST);
    run_to(sim, 20);
    assert_true(sim_logged(sim, "no journal reaches the checkpoint at tick 1;"));

    kill_lead(sim);
    for (FakeFile *file; (file = fake_disk_newest(&sim->disk, FILE_CHECKPOINT, 0));)
        file->name[0] = 'x';
    sim_start(sim, LEAD_HOST);
    run_to(sim, 10);
    assert_true(sim_logged(sim, "no checkpoint is whole"));
    sim_destroy(sim);
}

static void a_damaged_checkpoint_is_set_aside_and_nothing_is_lost(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    run_to(sim, 200);
    Tick last = kill_lead(sim);
    FakeFile *newest = fake_disk_newest(&sim->disk, FILE_CHECKPOINT, 0);
    for (size_t place = 0, notes; place < newest->bytes.count; place += 1 + place / 16) {
        newest->bytes.items[place] ^= 4;
        assert_int_equal(recover(sim, &notes), last);
        assert_int_equal(notes, 2);
        newest->bytes.items[place] ^= 4;
    }

    newest->bytes.count /= 2;
    uint64_t remains = hash_span(span_of(&newest->bytes));
    char name[2 * FILE_NAME_CAPACITY];
    (void)snprintf(name, sizeof name, "%s.damaged", newest->name);
    sim_start(sim, LEAD_HOST);
    run_to(sim, last + 300);
    assert_true(sim_logged(sim, name));
    assert_int_equal(hash_span(span_of(&fake_disk_file(&sim->disk, name)->bytes)), remains);
    assert_int_equal(stop_and_replay(sim).gaps, 0);
    sim_destroy(sim);
}

static void with_no_whole_checkpoint_a_new_valley_starts_and_says_so(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    run_to(sim, sim->lead.day_ticks + 30);
    kill_lead(sim);
    for (unsigned age = 0; fake_disk_newest(&sim->disk, FILE_CHECKPOINT, age); age++)
        fake_disk_newest(&sim->disk, FILE_CHECKPOINT, age)->bytes.count--;
    sim_start(sim, LEAD_HOST);
    run_to(sim, 10);
    assert_true(sim_logged(sim, "no checkpoint is whole"));
    assert_int_equal(sim->disk.days.count, 1);
    assert_int_equal(sim_status(sim)->day, 2);
    sim_destroy(sim);
}

static void mark_as_newer(FakeFile *file) {
    uint16_t versions[] = {file->bytes.items[FILE_MAGIC_SIZE] + 1, RULES_VERSION};
    uint32_t check = (uint32_t)hash_add(versions[0], (uint64_t)versions[1] << 16);
    memcpy(file->bytes.items + 8, versions, sizeof versions);
    memcpy(file->bytes.items + 12, &check, sizeof check);
}

static void a_newer_format_is_refused_by_name_and_left_alone(void **state) {
    (void)state;
    for (FileKind kind = FILE_JOURNAL; kind <= FILE_CHECKPOINT; kind++) {
        Simulator *sim = start_valley();
        run_to(sim, 20);
        kill_lead(sim);
        FakeFile *file = fake_disk_newest(&sim->disk, kind, 0);
        mark_as_newer(file);
        uint64_t bytes = fake_disk_bytes(&sim->disk);
        sim_start(sim, LEAD_HOST);
        assert_null(sim_lead(sim));
        assert_non_null(strstr(sim->failure, "a newer version"));
        assert_non_null(strstr(sim->failure, file->name));
        assert_int_equal(fake_disk_bytes(&sim->disk), bytes);
        sim_destroy(sim);
    }
}

static void the_cap_holds_and_what_is_kept_still_replays(void **state) {
    (void)state;
    enum { CAP_BYTES = 64000, TICKS = 1500 };
    Simulator *sim = sim_create(seed_announced(1));
    sim->lead.house_dogs = 6;
    sim->lead.day_ticks = 150;
    sim->lead.data_cap_bytes = CAP_BYTES;
    sim_start(sim, LEAD_HOST);
    sim_start(sim, FIRST_GATEWAY);
    uint64_t most = 0;
    while (sim_status(sim)->tick < TICKS && !sim->failure[0]) {
        sim_advance(sim, MILLISECONDS(5));
        most = MAX(most, fake_disk_bytes(&sim->disk));
    }
    assert_in_range(most, CAP_BYTES / 2, CAP_BYTES);
    assert_true(sim_logged(sim, "its oldest journals will be removed"));
    assert_false(sim_logged(sim, "raise --data-cap"));
    ReplayResult replay = stop_and_replay(sim);
    assert_in_range(replay.first, 1, TICKS - 120);
    assert_int_equal(replay.gaps, 0);
    assert_int_equal(sim->disk.days.count, TICKS / 150);
    sim_destroy(sim);
}

static void a_cap_too_small_for_two_checkpoints_is_passed_with_a_warning(void **state) {
    (void)state;
    Simulator *sim = sim_create(seed_announced(1));
    sim->lead.data_cap_bytes = 4000;
    sim_start(sim, LEAD_HOST);
    run_to(sim, 400);
    assert_true(sim_logged(sim, "raise --data-cap"));
    assert_non_null(fake_disk_newest(&sim->disk, FILE_CHECKPOINT, 1));
    sim_destroy(sim);
}

static void play_goes_on_with_a_full_disk_and_is_saved_when_there_is_room(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    run_to(sim, 100);
    sim->disk.full_until = NEVER;
    run_to(sim, sim->lead.day_ticks + 100);
    assert_false(sim_status(sim)->saving);
    assert_true(sim_status(sim)->ticks_per_s > TICKS_PER_S - 1);
    assert_true(sim_logged(sim, "NOT BEING SAVED: " DISK_FULL));
    assert_int_equal(sim->disk.days.count, 0);

    sim->disk.full_until = 0;
    EXPECT_SOON(sim, sim_status(sim)->saving);
    assert_true(sim_logged(sim, "saved again"));
    assert_int_equal(sim->disk.days.count, 1);
    Tick last = kill_lead(sim);
    assert_int_equal(recover(sim, &(size_t){0}), last);
    sim_start(sim, LEAD_HOST);
    run_to(sim, last + 10);
    assert_int_equal(stop_and_replay(sim).gaps, 1);
    sim_destroy(sim);
}

/* On the made-up clock, not a tick may be lost. */
static void expect_full_pace(Simulator *sim, unsigned seconds) {
    Tick from = sim_status(sim)->tick;
    sim_advance(sim, SECONDS(seconds));
    assert_true(sim_status(sim)->tick + 1 >= from + seconds * TICKS_PER_S);
}

static ReplayResult ride_out_a_stall(Simulator *sim) {
    run_to(sim, 100);
    sim->disk.stalled_until = NEVER;
    sim_advance(sim, MILLISECONDS(APPEND_WAIT_MS + 50));
    assert_false(sim_status(sim)->saving);
    assert_true(sim_logged(sim, "NOT BEING SAVED: the disk is not keeping up"));
    expect_full_pace(sim, 45);
    assert_true(sim_logged(sim, "NOT BEING SAVED: the disk has not answered for"));
    assert_in_range(sim->disk.jobs.count, 1, 4);
    if (sim->disk.append_bytes_max)
        assert_in_range(sim->disk.append_bytes, 1, 2 * sim->disk.append_bytes_max);

    sim->disk.stalled_until = 0;
    EXPECT_SOON(sim, sim_status(sim)->saving);
    assert_int_equal(sim->disk.days.count, sim_status(sim)->day - 1);
    return stop_and_replay(sim);
}

static void a_stalled_disk_is_left_behind_loudly_and_then_catches_up(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    assert_int_equal(ride_out_a_stall(sim).gaps, 0);
    sim_destroy(sim);
}

static void a_stall_that_fills_the_queue_leaves_a_gap(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    sim->disk.append_bytes_max = 4000;
    assert_int_equal(ride_out_a_stall(sim).gaps, 1);
    sim_destroy(sim);
}

static void a_sync_that_hangs_is_reported_and_does_not_hold_up_a_stop(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    run_to(sim, 100);
    sim->disk.syncs_stalled_until = NEVER;
    expect_full_pace(sim, DISK_STALL_S + 1);
    assert_false(sim_status(sim)->saving);
    assert_true(sim_logged(sim, "NOT BEING SAVED: the disk has not answered for 3 s"));
    sim_drain(sim, LEAD_HOST);
    EXPECT_SOON(sim, !sim_lead(sim));
    assert_true(sim_logged(sim, "stopping with the valley not saved"));
    sim_destroy(sim);
}

static void a_new_run_opens_though_its_first_save_hangs(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    sim->disk.stalled_until = NEVER;
    run_to(sim, 100);
    assert_false(sim_status(sim)->saving);
    sim->disk.stalled_until = 0;
    EXPECT_SOON(sim, sim_status(sim)->saving);
    Tick last = kill_lead(sim);
    assert_int_equal(recover(sim, &(size_t){0}), last);
    sim_destroy(sim);
}

static void a_frozen_lead_does_not_blame_the_disk(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    run_to(sim, 100);
    EXPECT_SOON(sim, sim->disk.jobs.count > 0);
    sim_freeze(sim, LEAD_HOST, SECONDS(DISK_STALL_S + 1));
    sim->disk.syncs_stalled_until = sim_now(sim) + SECONDS(DISK_STALL_S + 2);
    run_to(sim, 200);
    assert_false(sim_logged(sim, "NOT BEING SAVED"));
    sim_destroy(sim);
}

static void a_power_cut_soon_after_a_restart_loses_at_most_a_second(void **state) {
    (void)state;
    for (Tick tick = 20; tick < 40; tick += 2) {
        Simulator *sim = start_valley();
        run_to(sim, tick);
        kill_lead(sim);
        sim_start(sim, LEAD_HOST);
        run_to(sim, tick + 2 * TICKS_PER_S);
        Tick last = kill_lead(sim);
        fake_disk_lose_power(&sim->disk);
        assert_in_range(recover(sim, &(size_t){0}), last - TICKS_PER_S, last);
        sim_destroy(sim);
    }
}

static void a_changed_seed_ends_the_day_and_keeps_its_scores(void **state) {
    (void)state;
    Simulator *sim = start_valley();
    EXPECT_SOON(sim, sim_status(sim)->day == 2 && scored_today(sim) > 0);
    sim_drain(sim, LEAD_HOST);
    uint32_t scored = 0;
    for (; sim_lead(sim); sim_advance(sim, 100))
        scored = scored_today(sim);

    /* However soon it is killed, and however often, the day counts once. */
    sim->lead.seed++;
    for (Micros life = 0; life < MILLISECONDS(60); life += MILLISECONDS(4)) {
        sim_start(sim, LEAD_HOST);
        sim_advance(sim, life);
        kill_lead(sim);
    }
    sim_start(sim, LEAD_HOST);
    run_to(sim, 10);
    assert_true(sim_logged(sim, "day 2 ends here"));
    assert_int_equal(sim_status(sim)->day, 3);
    assert_int_equal(sim->disk.days.count, 2);
    assert_int_equal(total_of(&sim->disk.days.items[1].scores), scored);
    Tick tick = sim_status(sim)->tick; /* each short life has added a few */
    assert_in_range(tick, 10, 15 * 2);
    assert_in_range(stop_and_replay(sim).last, tick, tick + TICKS_PER_SNAPSHOT);
    sim_destroy(sim);
}

static void play_frame(Ledger *ledger, Seat leaver, Join *join) {
    Frame frame = {.tick = ledger->tick + 1,
                   .leaves = {&leaver, leaver != SEAT_NONE, 1},
                   .joins = {join, join != NULL, 1}};
    ledger_apply(ledger, &frame);

    /* Through a checkpoint, as a restart would take it. */
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    ledger_wire(&wire, ledger);
    ledger_free(ledger);
    wire = wire_reader(span_of(&bytes));
    ledger_wire(&wire, ledger);
    assert_true(wire_done(&wire));
    LIST_FREE(&bytes);
}

static void a_leavers_score_is_kept_and_given_back(void **state) {
    (void)state;
    Ledger ledger = {0};
    Scores scores = {0};
    play_frame(&ledger, SEAT_NONE, &(Join){.seat = 1, .identity = {{7}}, .name = "Meg"});
    ledger_add_score(&ledger, 1, 1);
    ledger_add_score(&ledger, 1, 1);
    play_frame(&ledger, 1, NULL);
    play_frame(&ledger, SEAT_NONE, &(Join){.seat = 1, .identity = {{8}}, .name = "Meg"});
    assert_int_equal(ledger.seats.items[1].score, 0);
    ledger_scores(&ledger, &scores);
    assert_int_equal(total_of(&scores), 2);

    play_frame(&ledger, SEAT_NONE, &(Join){.seat = 2, .identity = {{7}}, .name = "Peg"});
    assert_int_equal(ledger.seats.items[2].score, 2);
    ledger_scores(&ledger, &scores);
    assert_int_equal(scores.count, 1);
    assert_int_equal(scores.items[0].score, 2);
    assert_int_equal(scores.items[0].player.bytes[0], 7);
    LIST_FREE(&scores);
    ledger_free(&ledger);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_journal_torn_anywhere_gives_every_whole_frame),
        cmocka_unit_test(damage_anywhere_in_a_journal_is_reported),
        cmocka_unit_test(a_missing_frame_journal_or_checkpoint_is_reported),
        cmocka_unit_test(a_stalled_disk_is_left_behind_loudly_and_then_catches_up),
        cmocka_unit_test(a_stall_that_fills_the_queue_leaves_a_gap),
        cmocka_unit_test(a_sync_that_hangs_is_reported_and_does_not_hold_up_a_stop),
        cmocka_unit_test(a_new_run_opens_though_its_first_save_hangs),
        cmocka_unit_test(a_frozen_lead_does_not_blame_the_disk),
        cmocka_unit_test(a_damaged_checkpoint_is_set_aside_and_nothing_is_lost),
        cmocka_unit_test(with_no_whole_checkpoint_a_new_valley_starts_and_says_so),
        cmocka_unit_test(a_newer_format_is_refused_by_name_and_left_alone),
        cmocka_unit_test(the_cap_holds_and_what_is_kept_still_replays),
        cmocka_unit_test(a_cap_too_small_for_two_checkpoints_is_passed_with_a_warning),
        cmocka_unit_test(play_goes_on_with_a_full_disk_and_is_saved_when_there_is_room),
        cmocka_unit_test(a_power_cut_soon_after_a_restart_loses_at_most_a_second),
        cmocka_unit_test(a_changed_seed_ends_the_day_and_keeps_its_scores),
        cmocka_unit_test(a_leavers_score_is_kept_and_given_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

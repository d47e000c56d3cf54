/* Who may lead, case by case, on the simulator. tests/faults/standby_test.c mixes the faults. */
#include "common/client/client.h"
#include "shard/disk_io/held_answers.h"
#include "shard/lead/lead_state.h"
#include "tests/support/faults/expect.h"
#include "tests/support/fixture.h"

enum { A, B };

static Candidate *candidate_at(const Simulator *sim, unsigned host) {
    return sim->processes[host].node->candidate;
}

static bool plays(const Simulator *sim, unsigned host) {
    return sim->lead_host == host && sim_lead(sim) && !sim_status(sim)->paused;
}

static bool is_paired(const Simulator *sim) {
    const Node *standby = sim->processes[!sim->lead_host].node;
    return standby && candidate_in_sync(standby->candidate) && sim_status(sim)->standbys[0].in_sync;
}

static Simulator *start_both(Simulator *sim) {
    sim->candidates = 2;
    sim_start(sim, A);
    sim_start(sim, FIRST_GATEWAY);
    EXPECT_SOON(sim, plays(sim, A));
    sim_start(sim, B);
    EXPECT_SOON(sim, is_paired(sim));
    return sim;
}

static Simulator *start_pair(void) {
    return start_both(sim_create(seed_announced(1)));
}

static void expect_no_lead(Simulator *sim, unsigned host, const char *why) {
    sim_advance(sim, SECONDS(10));
    assert_null(sim->processes[host].node->lead);
    assert_non_null(strstr(candidate_at(sim, host)->waiting, why));
    assert_true(sim_logged(sim, why));
}

static void cut_record(Simulator *sim, Micros until) {
    sim->record.cut_until[A] = sim->record.cut_until[B] = until;
}

static void an_empty_directory_waits_for_the_good_one(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    Tick tick = sim_status(sim)->tick;
    sim_kill(sim, B);
    sim_kill(sim, A);
    fake_disk_copy(sim_disk(sim, B), &(FakeDisk){0});
    sim_start(sim, B);
    expect_no_lead(sim, B, "empty or stale");
    sim_start(sim, A);
    EXPECT_SOON(sim, plays(sim, A) && is_paired(sim));
    assert_true(sim_status(sim)->tick > tick);
    sim_destroy(sim);
}

static void a_copy_taken_during_play_is_stale_too(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    FakeDisk copy = {0};
    fake_disk_copy(&copy, sim_disk(sim, A));
    sim_advance(sim, SECONDS(20));
    sim_kill(sim, B);
    sim_kill(sim, A);
    fake_disk_copy(sim_disk(sim, A), &copy);
    sim_start(sim, A);
    expect_no_lead(sim, A, "empty or stale");
    sim_start(sim, B);
    EXPECT_SOON(sim, plays(sim, B) && is_paired(sim));
    fake_disk_free(&copy);
    sim_destroy(sim);
}

static void a_copy_of_a_running_leads_directory_stands_by(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    sim_kill(sim, B);
    fake_disk_copy(sim_disk(sim, B), sim_disk(sim, A));
    sim_advance(sim, SECONDS(1));
    sim_start(sim, B);
    EXPECT_SOON(sim, is_paired(sim));
    assert_int_equal(sim_status(sim)->term, 1);
    sim_destroy(sim);
}

/* Leaves a lone lead's valley in A's directory, and returns its last tick. */
static Tick play_alone(Simulator *sim) {
    sim->candidates = 0;
    sim_start(sim, A);
    sim_advance(sim, SECONDS(3));
    Tick tick = sim_status(sim)->tick;
    assert_int_equal(sim_status(sim)->term, 0);
    sim_kill(sim, A);
    sim->candidates = 2;
    return tick;
}

static void a_lone_leads_directory_becomes_the_first_lead(void **state) {
    (void)state;
    Simulator *sim = sim_create(seed_announced(1));
    Tick tick = play_alone(sim);
    sim_start(sim, B);
    sim_advance(sim, SECONDS(1));
    sim_start(sim, A);
    EXPECT_SOON(sim, plays(sim, A));
    assert_true(replay_buffer_head(&sim_lead(sim)->replay) > tick);
    EXPECT_SOON(sim, is_paired(sim));
    sim_destroy(sim);
}

static void a_valley_that_comes_late_is_not_overwritten(void **state) {
    (void)state;
    Simulator *sim = sim_create(seed_announced(1));
    Tick tick = play_alone(sim);
    uint64_t bytes = fake_disk_bytes(&sim->disk);
    sim_start(sim, B);
    EXPECT_SOON(sim, plays(sim, B));
    sim_start(sim, A);
    expect_no_lead(sim, A, "is not the record's");
    assert_int_equal(fake_disk_bytes(&sim->disk), bytes);

    assert_null(candidate_go_alone(candidate_at(sim, A)));
    sim->lead_host = A;
    assert_in_range(replay_buffer_head(&sim_lead(sim)->replay), tick, tick + 1);
    EXPECT_SOON(sim, plays(sim, A) && sim_logged(sim, "has taken over in term 2"));
    sim_destroy(sim);
}

static void play_pauses_only_when_both_record_and_standby_are_lost(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    cut_record(sim, NEVER);
    Tick tick = sim_status(sim)->tick;
    sim_advance(sim, SECONDS(5));
    assert_true(sim_status(sim)->tick >= tick + 5 * TICKS_PER_S - 2);
    assert_string_equal(status_hint(sim_status(sim)).kind, "record_unreachable");
    assert_non_null(candidate_go_alone(candidate_at(sim, A)));
    assert_non_null(candidate_go_alone(candidate_at(sim, B)));

    assert_true(sim_cut(sim, A, B, MILLISECONDS(10))); /* the standby comes back by itself */
    sim_advance(sim, SECONDS(2));
    assert_true(plays(sim, A) && is_paired(sim));

    sim_kill(sim, B);
    sim_advance(sim, SECONDS(2));
    assert_true(sim_status(sim)->paused);
    assert_string_equal(status_hint(sim_status(sim)).kind, "awaiting_standby");
    assert_null(candidate_go_alone(candidate_at(sim, A)));
    EXPECT_SOON(sim, plays(sim, A));

    cut_record(sim, 0);
    sim_advance(sim, SECONDS(2));
    sim_kill(sim, A);
    sim_start(sim, B);
    expect_no_lead(sim, B, "empty or stale");
    sim_destroy(sim);
}

static void a_lead_that_hears_nothing_leaves_its_standby_free_to_take_over(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    Micros answered_at = candidate_at(sim, A)->answered_at;
    EXPECT_SOON(sim, candidate_at(sim, A)->answered_at > answered_at); /* so no read is due */
    sim->record.cut_one_way = true;
    sim->record.cut_until[A] = NEVER;
    sim_block(sim, B, A, SECONDS(600));
    sim_advance(sim, 2 * STANDBY_SILENCE); /* its marks get through until its window fills */
    sim_block(sim, A, B, SECONDS(600));
    EXPECT_SOON(sim, plays(sim, B));
    sim_destroy(sim);
}

static void a_handover_waits_for_a_swap_that_may_drop_the_standby(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    Candidate *lead = candidate_at(sim, A);
    sim_block(sim, B, A, STANDBY_SILENCE + MILLISECONDS(100));
    while (!lead->unsettled || sim->record.requests.count == 0)
        sim_advance(sim, 1);
    sim->record.requests.items[0].lands_at = sim_now(sim) + MILLISECONDS(600);
    sim_advance(sim, MILLISECONDS(400));
    assert_true(lead->replicator->followers.items[0].in_step && lead->unsettled);
    sim->record.cut_until[B] = sim_now(sim) + MILLISECONDS(300); /* so that it cannot swap first */
    sim_drain(sim, A);
    EXPECT_SOON(sim, plays(sim, B));
    sim_destroy(sim);
}

static void a_restarted_standby_keeps_its_directory_while_its_swap_may_land(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    sim->record.cut_until[A] = sim_now(sim) + SECONDS(5);
    assert_true(sim_cut(sim, A, B, 1));
    while (!candidate_at(sim, B)->unsettled)
        sim_advance(sim, 1);
    LIST_EACH (request, &sim->record.requests)
        request->lands_at = sim_now(sim) + SECONDS(3);
    sim_kill(sim, B);
    sim_start(sim, B);
    EXPECT_SOON(sim, plays(sim, B));
    assert_int_equal(sim->record.late_swaps, 1);
    sim_destroy(sim);
}

static void a_record_that_can_only_be_read_counts_as_out_of_reach(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    sim->record.read_only = true;
    sim_kill(sim, B);
    sim_advance(sim, SECONDS(5));
    assert_string_equal(status_hint(sim_status(sim)).kind, "awaiting_standby");
    assert_false(sim_logged(sim, "the record is back"));
    sim->record.read_only = false;
    EXPECT_SOON(sim, plays(sim, A));
    sim_destroy(sim);
}

static void one_that_went_on_alone_outlasts_a_later_term_in_the_record(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    sim_kill(sim, B);
    sim_kill(sim, A);
    sim_start(sim, A);
    EXPECT_SOON(sim, plays(sim, A) && sim_status(sim)->term == 2);
    sim_kill(sim, A);
    cut_record(sim, NEVER);
    sim_start(sim, B);
    expect_no_lead(sim, B, "cannot reach the record");
    assert_null(candidate_go_alone(candidate_at(sim, B)));
    sim->lead_host = B;
    EXPECT_SOON(sim, plays(sim, B));

    cut_record(sim, 0);
    EXPECT_SOON(sim, strstr(sim->record.value.text, "term=3"));
    sim_start(sim, A);
    EXPECT_SOON(sim, plays(sim, B) && is_paired(sim));
    assert_int_equal(sim_status(sim)->term, 3);
    assert_false(sim_logged(sim, "becomes a standby"));
    sim_destroy(sim);
}

static void answers_wait_for_the_standby_and_play_does_not_wait_for_them(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    const Replicator *replicator = &sim_lead(sim)->replicator;
    uint64_t mark = replicator->mark;
    HeldAnswers answers = {0};
    for (int i = 0; i < 100; i++)
        held_answers_add(&answers, replicator, (HeldAnswer){0});
    assert_int_equal(answers.count, 100);
    assert_int_equal(replicator->mark, mark);
    sim_advance(sim, 2 * MARK_GAP);
    assert_true(replicator_reached(replicator, answers.items[99].mark));
    LIST_FREE(&answers);
    sim_destroy(sim);
}

static void a_standby_keeps_no_room_for_a_large_score_store(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    Bytes *bytes = &mesh_outbox(sim->processes[B].mesh)->bytes;
    LIST_RESERVE(bytes, SCORES_COPY_MAX / 8);
    sim_advance(sim, SECONDS(1));
    assert_true(bytes->capacity <= OUTBOX_KEPT_MAX);
    sim_destroy(sim);
}

static void a_record_that_is_lost_is_written_again_by_the_lead_alone(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    sim->record.value = (RecordValue){0};
    EXPECT_SOON(sim, sim->record.value.text[0] && is_paired(sim));
    assert_int_equal(sim_status(sim)->term, 1);

    sim_kill(sim, B);
    sim_kill(sim, A);
    sim_advance(sim, SECONDS(1));
    sim->record.value = (RecordValue){0};
    sim_start(sim, B);
    expect_no_lead(sim, B, "the record has been lost");
    sim_destroy(sim);
}

static void a_standby_with_another_valley_says_so_and_stops(void **state) {
    (void)state;
    Simulator *sim = start_pair();
    sim_kill(sim, B);
    sim->lead.seed++;
    sim_start(sim, B);
    sim_advance(sim, SECONDS(5));
    assert_true(sim_logged(sim, "its valley, size or seed differs"));
    assert_string_equal(sim->failure, "host 1 exited wrongly, with status 1");
    sim_destroy(sim);
}

static void every_seat_is_claimed_again_in_one_frame(void **state) {
    (void)state;
    enum { PLAYERS = JOINS_PER_FRAME + 10 };
    Simulator *sim = sim_create(seed_announced(1));
    sim->lead.max_players = PLAYERS;
    start_both(sim);
    Gateway *gateway = sim->processes[FIRST_GATEWAY].gateway;
    for (int i = 0; i < PLAYERS; i++) {
        Client client;
        client_init(&client, &(Hello){.name = "Meg"}, (View){.width_m = 16, .height_m = 16});
        client_opened(&client, NULL);
        ConnectionId id = gateway_opened(gateway, "", 0, sim_now(sim));
        for (Span message; client_next_message(&client, &message);)
            gateway_message(gateway, id, message);
        client_free(&client);
    }
    EXPECT_SOON(sim, sim_status(sim)->players == PLAYERS);
    sim_kill(sim, A);
    EXPECT_SOON(sim, sim_status(sim)->players > 0);
    assert_int_equal(sim_status(sim)->players, PLAYERS);
    sim_destroy(sim);
}

static void format_1_of_the_record_and_of_a_membership_still_reads(void **state) {
    (void)state;
    Path path = fixture_path("record-1.txt");
    Bytes bytes = file_read(&path);
    bytes.items[bytes.count - 1] = '\0';
    char *text = (char *)bytes.items;
    TermRecord record;
    assert_true(term_record_read(text, &record));
    assert_int_equal(record.term, 3);
    assert_string_equal(record.address, "[::1]:7000");
    assert_string_equal(record.admin, "b.example:7001");
    text[strlen("hirsel=")]++;
    assert_false(term_record_read(text, &(TermRecord){0}));
    LIST_FREE(&bytes);

    path = fixture_path("membership-1");
    bytes = file_read(&path);
    Membership membership;
    assert_int_equal(membership_read(span_of(&bytes), &membership), READ_WHOLE);
    assert_int_equal(membership.cluster, record.cluster);
    assert_int_equal(membership.term, record.term);
    assert_true(term_record_has_standby(&record, membership.replica));
    for (size_t i = FILE_HEADER_SIZE; i < bytes.count; i++) {
        bytes.items[i] ^= 1;
        assert_int_equal(membership_read(span_of(&bytes), &membership), READ_DAMAGED);
        bytes.items[i] ^= 1;
    }
    LIST_FREE(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_directory_waits_for_the_good_one),
        cmocka_unit_test(a_copy_taken_during_play_is_stale_too),
        cmocka_unit_test(a_copy_of_a_running_leads_directory_stands_by),
        cmocka_unit_test(a_lone_leads_directory_becomes_the_first_lead),
        cmocka_unit_test(a_valley_that_comes_late_is_not_overwritten),
        cmocka_unit_test(play_pauses_only_when_both_record_and_standby_are_lost),
        cmocka_unit_test(a_lead_that_hears_nothing_leaves_its_standby_free_to_take_over),
        cmocka_unit_test(a_handover_waits_for_a_swap_that_may_drop_the_standby),
        cmocka_unit_test(a_restarted_standby_keeps_its_directory_while_its_swap_may_land),
        cmocka_unit_test(a_record_that_can_only_be_read_counts_as_out_of_reach),
        cmocka_unit_test(one_that_went_on_alone_outlasts_a_later_term_in_the_record),
        cmocka_unit_test(answers_wait_for_the_standby_and_play_does_not_wait_for_them),
        cmocka_unit_test(a_standby_keeps_no_room_for_a_large_score_store),
        cmocka_unit_test(a_record_that_is_lost_is_written_again_by_the_lead_alone),
        cmocka_unit_test(a_standby_with_another_valley_says_so_and_stops),
        cmocka_unit_test(every_seat_is_claimed_again_in_one_frame),
        cmocka_unit_test(format_1_of_the_record_and_of_a_membership_still_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "common/view/mirror.h"
#include "tests/support/seeded.h"

enum { CHUNK = 5, TICKS = 400, SHEEP = 20 };

static const Layout layout = {.side = 4};

/* One chunk's every picture, and the records that lead to each. */
static struct {
    Picture picture;
    Bytes delta, full;
} history[TICKS];

static int record_history(void **state) {
    (void)state;
    Dice dice = dice_announced(11);
    for (uint32_t id = 1; id <= SHEEP; id++)
        *LIST_PUSH(&history[0].picture.sheep) = (Track){.id = id, .x = 256, .y = 256};
    for (Tick tick = 1; tick < TICKS; tick++) {
        Picture *picture = &history[tick].picture;
        LIST_COPY(&picture->sheep, &history[tick - 1].picture.sheep);
        LIST_EACH (sheep, &picture->sheep)
            sheep->x = (int16_t)(sheep->x + (int)dice_below(&dice, 5) - 2);
        picture_delta(&history[tick].delta, PICTURE_ANIMALS, &history[tick - 1].picture, picture,
                      true);
        picture_full(&history[tick].full, PICTURE_ANIMALS, picture);
    }
    return 0;
}

static int free_history(void **state) {
    (void)state;
    for (Tick tick = 0; tick < TICKS; tick++) {
        picture_free(&history[tick].picture);
        LIST_FREE(&history[tick].delta);
        LIST_FREE(&history[tick].full);
    }
    return 0;
}

static bool feed_record(Mirror *mirror, Record record, Tick tick) {
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    record_wire(&wire, &record);
    wire = wire_reader(span_of(&bytes));
    bool read = mirror_read(mirror, &wire, &layout, tick);
    LIST_FREE(&bytes);
    return read;
}

static bool feed(Mirror *mirror, RecordAction action, Tick tick) {
    const Bytes *body = action == RECORD_FULL ? &history[tick].full : &history[tick].delta;
    return feed_record(mirror, (Record){CHUNK, PICTURE_ANIMALS, action, span_of(body)}, tick);
}

static bool shows(const Mirror *mirror, Tick tick) {
    return mirror->chunks.count == 1 && mirror->chunks.items[0].animals->sheep.count == SHEEP &&
           memcmp(mirror->chunks.items[0].animals->sheep.items, history[tick].picture.sheep.items,
                  SHEEP * sizeof(Track)) == 0;
}

static void a_shared_record_is_decoded_and_counted_once(void **state) {
    (void)state;
    Gallery gallery = {0};
    Mirror first = {.shared = &gallery}, second = {.shared = &gallery}, alone = {0};
    Mirror *mirrors[] = {&first, &second, &alone};
    for (Tick tick = 1; tick <= 10; tick++) {
        for (size_t i = 0; i < COUNT_OF(mirrors); i++) {
            assert_true(feed(mirrors[i], tick == 1 ? RECORD_FULL : RECORD_DELTA, tick));
            assert_true(shows(mirrors[i], tick));
        }
    }
    assert_int_equal(first.verified, 9);
    assert_int_equal(second.verified, 0);
    assert_int_equal(alone.verified, 9);
    for (size_t i = 0; i < COUNT_OF(mirrors); i++)
        mirror_free(mirrors[i]);
    gallery_free(&gallery);
}

static void sharers_may_lag_skip_drop_and_return_in_any_order(void **state) {
    (void)state;
    Dice dice = dice_announced(12);
    Gallery gallery = {0};
    Mirror mirrors[3] = {{.shared = &gallery}, {.shared = &gallery}, {.shared = &gallery}};
    Tick ticks[COUNT_OF(mirrors)] = {0};
    for (;;) {
        size_t i = dice_below(&dice, COUNT_OF(mirrors));
        bool holds = mirrors[i].chunks.count > 0, skips = dice_below(&dice, 10) == 0;
        ticks[i] += skips ? 4 : 1;
        if (ticks[i] >= TICKS)
            break;
        if (holds && dice_below(&dice, 4) == 0) {
            assert_true(feed(&mirrors[i], RECORD_DROP, ticks[i]));
            assert_int_equal(mirrors[i].chunks.count, 0);
            continue;
        }
        assert_true(feed(&mirrors[i], holds && !skips ? RECORD_DELTA : RECORD_FULL, ticks[i]));
        Tick shown = ticks[i];
        while (shown < TICKS && !shows(&mirrors[i], shown))
            shown++;
        assert_true(shown < TICKS);
        assert_int_equal(mirrors[i].mismatches, 0);
    }
    assert_true(mirrors[0].verified + mirrors[1].verified + mirrors[2].verified > TICKS / 10);
    for (size_t i = 0; i < COUNT_OF(mirrors); i++)
        mirror_free(&mirrors[i]);
    gallery_free(&gallery);
}

/* Each code depends on the last, so the next delta may make no sense, or seem to have no checksum.
 */
static void a_missed_delta_never_goes_unnoticed(void **state) {
    (void)state;
    for (Tick tick = 1; tick + 4 < TICKS; tick++) {
        Mirror mirror = {0};
        feed(&mirror, RECORD_FULL, tick);
        for (Tick next = tick + 2; feed(&mirror, RECORD_DELTA, next) && mirror.mismatches == 0;
             next++)
            assert_true(next < tick + 4);
        assert_int_equal(mirror.verified, 0);
        mirror_free(&mirror);
    }
}

static void a_sheep_out_of_place_is_a_mismatch_until_a_full_copy(void **state) {
    (void)state;
    Picture wrong = {0};
    Bytes body = {0};
    LIST_COPY(&wrong.sheep, &history[2].picture.sheep);
    LIST_EACH (sheep, &wrong.sheep)
        sheep->y = (int16_t)(sheep->y + (sheep->id == 1));
    picture_full(&body, PICTURE_ANIMALS, &wrong);
    Mirror mirror = {0};
    feed_record(&mirror, (Record){CHUNK, PICTURE_ANIMALS, RECORD_FULL, span_of(&body)}, 2);
    picture_free(&wrong);
    LIST_FREE(&body);
    feed(&mirror, RECORD_DELTA, 3);
    assert_int_equal(mirror.mismatches, 1);
    assert_int_equal(mirror.verified, 0);
    feed(&mirror, RECORD_FULL, 4);
    feed(&mirror, RECORD_DELTA, 5);
    assert_int_equal(mirror.mismatches, 1);
    assert_int_equal(mirror.verified, 1);
    mirror_free(&mirror);
}

static void a_delta_needs_a_picture_of_ones_own(void **state) {
    (void)state;
    Gallery gallery = {0};
    Mirror holder = {.shared = &gallery}, stranger = {.shared = &gallery};
    assert_true(feed(&holder, RECORD_FULL, 1));
    assert_false(feed(&stranger, RECORD_DELTA, 2));
    mirror_free(&holder);
    mirror_free(&stranger);
    gallery_free(&gallery);
}

static void records_outside_the_valley_or_cut_short_are_refused(void **state) {
    (void)state;
    Mirror mirror = {0};
    Span body = span_of(&history[1].full);
    assert_false(feed_record(&mirror, (Record){16, PICTURE_ANIMALS, RECORD_FULL, body}, 1));
    body.size /= 2;
    assert_false(feed_record(&mirror, (Record){15, PICTURE_ANIMALS, RECORD_FULL, body}, 1));
    assert_int_equal(mirror.mismatches, 0);
    mirror_free(&mirror);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shared_record_is_decoded_and_counted_once),
        cmocka_unit_test(sharers_may_lag_skip_drop_and_return_in_any_order),
        cmocka_unit_test(a_missed_delta_never_goes_unnoticed),
        cmocka_unit_test(a_sheep_out_of_place_is_a_mismatch_until_a_full_copy),
        cmocka_unit_test(a_delta_needs_a_picture_of_ones_own),
        cmocka_unit_test(records_outside_the_valley_or_cut_short_are_refused),
    };
    return cmocka_run_group_tests(tests, record_history, free_history);
}

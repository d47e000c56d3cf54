#include "proto/hash.h"
#include "shard/lead/ledger.h"
#include "tests/support/seeded.h"

static int as_exported(const void *a, const void *b) {
    const Score *one = a, *other = b;
    return one->score != other->score ? ORDER(other->score, one->score)
                                      : strcmp(one->name, other->name);
}

static void players_are_shown_the_order_that_is_exported(void **state) {
    (void)state;
    Dice dice = dice_for(seed_announced(1), 0, 0);
    for (unsigned dogs = 1; dogs < 3 * STANDINGS_MAX; dogs++) {
        Ledger ledger = {0};
        for (unsigned i = 0; i < dogs; i++) {
            SeatEntry entry = {.taken = true, .score = 1 + dice_below(&dice, 3)};
            entry.join.name[0] = (char)('a' + dice_below(&dice, 26));
            if (dice_below(&dice, 2))
                *LIST_PUSH(&ledger.seats) = entry;
            else
                *LIST_PUSH(&ledger.departed) = score_for(&entry.join, entry.score);
        }
        Scores scores = {0};
        ledger_scores(&ledger, &scores);
        LIST_SORT(&scores, as_exported);
        Standings shown;
        ledger_standings(&ledger, &shown);
        assert_int_equal(shown.count, MIN(dogs, STANDINGS_MAX));
        for (unsigned place = 0; place < shown.count; place++) {
            assert_int_equal(shown.best[place].score, scores.items[place].score);
            assert_string_equal(shown.best[place].who.name, scores.items[place].name);
        }
        LIST_FREE(&scores);
        ledger_free(&ledger);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(players_are_shown_the_order_that_is_exported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

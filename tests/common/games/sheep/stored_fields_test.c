/* tests/fixtures/fields-1 holds a dawn of each field, as the first release saved it. */
#include "shard/storage/checkpoint_file.h"
#include "tests/support/fixture.h"
#include "tests/support/seeded.h"
#include "tests/support/sheep/test_field.h"

#include <stdio.h>

static void expect_to_go_on(const char *field) {
    char name[64];
    (void)snprintf(name, sizeof name, "fields-1/%s.dawn", field);
    Path path = fixture_path(name);
    Bytes file = file_read(&path);
    Setup setup = {0};
    Checkpoint checkpoint = {0};
    assert_int_equal(checkpoint_read(span_of(&file), &setup, &checkpoint), READ_WHOLE);
    GameConfig config = valley_config(built_in_valley(field));
    if (!setup_fits(&setup, &config, 1))
        fail_msg("a saved day on %s would end; see were_retuned", field);
    valley_of(&config)->sheep.noise++;
    assert_false(setup_fits(&setup, &config, 1));
    world_free(&setup.world);
    LIST_FREE(&checkpoint.ledger);
    LIST_FREE(&checkpoint.blobs);
    LIST_FREE(&file);
}

static void a_saved_field_goes_on_unless_its_host_changes_the_sheep(void **state) {
    (void)state;
    static const char *const FIELDS[] = {"fjord",       "merino",         "get-out",
                                         "collie-open", "collie-awkward", "collie-obstacles",
                                         "collie-farm"};
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        expect_to_go_on(FIELDS[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_field_goes_on_unless_its_host_changes_the_sheep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

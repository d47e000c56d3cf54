/* What a standby reads: it takes a copy, follows for a second and takes over, and some messages are
 * spoilt on the way. Each part's bytes are also read as the record's text and as a membership. */
#include "shard/replication/term_record.h"
#include "tests/fuzz/spoiling.h"
#include "tests/support/faults/simulator.h"

static bool take_over(void) {
    Simulator *sim = sim_create(1);
    sim->candidates = 2;
    sim->tampered = true;
    sim->lead.day_ticks = TICKS_PER_S / 2;
    sim->lead.house_dogs = 2;
    sim->processes[0].start_at = sim->processes[FIRST_GATEWAY].start_at = 0;
    sim->processes[1].start_at = SECONDS(2);
    sim_advance(sim, MILLISECONDS(3200));
    sim_kill(sim, 0);
    sim_advance(sim, MILLISECONDS(300));
    bool took_over = sim_status(sim)->term == 2;
    sim_destroy(sim);
    return took_over;
}

static void read_as_stored(Span bytes) {
    char text[RECORD_TEXT_CAPACITY] = "";
    if (bytes.size > 0)
        memcpy(text, bytes.data, MIN(bytes.size, sizeof text - 1));
    term_record_read(text, &(TermRecord){0});
    membership_read(bytes, &(Membership){0});
}

void fuzz_play(const Script *script) {
    LIST_EACH (part, script)
        read_as_stored(part->bytes);
    spoiling_begin(*script);
    take_over();
}

void fuzz_set_up(void) {
    REQUIRE(take_over());
    spoiling_save_seeds(NULL);
    char text[TERM_TEXT_CAPACITY];
    term_record_write(&(TermRecord){.cluster = 1, .address = "a:1"}, text);
    seed_add(0, span_of_text(text));
    seed_save();
}

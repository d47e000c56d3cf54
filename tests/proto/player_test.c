#include "proto/player/player.h"

#include "tests/support/damage.h"
#include "tests/support/seeded.h"

/* Each message without lists, as its type and the prefix of its functions. */
#define PLAIN_MESSAGES(MESSAGE)                                                                    \
    MESSAGE(Inputs, inputs)                                                                        \
    MESSAGE(View, view)                                                                            \
    MESSAGE(Welcome, welcome)                                                                      \
    MESSAGE(Snapshot, snapshot)                                                                    \
    MESSAGE(Farewell, farewell)                                                                    \
    MESSAGE(RankedTable, ranked_table)

/* One of everything, so that each check below covers every message. It is zeroed before it is
 * filled or read, padding included, so that two can be compared as memory. */
typedef struct {
    struct {
#define MESSAGE(Type, name) Type name;
        PLAIN_MESSAGES(MESSAGE)
#undef MESSAGE
        Hello hello;
        Announcement announcement;
    } plain;
    Seats who;
    SeatNames names;
    Overview overview;
} Messages;

static void any_hello_wire(Wire *wire, void *hello) {
    hello_wire(wire, hello);
}

static void any_announcement_wire(Wire *wire, void *announcement) {
    announcement_wire(wire, announcement);
}

/* A message whose last field may be left out has to be told where it ends. */
static void framed_wire(Wire *wire, void (*message_wire)(Wire *, void *), void *message) {
    Bytes written = {0};
    Wire inner = wire_writer(&written);
    if (!wire_reading(wire))
        message_wire(&inner, message);
    Span bytes = span_of(&written);
    wire_span(wire, &bytes);
    if (wire_reading(wire)) {
        inner = wire_reader(bytes);
        message_wire(&inner, message);
        wire_check(wire, wire_done(&inner));
    }
    LIST_FREE(&written);
}

static void messages_wire(Wire *wire, Messages *messages) {
    framed_wire(wire, any_hello_wire, &messages->plain.hello);
    framed_wire(wire, any_announcement_wire, &messages->plain.announcement);
#define MESSAGE(Type, name) name##_wire(wire, &messages->plain.name);
    PLAIN_MESSAGES(MESSAGE)
#undef MESSAGE
    who_wire(wire, &messages->who);
    names_wire(wire, &messages->names);
    overview_wire(wire, &messages->overview);
}

static void messages_clear(Messages *messages) {
    LIST_FREE(&messages->who);
    LIST_FREE(&messages->names);
    overview_free(&messages->overview);
    memset(messages, 0, sizeof *messages);
}

static bool messages_read(Messages *messages, Span bytes) {
    messages_clear(messages);
    Wire in = wire_reader(bytes);
    messages_wire(&in, messages);
    return wire_done(&in);
}

static Span messages_write(Messages *messages, Bytes *bytes) {
    bytes->count = 0;
    Wire out = wire_writer(bytes);
    messages_wire(&out, messages);
    return span_of(bytes);
}

static void invent_bytes(Rng *rng, void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)data)[i] = (uint8_t)(1 + rng_below(rng, 255));
}

static void invent_text(Rng *rng, char *text, uint32_t capacity) {
    invent_bytes(rng, text, rng_below(rng, capacity));
}

static Seat invent_seat(Rng *rng) {
    return (Seat)rng_below(rng, SEATS_MAX + 1);
}

static Vec invent_place(Rng *rng) {
    return rng_place(rng, (Vec){0, 0}, VALLEY_MAX_M);
}

static bool invent_flag(Rng *rng, bool *flag) {
    *flag = rng_below(rng, 2);
    return *flag;
}

static void invent_seat_name(Rng *rng, SeatName *seat_name) {
    seat_name->seat = invent_seat(rng);
    seat_name->tenancy = (uint8_t)rng_next(rng);
    seat_name->kind = rng_below(rng, KIND_COUNT);
    invent_text(rng, seat_name->name, sizeof seat_name->name);
}

static void invent_client_messages(Rng *rng, Messages *messages) {
    Hello *hello = &messages->plain.hello;
    hello->kind = rng_below(rng, KIND_HOUSE);
    invent_bytes(rng, &hello->token, sizeof(Key));
    invent_bytes(rng, &hello->identity, sizeof(Key));
    if (invent_flag(rng, &hello->has_near))
        hello->near = invent_place(rng);
    invent_text(rng, hello->name, sizeof hello->name);
    invent_text(rng, hello->code, sizeof hello->code);
    invent_text(rng, messages->plain.announcement.text, ANNOUNCEMENT_CAPACITY);
    invent_flag(rng, &messages->plain.announcement.day_paused);

    InputRun *run = &messages->plain.inputs.run;
    messages->plain.inputs.snapshots_seen = (uint8_t)rng_next(rng);
    run->first = rng_number(rng);
    run->count = (uint8_t)rng_below(rng, INPUTS_UNACKED_MAX + 1);
    for (Input *input = run->inputs; input < run->inputs + run->count; input++) {
        input->aim_x = (int16_t)rng_next(rng);
        input->aim_y = (int16_t)rng_next(rng);
        static const uint8_t grips[] = {0, BUTTON_HOLD, BUTTON_HOLD | BUTTON_GRAB, BUTTON_SWING};
        input->buttons = grips[rng_below(rng, COUNT_OF(grips))] | (rng_next(rng) & BUTTON_ACTION);
        if (input->buttons & BUTTON_GRAB)
            input->grip.entity = rng_number(rng);
        if (input->buttons & BUTTON_SWING)
            input->grip.swing = (Swing){(int16_t)rng_next(rng), (int16_t)rng_next(rng)};
    }

    View *view = &messages->plain.view;
    view->width_m = (uint16_t)rng_below(rng, VIEW_MAX_M + 1);
    view->height_m = (uint16_t)rng_below(rng, VIEW_MAX_M + 1);
    view->wants = (uint8_t)rng_below(rng, WANTS_ALL + 1);
    if (invent_flag(rng, &view->has_centre))
        view->centre = invent_place(rng);

    for (uint32_t left = rng_below(rng, WHO_MAX + 1); left > 0; left--)
        *LIST_PUSH(&messages->who) = invent_seat(rng);
}

static void invent_snapshot(Rng *rng, Snapshot *snapshot) {
    snapshot->tick = rng_number(rng);
    if (invent_flag(rng, &snapshot->has_avatar)) {
        snapshot->applied = rng_number(rng);
        snapshot->avatar.place = invent_place(rng);
        snapshot->avatar.velocity = invent_place(rng);
    }
    if (invent_flag(rng, &snapshot->has_score))
        snapshot->score = rng_number(rng);
    if (invent_flag(rng, &snapshot->has_day)) {
        invent_bytes(rng, &snapshot->day, sizeof(Day));
        snapshot->day.phase = rng_below(rng, DAY_PHASE_COUNT);
    }
    if (invent_flag(rng, &snapshot->has_alert)) {
        snapshot->alert.subject = rng_number(rng);
        snapshot->alert.place = invent_place(rng);
        snapshot->alert.rival = invent_seat(rng);
        snapshot->alert.progress = (uint8_t)rng_next(rng);
    }
}

static void invent_lists(Rng *rng, Messages *messages) {
    uint32_t count = rng_below(rng, 4);
    LIST_ZERO(&messages->names, count);
    LIST_EACH (seat_name, &messages->names)
        invent_seat_name(rng, seat_name);
    messages->overview.tick = rng_number(rng);
    LIST_ZERO(&messages->overview.summaries, count);
    LIST_EACH (dot, &messages->overview.summaries) {
        invent_bytes(rng, dot, sizeof *dot);
        dot->owner = invent_seat(rng);
    }
    LIST_ZERO(&messages->overview.avatars, 3 - count);
    LIST_EACH (dot, &messages->overview.avatars) {
        invent_bytes(rng, dot, sizeof *dot);
        dot->seat = invent_seat(rng);
    }
}

static void invent(Rng *rng, Messages *messages) {
    messages_clear(messages);
    invent_client_messages(rng, messages);
    invent_snapshot(rng, &messages->plain.snapshot);
    invent_lists(rng, messages);

    Welcome *welcome = &messages->plain.welcome;
    welcome->seat = invent_seat(rng);
    invent_bytes(rng, &welcome->token, sizeof(Key));
    invent_flag(rng, &welcome->resumed);
    welcome->applied = rng_number(rng);
    invent_text(rng, welcome->name, sizeof welcome->name);

    Farewell *farewell = &messages->plain.farewell;
    farewell->reason = (uint8_t)rng_below(rng, FAREWELL_REASON_COUNT);
    invent_text(rng, farewell->text, sizeof farewell->text);

    RankedTable *table = &messages->plain.ranked_table;
    table->period = rng_below(rng, PERIOD_COUNT);
    table->scorers = rng_number(rng);
    table->leaders = rng_number(rng);
    table->own_rank = rng_number(rng);
    table->own_score = rng_number(rng);
    Standings *standings = &table->standings;
    standings->day = rng_number(rng);
    invent_flag(rng, &standings->final);
    standings->avatars = rng_number(rng);
    standings->count = (uint8_t)rng_below(rng, STANDINGS_MAX + 1);
    for (unsigned rank = 0; rank < standings->count; rank++) {
        invent_seat_name(rng, &standings->best[rank].who);
        standings->best[rank].score = rng_number(rng);
        table->ranks[rank] = rng_number(rng);
    }
}

#define ASSERT_LISTS_EQUAL(a, b)                                                                   \
    do {                                                                                           \
        assert_int_equal((a).count, (b).count);                                                    \
        assert_memory_equal((a).items, (b).items, (a).count * sizeof *(a).items);                  \
    } while (0)

static void assert_round_trips(Messages *sent) {
    Messages got = {0};
    Bytes bytes = {0};
    assert_true(messages_read(&got, messages_write(sent, &bytes)));
    assert_memory_equal(&got.plain, &sent->plain, sizeof got.plain);
    ASSERT_LISTS_EQUAL(got.who, sent->who);
    ASSERT_LISTS_EQUAL(got.names, sent->names);
    ASSERT_LISTS_EQUAL(got.overview.summaries, sent->overview.summaries);
    ASSERT_LISTS_EQUAL(got.overview.avatars, sent->overview.avatars);
    assert_int_equal(got.overview.tick, sent->overview.tick);
    messages_clear(&got);
    LIST_FREE(&bytes);
}

static void every_message_round_trips(void **state) {
    (void)state;
    Rng rng = rng_announced(6);
    Messages sent = {0};
    for (int round = 0; round < 500; round++) {
        invent(&rng, &sent);
        assert_round_trips(&sent);
    }
    messages_clear(&sent);
}

static void a_message_cut_short_fails(void **state) {
    (void)state;
    Rng rng = rng_announced(7);
    Messages messages = {0};
    Bytes bytes = {0}, copy = {0};
    for (int round = 0; round < 5; round++) {
        invent(&rng, &messages);
        Span whole = messages_write(&messages, &bytes);
        for (size_t size = 0; size < whole.size; size++)
            assert_false(messages_read(&messages, damage_cut(&copy, whole, size)));
    }
    messages_clear(&messages);
    LIST_FREE(&bytes);
    LIST_FREE(&copy);
}

static void a_mutated_message_fails_or_can_be_sent_on(void **state) {
    (void)state;
    Rng rng = rng_announced(8);
    Messages messages = {0};
    Bytes bytes = {0}, copy = {0};
    const unsigned rounds = 3000;
    unsigned accepted = 0;
    for (unsigned round = 0; round < rounds; round++) {
        invent(&rng, &messages);
        Span spoilt = damage_mutate(&copy, messages_write(&messages, &bytes), &rng);
        if (messages_read(&messages, spoilt)) {
            assert_round_trips(&messages);
            accepted++;
        }
    }
    assert_in_range(accepted, 1, rounds - 1);
    messages_clear(&messages);
    LIST_FREE(&bytes);
    LIST_FREE(&copy);
}

static void every_field_that_a_client_sends_has_a_range(void **state) {
    (void)state;
    Seat no_such_seat = SEATS_MAX + 1;
    Messages wrong[] = {
        {.plain.hello.kind = KIND_HOUSE},
        {.plain.hello = {.has_near = true, .near.x = 2 * WIRE_FLOAT_MAX}},
        {.plain.inputs.run = {.count = 1, .inputs = {{.buttons = BUTTONS_ALL + 1}}}},
        {.plain.inputs.run = {.count = 1, .inputs = {{.buttons = BUTTON_GRAB}}}},
        {.plain.inputs.run = {.count = 1, .inputs = {{.buttons = BUTTON_HOLD | BUTTON_SWING}}}},
        {.plain.view.width_m = VIEW_MAX_M + 1},
        {.plain.view.height_m = VIEW_MAX_M + 1},
        {.plain.view.wants = WANTS_ALL + 1},
        {.who = {&no_such_seat, 1, 1}},
    };
    Messages got = {0};
    Bytes bytes = {0};
    assert_true(messages_read(&got, messages_write(&(Messages){0}, &bytes)));
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(messages_read(&got, messages_write(&wrong[i], &bytes)));
    messages_clear(&got);
    LIST_FREE(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_message_round_trips),
        cmocka_unit_test(a_message_cut_short_fails),
        cmocka_unit_test(a_mutated_message_fails_or_can_be_sent_on),
        cmocka_unit_test(every_field_that_a_client_sends_has_a_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

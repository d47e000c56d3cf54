#include "common/os/process.h"
#include "tests/support/waiting.h"

typedef struct {
    uv_loop_t loop;
    StopSignals signals;
    int stops;
} Listener;

static void count_stop(void *context) {
    Listener *listener = context;
    listener->stops++;
}

static void start_listening(Listener *listener) {
    *listener = (Listener){.signals = {.stop = count_stop, .context = listener}};
    assert_int_equal(uv_loop_init(&listener->loop), 0);
    process_catch_stop(&listener->loop, &listener->signals);
    uv_ref((uv_handle_t *)&listener->signals.signals[0]);
}

static void a_signal_that_is_passed_on_twice_stops_once(void **state) {
    (void)state;
    static const int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        Listener listener;
        start_listening(&listener);
        assert_int_equal(raise(numbers[i]), 0);
        assert_int_equal(raise(numbers[i]), 0);
        RUN_UNTIL(&listener.loop, listener.stops > 0);
        assert_int_equal(listener.stops, 1);
        process_close_loop(&listener.loop);
    }
}

static void someone_who_insists_is_heard_again(void **state) {
    (void)state;
    Listener listener;
    start_listening(&listener);
    RUN_UNTIL(&listener.loop, raise(SIGINT) == 0 && listener.stops == 2);
    process_close_loop(&listener.loop);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signal_that_is_passed_on_twice_stops_once),
        cmocka_unit_test(someone_who_insists_is_heard_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

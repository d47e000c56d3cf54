/* Against real etcd. Given the name of a Lease that does not exist yet, as the API server's drill
 * does, it instead runs the tests that hold for both on that. */
#include "common/os/process.h"
#include "shard/record/record_backend.h"
#include "shard/record/record_store.h"
#include "tests/support/damage.h"
#include "tests/support/process/etcd.h"
#include "tests/support/process/raw_socket.h"
#include "tests/support/waiting.h"

#include <sys/wait.h>
#include <unistd.h>

enum { CLIENTS_MAX = 16, RIVALS = 6, RACES = 10 };

typedef struct {
    RecordStore *store;
    RecordAnswer answer;
    bool waiting;
} Client;

static uv_loop_t loop;
static Client clients[CLIENTS_MAX];
static size_t client_count;
static TestEtcd etcd;
static RecordConfig config;

static void on_answer(void *context, const RecordAnswer *answer) {
    Client *client = context;
    assert_true(client->waiting);
    client->waiting = false;
    client->answer = *answer;
}

static Client *start_client(RecordConfig with) {
    Client *client = &clients[client_count];
    Error error;
    *client = (Client){.store = record_store_start(&loop, &with, on_answer, client, &error)};
    if (!client->store)
        fail_msg("%s", error.text);
    client_count++;
    return client;
}

static bool is_known(Client *client) {
    client->waiting = true;
    RUN_UNTIL(&loop, !client->waiting);
    return client->answer.outcome == RECORD_KNOWN;
}

static bool can_read(Client *client) {
    record_store_read(client->store);
    return is_known(client);
}

static bool can_swap(Client *client, const char *version, const char *text) {
    record_store_swap(client->store, version, text);
    return is_known(client);
}

static RecordValue read_value(Client *client) {
    WAIT_UNTIL(can_read(client));
    return client->answer.value;
}

static RecordValue swap_value(Client *client, const char *version, const char *text) {
    WAIT_UNTIL(can_swap(client, version, text));
    return client->answer.value;
}

static void expect_words(const Error *error, const char *words) {
    if (!strstr(error->text, words))
        fail_msg("'%s' is not in: %s", words, error->text);
}

static RecordConfig config_of(const TestEtcd *members) {
    RecordConfig made = {.cluster_name = "hirsel"};
    for (size_t i = 0; i < members->count; i++)
        made.etcd.items[made.etcd.count++] = members->urls[i];
    return made;
}

static void only_the_version_that_was_read_can_be_replaced(void **state) {
    (void)state;
    Client *client = start_client(config);
    RecordValue none = read_value(client);
    assert_string_equal(none.version, "");
    assert_string_equal(none.text, "");
    assert_string_equal(swap_value(client, "7", "of a record that has gone").version, "");

    RecordValue first = swap_value(client, "", "first");
    assert_string_equal(first.text, "first");
    assert_string_equal(swap_value(client, "", "also first").text, "first");
    RecordValue second = swap_value(client, first.version, "second");
    assert_string_equal(second.text, "second");
    assert_string_equal(swap_value(client, first.version, "stale").text, "second");
    assert_string_equal(swap_value(client, first.version, "second").version, second.version);
    assert_string_equal(read_value(start_client(config)).version, second.version);
}

static void the_longest_text_stays_text(void **state) {
    (void)state;
    char text[RECORD_TEXT_CAPACITY] = "{\"host\": \"f\xc3\xa5r\\\"}\n%s\t";
    memset(text + strlen(text), '?', sizeof text - 1 - strlen(text));
    Client *client = start_client(config);
    swap_value(client, read_value(client).version, text);
    assert_string_equal(read_value(client).text, text);
}

static void every_race_has_one_winner_whom_all_are_told(void **state) {
    (void)state;
    for (size_t i = 0; i < RIVALS; i++) {
        RecordConfig own = config;
        if (own.etcd.count)
            SWAP(own.etcd.items[0], own.etcd.items[i % own.etcd.count]);
        start_client(own);
    }
    for (int race = 0; race < RACES; race++) {
        RecordValue before = read_value(&clients[0]);
        char texts[RIVALS][32];
        for (int i = 0; i < RIVALS; i++) {
            (void)snprintf(texts[i], sizeof texts[i], "race %d, rival %d", race, i);
            clients[i].waiting = true;
            record_store_swap(clients[i].store, before.version, texts[i]);
        }
        int winners = 0;
        for (int i = 0; i < RIVALS; i++) {
            RUN_UNTIL(&loop, !clients[i].waiting);
            if (clients[i].answer.outcome == RECORD_UNKNOWN)
                swap_value(&clients[i], before.version, texts[i]);
            winners += strcmp(clients[i].answer.value.text, texts[i]) == 0;
            assert_string_equal(clients[i].answer.value.text, clients[0].answer.value.text);
        }
        assert_int_equal(winners, 1);
    }
}

static void valleys_with_other_names_have_other_records(void **state) {
    (void)state;
    RecordConfig one = config, other = config;
    one.cluster_name = "dale";
    other.cluster_name = "dale/2";
    assert_string_equal(swap_value(start_client(other), "", "other").text, "other");
    assert_string_equal(read_value(start_client(one)).version, "");
}

static void freeze(size_t member) {
    kill(etcd.pids[member], SIGSTOP);
    REQUIRE(waitpid(etcd.pids[member], NULL, WUNTRACED) > 0);
}

/* Each new client begins with the frozen one, which in one of the rounds is etcd's leader. */
static void a_swap_goes_round_any_silent_member(void **state) {
    (void)state;
    for (size_t member = 0; member < etcd.count; member++) {
        RecordConfig own = config;
        SWAP(own.etcd.items[0], own.etcd.items[member]);
        RecordValue before = read_value(start_client(own));
        freeze(member);
        const char *text = etcd.urls[member];
        assert_string_equal(swap_value(start_client(own), before.version, text).text, text);
        kill(etcd.pids[member], SIGCONT);
    }
}

static void a_swap_without_an_answer_is_unknown_until_it_is_repeated(void **state) {
    (void)state;
    Client *client = start_client(config);
    RecordValue before = read_value(client);
    for (size_t member = 0; member < etcd.count; member++)
        freeze(member);
    assert_false(can_swap(client, before.version, "late"));
    expect_words(&client->answer.error, "no answer in time");
    for (size_t member = 0; member < etcd.count; member++) {
        expect_words(&client->answer.error, etcd.urls[member]);
        kill(etcd.pids[member], SIGCONT);
    }
    assert_string_equal(swap_value(client, before.version, "late").text, "late");
}

static void a_member_that_refuses_is_passed_over_and_a_stop_answers_nothing(void **state) {
    (void)state;
    Address nobody = raw_free_address();
    char url[32];
    (void)snprintf(url, sizeof url, "http://127.0.0.1:%u/", nobody.port);
    RecordConfig own = config;
    own.etcd.items[0] = url;
    read_value(start_client(own));
    own.etcd.count = 1;
    Client *client = start_client(own);
    assert_false(can_read(client));
    expect_words(&client->answer.error, "connect");

    int silent = raw_listen(&nobody);
    for (int i = 0; i < 100; i++) /* far more than PATIENCE, if each took its time */
        record_store_read(client->store);
    record_store_stop(client->store);
    RUN_UNTIL(&loop, !uv_loop_alive(&loop));
    close(silent);
}

static void make_certificate(const Path *directory, const char *name, const char *flags) {
    char command[1024];
    (void)snprintf(command, sizeof command,
                   "cd %s && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
                   "-subj /O=%s -keyout %s.key -out %s.crt %s 2>/dev/null",
                   directory->text, name, name, name, flags);
    assert_int_equal(system(command), 0); // NOLINT(cert-env33-c): the test's own words
}

static void tls_is_checked_both_ways(void **state) {
    (void)state;
    Path directory = scratch_create();
    make_certificate(&directory, "ca", "");
    make_certificate(&directory, "stranger", "");
    make_certificate(&directory, "lead", "-CA ca.crt -CAkey ca.key");
    make_certificate(&directory, "etcd",
                     "-CA ca.crt -CAkey ca.key -addext subjectAltName=IP:127.0.0.1");
    Path ca = scratch_path(&directory, "ca.crt"), cert = scratch_path(&directory, "lead.crt"),
         key = scratch_path(&directory, "lead.key"),
         stranger = scratch_path(&directory, "stranger.crt");
    TestEtcd secure = etcd_start(1, &directory);
    RecordConfig own = config_of(&secure);
    own.etcd_ca = ca.text;
    Client *anonymous = start_client(own);
    own.etcd_cert = cert.text;
    own.etcd_key = key.text;
    assert_string_equal(swap_value(start_client(own), "", "secure").text, "secure");

    assert_false(can_read(anonymous));
    own.etcd_ca = stranger.text;
    Client *doubter = start_client(own);
    assert_false(can_read(doubter));
    expect_words(&doubter->answer.error, "certificate");
    etcd_stop(&secure);
    scratch_remove(&directory);
}

static void settings_that_cannot_work_are_named(void **state) {
    (void)state;
    static const struct {
        const char *url, *cert, *key, *lease, *words;
    } cases[] = {
        {"10.0.0.1:2379", .words = "must start with http"},
        {"http://10.0.0.1", .words = "--etcd: "},
        {"http://10.0.0.1:2379/v3", .words = "must end at its port"},
        {"http://root:pass@10.0.0.1:2379", .words = "cannot have a user"},
        {"http://10.0.0.1:2379", "/dev/null", "/dev/null", .words = "write https://"},
        {"https://10.0.0.1:2379", "/dev/null", .words = "go together"},
        {"https://10.0.0.1:2379", "/dev/null", "/no/key", .words = "--etcd-key: cannot read"},
        {"http://10.0.0.1:2379", .lease = "valley", .words = "not both"},
        {.lease = "../secrets", .words = "takes a name"},
        {.lease = "valley", .words = "works in a pod"},
    };
    unsetenv("KUBERNETES_SERVICE_HOST");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        RecordConfig own = {{{cases[i].url}, cases[i].url != NULL},
                            "hirsel",
                            .etcd_cert = cases[i].cert,
                            .etcd_key = cases[i].key,
                            .lease = cases[i].lease};
        Error error;
        assert_false(record_config_check(&own, &error));
        expect_words(&error, cases[i].words);
    }
}

static RecordReply read_reply(const RecordBackend *backend, long status, const char *text,
                              size_t size) {
    json_t *body = json_loadb(text, size, 0, NULL);
    RecordValue value = {0};
    RecordReply reply = backend->read(status, body, NULL, &value);
    json_decref(body);
    return reply;
}

/* To take one for a record that nobody has written would let an empty directory lead. */
static void a_strangers_answer_is_never_an_empty_record(void **state) {
    (void)state;
    static const char *const bodies[] = {"",
                                         "404 page not found",
                                         "{}",
                                         "[]",
                                         "{\"responses\": [{}]}",
                                         "{\"metadata\": {}}",
                                         "{\"details\": {\"kind\": \"namespaces\"}}"};
    static const long statuses[] = {200, 404, 409, 503};
    for (size_t i = 0; i < COUNT_OF(bodies) * COUNT_OF(statuses); i++) {
        const char *body = bodies[i / COUNT_OF(statuses)];
        long status = statuses[i % COUNT_OF(statuses)];
        assert_int_equal(read_reply(&etcd_backend, status, body, strlen(body)), REPLY_STRANGE);
        assert_int_equal(read_reply(&lease_backend, status, body, strlen(body)), REPLY_STRANGE);
    }
}

static void damaged_answers_are_read_safely(void **state) {
    (void)state;
    static const char both[] =
        "{\"responses\":[{\"response_range\":{\"kvs\":[{\"mod_revision\":\"2\",\"value\":\"YQ==\"}]"
        "}}],"
        "\"metadata\":{\"resourceVersion\":\"2\",\"annotations\":{\"hirsel/record\":\"a\"}}}";
    const RecordBackend *backends[] = {&etcd_backend, &lease_backend};
    Rng rng = rng_announced(1);
    Bytes copy = {0};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        size_t replies[REPLY_STRANGE + 1] = {0};
        for (int round = 0; round < 10000; round++) {
            Span spoilt = damage_mutate(&copy, span_of_text(both), &rng);
            replies[read_reply(backends[i], 200, (const char *)spoilt.data, spoilt.size)]++;
        }
        assert_true(replies[REPLY_VALUE] > 0 && replies[REPLY_STRANGE] > 0);
        assert_int_equal(replies[REPLY_CONFLICT], 0);
    }
    LIST_FREE(&copy);
}

static int start_loop(void **state) {
    (void)state;
    return uv_loop_init(&loop);
}

static int end_loop(void **state) {
    (void)state;
    for (size_t i = 0; i < client_count; i++)
        record_store_stop(clients[i].store);
    uv_run(&loop, UV_RUN_DEFAULT);
    process_close_loop(&loop);
    while (client_count > 0)
        record_store_free(clients[--client_count].store);
    return 0;
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, start_loop, end_loop)

int main(int argc, char **argv) {
    const struct CMUnitTest of_both[] = {
        TEST(only_the_version_that_was_read_can_be_replaced),
        TEST(the_longest_text_stays_text),
        TEST(every_race_has_one_winner_whom_all_are_told),
    };
    const struct CMUnitTest of_etcd[] = {
        TEST(valleys_with_other_names_have_other_records),
        TEST(a_swap_goes_round_any_silent_member),
        TEST(a_swap_without_an_answer_is_unknown_until_it_is_repeated),
        TEST(a_member_that_refuses_is_passed_over_and_a_stop_answers_nothing),
        TEST(tls_is_checked_both_ways),
        TEST(settings_that_cannot_work_are_named),
        TEST(a_strangers_answer_is_never_an_empty_record),
        TEST(damaged_answers_are_read_safely),
    };
    process_start();
    if (argc > 1) {
        config.lease = argv[1];
        return cmocka_run_group_tests(of_both, NULL, NULL);
    }
    etcd = etcd_start(TEST_ETCD_MAX, NULL);
    config = config_of(&etcd);
    int failures = cmocka_run_group_tests(of_both, NULL, NULL);
    failures += cmocka_run_group_tests(of_etcd, NULL, NULL);
    etcd_stop(&etcd);
    return failures;
}

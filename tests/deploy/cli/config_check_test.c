#include "tests/support/process/cluster.h"
#include "tests/support/waiting.h"

#include <sys/stat.h>
#include <unistd.h>

static void assert_line(const Program *program, const char *start, const char *end) {
    const char *line = strstr(program->out, start), *ending = line ? strstr(line, end) : NULL;
    if (!ending || ending > strchr(line + 1, '\n'))
        fail_msg("no `%s ... %s` in: %s", start, end, program->out);
}

static Program check(const TestCluster *cluster, const char *command, int status) {
    Program program = program_start(&cluster->directory, "%s --check-config", command);
    if (program_wait(&program) != status)
        fail_msg("`%s` said: %s", command, program.err);
    return program;
}

static void it_prints_each_setting_with_its_source_as_a_file_that_reads_back(void **state) {
    TestCluster *cluster = *state;
    scratch_write(&cluster->directory, "a.ini", "\nseed = 5\ndata = '~/my #1'\n");
    setenv("HOME", cluster->directory.text, 1);
    setenv("HIRSEL_ORIGIN", "https://a.example, https://b.example", 1);
    Program first = check(cluster, "up --config a.ini --day 90s", 0);
    unsetenv("HIRSEL_ORIGIN");
    assert_line(&first, "\nseed = 5 ", "; a.ini:2\n");
    assert_line(&first, "\nday = 90s ", "; --day\n");
    assert_line(&first, "\norigin = https://b.example ", "; HIRSEL_ORIGIN\n");
    assert_line(&first, "\nvalley = arena ", "; default\n");
    Path data = scratch_path(&cluster->directory, "my #1");
    assert_int_not_equal(access(data.text, F_OK), 0);

    scratch_write(&cluster->directory, "b.ini", first.out);
    Program second = check(cluster, "up --config b.ini", 0);
    assert_line(&second, data.text, "; b.ini:");
    assert_line(&second, "\nday = 90s ", "; b.ini:");
    program_free(&first);
    program_free(&second);
}

static void a_comment_never_cuts_a_code_or_a_path_in_silence(void **state) {
    TestCluster *cluster = *state;
    static const struct {
        const char *line;
        int status;
        const char *said; /* or null, for nothing at all */
    } cases[] = {
        {"join-code = sheep #1", 2, "a.ini:1: join-code: #1 would be taken for a comment"},
        {"join-code = sheep #1 ; for Friday", 2, "#1 would be taken for a comment"},
        {"join-code = sheep#", 2, "# would be taken for a comment"},
        {"data = flock #2", 2, "data: #2 would be taken for a comment"},
        {"join-code = sheep #one", 0, "a.ini:1: a comment ends the value of join-code"},
        {"join-code = sheep ;)", 0, "a.ini:1: a comment ends the value of join-code"},
        {"data = . #2", 0, "a.ini:1: a comment ends the value of data"},
        {"join-code = 'sheep #1' #1", 0, NULL},
        {"join-code = sheep#1", 0, NULL},
        {"join-code = sheep ## 1", 0, NULL},
        {"join-code = sheep;", 0, NULL},
        {"valley = dale #1", 0, NULL},
        {"shards = 2 #4", 0, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write(&cluster->directory, "a.ini", cases[i].line);
        Program program = check(cluster, "up --config a.ini", cases[i].status);
        if (cases[i].said ? !strstr(program.err, cases[i].said) : *program.err != '\0')
            fail_msg("`%s` gave: %s", cases[i].line, program.err);
        program_free(&program);
    }
}

static void a_path_is_looked_for_here_and_then_beside_the_settings_file(void **state) {
    TestCluster *cluster = *state;
    const Path *here = &cluster->directory;
    static const char valley[] = "[valley]\nformat = 1\nbase = dale\n";
    assert_int_equal(mkdir(scratch_path(here, "etc").text, 0700), 0);
    scratch_write(here, "etc/a.ini", "valley = glen\nsecret-file = key\ndata = new\n");
    scratch_write(here, "etc/b.ini", "valley = dale\n");
    scratch_write(here, "etc/key", "sixteen bytes or more");
    scratch_write(here, "etc/glen", valley);
    scratch_write(here, "etc/dale", "not the built-in one");

    Program beside = check(cluster, "up --config etc/a.ini", 0);
    assert_line(&beside, "\nvalley = etc/glen ", "a.ini:1");
    assert_line(&beside, "\nsecret-file = etc/key ", "a.ini:2");
    assert_line(&beside, "\ndata = new ", "a.ini:3");
    Program flagged = check(cluster, "up --config etc/a.ini --valley glen", 2);
    Program built_in = check(cluster, "up --config etc/b.ini", 0);
    scratch_write(here, "glen", valley);
    Program nearer = check(cluster, "up --config etc/a.ini", 0);
    assert_line(&nearer, "\nvalley = glen ", "a.ini:1");
    program_free(&beside);
    program_free(&flagged);
    program_free(&built_in);
    program_free(&nearer);
}

static void a_long_path_does_not_push_the_cause_out_of_a_message(void **state) {
    char command[1024];
    (void)snprintf(command, sizeof command, "up --valley %0200d/%0200d/%0200d", 1, 2, 3);
    Program program = check(*state, command, 2);
    assert_non_null(strstr(program.err, "0003: No such file"));
    program_free(&program);
}

static void it_warns_of_more_seats_than_the_folds_can_serve(void **state) {
    Program jammed = check(*state, "up --max-players 10000 --size 896", 0);
    assert_non_null(strstr(jammed.err, "--size 2816 adds enough folds"));
    Program roomy = check(*state, "up --max-players 10000 --size 2816", 0);
    assert_null(strstr(roomy.err, "jam"));
    program_free(&jammed);
    program_free(&roomy);
}

static void lan_gives_way_to_a_stronger_source(void **state) {
    TestCluster *cluster = *state;
    scratch_write(&cluster->directory, "lan.ini", "lan = yes\n");
    scratch_write(&cluster->directory, "listen.ini", "listen = localhost:9\n");
    static const char *const cases[][2] = {
        {"up --config lan.ini", "listen = 0.0.0.0:8080 "},
        {"up --config lan.ini --listen 127.0.0.1:9", "listen = 127.0.0.1:9 "},
        {"up --config listen.ini --lan", "listen = 0.0.0.0:9 "},
        {"up --lan --listen 127.0.0.1:9", "listen = 0.0.0.0:9 "},
        {"up --lan --listen [::]:9", "listen = [::]:9 "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Program program = check(cluster, cases[i][0], 0);
        assert_line(&program, cases[i][1], ";");
        program_free(&program);
    }
}

static void it_names_what_would_stop_a_server(void **state) {
    TestCluster *cluster = *state;
    scratch_write(&cluster->directory, "short", "x");
    scratch_write(&cluster->directory, "v.ini", "[valley]\nformat = 1\nbase = arena\ntress = 1\n");
    scratch_write(&cluster->directory, "a.ini", "\nvalley = absent.ini\n");
    static const char *const cases[][2] = {
        {"up --config a.ini", "a.ini:2: cannot read absent.ini"},
        {"up --size 100", "cannot be played at --size 100"},
        {"up --valley v.ini", "v.ini:4: "},
        {"up --listen 0.0.0.0:7399 --gateways 2", "listen and cluster both need port 7400"},
        {"up --trusted-proxy 10.0.0.0/99", "10.0.0.0/99"},
        {"gateway --join 127.0.0.1:1 --limit-exempt school", "school"},
        {"gateway --join 127.0.0.1:1 --secret-file absent", "absent"},
        {"shard --lead --admin 203.0.113.9:1", "not an address of this machine"},
        {"shard --lead --data short/data", "data: "},
        {"shard --lead --secret-file short", "short"},
        {"shard --lead --join 127.0.0.1:1", "not both"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Program program = check(cluster, cases[i][0], 2);
        if (!strstr(program.err, cases[i][1]))
            fail_msg("`%s` said: %s", cases[i][0], program.err);
        assert_string_equal(program.out, "");
        program_free(&program);
    }
}

static void a_faulty_value_is_traced_to_its_line_or_variable(void **state) {
    TestCluster *cluster = *state;
    static const char *const cases[][2] = {
        {"up", "origin = *\norigin = example.org\norigin = *\n"},
        {"up", "limit-exempt = ::1\ntrusted-proxy = ::1, school\ntrusted-proxy = ::2\n"},
        {"up", "\njoin-code = x\n"},
        {"gateway", "join = 127.0.0.1:1\nlimit-exempt = 10.0.0.0/33\n"},
        {"shard", "join = 127.0.0.1:1\nadvertise = a/b\n"},
        {"shard", "lead = on\nadmin = 203.0.113.9:1\n"},
    };
    setenv("HIRSEL_CONFIG", "a.ini", 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write(&cluster->directory, "a.ini", cases[i][1]);
        Program program = check(cluster, cases[i][0], 2);
        if (!strstr(program.err, "a.ini:2: "))
            fail_msg("of %s it said: %s", cases[i][1], program.err);
        program_free(&program);
    }
    unsetenv("HIRSEL_CONFIG");
    setenv("HIRSEL_ORIGIN", "example.org", 1);
    Program program = check(cluster, "up", 2);
    unsetenv("HIRSEL_ORIGIN");
    assert_non_null(strstr(program.err, "HIRSEL_ORIGIN: "));
    program_free(&program);
}

static void the_join_code_is_not_shown(void **state) {
    static const char *const commands[] = {"up --join-code bracken",
                                           "shard --lead --join-code bracken"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Program program = check(*state, commands[i], 0);
        assert_non_null(strstr(program.out, "\n; join-code is set"));
        assert_false(strstr(program.out, "bracken") || strstr(program.err, "bracken"));
        program_free(&program);
    }
}

static void one_file_serves_every_server(void **state) {
    TestCluster *cluster = *state;
    scratch_write(&cluster->directory, "a.ini",
                  "shards = 2\ncluster = 127.0.0.1:7\njoin = 127.0.0.1:7\nlisten = 127.0.0.1:8\n");
    static const char *const cases[][2] = {
        {"up --config a.ini", "shards = 2 "},
        {"shard --lead --config a.ini", "cluster = 127.0.0.1:7 "},
        {"shard --config a.ini", "cluster = 127.0.0.1:0 "},
        {"gateway --config a.ini", "listen = 127.0.0.1:8 "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Program program = check(cluster, cases[i][0], 0);
        assert_line(&program, cases[i][1], ";");
        program_free(&program);
    }
}

static void a_mistyped_variable_is_named_and_those_of_kubernetes_are_not(void **state) {
    TestCluster *cluster = *state;
    static const char *const variables[][2] = {{"HIRSEL_PORT", "tcp://10.0.0.1:80"},
                                               {"HIRSEL_ADMIN_PORT", "tcp://10.0.0.2:7401"},
                                               {"HIRSEL_PORT_80_TCP_ADDR", "10.0.0.1"},
                                               {"HIRSEL_LEAD_SERVICE_HOST", "10.0.0.2"},
                                               {"HIRSEL_SERVICE_PORT_HTTP", "80"},
                                               {"HIRSEL_JOIN", "127.0.0.1:1"},
                                               {"HIRSEL_HOUSEDOGS", "3"}};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        setenv(variables[i][0], variables[i][1], 1);
    Program program = check(cluster, "up", 0);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        unsetenv(variables[i][0]);
    assert_non_null(strstr(program.err, "HIRSEL_HOUSEDOGS; did you mean HIRSEL_HOUSE_DOGS?"));
    assert_int_equal(occurrences(program.err, "\n"), 1);
    program_free(&program);
}

static void it_passes_beside_the_valley_that_holds_its_ports(void **state) {
    TestCluster *cluster = *state;
    cluster_up(cluster, "");
    assert_int_equal(program_wait(cluster_start_up(cluster, "--check-config")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(it_prints_each_setting_with_its_source_as_a_file_that_reads_back),
        CLUSTER_TEST(a_comment_never_cuts_a_code_or_a_path_in_silence),
        CLUSTER_TEST(a_path_is_looked_for_here_and_then_beside_the_settings_file),
        CLUSTER_TEST(a_long_path_does_not_push_the_cause_out_of_a_message),
        CLUSTER_TEST(it_warns_of_more_seats_than_the_folds_can_serve),
        CLUSTER_TEST(lan_gives_way_to_a_stronger_source),
        CLUSTER_TEST(it_names_what_would_stop_a_server),
        CLUSTER_TEST(a_faulty_value_is_traced_to_its_line_or_variable),
        CLUSTER_TEST(the_join_code_is_not_shown),
        CLUSTER_TEST(one_file_serves_every_server),
        CLUSTER_TEST(a_mistyped_variable_is_named_and_those_of_kubernetes_are_not),
        CLUSTER_TEST(it_passes_beside_the_valley_that_holds_its_ports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "deploy/cli/commands.h"
#include "proto/cluster/control.h"

#include <stdio.h>

typedef struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} Command;

static const Command commands[] = {
    {"up", up_command, "Start a whole cluster on this machine"},
    {"shard", shard_command, "Run the lead, or add a shard to a cluster"},
    {"gateway", gateway_command, "Add a gateway to a cluster"},
    {"lobby", lobby_command, "Serve one front page for several valleys"},
    {"gateway-key", gateway_key_command, "Make a key that admits only a gateway"},
    {"status", status_command, "Show a cluster's shards, gateways, players and load"},
    {"drain", drain_command, "Move a shard's ground to the others, and stop it"},
    {"alone", change_command, "Play on without a lost lead or standby"},
    {"admin", admin_command, "Print the admin page's address"},
    {"hold", change_command, "End the day, and hold the valley while people arrive"},
    {"start", change_command, "Start a day, after a countdown or at a set time"},
    {"end", change_command, "End the day now"},
    {"pause", change_command, "Stop the day and its clock, without ending it"},
    {"resume", change_command, "Go on with a paused day"},
    {"announce", change_command, "Show a line to everyone"},
    {"code", change_command, "Show or set the join code"},
    {"players", listing_command, "List the players"},
    {"rename", change_command, "Rename a player"},
    {"kick", change_command, "Take a player's seat away"},
    {"ban", change_command, "Keep a player or an address out"},
    {"unban", change_command, "Lift a ban"},
    {"bans", listing_command, "List the bans"},
    {"block", change_command, "Keep words out of names, or list them"},
    {"unblock", change_command, "Allow words in names again"},
    {"grant", grant_command, "Give a moderator a pass"},
    {"revoke", change_command, "Take a moderator's pass away"},
    {"moderators", listing_command, "List the moderators"},
    {"audit", listing_command, "List who has changed what"},
    {"standings", listing_command, "List today's scores so far"},
    {"strike", change_command, "Remove a player's score"},
    {"event", change_command, "Start or end an event, or show its totals"},
    {"season", change_command, "Start a season, which restarts the all-time table"},
    {"incidents", listing_command, "List recent incidents"},
    {"export", export_command, "Print standings, days and incidents as CSV or JSON"},
    {"scores", scores_command, "Show finished days and the all-time table"},
    {"backup", backup_command, "Copy a running valley to one file"},
    {"restore", restore_command, "Unpack a backup into a data directory"},
    {"replay", replay_command, "Play a journal again, and check its hashes"},
    {"record", record_command, "Write a finished day as a recording"},
    {"keep", change_command, "Keep a day's recording on the lead, or list them"},
    {"watch", watch_command, "Serve a recording to browsers"},
    {"loadtest", loadtest_command, "Play a valley with a swarm of bots, and measure it"},
    {"report", report_command, "Merge the records of load tests into one report"},
    {"valley", valley_command, "List the built-in valleys, or print one to edit"},
    {"trial", trial_command, "Run a herding trial, and check it against its source"},
    {"bench", bench_command, "Time the simulation, without sockets"},
};

static void print_help(FILE *out) {
    (void)fputs("Usage: hirsel COMMAND [FLAGS]\n\n"
                "Hirsel hosts one valley of sheep for thousands of players.\n\n",
                out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        (void)fprintf(out, "  %-11s %s\n", commands[i].name, commands[i].summary);
    (void)fputs("\n`hirsel COMMAND --help` lists a command's flags, and `hirsel --version` names\n"
                "this release.\n",
                out);
}

static int run(int argc, char **argv) {
    const char *name = argv[0];
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return commands[i].run(argc, argv);
        suggestion_offer(&suggestion, commands[i].name);
    }
    if (suggestion.nearest)
        return FAIL_WITH(EXIT_USAGE, "unknown command '%s'; did you mean '%s'?", name,
                         suggestion.nearest);
    return FAIL_WITH(EXIT_USAGE, "unknown command '%s'; see `hirsel --help`", name);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    const char *name = argv[1];
    if (strcmp(name, "--version") == 0 || strcmp(name, "version") == 0) {
        printf("hirsel %s (rules %d, link %d)\n", HIRSEL_VERSION, RULES_VERSION, LINK_VERSION);
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "--help") != 0 && strcmp(name, "-h") != 0 && strcmp(name, "help") != 0)
        return run(argc - 1, argv + 1);
    if (argc > 2)
        return run(2, (char *[]){argv[2], "--help"});
    print_help(stdout);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    process_start();
    command_exit(dispatch(argc, argv));
}

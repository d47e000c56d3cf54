#include "deploy/cli/server/up_valleys.h"

#include "deploy/cli/commands.h"
#include "deploy/cli/server/supervisor.h"
#include "deploy/cli/valley_set.h"

#include <unistd.h>

enum { STOP_LOBBY, STOP_VALLEYS };

typedef struct {
    const Usage *usage;
    ServerSettings *settings;
    int argc;
    char **argv;
    ChildPlans plans;
} SetPlan;

/* The lobby and the banner must know these, so they cannot be left to each valley to choose. */
static bool choose_ports(ServerSettings *settings, Error *error) {
    size_t count = settings->valleys.count;
    Address *admin = settings->admin.items;
    if (!address_try_several(&settings->listen,
                             settings->listen.port ? 1 : 1 + count * settings->gateways, 1, error))
        return FAIL(error, "%s; choose another with --listen", error->text);
    return admin->port || address_try_several(admin, count, PRIVATE_PORT_STEP, error);
}

/* A title or a welcome that is not under a valley's heading is the lobby's. */
static Arguments valley_arguments(const SetPlan *set, const char *name) {
    Arguments arguments = {0};
    for (int i = 0; i < set->argc && strcmp(set->argv[i], "--") != 0; i++) {
        if (text_starts_with(set->argv[i], "--title") ||
            text_starts_with(set->argv[i], "--welcome"))
            i += !strchr(set->argv[i], '=');
        else
            arguments_add(&arguments, "%s", set->argv[i]);
    }
    arguments_add(&arguments, "--only=%s", name);
    arguments_add(&arguments, "--lan=false");
    arguments_add(&arguments, "--listen=%s", address_text(&set->settings->listen).text);
    if (usage_source(set->usage, "admin") != SOURCE_DEFAULT)
        arguments_add(&arguments, "--admin=%s", address_text(set->settings->admin.items).text);
    return arguments;
}

static void plan_valley(SetPlan *set, const char *name) {
    ChildPlan *child = LIST_PUSH(&set->plans);
    *child = (ChildPlan){.arguments = valley_arguments(set, name),
                         .supervises = true,
                         .silence_ms = SUPERVISOR_SILENCE_MS,
                         .stop_order = STOP_VALLEYS};
    (void)snprintf(child->name, sizeof child->name, "the valley %.20s", name);
    for (char **entry = environ; *entry; entry++) {
        if (text_starts_with(*entry, "HIRSEL_") && !text_starts_with(*entry, PARENT_VARIABLE "=") &&
            !text_starts_with(*entry, "HIRSEL_TITLE=") &&
            !text_starts_with(*entry, "HIRSEL_WELCOME="))
            arguments_add(&child->variables, "%s", *entry);
    }
}

static void plan_lobby(SetPlan *set) {
    ChildPlan *child = LIST_PUSH(&set->plans);
    *child = (ChildPlan){"the lobby", .starts_last = true, .silence_ms = SUPERVISOR_SILENCE_MS,
                         .stop_order = STOP_LOBBY};
    ServerSettings settings = *set->settings;
    settings.monitor.port = 0; /* the one given is the supervisor's */
    arguments_add(&child->arguments, "lobby");
    usage_forward(set->usage, FOR_LOBBY, &settings, &child->arguments);
}

static void print_addresses(void *context) {
    const ServerSettings *settings = context;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    REQUIRE(out != NULL);
    Address lan = settings->listen, local = address_dialable(lan);
    (void)fprintf(out,
                  "\nThe lobby is open. Ctrl-C stops it and its valleys.\n  Address:  http://%s/\n",
                  address_text(&local).text);
    if (address_is_wildcard(&lan) && address_find_lan(&lan))
        (void)fprintf(out, "  Network:  http://%s/\n", address_text(&lan).text);
    for (size_t i = 0; i < settings->valleys.count; i++) {
        SetName name = valley_set_name(&settings->valleys, i);
        Address players = address_dialable(valley_set_listen(settings, i)),
                admin = address_dialable(settings->admin.items[0]);
        admin.port += PRIVATE_PORT_STEP * i;
        if (name.text[0])
            (void)fprintf(out, "  %-9s http://%s/   --admin %s --data %s/%s\n", name.text,
                          address_text(&players).text, address_text(&admin).text, settings->data,
                          name.text);
    }
    REQUIRE(fputc('\n', out) != EOF && fclose(out) == 0);
    log_announce(text);
    free(text);
}

static int check_valleys(const SetPlan *set) {
    int status = EXIT_SUCCESS;
    LIST_EACH (child, &set->plans) {
        if (child->supervises && status == EXIT_SUCCESS) {
            printf("; %s\n", child->name);
            status = up_command((int)child->arguments.count, child->arguments.items);
        }
    }
    return status;
}

int up_valleys(const Usage *usage, ServerSettings *settings, int argc, char **argv) {
    Error error;
    if (!valley_set_check(usage, &settings->valleys, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    if (!settings->check_config && !choose_ports(settings, &error))
        return FAIL_WITH(EXIT_FAILURE, "%s", error.text);
    SetPlan set = {usage, settings, argc, .argv = argv};
    for (size_t i = 0; i < settings->valleys.count; i++) {
        SetName name = valley_set_name(&settings->valleys, i);
        if (name.text[0])
            plan_valley(&set, name.text);
    }
    plan_lobby(&set);
    int status =
        settings->check_config
            ? check_valleys(&set)
            : supervisor_run(&(SupervisorConfig){set.plans.items, set.plans.count, print_addresses,
                                                 settings, .monitor = settings->monitor});
    child_plans_free(&set.plans);
    return status;
}

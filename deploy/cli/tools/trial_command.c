/* `hirsel trial`: the flags and the report of the trials in loadtest/trials/. */
#include "common/text/json.h"
#include "deploy/cli/commands.h"
#include "loadtest/trials/trial.h"

typedef struct {
    Texts names;
    uint32_t seed, seeds;
    bool json;
} TrialSettings;

#define FIELD(name) offsetof(TrialSettings, name)

static const Setting table[] = {
    {"name", SETTING_OPERANDS, FIELD(names), "[NAME]",
     .help = "The trial; with none, they are listed"},
    {"seed", SETTING_NUMBER, FIELD(seed), "N", "1", "The first seed",
     .most = UINT32_MAX - TRIAL_SEEDS_MAX},
    {"seeds", SETTING_NUMBER, FIELD(seeds), "N", .help = "How many (default: the trial's own)",
     .least = 1, .most = TRIAL_SEEDS_MAX},
    {"json", SETTING_SWITCH, FIELD(json), .help = "Print one JSON object"},
};

static const Trial *const trials[] = {
    &trial_paper, &trial_fjord,  &trial_merino,    &trial_get_out, &trial_collie, &trial_solo,
    &trial_arena, &trial_throng, &trial_multitude, &trial_droves,  &trial_piano};

static void list_trials(bool as_json) {
    json_t *report = json_object(), *rows = json_put(report, "trials", json_array());
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        json_t *row = json_object();
        json_put_text(row, "name", trials[i]->name);
        json_put_text(row, "about", trials[i]->about);
        json_put_count(row, "seeds", trials[i]->seeds);
        json_array_append_new(rows, row);
        if (!as_json)
            printf("%-9s %s\n", trials[i]->name, trials[i]->about);
    }
    if (as_json)
        json_print(report);
    json_decref(report);
}

static json_t *check_json(const Check *check) {
    json_t *object = json_object();
    json_put_text(object, "name", check->name);
    json_put_text(object, "about", check->about);
    json_put_real(object, "value", check->value);
    json_put_real(object, "min", check->least);
    json_put_real(object, "max", check->most);
    json_put_flag(object, "pass", check_passes(check));
    if (check->source)
        json_put_text(object, "source", check->source);
    return object;
}

static size_t column_count(const Table *sweep) {
    size_t count = 0;
    while (count < TABLE_COLUMNS_MAX && sweep->columns[count])
        count++;
    return count;
}

static json_t *table_json(const Table *sweep) {
    json_t *object = json_object();
    json_put_text(object, "title", sweep->title);
    json_t *rows = json_put(object, "rows", json_array());
    LIST_EACH (row, &sweep->rows) {
        json_t *cells = json_object();
        for (size_t i = 0; i < column_count(sweep); i++)
            json_put_real(cells, sweep->columns[i], row->cells[i]);
        json_array_append_new(rows, cells);
    }
    return object;
}

static void print_json(const Trial *trial, Seeds seeds, const Findings *findings) {
    json_t *report = json_object();
    json_put_text(report, "name", trial->name);
    json_put_count(report, "seed", seeds.first);
    json_put_count(report, "seeds", seeds.count);
    json_put_flag(report, "pass", findings_pass(findings));
    json_t *checks = json_put(report, "checks", json_array());
    LIST_EACH (check, &findings->checks)
        json_array_append_new(checks, check_json(check));
    json_t *tables = json_put(report, "tables", json_array());
    LIST_EACH (sweep, &findings->tables)
        json_array_append_new(tables, table_json(sweep));
    json_print(report);
    json_decref(report);
}

typedef struct {
    char text[48];
} Cell;

static Cell figure_text(double value) {
    Cell cell = {"-"};
    if (isfinite(value))
        (void)snprintf(cell.text, sizeof cell.text, fabs(value) < 100 ? "%.3g" : "%.0f", value);
    return cell;
}

static Cell range_text(const Check *check) {
    Cell cell;
    if (!isfinite(check->least))
        (void)snprintf(cell.text, sizeof cell.text, "at most %g", check->most);
    else if (!isfinite(check->most))
        (void)snprintf(cell.text, sizeof cell.text, "at least %g", check->least);
    else
        (void)snprintf(cell.text, sizeof cell.text, "%g to %g", check->least, check->most);
    return cell;
}

static void print_table(const Table *sweep) {
    printf("%s\n", sweep->title);
    for (size_t i = 0; i < column_count(sweep); i++)
        printf("  %8s", sweep->columns[i]);
    LIST_EACH (row, &sweep->rows) {
        printf("\n");
        for (size_t i = 0; i < column_count(sweep); i++)
            printf("  %*s", (int)MAX(strlen(sweep->columns[i]), 8),
                   figure_text(row->cells[i]).text);
    }
    printf("\n\n");
}

static void print_summary(const Trial *trial, Seeds seeds, const Findings *findings) {
    printf("%s: %s\nSeeds %u to %u\n\n", trial->name, trial->about, seeds.first,
           seeds.first + seeds.count - 1);
    LIST_EACH (sweep, &findings->tables)
        print_table(sweep);
    int about_width = 0, source_width = (int)strlen("SOURCE");
    LIST_EACH (check, &findings->checks) {
        about_width = MAX(about_width, (int)strlen(check->about));
        source_width = MAX(source_width, check->source ? (int)strlen(check->source) : 0);
    }
    printf("      %-*s %8s  %-*s  %s\n", about_width, "CHECK", "OURS", source_width, "SOURCE",
           "WANTED");
    LIST_EACH (check, &findings->checks) {
        printf("%-5s %-*s %8s  %-*s  %s\n", check_passes(check) ? "ok" : "FAIL", about_width,
               check->about, figure_text(check->value).text, source_width,
               check->source ? check->source : "", range_text(check).text);
    }
}

static const Trial *find_trial(const char *name) {
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        if (strcmp(name, trials[i]->name) == 0)
            return trials[i];
        suggestion_offer(&suggestion, trials[i]->name);
    }
    if (suggestion.nearest)
        complain("there is no trial '%s'; did you mean '%s'?", name, suggestion.nearest);
    else
        complain("there is no trial '%s'; `hirsel trial` lists them", name);
    return NULL;
}

int trial_command(int argc, char **argv) {
    static Usage usage = {
        .about =
            "Runs a herding trial without sockets, and prints each figure beside its source's.\n"
            "It exits 1 unless every check passes.",
        .table = SETTING_TABLE(table)};
    TrialSettings settings = {0};
    command_line_read(&usage, argc, argv, &settings);
    if (settings.names.count == 0) {
        list_trials(settings.json);
        return EXIT_SUCCESS;
    }
    if (settings.names.count > 1)
        return FAIL_WITH(EXIT_USAGE, "name one trial at a time");
    const Trial *trial = find_trial(settings.names.items[0]);
    if (!trial)
        return EXIT_USAGE;

    Seeds seeds = {settings.seed, settings.seeds ? settings.seeds : trial->seeds};
    Findings findings = {0};
    trial->run(seeds, &findings);
    (settings.json ? print_json : print_summary)(trial, seeds, &findings);
    int status = findings_pass(&findings) ? EXIT_SUCCESS : EXIT_FAILURE;
    findings_free(&findings);
    return status;
}

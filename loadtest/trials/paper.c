/* The shepherding model of Strömbom et al. 2014: one dog succeeds while sheep mind enough others.
 */
#include "loadtest/trials/penning.h"

enum { STEPS_ALLOWED = 2500 };

typedef struct {
    double success, median_steps;
} Outcome;

static Outcome herd_with(uint32_t neighbours, Seeds seeds, Findings *findings) {
    Valley valley = field_named("paper");
    valley.sheep.neighbours = neighbours;
    double step_s = (double)valley.sheep.step_ticks / TICKS_PER_S;
    Penning penning = penning_measure(&valley, handler_entrant(&(Handler){.kind = HANDLER_PAPER}),
                                      seeds, STEPS_ALLOWED * step_s);
    Outcome outcome = {penning.finished, penning.success_s / step_s};
    findings_row(findings, (Row){{neighbours, outcome.success, outcome.median_steps}});
    return outcome;
}

static void run(Seeds seeds, Findings *findings) {
    findings_table(findings, (Table){.title = "30 sheep, by how many neighbours each is drawn to",
                                     .columns = {"neighbours", "success", "median_steps"}});
    Outcome all = herd_with(29, seeds, findings), half = herd_with(16, seeds, findings),
            few = herd_with(7, seeds, findings);
    findings_check(findings, (Check){"success_29", "Runs that succeed, with 29 neighbours",
                                     all.success, 0.95, 1, .source = "always"});
    findings_check(findings, (Check){"success_16", "Runs that succeed, with 16", half.success, 0.95,
                                     1, .source = "always, above half the flock"});
    findings_check(findings, (Check){"success_7", "Runs that succeed, with 7", few.success, 0, 0.2,
                                     .source = "rarely, well below half"});
    findings_check(findings, (Check){"median_steps", "Steps to succeed, with 29", all.median_steps,
                                     400, 700, .source = "541 in a replication"});
}

const Trial trial_paper = {"paper", "Collect or drive, as in Strömbom et al. 2014", 32, run};

#include "common/games/sheep/world/sheep_rules.h"

/* Whether they use a rule that checkpoints of format 1 lack: `sidestep`, or any after it. */
static bool need_format_2(const SheepRules *rules) {
    return rules->sidestep != 0 || rules->balking != 0;
}

void sheep_rules_wire(Wire *wire, SheepRules *rules) {
    WIRE_ENUM(wire, &rules->model, MODEL_COUNT);
    size_t written = need_format_2(rules) ? sizeof *rules : offsetof(SheepRules, sidestep);
#define RULE(type, wired, name, least, most, fallback, readers)                                    \
    if (wire_reading(wire) ? wire_has_more(wire) : offsetof(SheepRules, name) < written)           \
        wire_##wired(wire, &rules->name);
    SHEEP_RULES(RULE)
#undef RULE
}

static bool within(double value, double least, double most) {
    return value >= least && value <= most;
}

const char *sheep_rules_fault(const SheepRules *rules) {
#define RULE(type, wired, name, least, most, fallback, readers)                                    \
    if (((readers) & (1 << rules->model)) && !within(rules->name, least, most))                    \
        return "the sheep's " #name " is out of range";
    SHEEP_RULES(RULE)
#undef RULE
    if (rules->leaders + rules->loners + rules->old_ewes + rules->flighty > 1.0001f)
        return "the shares of leaders, loners, old ewes and flighty sheep add up to more than 1";
    if (rules->model == MODEL_NEIGHBOURS && rules->graze_speed > rules->top_speed)
        return "the sheep graze faster than their top speed";
    return NULL;
}

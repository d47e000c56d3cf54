#include "common/text/start_time.h"
#include "shard/admin/actions.h"
#include "shard/lead/admin_commands.h"

enum { COUNTDOWN_USUAL_S = 10, ANNOUNCED_USUAL_S = 120, HOUR_S = 3600, DAY_S = 24 * HOUR_S };
enum { TIME_CAPACITY = 40 };

/* A request may name the day that it means, so that one made just before a dawn cannot act on the
 * day after it. */
static void check_day(Form *form, uint32_t affected) {
    uint32_t meant = form_number(form, "day", 0, UINT32_MAX, affected);
    if (meant != affected)
        form_refuse(form, 409,
                    "Nothing was done: that was meant for day %u, and would affect day %u.", meant,
                    affected);
}

static const char *held_words(AdminAction *action) {
    return lead_ledger(action->lead)->plan.schedule.unix_s
               ? "the valley counts down to the scheduled one"
               : "the valley is held";
}

bool act_hold(AdminAction *action) {
    Form *form = &action->form;
    bool after_day = form_flag(form, "after_day"), cancel = form_flag(form, "cancel");
    Day day = lead_ledger(action->lead)->day;
    uint32_t last_day = day.number + ((after_day || cancel) && day.phase == DAY_COUNTDOWN);
    check_day(form, last_day);
    if (!form_done(form))
        return false;
    if (cancel)
        return action_allowed(action, admin_cancel_hold(action->lead)) &&
               action_done(action, "The valley will play on when day %u ends.", last_day);
    admin_hold(action->lead, after_day);
    if (after_day && day.phase != DAY_HELD)
        return action_done(action, "The valley will be held when day %u ends.", last_day);
    if (day.phase == DAY_PLAYING)
        return action_done(action, "Day %u has ended, and %s.", day.number, held_words(action));
    return action_done(action, "The valley is held.");
}

/* The lead's zone may be nobody's, so a time must name its own. */
static time_t read_start_time(Form *form, time_t now) {
    const char *text = form_text(form, "at", TIME_CAPACITY), *clock = strchr(text, 'T');
    time_t start = now;
    Error error;
    if (!clock || !strpbrk(clock, "Z+-"))
        form_refuse(form, 400, "The time must have a date and a zone, as in YYYY-MM-DDT19:30:00Z.");
    else if (!start_time_parse(text, now, &start, &error))
        form_refuse(form, 400, "The day cannot start then: %s.", error.text);
    return start;
}

static bool schedule_day(AdminAction *action, uint32_t countdown_s, DayPlan plan) {
    time_t now = time(NULL), start = read_start_time(&action->form, now);
    if (!form_done(&action->form))
        return false;
    admin_schedule(action->lead, (Schedule){(uint32_t)start, countdown_s * TICKS_PER_S,
                                            plan.next_ticks, .then_hold = plan.then_hold});
    char utc[TIME_CAPACITY];
    (void)strftime(utc, sizeof utc, "%F %T UTC", gmtime_r(&start, &(struct tm){0}));
    unsigned left_s = (unsigned)(start - now);
    return action_done(
        action, "A day starts at %s, in %u:%02u:%02u.%s", utc, left_s / HOUR_S, left_s / 60 % 60,
        left_s % 60,
        ledger_in_play(lead_ledger(action->lead)) ? " Play goes on until its countdown." : "");
}

bool act_start(AdminAction *action) {
    Form *form = &action->form;
    const Ledger *ledger = lead_ledger(action->lead);
    uint32_t countdown_s = form_number(form, "countdown_s", 0, HOUR_S, COUNTDOWN_USUAL_S);
    DayPlan plan = {.next_ticks = form_number(form, "length_s", 1, DAY_S, 0) * TICKS_PER_S};
    plan.then_hold = form_flag(form, "then_hold");
    uint32_t day = ledger->day.number + 1;
    check_day(form, day);
    if (form_flag(form, "cancel"))
        return form_done(form) && action_allowed(action, admin_cancel_start(action->lead)) &&
               action_done(action, "The start is called off.");
    if (form_has(form, "at"))
        return schedule_day(action, countdown_s, plan);
    if (!form_done(form) ||
        !action_allowed(action, admin_start(action->lead, countdown_s * TICKS_PER_S, plan)))
        return false;
    const char *instead = ledger->plan.schedule.unix_s ? ", and not at the time that was set" : "";
    return countdown_s ? action_done(action, "Day %u starts in %u s%s.", day, countdown_s, instead)
                       : action_done(action, "Day %u has started%s.", day, instead);
}

bool act_end(AdminAction *action) {
    const Ledger *ledger = lead_ledger(action->lead);
    bool hold = form_flag(&action->form, "hold") || ledger->plan.then_hold;
    check_day(&action->form, ledger->day.number);
    return form_done(&action->form) && action_allowed(action, admin_end(action->lead, hold)) &&
           action_done(action, "Day %u has ended, and %s.", ledger->day.number,
                       hold ? held_words(action) : "the next has started");
}

static bool set_paused(AdminAction *action, bool paused, const char *outcome) {
    uint32_t day = lead_ledger(action->lead)->day.number;
    check_day(&action->form, day);
    return form_done(&action->form) && action_allowed(action, admin_pause(action->lead, paused)) &&
           action_done(action, "Day %u %s.", day, outcome);
}

bool act_pause(AdminAction *action) {
    return set_paused(action, true, "is paused");
}

bool act_resume(AdminAction *action) {
    return set_paused(action, false, "goes on");
}

bool act_announce(AdminAction *action) {
    const char *text = form_text_or_none(&action->form, "text", ANNOUNCEMENT_CAPACITY);
    uint32_t lasting_s = form_number(&action->form, "for_s", 1, DAY_S, ANNOUNCED_USUAL_S);
    if (!form_done(&action->form))
        return false;
    admin_announce(action->lead, text, lasting_s);
    text_copy(action->audit.detail, sizeof action->audit.detail, text);
    return *text ? action_done(action, "It is announced, for %u s.", lasting_s)
                 : action_done(action, "The announcement is taken down.");
}

bool act_drain(AdminAction *action) {
    NodeId shard = form_number(&action->form, "shard", 1, UINT32_MAX, 0);
    if (shard == 0)
        form_refuse(&action->form, 400, "The shard must be given.");
    if (!form_done(&action->form))
        return false;
    const char *why = lead_drain(action->lead, shard);
    return why ? form_refuse(&action->form, 404, "Shard %u cannot be drained: %s.", shard, why)
               : action_done(action, "Shard %u is draining.", shard);
}

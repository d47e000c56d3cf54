/* Seasons and events. What they are now is in the score store, so each action leaves the rest of
 * its checks to a job, which gives a fuller answer. */
#include "shard/admin/actions.h"
#include "shard/disk_io/series_jobs.h"
#include "shard/storage/scores/series.h"

static bool end_event(AdminAction *action, uint32_t today) {
    uint32_t last_day = form_number(&action->form, "last_day", 1, UINT32_MAX - 1, today);
    action->io_job = (IoJob){io_job_end_event, .series = {SERIES_EVENT, .last_day = last_day}};
    return form_done(&action->form) && action_done(action, "The event is ended.");
}

static bool act_on_series(AdminAction *action, SeriesKind kind) {
    Form *form = &action->form;
    uint32_t today = lead_ledger(action->lead)->day.number;
    if (kind == SERIES_EVENT && form_flag(form, "end"))
        return end_event(action, today);
    const char *name = form_text_or_none(form, "name", SERIES_NAME_CAPACITY);
    Series series = {kind,
                     .first_day = form_number(form, "day", 1, today + 1, *name ? today + 1 : 0)};
    if (kind == SERIES_EVENT && *name)
        series.last_day = form_number(form, "last_day", series.first_day, UINT32_MAX - 1, 0);
    text_copy(series.name, sizeof series.name, name);
    action->io_job = (IoJob){*name ? io_job_name_series : io_job_remove_series, .series = series};
    return form_done(form) && action_done(action, "The %s is %s.", series_kind_name(kind),
                                          *name ? "named" : "removed");
}

bool act_season(AdminAction *action) {
    return act_on_series(action, SERIES_SEASON);
}

bool act_event(AdminAction *action) {
    return act_on_series(action, SERIES_EVENT);
}

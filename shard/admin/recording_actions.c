/* Recordings. Only the score store knows which days there are, so a job does the rest. */
#include "shard/admin/actions.h"
#include "shard/recordings/recording_jobs.h"

static bool act_on_day(AdminAction *action, IoJobWork *work, const char *what) {
    action->io_job.work = work;
    action->io_job.day = form_number(&action->form, "day", 1, UINT32_MAX, 0);
    if (action->io_job.day == 0)
        form_refuse(&action->form, 400, "The day must be given.");
    return form_done(&action->form) && action_done(action, "Day %u %s.", action->io_job.day, what);
}

bool act_record(AdminAction *action) {
    return act_on_day(action, io_job_record, "is to be recorded");
}

bool act_keep(AdminAction *action) {
    return form_flag(&action->form, "clear")
               ? act_on_day(action, io_job_release, "is no longer kept")
               : act_on_day(action, io_job_keep, "is to be kept");
}

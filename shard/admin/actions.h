/* actions.h: the admin port's changing routes. Each reads its form and calls admin_commands.h. */
#pragma once

#include "shard/admin/form.h"
#include "shard/disk_io/io_job.h"
#include "shard/lead/lead.h"

typedef struct {
    Lead *lead;
    Form form;
    IoJob io_job;     /* what is left for the data directory to do, and the answer */
    AuditEntry audit; /* an action fills in the subject and the detail, if it has them */
} AdminAction;

/* False, with the reason in the form, if it was refused. It has then changed nothing. */
typedef bool AdminHandler(AdminAction *action);

AdminHandler act_hold, act_start, act_end, act_pause, act_resume, act_announce, act_drain;
AdminHandler act_season, act_event;
AdminHandler act_code, act_rename, act_kick, act_ban, act_unban, act_block, act_unblock, act_strike;
AdminHandler act_grant, act_revoke;
AdminHandler act_record, act_keep;

/* Says what was done. It is true. */
__attribute__((format(printf, 2, 3))) bool action_done(AdminAction *action, const char *format,
                                                       ...);

/* True for an admin command's null, and otherwise refuses in its words. */
bool action_allowed(AdminAction *action, const char *objection);

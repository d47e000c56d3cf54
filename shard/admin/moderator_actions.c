#include "shard/admin/actions.h"
#include "shard/admin/passes.h"
#include "shard/lead/admin_commands.h"

bool act_grant(AdminAction *action) {
    const char *name = form_name(&action->form);
    ModeratorPass pass;
    if (!form_done(&action->form) ||
        !action_allowed(action, passes_grant(action->lead->moderation, name, &pass)))
        return false;
    action_done(action, "%s is a moderator.", name);
    answer_with_json(&action->io_job.answer,
                     json_pack("{ss ss}", "done", action->audit.text, "pass", pass.digits));
    return true;
}

bool act_revoke(AdminAction *action) {
    const char *name = form_text(&action->form, "name", NAME_CAPACITY);
    if (!form_done(&action->form))
        return false;
    return passes_revoke(action->lead->moderation, name)
               ? action_done(action, "%s is no longer a moderator.", name)
               : form_refuse(&action->form, 404, "No moderator has that name.");
}

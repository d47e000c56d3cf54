#include "shard/admin/actions.h"

#include <stdarg.h>

bool action_done(AdminAction *action, const char *format, ...) {
    char *sentence = action->audit.text;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof action->audit.text, format, arguments);
    va_end(arguments);
    answer_with_sentence(&action->io_job.answer, "done", sentence);
    return true;
}

bool action_allowed(AdminAction *action, const char *objection) {
    return !objection || form_refuse(&action->form, 409, "%s", objection);
}

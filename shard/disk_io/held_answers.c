#include "shard/disk_io/held_answers.h"

#include "common/os/clock.h"
#include "shard/disk_io/json_answer.h"

static void send_answer(HeldAnswer *answer, bool acknowledged) {
    if (acknowledged || answer->late == LATE_ANYWAY)
        http_deferred_respond(answer->deferred, 200, answer->type, span_of(&answer->body));
    else if (answer->late == LATE_REFUSED)
        respond_with_error(answer->deferred, 503,
                           "This lead does not hear its standby, which may have taken over.");
    else
        respond_with_error(answer->deferred, 504,
                           "That was done here, but a standby has not confirmed it, so a takeover "
                           "may undo it.");
    LIST_FREE(&answer->body);
}

void held_answers_add(HeldAnswers *answers, const Replicator *replicator, HeldAnswer answer) {
    answer.mark = replicator ? replicator_next_mark(replicator) : 0;
    answer.due_at = clock_now() + ANSWER_HOLD;
    *LIST_PUSH(answers) = answer;
    held_answers_poll(answers, replicator);
}

void held_answers_poll(HeldAnswers *answers, const Replicator *replicator) {
    while (answers->count > 0) {
        HeldAnswer answer = answers->items[0];
        bool acknowledged = replicator && replicator_reached(replicator, answer.mark);
        if (!acknowledged && replicator && clock_now() < answer.due_at)
            return;
        LIST_REMOVE(answers, 0);
        send_answer(&answer, acknowledged);
    }
    LIST_FREE(answers);
}

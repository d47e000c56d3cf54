#include "gateway/recording/moments.h"

enum { MARKED_MAX = 200, PERSONAL_MAX = RECORDING_MOMENTS_MAX - MARKED_MAX };

/* Keeps the `most` largest of those that are of its kind, and if need be of its player. */
static void keep(RankedMoments *kept, size_t room, const RankedMoment *offered, size_t most,
                 bool by_player) {
    RankedMoment *least = NULL;
    size_t alike = 0;
    LIST_EACH (each, kept) {
        if (each->moment.kind != offered->moment.kind ||
            (by_player && !key_equal(each->player, offered->player)))
            continue;
        alike++;
        least = least && least->size < each->size ? least : each;
    }
    if (alike < most && kept->count < room)
        *LIST_PUSH(kept) = *offered;
    else if (least && least->size < offered->size)
        *least = *offered;
}

void moments_offer(Moments *moments, RankedMoment offered) {
    if (offered.moment.seat != SEAT_NONE)
        keep(&moments->personal, PERSONAL_MAX, &offered, 1, true);
    offered.moment.marked = true;
    if (offered.moment.kind != MOMENT_ARRIVAL)
        keep(&moments->marked, MARKED_MAX, &offered, MARKED_PER_KIND, false);
}

static int in_order(const void *first, const void *second) {
    const Moment *a = first, *b = second;
    return a->frame != b->frame ? ORDER(a->frame, b->frame)
           : a->kind != b->kind ? ORDER(a->kind, b->kind)
                                : ORDER(a->seat, b->seat);
}

void moments_list(const Moments *moments, RecordingIndex *index) {
    LIST_EACH (each, &moments->marked)
        *LIST_PUSH(&index->moments) = each->moment;
    LIST_EACH (each, &moments->personal) {
        bool listed = false;
        LIST_EACH (marked, &moments->marked)
            listed |= in_order(&marked->moment, &each->moment) == 0;
        if (!listed)
            *LIST_PUSH(&index->moments) = each->moment;
    }
    LIST_SORT(&index->moments, in_order);
}

void moments_free(Moments *moments) {
    LIST_FREE(&moments->marked);
    LIST_FREE(&moments->personal);
}

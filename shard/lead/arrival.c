#include "shard/lead/arrival.h"

#include "common/sim/dog.h"
#include "common/sim/vec.h"

enum { BEARINGS = 12, DISTANCES = 3 };

static void survey(Arrivals *arrivals, const Layout *layout, const Ledger *ledger) {
    if (arrivals->surveyed == ledger->tick + 1)
        return;
    arrivals->surveyed = ledger->tick + 1;
    spots_reset(&arrivals->owned_flocks, layout->side);
    LIST_EACH (flock, &ledger->flocks.all) {
        if (flock->owner != SEAT_NONE)
            spots_add(&arrivals->owned_flocks, flock->centre, flock->radius_m);
    }
}

/* The nearest place that is clear, or else the roomiest. In a crowd that would always lie outward,
 * so a dog is not moved away from the fold unless it is close to it. */
Vec arrival_place(Arrivals *arrivals, const Layout *layout, const Ledger *ledger, Vec asked) {
    survey(arrivals, layout, ledger);
    Vec wanted = dog_confine(layout, asked), fold = layout_fold_near(layout, wanted), best = wanted;
    float farthest_m = MAX(vec_distance(wanted, fold), 3 * ARRIVAL_SHIFT_M);
    float best_m = spots_room_m(&arrivals->owned_flocks, best);
    for (int i = 0; i < BEARINGS * DISTANCES && best_m < ARRIVAL_CLEARANCE_M; i++) {
        int circle = i / BEARINGS + 1;
        Vec place = vec_along(wanted, vec_bearing(TURN * (float)(i % BEARINGS) / BEARINGS),
                              ARRIVAL_SHIFT_M * (float)circle / DISTANCES);
        place = dog_confine(layout, place);
        float room_m = spots_room_m(&arrivals->owned_flocks, place);
        if (room_m > best_m && vec_distance(place, fold) <= farthest_m) {
            best = place;
            best_m = room_m;
        }
    }
    return best;
}

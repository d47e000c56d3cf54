#include "common/games/sheep/spawn/arrival.h"

#include "common/games/sheep/world/dog.h"
#include "common/math/vec.h"

enum { BEARINGS = 12, DISTANCES = 4 };

static const float shifts_m[DISTANCES] = {2 * ARRIVAL_APART_M, 11, 22, ARRIVAL_SHIFT_M};

static void survey(Arrivals *arrivals, const Layout *layout, const Ledger *ledger) {
    if (arrivals->surveyed == census_number(ledger))
        return;
    arrivals->surveyed = census_number(ledger);
    spatial_grid_reset(&arrivals->owned_flocks, layout->side);
    LIST_EACH (flock, &flocks_of(ledger)->all) {
        if (flock->owner != SEAT_NONE)
            spatial_grid_add(&arrivals->owned_flocks, flock->centre, flock->radius_m);
    }
    spatial_grid_reset(&arrivals->dogs, layout->side);
    LIST_EACH (entry, &ledger->seats) {
        if (entry->taken)
            spatial_grid_add(&arrivals->dogs, entry->place, 0);
    }
}

static bool is_occupied(const Arrivals *arrivals, Vec place) {
    return !spatial_grid_have_room(&arrivals->dogs, place, ARRIVAL_APART_M);
}

/* The nearest place that is clear, or else the roomiest. In a crowd that would always lie outward,
 * so a dog is not moved away from the fold unless it is close to it. */
Vec arrival_place(Arrivals *arrivals, const Layout *layout, const Ledger *ledger, Vec asked) {
    survey(arrivals, layout, ledger);
    Vec wanted = dog_confine(layout, asked), fold = layout_fold_near(layout, wanted), best = wanted;
    float farthest_m = MAX(vec_distance(wanted, fold), 3 * ARRIVAL_SHIFT_M);
    float best_m = is_occupied(arrivals, best) ? -INFINITY
                                               : spatial_grid_room_m(&arrivals->owned_flocks, best);
    for (int i = 0; i < BEARINGS * DISTANCES && best_m < ARRIVAL_CLEARANCE_M; i++) {
        Vec place = vec_along(wanted, vec_bearing(TURN * (float)(i % BEARINGS) / BEARINGS),
                              shifts_m[i / BEARINGS]);
        place = dog_confine(layout, place);
        float room_m = spatial_grid_room_m(&arrivals->owned_flocks, place);
        if (room_m > best_m && vec_distance(place, fold) <= farthest_m &&
            !is_occupied(arrivals, place)) {
            best = place;
            best_m = room_m;
        }
    }
    spatial_grid_add(&arrivals->dogs, best, 0);
    return best;
}

void arrivals_free(Arrivals *arrivals) {
    spatial_grid_free(&arrivals->owned_flocks);
    spatial_grid_free(&arrivals->dogs);
}

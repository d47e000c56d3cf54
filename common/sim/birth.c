#include "common/sim/birth.h"

#include "common/sim/vec.h"
#include "proto/hash.h"
#include "proto/picture.h"

#define GOLDEN_ANGLE 2.39996323f
#define SHUFFLING_PRIME 65537u /* above any count, so that its multiples reach every rank */

/* The flock is dealt evenly along 0 to 1, in an order that has nothing to do with where it stands.
 */
static Temperament deal_temperament(const SheepRules *rules, unsigned index, unsigned count,
                                    Dice *flock_dice) {
    const float shares[TEMPERAMENT_COUNT] = {[TEMPERAMENT_LEADER] = rules->leaders,
                                             [TEMPERAMENT_LONER] = rules->loners,
                                             [TEMPERAMENT_OLD_EWE] = rules->old_ewes,
                                             [TEMPERAMENT_FLIGHTY] = rules->flighty};
    unsigned rank = (index * SHUFFLING_PRIME % count + dice_below(flock_dice, count)) % count;
    float lot = ((float)rank + dice_between(flock_dice, 0, 1)) / (float)count;
    for (Temperament temperament = 0; temperament < TEMPERAMENT_COUNT; temperament++) {
        lot -= shares[temperament];
        if (lot < 0)
            return temperament;
    }
    return TEMPERAMENT_PLAIN;
}

/* A new flock stands like the seeds of a sunflower, a little ruffled: evenly, and not touching. */
Sheep sheep_born(const Layout *layout, uint32_t seed, const Release *release, unsigned index,
                 Tick tick) {
    uint32_t id = release->first_id + index;
    Dice flock_dice = dice_for(seed, 1, release->first_id), dice = dice_for(seed, 2, id);
    float bearing = dice_between(&flock_dice, 0, TURN) + GOLDEN_ANGLE * (float)index;
    float out_m = RELEASE_RADIUS_M(index + 0.5f) - dice_between(&dice, 0, 0.15f);
    Vec place = vec_along(release->place, vec_bearing(bearing), out_m);
    float spread_m = layout->paddock.flock_spread_m;
    if (spread_m > 0) {
        place.x = release->place.x + dice_between(&dice, -spread_m, spread_m);
        place.y = release->place.y + dice_between(&dice, -spread_m, spread_m);
    }

    Temperament temperament = deal_temperament(&layout->sheep, index, release->count, &flock_dice);
    uint32_t age = temperament == TEMPERAMENT_OLD_EWE ? LOOK_AGE_MASK : dice_below(&dice, 4);
    uint32_t size = dice_below(&dice, age == 0 ? 2 : 4);
    float stolid = 0.1f * (float)age + 0.04f * (float)size + dice_between(&dice, 0, 0.03f);
    return (Sheep){.id = id,
                   .x = place.x,
                   .y = place.y,
                   .reactivity = 1 - stolid,
                   .born = tick,
                   .look = age | size << LOOK_SIZE_SHIFT | temperament << LOOK_TEMPERAMENT_SHIFT,
                   .flock_root = sqrtf((float)release->count),
                   .flock_x = release->place.x,
                   .flock_y = release->place.y,
                   .bell_x = release->place.x,
                   .bell_y = release->place.y};
}

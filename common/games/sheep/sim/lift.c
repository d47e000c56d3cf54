/* A lifted sheep stands still as far as the census and the flock can tell, and never bolts, so its
 * bolt fields hold the lift instead. `bolt_ticks` is how long its holder has been idle, how long it
 * has flown, or how much of its daze is left; `bolt_x` and `bolt_y` are a flight's launch. Nor is
 * it ever squeezed, so `squeezed_ticks` holds its luck. */
#include "common/games/sheep/sim/lift.h"

#include "common/games/sheep/sim/goal.h"
#include "common/games/sheep/world/dog.h"
#include "common/games/sheep/world/hand.h"
#include "common/games/sheep/world/toss.h"
#include "common/math/vec.h"

#define SHORE_M 0.6f /* from a wall, where the sheep's step can take over */

static void put(Sheep *sheep, Vec place) {
    sheep->x = place.x;
    sheep->y = place.y;
}

static void begin(Sheep *sheep, unsigned lift, int32_t ticks) {
    sheep->look = look_with_lift(sheep->look, lift);
    sheep->bolt_ticks = ticks;
    sheep->bolt_x = sheep->bolt_y = sheep->velocity_x = sheep->velocity_y = 0;
}

/* A client can guess the seed, and knows the tick and the sheep. But it sees places only rounded,
 * and velocities not at all, so it cannot work this out and aim to cancel the gust. */
static int32_t luck_of(const Sheep *sheep) {
    const float unseen[] = {sheep->x, sheep->y, sheep->velocity_x, sheep->velocity_y};
    return (int32_t)(hash_span((Span){(const uint8_t *)unseen, sizeof unseen}) & INT32_MAX);
}

/* The gust is drawn again each tick from the tick of the launch, so it need not be kept. */
static void fly(const Lifting *lifting, Sheep *sheep) {
    const Layout *layout = lifting->layout;
    uint32_t flown = (uint32_t)MIN(sheep->bolt_ticks, FLIGHT_TICKS_MAX);
    uint32_t left = lift_ticks_left(look_lift(sheep->look));
    Flight flight = {.velocity = vec_cap((Vec){sheep->bolt_x, sheep->bolt_y}, HAND_SPEED_MAX),
                     .ticks_left = flown + left};
    uint32_t seed = lifting->seed ^ (uint32_t)sheep->squeezed_ticks;
    toss_scatter(&flight, &layout->hand, rng_for(seed, lifting->frame->tick - flown, sheep->id));
    Vec move =
        vec_sub(flight_place(&flight, (float)flown + 1), flight_place(&flight, (float)flown));
    put(sheep, dog_confine(layout, vec_add(sheep_place(sheep), move)));
    if (left == 1) {
        begin(sheep, LIFT_DAZED, layout->hand.landed_ticks);
    } else {
        sheep->look = look_with_lift(sheep->look, lift_flying(left - 1));
        sheep->bolt_ticks = (int32_t)flown + 1;
    }
}

static void let_go(const Lifting *lifting, Sheep *sheep, Swing swing) {
    const HandRules *rules = &lifting->layout->hand;
    Flight flight = toss_launch(rules, sheep_place(sheep), swing);
    if (flight.ticks_left == 0) {
        begin(sheep, LIFT_DAZED, rules->set_down_ticks);
        return;
    }
    begin(sheep, lift_flying(flight.ticks_left), 0);
    sheep->bolt_x = flight.velocity.x;
    sheep->bolt_y = flight.velocity.y;
    fly(lifting, sheep);
}

/* Toward dry ground, from in a pond, under a tree or on the verge; zero if it stands there. */
static Vec way_ashore(const Layout *layout, Vec place) {
    Vec inward = vec_sub(layout_centre(layout), place);
    if (vec_length(inward) > layout->radius_m - VERGE_M - SHORE_M)
        return vec_unit(inward);
    LIST_EACH (obstacle, &layout->obstacles) {
        Vec out = vec_sub(place, obstacle->centre);
        float shore_m = obstacle->radius_m + SHORE_M;
        if (vec_dot(out, out) < shore_m * shore_m)
            return vec_unit(vec_length(out) > 0.01f ? out : inward);
    }
    return (Vec){0, 0};
}

static void recover(const Layout *layout, Sheep *sheep) {
    Vec way = way_ashore(layout, sheep_place(sheep));
    put(sheep, vec_along(sheep_place(sheep), way, WADE_SPEED * TICK_S));
    sheep->bolt_ticks = MAX(sheep->bolt_ticks - 1, 0);
    if (sheep->bolt_ticks == 0 && vec_dot(way, way) == 0) {
        begin(sheep, LIFT_NONE, 0);
        sheep->squeezed_ticks = 0;
    }
}

static Vec place_after(const Layout *layout, Vec place, Input input) {
    Motion motion = {.place = place};
    dog_move(&motion, layout, input);
    return motion.place;
}

/* Reaching for another sheep lets go of this one, so a hand never has two, whichever shards they
 * are on. */
static bool keeps_hold(Input input, uint32_t id) {
    return (input.buttons & BUTTON_HOLD) &&
           (!(input.buttons & BUTTON_GRAB) || input.grip.entity == id);
}

/* A held sheep is where its hand is. */
static void carry(const Lifting *lifting, Sheep *sheep, const SeatInput *step,
                  const SeatInput *end) {
    for (; step != end; step++) {
        if (!keeps_hold(step->input, sheep->id)) {
            let_go(lifting, sheep, step->input.grip.swing);
            return;
        }
        put(sheep, place_after(lifting->layout, sheep_place(sheep), step->input));
        sheep->bolt_ticks = 0;
    }
}

static int by_seat(const void *a, const void *b) {
    return ORDER(((const Gesture *)a)->seat, ((const Gesture *)b)->seat);
}

static void hold(const Gestures *gestures, const Lifting *lifting, Sheep *sheep) {
    Gesture key = {.seat = (Seat)sheep->mark};
    const Gesture *hand = gestures->count
                              ? bsearch(&key, gestures->items, gestures->count, sizeof key, by_seat)
                              : NULL;
    if (hand && hand->steps != hand->end)
        carry(lifting, sheep, hand->steps, hand->end);
    else if (hand && sheep->bolt_ticks < lifting->layout->hand.idle_ticks - 1)
        sheep->bolt_ticks++;
    else
        let_go(lifting, sheep, (Swing){0, 0});
}

static int by_id(const void *a, const void *b) {
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Takes a sheep out of its herd, if it is on this ground, free and within reach. */
static Sheep *take(const Lifting *lifting, uint32_t id, Vec hand) {
    const Layout *layout = lifting->layout;
    Box box = box_around(hand, layout->hand.reach_m + SHEEP_LONGEST_MOVE_M);
    ChunkRange near = chunks_under(layout->side, box);
    CHUNKS_EACH (chunk, layout->side, near) {
        Herd *herd = &lifting->herds[chunk];
        const uint32_t *found =
            herd->count ? bsearch(&id, herd->id, herd->count, sizeof id, by_id) : NULL;
        size_t index = found ? (size_t)(found - herd->id) : 0;
        if (!found || !hand_reaches(&layout->hand, hand, herd_place(herd, index)))
            continue;
        Sheep *sheep = LIST_PUSH(lifting->lifted);
        *sheep = herd_get(herd, index);
        herd_remove(herd, index);
        return sheep;
    }
    return NULL;
}

static void grab(const Lifting *lifting, const Gesture *hand) {
    Vec place = hand->place;
    for (const SeatInput *step = hand->steps; step != hand->end; step++) {
        place = place_after(lifting->layout, place, step->input);
        Sheep *sheep = step->input.buttons & BUTTON_GRAB
                           ? take(lifting, step->input.grip.entity, place)
                           : NULL;
        if (!sheep)
            continue;
        sheep->squeezed_ticks = luck_of(sheep);
        begin(sheep, LIFT_HELD, 0);
        sheep->mark = hand->seat;
        put(sheep, place);
        carry(lifting, sheep, step + 1, hand->end);
    }
}

/* In order of seat, so that the lowest wins a sheep. A hand that leaves this tick does nothing. */
static void list_gestures(Gestures *gestures, const Frame *frame, const AvatarGhosts *hands) {
    gestures->count = 0;
    LIST_EACH (hand, hands)
        *LIST_PUSH(gestures) = (Gesture){.seat = hand->seat, .place = hand->motion.place};
    LIST_SORT(gestures, by_seat);
    size_t next = 0;
    LIST_EACH (hand, gestures) {
        for (; next < frame->steps.count && frame->steps.items[next].seat <= hand->seat; next++) {
            const SeatInput *step = &frame->steps.items[next];
            if (step->seat == hand->seat) {
                hand->steps = hand->steps ? hand->steps : step;
                hand->end = step + 1;
            }
        }
        LIST_EACH (seat, &frame->leaves)
            hand->end = *seat == hand->seat ? hand->steps : hand->end;
    }
}

void lifts_take_up(const Lifting *lifting, const ChunkIds *chunks) {
    LIST_EACH (chunk, chunks) {
        Herd *herd = &lifting->herds[*chunk];
        for (size_t i = herd->count; i-- > 0;) {
            if (look_lift(herd->look[i]) == LIFT_NONE)
                continue;
            *LIST_PUSH(lifting->lifted) = herd_get(herd, i);
            herd_remove(herd, i);
        }
    }
}

void lifts_step(Gestures *gestures, const Lifting *lifting, const AvatarGhosts *hands) {
    list_gestures(gestures, lifting->frame, hands);
    LIST_EACH (sheep, lifting->lifted) {
        unsigned lift = look_lift(sheep->look);
        if (lift == LIFT_HELD)
            hold(gestures, lifting, sheep);
        else if (lift == LIFT_DAZED)
            recover(lifting->layout, sheep);
        else
            fly(lifting, sheep);
    }
    LIST_EACH (hand, gestures)
        grab(lifting, hand);
}

bool lift_brings_home(const Layout *layout, const Sheep *sheep) {
    return look_lift(sheep->look) == LIFT_DAZED && goal_holds(layout, sheep_place(sheep));
}

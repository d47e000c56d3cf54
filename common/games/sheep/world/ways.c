#include "common/games/sheep/world/ways.h"

#include "common/math/vec.h"

/* From a hedge's middle. A flock needs less than a way was given, so it need not tread on each
 * waypoint to see the next. */
#define WAY_CLEARANCE_M 4.5f
#define FLOCK_CLEARANCE_M 3.5f
#define CORNER_M 8.0f /* from a corner or a gap to its waypoints */
#define TIGHT_M 5.0f  /* likewise, straight on from a hedge's end, or where there is less room */

static Box line_box(Vec from, Vec to, float margin_m) {
    return box_join(box_around(from, margin_m), box_around(to, margin_m));
}

/* A line that starts closer to a hedge than that may stay as close. */
static bool is_clear(const Layout *layout, Vec from, Vec to, float clearance_m) {
    Box near = line_box(from, to, clearance_m);
    LIST_EACH (hedge, &layout->hedges) {
        if (!boxes_touch(near, line_box(hedge->from, hedge->to, 0)))
            continue;
        float start_m = line_distance(hedge->from, hedge->to, from);
        if (lines_distance(from, to, hedge->from, hedge->to) <= MIN(clearance_m, 0.9f * start_m))
            return false;
    }
    return true;
}

bool ways_are_clear(const Layout *layout, Vec from, Vec to) {
    return is_clear(layout, from, to, FLOCK_CLEARANCE_M);
}

Waypoint ways_next(const Layout *layout, Vec from) {
    Waypoint next = {layout->folds.items[0], 0};
    float least_m = INFINITY;
    LIST_EACH (waypoint, &layout->waypoints) {
        /* Of two in a line, the farther is taken. */
        float length_m = 0.99f * vec_distance(from, waypoint->place) + waypoint->home_m;
        if (length_m < least_m && ways_are_clear(layout, from, waypoint->place)) {
            least_m = length_m;
            next = *waypoint;
        }
    }
    return next;
}

static bool add_waypoint(Layout *layout, Vec place) {
    if (vec_distance(place, layout_centre(layout)) > layout->radius_m - WAY_CLEARANCE_M)
        return false;
    LIST_EACH (hedge, &layout->hedges)
        if (line_distance(hedge->from, hedge->to, place) < WAY_CLEARANCE_M)
            return false;
    *LIST_PUSH(&layout->waypoints) = (Waypoint){place, INFINITY};
    return true;
}

static bool add_round(Layout *layout, Vec corner, Vec outward, int eighths, float radius_m) {
    Vec way = vec_turn(outward, vec_bearing((float)eighths * TURN / 8));
    return add_waypoint(layout, vec_along(corner, way, radius_m));
}

/* Returns whether there was room for a wide turn. If not, it gets a tight one too. */
static bool add_corner(Layout *layout, Vec corner, Vec outward) {
    bool is_wide = add_round(layout, corner, outward, -1, CORNER_M);
    is_wide &= add_round(layout, corner, outward, 1, CORNER_M);
    for (int eighths = -2; !is_wide && eighths <= 2; eighths++)
        add_round(layout, corner, outward, eighths, TIGHT_M);
    return is_wide;
}

/* An end at a gap gets none, so that flocks go through the middle. */
static void add_end(Layout *layout, Vec end, Vec outward) {
    LIST_EACH (gap, &layout->gaps)
        if (vec_distance(end, gap->place) < gap->width_m / 2 + 2 * HEDGE_RADIUS_M)
            return;
    if (add_corner(layout, end, outward))
        add_round(layout, end, outward, 0, TIGHT_M);
}

static bool runs_on(const Hedge *hedge, const Hedge *next) {
    return hedge->to.x == next->from.x && hedge->to.y == next->from.y;
}

static void add_waypoints(Layout *layout) {
    const Hedge *first = layout->hedges.items, *last = first + layout->hedges.count - 1;
    LIST_EACH (hedge, &layout->hedges) {
        Vec way = vec_unit(vec_sub(hedge->to, hedge->from));
        if (hedge == first || !runs_on(hedge - 1, hedge))
            add_end(layout, hedge->from, vec_scale(way, -1));
        if (hedge == last || !runs_on(hedge, hedge + 1))
            add_end(layout, hedge->to, way);
        else
            add_corner(layout, hedge->to,
                       vec_unit(vec_sub(way, vec_unit(vec_sub(hedge[1].to, hedge->to)))));
    }
    LIST_EACH (gap, &layout->gaps)
        for (int side = -1; side <= 1; side++)
            add_waypoint(layout, vec_along(gap->place, gap->through, (float)side * CORNER_M));
}

/* Dijkstra's algorithm, which leaves them nearest first. Those with no way home are dropped. */
static void measure_waypoints(Layout *layout) {
    Waypoint *all = layout->waypoints.items;
    for (size_t done = 0; done + 1 < layout->waypoints.count; done++) {
        size_t nearest = done + 1;
        for (size_t i = done + 1; i < layout->waypoints.count; i++) {
            float length_m = all[done].home_m + vec_distance(all[done].place, all[i].place);
            if (length_m < all[i].home_m &&
                is_clear(layout, all[i].place, all[done].place, WAY_CLEARANCE_M))
                all[i].home_m = length_m;
            nearest = all[i].home_m < all[nearest].home_m ? i : nearest;
        }
        SWAP(all[done + 1], all[nearest]);
        if (all[done + 1].home_m == INFINITY)
            layout->waypoints.count = done + 1;
    }
}

void ways_find(Layout *layout) {
    *LIST_PUSH(&layout->waypoints) = (Waypoint){layout->folds.items[0], 0};
    add_waypoints(layout);
    measure_waypoints(layout);
    LIST_EACH (gap, &layout->gaps) {
        Waypoint next = ways_next(layout, gap->place);
        gap->home_m = vec_distance(gap->place, next.place) + next.home_m;
    }
}

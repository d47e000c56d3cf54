#include "proto/layout.h"

static void length_wire(Wire *wire, float *metres) {
    wire_f32(wire, metres);
    wire_check(wire, *metres > 0 && *metres <= VALLEY_MAX_M);
}

static void ring_wire(Wire *wire, Ring *ring) {
    length_wire(wire, &ring->radius_m);
    length_wire(wire, &ring->thickness_m);
    length_wire(wire, &ring->opening_m);
    wire_u16(wire, &ring->opening_count);
    wire_check(wire, ring->opening_count > 0);
}

static void obstacle_wire(Wire *wire, Obstacle *obstacle) {
    WIRE_ENUM(wire, &obstacle->kind, OBSTACLE_KIND_COUNT);
    vec_wire(wire, &obstacle->centre);
    length_wire(wire, &obstacle->radius_m);
}

void layout_wire(Wire *wire, Layout *layout) {
    wire_u16(wire, &layout->side);
    length_wire(wire, &layout->radius_m);
    length_wire(wire, &layout->band_m);
    length_wire(wire, &layout->dog.arrive_per_s);
    length_wire(wire, &layout->dog.top_speed);
    length_wire(wire, &layout->dog.acceleration);
    wire_u16(wire, &layout->dog.bark_cooldown_ticks);
    WIRE_LIST(wire, &layout->rings, RINGS_MAX, ring_wire);
    WIRE_LIST(wire, &layout->openings, OPENINGS_MAX, vec_wire);
    WIRE_LIST(wire, &layout->obstacles, OBSTACLES_MAX, obstacle_wire);

    size_t openings = 0;
    LIST_EACH (ring, &layout->rings)
        openings += ring->opening_count;
    wire_check(wire, layout->rings.count > 0 && openings == layout->openings.count);
    wire_check(wire, layout->side <= VALLEY_MAX_M / CHUNK_M);
    wire_check(wire, layout->radius_m <= layout_centre(layout).x);
}

void layout_copy(Layout *to, const Layout *from) {
    to->side = from->side;
    to->radius_m = from->radius_m;
    to->band_m = from->band_m;
    to->dog = from->dog;
    LIST_COPY(&to->rings, &from->rings);
    LIST_COPY(&to->openings, &from->openings);
    LIST_COPY(&to->obstacles, &from->obstacles);
}

void layout_free(Layout *layout) {
    LIST_FREE(&layout->rings);
    LIST_FREE(&layout->openings);
    LIST_FREE(&layout->obstacles);
}

const Vec *layout_openings(const Layout *layout, size_t ring) {
    const Vec *first = layout->openings.items;
    for (size_t inner = 0; inner < ring; inner++)
        first += layout->rings.items[inner].opening_count;
    return first;
}

#include "gateway/web/wasm/view_request.h"

#include "common/math/vec.h"

enum {
    VIEW_MARGIN_M = 12, /* so that things fade in before they can be seen */
    VIEW_GRAIN_M = 16,
    SUMMARIES_ONLY_M = 480, /* in a view this wide, entities are specks */
};

static uint16_t view_span(float span_m, float least_m) {
    float grains = ceilf((span_m + 2 * VIEW_MARGIN_M) / VIEW_GRAIN_M);
    return (uint16_t)CLAMP(grains * VIEW_GRAIN_M, least_m, VIEW_MAX_M);
}

void view_request_drop_overview(ViewRequest *request) {
    request->overview.summaries.count = request->overview.avatars.count = 0;
}

void view_request_note_day(ViewRequest *request, uint32_t day) {
    if (request->day != day)
        view_request_drop_overview(request);
    request->day = day;
}

/* A full valley's overview is larger than a second of snapshots, so it is only for a camera that is
 * wide enough to show it. */
static uint8_t wants(Vec camera_size) {
    bool is_wide = MAX(camera_size.x, camera_size.y) > 0.6f * VIEW_MAX_M;
    return is_wide ? WANTS_ALL : WANTS_ALL & ~WANT_OVERVIEW;
}

/* While the avatar is near the middle the view follows it, which needs no messages and goes on
 * working in a hidden tab. So does a view that cannot cover the camera, or it might leave out the
 * avatar. One that grabs moves too quickly to be followed. The autopilot needs the usual view. */
void view_request_update(const ViewRequest *request, Client *client,
                         const Observation *observation) {
    Vec size = vec_sub(request->camera.high, request->camera.low),
        centre = vec_along(request->camera.low, size, 0.5f);
    Vec offset = vec_sub(observation->avatar.place, centre);
    View view = {.wants = wants(size)};
    bool coverable = MAX(size.x, size.y) <= VIEW_MAX_M;
    bool strays = observation->world->grabbing || vec_length(offset) > CHUNK_M;
    view.has_centre = observation->seat == SEAT_NONE || (coverable && strays);
    if (view.has_centre)
        view.centre = (Vec){roundf(centre.x / VIEW_MARGIN_M) * VIEW_MARGIN_M,
                            roundf(centre.y / VIEW_MARGIN_M) * VIEW_MARGIN_M};
    else
        size = vec_along(size, (Vec){fabsf(offset.x), fabsf(offset.y)}, 2);
    view.width_m = view_span(size.x, VIEW_WIDTH_M);
    view.height_m = view_span(size.y, VIEW_HEIGHT_M);
    if (view.wants != client->view.wants || view.has_centre != client->view.has_centre ||
        view.width_m != client->view.width_m || view.height_m != client->view.height_m ||
        vec_distance(view.centre, client->view.centre) > 0)
        client_look(client, view);
}

float view_request_remoteness(const ViewRequest *request) {
    Vec size = vec_sub(request->camera.high, request->camera.low);
    return CLAMP((MAX(size.x, size.y) - VIEW_MAX_M) / (SUMMARIES_ONLY_M - VIEW_MAX_M), 0, 1);
}

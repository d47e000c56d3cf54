#include "gateway/public_http.h"

#include "common/os/clock.h"
#include "gateway/lobby/listing.h"

#include <stdio.h>

void public_http_answer_info(const Gateway *gateway, const SiteLink *lobby, HttpRequest *request) {
    if (!http_expect_get(request))
        return;
    const PublicInfo *info = gateway_public_info(gateway);
    Tick tick;
    Day day;
    if (!info || !gateway_day(gateway, &day, &tick)) {
        http_refuse(request, REFUSAL_NO_VALLEY);
        return;
    }
    Listing listing = {.info = *info,
                       .day = day.number,
                       .seconds_left = (day.ends_at - MIN(tick, day.ends_at)) / TICKS_PER_S};
    text_copy(listing.phase, sizeof listing.phase, day_phase_name(day.phase));
    json_t *answer = listing_json(&listing);
    json_put_text(answer, "autopilot", autopilot_name(info->rules.autopilot));
    if (info->rules.starts_unix_s)
        json_put(answer, "starts_at", json_time(info->rules.starts_unix_s));
    SiteUrl lobby_url = site_link_for(lobby, &request->message);
    if (lobby_url.text[0])
        json_put_text(answer, "lobby", lobby_url.text);
    listing_respond(request, answer);
}

bool public_http_may_see_names(Gateway *gateway, HttpRequest *request, Ip client) {
    if (!gateway_public_info(gateway)) {
        http_refuse(request, REFUSAL_NO_VALLEY);
        return false;
    }
    char code[CODE_CAPACITY];
    http_query(&request->message, "code", code, sizeof code);
    Farewell why;
    if (gateway_lets_watch(gateway, ip_group_text(client).text, code, clock_now(), &why))
        return true;
    public_http_refuse(
        request, why.reason,
        span_of_text(why.reason == FAREWELL_BANNED ? "this address is banned" : why.text));
    return false;
}

void public_http_refuse(HttpRequest *request, uint8_t reason, Span why) {
    char headers[96], text[sizeof(Farewell) + 1];
    (void)snprintf(headers, sizeof headers, "Hirsel-Refusal: %s\r\n" HTTP_NO_STORE,
                   farewell_name(reason));
    (void)snprintf(text, sizeof text, "%.*s\n", (int)why.size, (const char *)why.data);
    http_respond(request, 403, HTTP_PLAIN_TEXT, headers, span_of_text(text));
}

bool public_http_strip_path(const char *path, HttpRequest *request) {
    Bytes *target = &request->message.target;
    size_t length = strlen(path);
    if (http_path_is(&request->message, path)) {
        http_redirect_to_folder(request);
        return false;
    }
    if (strncmp((const char *)target->items, path, length) == 0 && target->items[length] == '/') {
        target->count -= length;
        memmove(target->items, target->items + length, target->count);
    }
    return true;
}

#include "gateway/transport/results_route.h"

#include "common/http/http_range.h"
#include "shard/recordings/catalogue.h"

#include <inttypes.h>
#include <stdio.h>

enum { DIGITS_MAX = 9 };

bool results_route_query(HttpRequest *request, Query *query) {
    static const char *const subjects[] = {"day", "season", "event", "before"};
    const char *subject = NULL;
    char digits[DIGITS_MAX + 2] = "", all[2];
    for (size_t i = 0; !digits[0] && i < COUNT_OF(subjects); i++) {
        subject = subjects[i];
        http_query(&request->message, subject, digits, sizeof digits);
    }
    if (!http_expect_get(request))
        return false;
    if (digits[strspn(digits, "0123456789")] || strlen(digits) > DIGITS_MAX) {
        http_respond_text(request, 400, "A day is named by its number.\n");
        return false;
    }
    http_query(&request->message, "all", all, sizeof all);
    (void)snprintf(query->target, sizeof query->target, "results %s %lu%s", subject,
                   strtoul(digits, NULL, 10), all[0] ? " all" : "");
    return true;
}

uint32_t recording_route_day(const HttpMessage *message) {
    const char *path = (const char *)message->target.items;
    return path[0] == '/' ? recording_day_named(path + 1, strcspn(path + 1, "?")) : 0;
}

bool recording_route_query(HttpRequest *request, Query *query) {
    uint64_t at = 0;
    uint32_t size = 0;
    if (!http_expect_range(request, &at, &size))
        return false;
    http_query(&request->message, "code", query->code, sizeof query->code);
    (void)snprintf(query->target, sizeof query->target, "recording %u %" PRIu64 " %u",
                   recording_route_day(&request->message), at, size);
    return true;
}

#include "common/text/start_time.h"

enum { DAY_S = 24 * 3600 };

/* Moves `text` on only if it fits, since strptime fills some fields before it fails. */
static bool take(const char **text, const char *format, struct tm *fields) {
    struct tm tried = *fields;
    const char *rest = strptime(*text, format, &tried);
    if (rest) {
        *fields = tried;
        *text = rest;
    }
    return rest != NULL;
}

static time_t time_of(struct tm *fields, bool zoned) {
    long offset_s = fields->tm_gmtoff;
    fields->tm_isdst = -1;
    return zoned ? timegm(fields) - offset_s : mktime(fields);
}

static time_t nearest_clock_time(struct tm clock, bool zoned, time_t now) {
    struct tm today;
    if (zoned)
        gmtime_r(&(time_t){now + clock.tm_gmtoff}, &today);
    else
        localtime_r(&now, &today);
    clock.tm_year = today.tm_year;
    clock.tm_mon = today.tm_mon;
    clock.tm_mday = today.tm_mday;
    struct tm tomorrow = clock;
    tomorrow.tm_mday++;
    time_t start = time_of(&clock, zoned);
    return now - start > DAY_S / 2 ? time_of(&tomorrow, zoned) : start;
}

bool start_time_parse(const char *text, time_t now, time_t *start, Error *error) {
    struct tm fields = {0};
    bool dated = take(&text, "%Y-%m-%dT", &fields) || take(&text, "%Y-%m-%d ", &fields);
    bool timed = take(&text, "%H:%M:%S", &fields) || take(&text, "%H:%M", &fields);
    bool zoned = take(&text, "%z", &fields);
    if (!timed || *text)
        return FAIL(error, "expected a time such as 19:30, 19:30:15 or YYYY-MM-DDT19:30:00Z");
    struct tm typed = fields, local;
    *start = dated ? time_of(&fields, zoned) : nearest_clock_time(fields, zoned, now);
    if (fields.tm_mday != typed.tm_mday)
        return FAIL(error, "that month has no day %d", typed.tm_mday);
    if (!zoned && localtime_r(start, &local)->tm_hour != typed.tm_hour)
        return FAIL(error, "the clocks skip that time, as they go forward");
    if (*start < now)
        return FAIL(error, "that was %lld s ago by this machine's clock",
                    (long long)(now - *start));
    return *start - now <= START_AHEAD_MAX_S ||
           FAIL(error, "that is more than %d days away", START_AHEAD_MAX_S / DAY_S);
}

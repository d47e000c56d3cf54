#include "shard/lead/seats/waiting_line.h"

/* Beyond the time after which a player is to ask again, for a slow network or a reloaded page. */
#define LATENESS_ALLOWED SECONDS(8)

static size_t index_of(const WaitingLine *line, Key identity) {
    size_t index = 0;
    while (index < line->count && !key_equal(line->items[index].identity, identity))
        index++;
    return index;
}

static bool has_room_for(const WaitingLine *line, Subnet address, uint64_t address_most) {
    uint64_t places = 0;
    LIST_EACH (waiter, line)
        places += subnets_equal(waiter->address, address);
    return line->count < LINE_MAX_PLAYERS && (address_most == 0 || places < address_most);
}

bool waiting_line_admits(WaitingLine *line, const JoinRequest *request, uint32_t free_seats,
                         uint64_t address_most, Micros now, uint32_t *place) {
    bool may_wait = request->kind == KIND_PLAYER && !key_is_blank(request->identity);
    size_t ahead = may_wait ? index_of(line, request->identity) : line->count;
    *place = 0;
    if (ahead < free_seats) {
        if (ahead < line->count)
            LIST_REMOVE(line, ahead);
        return true;
    }
    if (ahead == line->count) {
        Subnet address = subnet_parse(request->address);
        if (!may_wait || !has_room_for(line, address, address_most))
            return false;
        *LIST_PUSH(line) = (Waiter){.identity = request->identity, .address = address};
    }
    *place = (uint32_t)ahead + 1 - free_seats;
    line->items[ahead].lapses_at = now + SECONDS(farewell_retry_s(*place)) + LATENESS_ALLOWED;
    return false;
}

void waiting_line_expire(WaitingLine *line, Micros now) {
    size_t kept = 0;
    LIST_EACH (waiter, line) {
        if (now < waiter->lapses_at)
            line->items[kept++] = *waiter;
    }
    line->count = kept;
}

#include "shard/moderation/moderation.h"

#include "proto/base/hosted.h"

#include <stdio.h>

bool moderation_unban(Moderation *moderation, Key player, Subnet subnet) {
    LIST_EACH (ban, &moderation->bans) {
        if (key_equal(ban->player, player) && subnets_equal(ban->subnet, subnet)) {
            LIST_REMOVE(&moderation->bans, (size_t)(ban - moderation->bans.items));
            moderation->edition++;
            return true;
        }
    }
    return false;
}

bool moderation_ban(Moderation *moderation, const Ban *ban) {
    if (!moderation_unban(moderation, ban->player, ban->subnet) &&
        moderation->bans.count == BANS_MAX)
        return false;
    *LIST_PUSH(&moderation->bans) = *ban;
    moderation->edition++;
    return true;
}

bool ban_covers(const Ban *ban, Key player, Subnet address) {
    return ban->subnet.bits ? subnets_meet(ban->subnet, address) : key_equal(ban->player, player);
}

const Ban *moderation_find_ban(const Moderation *moderation, Key player, Subnet address) {
    LIST_EACH (ban, &moderation->bans) {
        if (ban_covers(ban, player, address))
            return ban;
    }
    return NULL;
}

Farewell ban_farewell(const Ban *ban, uint64_t unix_s) {
    Farewell farewell = farewell_from_host(FAREWELL_BANNED, ban->reason);
    if (!IS_HOSTED || ban->until_unix_s <= unix_s)
        return farewell;
    unsigned minutes = (unsigned)((ban->until_unix_s - unix_s + 59) / 60);
    bool in_hours = minutes > 120;
    (void)snprintf(farewell.text, sizeof farewell.text,
                   ban->reason[0] ? "%s (ends in %u %s)" : "%sEnds in %u %s.", ban->reason,
                   in_hours ? (minutes + 59) / 60 : minutes, in_hours ? "h" : "min");
    return farewell;
}

void moderation_expire(Moderation *moderation, uint64_t unix_s) {
    size_t kept = 0;
    LIST_EACH (ban, &moderation->bans) {
        if (ban->until_unix_s == 0 || ban->until_unix_s > unix_s)
            moderation->bans.items[kept++] = *ban;
    }
    moderation->edition += kept < moderation->bans.count;
    moderation->bans.count = kept;
    moderation->unix_s = unix_s;
}

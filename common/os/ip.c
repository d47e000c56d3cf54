#include "common/os/ip.h"

#include <arpa/inet.h>

enum { HOUSEHOLD_BITS = 64, SHARES = 8 };

Ip ip_of(const struct sockaddr_storage *resolved) {
    if (resolved->ss_family == AF_INET)
        return ip_from_v4(&((const struct sockaddr_in *)resolved)->sin_addr);
    Ip ip;
    memcpy(ip.bytes, &((const struct sockaddr_in6 *)resolved)->sin6_addr, sizeof ip.bytes);
    return ip;
}

bool ip_parse(const char *text, size_t length, Ip *ip) {
    char copy[2 * INET6_ADDRSTRLEN];
    if (length >= sizeof copy)
        return false;
    text_copy(copy, length + 1, text);
    char *host = copy + (copy[0] == '[');
    bool one_colon = strchr(host, ':') == strrchr(host, ':');
    host[strcspn(host, one_colon ? ":" : "]%")] = '\0';
    Subnet alone;
    if (strchr(host, '/') || !subnet_read(host, &alone))
        return false;
    *ip = alone.first;
    return true;
}

bool ip_is_loopback(Ip ip) {
    return ip_is_v4(ip) ? ip.bytes[IP_V4_AT] == IN_LOOPBACKNET : ip_equal(ip, (Ip){{[15] = 1}});
}

Subnet ip_household_range(Ip ip) {
    return subnet_around(ip, ip_is_v4(ip) ? IP_BITS : HOUSEHOLD_BITS);
}

Ip ip_household(Ip ip) {
    return ip_household_range(ip).first;
}

SubnetText ip_household_text(Ip ip) {
    return subnet_text(ip_household_range(ip));
}

size_t ip_giving_way(const Ip *waiting, size_t count, Ip newcomer) {
    Ip household = ip_household(newcomer);
    size_t own = 0, oldest_own = 0;
    for (size_t i = 0; i < count && own <= count / SHARES; i++)
        if (ip_equal(ip_household(waiting[i]), household) && own++ == 0)
            oldest_own = i;
    return own > count / SHARES ? oldest_own : 0;
}

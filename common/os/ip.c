#include "common/os/ip.h"

#include <arpa/inet.h>
#include <ctype.h>

enum { V4_BYTES = 4, V4_AT = 12, HOUSEHOLD_BYTES = 8, SHARES = 8 };

static const Network all_v4 = {{{[10] = 0xFF, 0xFF}}, 8 * V4_AT};

Ip ip_from_v4(const void *four_bytes) {
    Ip ip = all_v4.first;
    memcpy(ip.bytes + V4_AT, four_bytes, V4_BYTES);
    return ip;
}

Ip ip_of(const struct sockaddr_storage *resolved) {
    if (resolved->ss_family == AF_INET)
        return ip_from_v4(&((const struct sockaddr_in *)resolved)->sin_addr);
    Ip ip;
    memcpy(ip.bytes, &((const struct sockaddr_in6 *)resolved)->sin6_addr, sizeof ip.bytes);
    return ip;
}

static bool parse_bare(const char *text, Ip *ip) {
    *ip = all_v4.first;
    return inet_pton(AF_INET, text, ip->bytes + V4_AT) == 1 ||
           inet_pton(AF_INET6, text, ip->bytes) == 1;
}

bool ip_parse(const char *text, size_t length, Ip *ip) {
    char copy[2 * INET6_ADDRSTRLEN];
    if (length >= sizeof copy)
        return false;
    text_copy(copy, length + 1, text);
    char *host = copy + (copy[0] == '[');
    bool one_colon = strchr(host, ':') == strrchr(host, ':');
    host[strcspn(host, one_colon ? ":" : "]%")] = '\0';
    return parse_bare(host, ip);
}

bool ip_equal(Ip one, Ip other) {
    return memcmp(one.bytes, other.bytes, sizeof one.bytes) == 0;
}

bool ip_is_loopback(Ip ip) {
    return network_holds(&all_v4, ip) ? ip.bytes[V4_AT] == IN_LOOPBACKNET
                                      : ip_equal(ip, (Ip){{[15] = 1}});
}

Ip ip_household(Ip ip) {
    if (!network_holds(&all_v4, ip))
        memset(ip.bytes + HOUSEHOLD_BYTES, 0, sizeof ip.bytes - HOUSEHOLD_BYTES);
    return ip;
}

IpText ip_household_text(Ip ip) {
    IpText out;
    if (network_holds(&all_v4, ip)) {
        inet_ntop(AF_INET, ip.bytes + V4_AT, out.text, sizeof out.text);
        return out;
    }
    inet_ntop(AF_INET6, ip_household(ip).bytes, out.text, sizeof out.text);
    size_t length = strlen(out.text);
    text_copy(out.text + length, sizeof out.text - length, "/64");
    return out;
}

size_t ip_giving_way(const Ip *waiting, size_t count, Ip newcomer) {
    Ip household = ip_household(newcomer);
    size_t own = 0, oldest_own = 0;
    for (size_t i = 0; i < count && own <= count / SHARES; i++)
        if (ip_equal(ip_household(waiting[i]), household) && own++ == 0)
            oldest_own = i;
    return own > count / SHARES ? oldest_own : 0;
}

bool network_parse(const char *text, Network *network) {
    char host[INET6_ADDRSTRLEN];
    size_t length = strcspn(text, "/");
    if (length >= sizeof host)
        return false;
    text_copy(host, length + 1, text);
    network->bits = 8 * sizeof network->first.bytes;
    if (!parse_bare(host, &network->first))
        return false;
    if (!text[length])
        return true;

    char *end;
    unsigned long bits = strtoul(text + length + 1, &end, 10);
    unsigned implied = strchr(host, ':') ? 0 : all_v4.bits;
    if (!isdigit((unsigned char)text[length + 1]) || *end || bits > network->bits - implied)
        return false;
    network->bits = implied + (unsigned)bits;
    return true;
}

bool network_holds(const Network *network, Ip ip) {
    unsigned whole = network->bits / 8, rest = network->bits % 8;
    return memcmp(network->first.bytes, ip.bytes, whole) == 0 &&
           (rest == 0 || (network->first.bytes[whole] ^ ip.bytes[whole]) >> (8 - rest) == 0);
}

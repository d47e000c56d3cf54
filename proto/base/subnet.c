#include "proto/base/subnet.h"

#include "proto/base/hosted.h"

#include <arpa/inet.h>
#include <stdio.h>

enum { GROUP_BITS = 64, SHARES = 8 };

static const Subnet all_v4 = {{{[10] = 0xff, 0xff}}, 8 * IP_V4_AT};

Ip ip_from_v4(const void *four_bytes) {
    Ip ip = all_v4.first;
    memcpy(ip.bytes + IP_V4_AT, four_bytes, sizeof ip.bytes - IP_V4_AT);
    return ip;
}

static bool ip_is_v4(Ip ip) {
    return subnet_holds(all_v4, ip);
}

bool ip_equal(Ip one, Ip other) {
    return memcmp(one.bytes, other.bytes, sizeof one.bytes) == 0;
}

bool ip_is_loopback(Ip ip) {
    return ip_is_v4(ip) ? ip.bytes[IP_V4_AT] == IN_LOOPBACKNET : ip_equal(ip, (Ip){{[15] = 1}});
}

static Subnet subnet_around(Ip ip, unsigned bits) {
    for (unsigned i = bits / 8; i < sizeof ip.bytes; i++)
        ip.bytes[i] &= i == bits / 8 ? (uint8_t)(0xff00 >> bits % 8) : 0;
    return (Subnet){ip, (uint8_t)bits};
}

bool subnet_holds(Subnet subnet, Ip ip) {
    return subnets_equal(subnet, subnet_around(ip, subnet.bits));
}

bool subnets_equal(Subnet a, Subnet b) {
    return a.bits == b.bits && ip_equal(a.first, b.first);
}

bool subnet_read(const char *text, Subnet *subnet) {
    SubnetText host;
    size_t length = strcspn(text, "/");
    if (length >= sizeof host.text)
        return false;
    text_copy(host.text, length + 1, text);
    Ip ip = all_v4.first;
    bool dotted = inet_pton(AF_INET, host.text, ip.bytes + IP_V4_AT) == 1;
    if (!dotted && inet_pton(AF_INET6, host.text, ip.bytes) != 1)
        return false;

    unsigned implied = dotted ? all_v4.bits : 0;
    unsigned long bits = IP_BITS - implied;
    if (text[length]) {
        const char *digits = text + length + 1;
        bits = strtoul(digits, NULL, 10);
        if (!*digits || digits[strspn(digits, "0123456789")] || bits > IP_BITS - implied)
            return false;
    }
    *subnet = subnet_around(ip, implied + (unsigned)bits);
    return true;
}

Subnet subnet_parse(const char *text) {
    if (!IS_HOSTED)
        return (Subnet){0};
    Subnet subnet;
    return subnet_read(text, &subnet) && !subnets_equal(subnet, all_v4) ? subnet : (Subnet){0};
}

SubnetText subnet_text(Subnet subnet) {
    SubnetText out = {""};
    if (subnet.bits == 0)
        return out;
    bool v4 = ip_is_v4(subnet.first);
    inet_ntop(v4 ? AF_INET : AF_INET6, subnet.first.bytes + (v4 ? IP_V4_AT : 0), out.text,
              sizeof out.text);
    size_t length = strlen(out.text);
    if (subnet.bits < IP_BITS)
        (void)snprintf(out.text + length, sizeof out.text - length, "/%d",
                       subnet.bits - (v4 ? all_v4.bits : 0));
    return out;
}

bool subnets_meet(Subnet a, Subnet b) {
    return a.bits > 0 && b.bits > 0 && ip_is_v4(a.first) == ip_is_v4(b.first) &&
           (subnet_holds(a, b.first) || subnet_holds(b, a.first));
}

void subnet_wire(Wire *wire, Subnet *subnet) {
    wire_bytes(wire, subnet->first.bytes, sizeof subnet->first.bytes);
    wire_u8(wire, &subnet->bits);
    wire_check(wire, subnet->bits <= IP_BITS);
}

Subnet ip_group_range(Ip ip) {
    return subnet_around(ip, ip_is_v4(ip) ? IP_BITS : GROUP_BITS);
}

Ip ip_group(Ip ip) {
    return ip_group_range(ip).first;
}

SubnetText ip_group_text(Ip ip) {
    return subnet_text(ip_group_range(ip));
}

size_t ip_choose_evicted(const Ip *waiting, size_t count, Ip newcomer) {
    Ip group = ip_group(newcomer);
    size_t own = 0, oldest_own = 0;
    for (size_t i = 0; i < count && own <= count / SHARES; i++)
        if (ip_equal(ip_group(waiting[i]), group) && own++ == 0)
            oldest_own = i;
    return own > count / SHARES ? oldest_own : 0;
}

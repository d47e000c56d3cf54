#include "shard/lead/subnet.h"

#include <arpa/inet.h>
#include <stdio.h>

enum { ALL_BITS = 128, MAPPED_BITS = 96, MAPPED_BYTES = MAPPED_BITS / 8 };
static const Subnet mapped = {{[10] = 0xff, [11] = 0xff}, MAPPED_BITS};

static Subnet cut_to(Subnet subnet, unsigned bits) {
    for (unsigned i = bits / 8; i < sizeof subnet.bytes; i++)
        subnet.bytes[i] &= i == bits / 8 ? (uint8_t)(0xff00 >> bits % 8) : 0;
    subnet.bits = (uint8_t)bits;
    return subnet;
}

static bool is_ipv4(Subnet subnet) {
    return memcmp(subnet.bytes, mapped.bytes, MAPPED_BYTES) == 0;
}

Subnet subnet_parse(const char *text) {
    SubnetText host;
    size_t length = strcspn(text, "/");
    if (length >= sizeof host.text)
        return (Subnet){0};
    text_copy(host.text, length + 1, text);
    Subnet subnet = mapped;
    bool ipv4 = inet_pton(AF_INET, host.text, subnet.bytes + MAPPED_BYTES) == 1;
    if (!ipv4 && inet_pton(AF_INET6, host.text, subnet.bytes) != 1)
        return (Subnet){0};
    if (!text[length])
        return cut_to(subnet, ALL_BITS);

    const char *digits = text + length + 1;
    unsigned skipped = ipv4 ? MAPPED_BITS : 0;
    unsigned long bits = digits[strspn(digits, "0123456789")] ? 0 : strtoul(digits, NULL, 10);
    if (bits == 0 || bits > ALL_BITS - skipped)
        return (Subnet){0};
    return cut_to(subnet, skipped + (unsigned)bits);
}

SubnetText subnet_text(Subnet subnet) {
    SubnetText out = {""};
    bool ipv4 = is_ipv4(subnet);
    if (subnet.bits == 0)
        return out;
    inet_ntop(ipv4 ? AF_INET : AF_INET6, subnet.bytes + (ipv4 ? MAPPED_BYTES : 0), out.text,
              sizeof out.text);
    size_t length = strlen(out.text);
    if (subnet.bits < ALL_BITS)
        (void)snprintf(out.text + length, sizeof out.text - length, "/%d",
                       subnet.bits - (ipv4 ? MAPPED_BITS : 0));
    return out;
}

bool subnets_equal(Subnet a, Subnet b) {
    return a.bits == b.bits && memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

bool subnets_meet(Subnet a, Subnet b) {
    unsigned bits = MIN(a.bits, b.bits);
    return bits > 0 && is_ipv4(a) == is_ipv4(b) && subnets_equal(cut_to(a, bits), cut_to(b, bits));
}

void subnet_wire(Wire *wire, Subnet *subnet) {
    wire_bytes(wire, subnet->bytes, sizeof subnet->bytes);
    wire_u8(wire, &subnet->bits);
    wire_check(wire, subnet->bits <= ALL_BITS);
}

#include "common/net/address.h"

#include <ctype.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <unistd.h>
#include <uv.h>

enum { PORT_TRIES = 20 };

static bool is_host(const char *host, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (!isalnum((unsigned char)host[i]) && !strchr(".-_:%", host[i]))
            return false;
    return length > 0;
}

bool address_parse(const char *text, Address *address, Error *error) {
    const char *colon = strrchr(text, ':');
    if (!colon || strchr(colon, ']'))
        return FAIL(error, "'%s' has no port; write HOST:PORT", text);
    const char *host = text;
    size_t length = (size_t)(colon - text);
    if (length >= 2 && text[0] == '[' && colon[-1] == ']') {
        host++;
        length -= 2;
    } else if (memchr(text, ':', length) && is_host(host, length)) {
        return FAIL(error, "'%s' needs brackets round its IPv6 host, as in [::1]:8080", text);
    }
    if (length >= sizeof address->host || !is_host(host, length))
        return FAIL(error, "'%s' is not HOST:PORT, such as 127.0.0.1:8080", text);
    /* The resolver would take 38201 for 0.0.149.57. A lone 0 is the usual short 0.0.0.0. */
    if (strspn(host, "0123456789") == length && strspn(host, "0") != length)
        return FAIL(error,
                    "the host of '%s' is only a number; write HOST:PORT, such as 127.0.0.1:8080",
                    text);

    char *end;
    unsigned long port = strtoul(colon + 1, &end, 10);
    if (!isdigit((unsigned char)colon[1]) || *end || port > UINT16_MAX)
        return FAIL(error, "the port of '%s' is not a number from 0 to 65535", text);
    *address = (Address){.port = (uint16_t)port};
    memcpy(address->host, host, length);
    return true;
}

bool address_parse_or_host(const char *text, uint16_t port, Address *address, Error *error) {
    const char *colon = strrchr(text, ':');
    if (colon && !strchr(colon, ']'))
        return address_parse(text, address, error);
    if (*text && !text[strspn(text, "0123456789")])
        return FAIL(error, "'%s' has no host; write HOST:PORT, such as 127.0.0.1:%s", text, text);
    char whole[2 * ADDRESS_CAPACITY];
    (void)snprintf(whole, sizeof whole, "%s:%u", text, port);
    return address_parse(whole, address, error);
}

AddressText address_text(const Address *address) {
    AddressText out;
    (void)snprintf(out.text, sizeof out.text, strchr(address->host, ':') ? "[%s]:%u" : "%s:%u",
                   address->host, address->port);
    return out;
}

bool addresses_parse(const char *text, Addresses *addresses, Error *error) {
    char *copy = strdup(text), *rest = copy;
    REQUIRE(copy != NULL);
    addresses->count = 0;
    bool parsed = true;
    for (const char *item; parsed && (item = strtok_r(rest, ", \t\r\n", &rest));)
        parsed = addresses->count < ADDRESSES_MAX
                     ? address_parse(item, &addresses->items[addresses->count++], error)
                     : FAIL(error, "at most %d addresses may be given", ADDRESSES_MAX);
    free(copy);
    return parsed && (addresses->count > 0 || FAIL(error, "'%s' is not HOST:PORT", text));
}

char *addresses_text(const Addresses *addresses) {
    char *text = NEW(char, (size_t)ADDRESSES_MAX * sizeof(AddressText)), *end = text;
    for (size_t i = 0; i < addresses->count; i++)
        end = stpcpy(stpcpy(end, i ? "," : ""), address_text(&addresses->items[i]).text);
    return text;
}

void addresses_keep_own(Addresses *addresses) {
    for (size_t i = 0; addresses->count > 1 && i < addresses->count; i++) {
        Endpoint endpoint;
        if (address_resolve_own(&addresses->items[i], &endpoint, &(Error){""}) &&
            endpoint_is_own(&endpoint)) {
            addresses->items[0] = addresses->items[i];
            break;
        }
    }
    addresses->count = MIN(addresses->count, 1);
}

void addresses_put_found_first(Addresses *addresses) {
    for (size_t i = 0; addresses->count > 1 && i < addresses->count; i++) {
        if (address_resolve(&addresses->items[i], &(Endpoints){0}, &(Error){""})) {
            SWAP(addresses->items[0], addresses->items[i]);
            break;
        }
    }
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

Ip ip_of(const Endpoint *endpoint) {
    if (endpoint->ss_family == AF_INET)
        return ip_from_v4(&((const struct sockaddr_in *)endpoint)->sin_addr);
    Ip ip;
    memcpy(ip.bytes, &((const struct sockaddr_in6 *)endpoint)->sin6_addr, sizeof ip.bytes);
    return ip;
}

Address address_of(const Endpoint *endpoint) {
    Address address = {0};
    char port[8];
    if (getnameinfo((const struct sockaddr *)endpoint, sizeof *endpoint, address.host,
                    sizeof address.host, port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV) == 0)
        address.port = (uint16_t)strtoul(port, NULL, 10);
    return address;
}

bool endpoint_is_own(const Endpoint *endpoint) {
    Endpoint any_port = *endpoint;
    ((struct sockaddr_in *)&any_port)->sin_port = 0; /* where IPv6 keeps it too */
    int probe = socket(endpoint->ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool bound = probe >= 0 && bind(probe, (struct sockaddr *)&any_port, sizeof any_port) == 0;
    bool own = bound || (errno != EADDRNOTAVAIL && errno != EAFNOSUPPORT);
    if (probe >= 0)
        close(probe);
    return own;
}

/* Takes the next of that family from the list, and returns the rest. */
static const struct addrinfo *take_next(const struct addrinfo *list, int family,
                                        Endpoints *endpoints) {
    while (list && list->ai_family != family)
        list = list->ai_next;
    if (!list || endpoints->count == ENDPOINTS_MAX)
        return NULL;
    memcpy(&endpoints->items[endpoints->count++], list->ai_addr, list->ai_addrlen);
    return list->ai_next;
}

bool address_resolve(const Address *address, Endpoints *endpoints, Error *error) {
    char port[8];
    (void)snprintf(port, sizeof port, "%u", address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int code = getaddrinfo(address->host, port, &hints, &found);
    if (code)
        return FAIL(error, "cannot find host %s: %s", address->host, gai_strerror(code));
    *endpoints = (Endpoints){0};
    for (const struct addrinfo *v4 = found, *v6 = found; v4 || v6;) {
        v4 = take_next(v4, AF_INET, endpoints);
        v6 = take_next(v6, AF_INET6, endpoints);
    }
    freeaddrinfo(found);
    return true;
}

bool address_resolve_own(const Address *address, Endpoint *endpoint, Error *error) {
    Endpoints all;
    if (!address_resolve(address, &all, error))
        return false;
    size_t own = 0;
    while (own < all.count && !endpoint_is_own(&all.items[own]))
        own++;
    *endpoint = all.items[own < all.count ? own : 0];
    return true;
}

bool address_is_numeric(const Address *address) {
    return ip_parse(address->host, strlen(address->host), &(Ip){{0}});
}

bool address_is_wildcard(const Address *address) {
    return strcmp(address->host, "0.0.0.0") == 0 || strcmp(address->host, "::") == 0;
}

Address address_dialable(Address listener) {
    if (address_is_wildcard(&listener))
        text_copy(listener.host, sizeof listener.host,
                  strchr(listener.host, ':') ? "::1" : "127.0.0.1");
    return listener;
}

static bool find_interface(int family, Address *address) {
    uv_interface_address_t *interfaces;
    int count;
    if (uv_interface_addresses(&interfaces, &count) != 0)
        return false;
    bool found = false;
    for (int i = 0; i < count && !found; i++) {
        const struct sockaddr_in6 *own = &interfaces[i].address.address6;
        found = !interfaces[i].is_internal && own->sin6_family == family &&
                !(family == AF_INET6 && IN6_IS_ADDR_LINKLOCAL(&own->sin6_addr)) &&
                getnameinfo((const struct sockaddr *)own, sizeof *own, address->host,
                            sizeof address->host, NULL, 0, NI_NUMERICHOST) == 0;
    }
    uv_free_interface_addresses(interfaces, count);
    return found;
}

bool address_find_lan(Address *wildcard) {
    return find_interface(AF_INET, wildcard) ||
           (strchr(wildcard->host, ':') && find_interface(AF_INET6, wildcard));
}

static Address own_end(int descriptor) {
    Endpoint own = {0};
    (void)getsockname(descriptor, (struct sockaddr *)&own, &(socklen_t){sizeof own});
    return address_of(&own);
}

/* Connecting a datagram socket picks a route, and sends nothing. */
static bool find_route(const Endpoint *peer, Address *own) {
    int probe = socket(peer->ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return false;
    bool routed = connect(probe, (const struct sockaddr *)peer, sizeof *peer) == 0;
    if (routed)
        *own = own_end(probe);
    close(probe);
    return routed;
}

Address address_towards(const Address *peer) {
    Address own = {.host = "127.0.0.1"};
    Endpoints all = {0};
    (void)address_resolve(peer, &all, &(Error){""});
    for (size_t i = 0; i < all.count && !find_route(&all.items[i], &own);)
        i++;
    own.port = 0;
    return own;
}

/* A backlog of 0 only binds. */
int address_listen(Address *address, int backlog, Error *error) {
    Endpoint resolved;
    if (!address_resolve_own(address, &resolved, error))
        return -1;
    int opened = socket(resolved.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (opened >= 0 && resolved.ss_family == AF_INET6)
        (void)setsockopt(opened, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    if (opened >= 0 && setsockopt(opened, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(opened, (struct sockaddr *)&resolved, sizeof resolved) == 0 &&
        (backlog == 0 || listen(opened, backlog) == 0)) {
        address->port = own_end(opened).port;
        return opened;
    }
    error_set(error, "cannot listen on %s: %s", address_text(address).text,
              uv_strerror(uv_translate_sys_error(errno)));
    if (opened >= 0)
        close(opened);
    return -1;
}

/* A bound socket, or -1. */
static int probe_after(Address *first, size_t distance, Error *error) {
    if (first->port + distance > UINT16_MAX) {
        error_set(error, "too few ports follow %u", first->port);
        return -1;
    }
    Address next = *first;
    next.port += distance;
    return address_listen(distance ? &next : first, 0, error);
}

static bool try_each(Address *first, size_t count, size_t step, Error *error) {
    bool is_chosen_here = first->port == 0;
    int *probes = NEW(int, count);
    size_t bound = 0;
    Address start = *first;
    while (bound < count && (probes[bound] = probe_after(&start, bound * step, error)) >= 0)
        bound++;
    bool all_free = bound == count;
    if (all_free)
        *first = start;
    while (bound > 0 && !(all_free && is_chosen_here))
        close(probes[--bound]);
    free(probes);
    return all_free;
}

bool address_try_several(Address *first, size_t count, size_t step, Error *error) {
    for (unsigned tries = first->port == 0 && count > 1 ? PORT_TRIES : 1; tries > 0; tries--) {
        if (try_each(first, count, step, error))
            return true;
    }
    return false;
}

bool address_try(Address *address, Error *error) {
    return address_try_several(address, 1, 0, error);
}

bool url_parse(const char *text, Url *url, Error *error) {
    const char *authority = text;
    url->trust = NULL;
    url->secure = strncasecmp(text, "wss://", 6) == 0 || strncasecmp(text, "https://", 8) == 0;
    if (url->secure || strncasecmp(text, "ws://", 5) == 0 || strncasecmp(text, "http://", 7) == 0)
        authority = strstr(text, "://") + 3;
    else if (strstr(text, "://"))
        return FAIL(error, "'%s' must start with ws://, wss://, http:// or https://", text);

    size_t length = strcspn(authority, "/");
    const char *path = authority[length] ? authority + length : "/";
    if (length > sizeof url->address.host || strlen(path) >= sizeof url->path)
        return FAIL(error, "the URL is too long: %s", text);
    for (const char *letter = path; *letter; letter++)
        if (!isgraph((unsigned char)*letter))
            return FAIL(error, "the path of '%s' has a character that needs %%-escaping", text);
    text_copy(url->path, sizeof url->path, path);

    char host_and_port[ADDRESS_CAPACITY];
    (void)snprintf(host_and_port, sizeof host_and_port, "%.*s", (int)length, authority);
    return address_parse_or_host(host_and_port, url->secure ? HTTPS_PORT : HTTP_PORT, &url->address,
                                 error) &&
           address_resolve(&url->address, &url->resolved, error);
}

#include "gateway/lobby/site_link.h"

#include "common/net/address.h"

#include <stdio.h>

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._"
#define PATH_BYTES NAME_BYTES "~%/"
#define URL_BYTES PATH_BYTES ":[]"

static bool is_made_of(const char *text, const char *bytes) {
    return text[strspn(text, bytes)] == '\0';
}

/* Returns the URL's path, or null if it is no web address. Its port is 0 unless it is written. */
static const char *split_url(const char *url, Address *address) {
    if (!text_starts_with(url, "http://") && !text_starts_with(url, "https://"))
        return NULL;
    const char *start = strstr(url, "//") + 2, *path = start + strcspn(start, "/");
    char authority[SITE_URL_CAPACITY];
    (void)snprintf(authority, sizeof authority, "%.*s", (int)(path - start), start);
    return address_parse_or_host(authority, 0, address, &(Error){""}) ? path : NULL;
}

bool site_link_parse(const char *text, SiteLink *link, Error *error) {
    *link = (SiteLink){0};
    if (strlen(text) + 1 >= SITE_URL_CAPACITY)
        return FAIL(error, "an address may have at most %d bytes", SITE_URL_CAPACITY - 2);
    const char *equals = strchr(text, '=');
    if (equals || strchr(text, ':')) {
        text_copy(link->url, sizeof link->url, equals ? equals + 1 : text);
        if (!is_made_of(link->url, URL_BYTES) || !split_url(link->url, &(Address){0}))
            return FAIL(error, "'%s' is not an address such as http://127.0.0.1:8081/", link->url);
        if (!equals)
            return true;
    }
    int length = (int)strcspn(text, "=");
    (void)snprintf(link->path, sizeof link->path, "%.*s%s", length, text,
                   length > 0 && text[length - 1] == '/' ? "" : "/");
    return (length > 0 && is_made_of(link->path, PATH_BYTES)) ||
           FAIL(error, "'%.*s' is not a path such as arena/ or ../", length, text);
}

static bool is_loopback(const Address *address) {
    Ip ip;
    return ip_parse(address->host, strlen(address->host), &ip) && ip_is_loopback(ip);
}

SiteUrl site_link_for(const SiteLink *link, const HttpMessage *request) {
    SiteUrl found;
    bool by_path = link->path[0] && (!link->url[0] || *http_header(request, "X-Forwarded-For"));
    text_copy(found.text, sizeof found.text, by_path ? link->path : link->url);
    if (by_path || !link->path[0])
        return found;

    Address own = {0}, asked;
    const char *path = split_url(link->url, &own);
    if (own.port && is_loopback(&own) &&
        address_parse_or_host(http_header(request, "Host"), 0, &asked, &(Error){""}) &&
        is_made_of(asked.host, NAME_BYTES ":")) {
        asked.port = own.port;
        (void)snprintf(found.text, sizeof found.text, "%.*s://%s%s", (int)strcspn(link->url, ":"),
                       link->url, address_text(&asked).text, path);
    }
    return found;
}

SiteUrl site_url_origin(SiteUrl url) {
    const char *path = split_url(url.text, &(Address){0});
    url.text[path ? path - url.text : 0] = '\0';
    return url;
}

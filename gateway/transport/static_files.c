#include "gateway/transport/static_files.h"

#include "common/os/embedded.h"

#include <stdio.h>
#include <strings.h>

enum { PATH_CAPACITY = 64, TAG_CAPACITY = 64, HEADERS_CAPACITY = 1024 };

#define CONTENT_POLICY                                                                             \
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; "             \
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"

static const char *content_type(const char *path) {
    static const struct {
        const char *ending, *type;
    } types[] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".wasm", "application/wasm"},
        {".svg", "image/svg+xml"},
        {".txt", HTTP_PLAIN_TEXT},
    };
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(types); i++)
        if (strcmp(ending, types[i].ending) == 0)
            return types[i].type;
    return "application/octet-stream";
}

static const EmbeddedFile *find_file(const char *target, const char *game, const char *suffix) {
    int length = (int)strcspn(target, "?");
    const char *ending = memchr(target, '.', (size_t)length) ? "" : ".html";
    char path[PATH_CAPACITY];
    int size = length == 1
                   ? snprintf(path, sizeof path, "web/%s.html%s", game, suffix)
                   : snprintf(path, sizeof path, "web%.*s%s%s", length, target, ending, suffix);
    return size < PATH_CAPACITY ? embedded_find(path) : NULL;
}

static bool accepts_gzip(const HttpMessage *message) {
    const char *named = strcasestr(http_header(message, "Accept-Encoding"), "gzip");
    if (!named)
        return false;
    const char *weight = named + strlen("gzip");
    weight += strspn(weight, " ;");
    return strncasecmp(weight, "q=", 2) != 0 || strtod(weight + 2, NULL) > 0;
}

/* Null if the address names no version. A page has none, whatever is added to a link to it. */
static const char *version_asked(const char *target) {
    const char *query = strchr(target, '?');
    bool is_page = strcspn(target, "?") <= strcspn(target, ".") || strstr(target, ".html?");
    return query && !is_page && strncmp(query, "?v=", 3) == 0 ? query + 3 : NULL;
}

void static_files_serve(HttpRequest *request, const char *game, const char *other_origin) {
    const char *target = (const char *)request->message.target.items;
    const EmbeddedFile *plain = find_file(target, game, ""),
                       *packed = find_file(target, game, ".gz");
    if (!plain || !packed) {
        http_respond_text(request, 404, "There is no such page.\n");
        return;
    }
    if (!http_expect_get(request))
        return;

    const char *version = (const char *)embedded_find("web/version.txt")->contents.data;
    /* A page's files work only with each other. This is 404 because a proxy can then ask the next
     * gateway without counting this one as down. */
    const char *asked = version_asked(target);
    if (asked && strcmp(asked, version) != 0) {
        http_respond(request, 404, HTTP_PLAIN_TEXT, HTTP_NO_STORE,
                     span_of_text("This gateway has another version of the game.\n"));
        return;
    }

    bool gzip = accepts_gzip(&request->message) && packed->contents.size < plain->contents.size;
    char tag[TAG_CAPACITY], headers[HEADERS_CAPACITY];
    (void)snprintf(tag, sizeof tag, "\"%s-%s%s\"", version, game, gzip ? "-gzip" : "");
    (void)snprintf(headers, sizeof headers,
                   "ETag: %s\r\nCache-Control: %s\r\nVary: Accept-Encoding\r\n%s"
                   "Content-Security-Policy: " CONTENT_POLICY "%s%s\r\n",
                   tag, asked ? "max-age=31536000, immutable" : "no-cache",
                   gzip ? "Content-Encoding: gzip\r\n" : "",
                   *other_origin ? "; connect-src 'self' " : "", other_origin);
    bool held = strstr(http_header(&request->message, "If-None-Match"), tag) != NULL;
    http_respond_static(request, held ? 304 : 200, content_type(plain->path), headers,
                        (gzip ? packed : plain)->contents);
}

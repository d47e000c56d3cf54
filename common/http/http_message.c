#include "common/http/http_message.h"

#include <curl/curl.h>
#include <strings.h>

static int append(Bytes *bytes, const char *text, size_t size) {
    bytes_append(bytes, text, size);
    return HPE_OK;
}

static int on_target(llhttp_t *parser, const char *text, size_t size) {
    return append(&((HttpMessage *)parser->data)->target, text, size);
}

static int on_header_text(llhttp_t *parser, const char *text, size_t size) {
    return append(&((HttpMessage *)parser->data)->headers, text, size);
}

static int on_header_text_end(llhttp_t *parser) {
    Bytes *headers = &((HttpMessage *)parser->data)->headers;
    while (headers->count > 0 && (headers->items[headers->count - 1] == ' ' ||
                                  headers->items[headers->count - 1] == '\t'))
        headers->count--;
    return append(headers, "", 1);
}

static int on_body(llhttp_t *parser, const char *text, size_t size) {
    return append(&((HttpMessage *)parser->data)->body, text, size);
}

static int on_complete(llhttp_t *parser) {
    HttpMessage *message = parser->data;
    message->whole = true;
    append(&message->target, "", 1);
    return HPE_PAUSED;
}

void http_message_start(HttpMessage *message, llhttp_type_t type, size_t size_max) {
    static const llhttp_settings_t callbacks = {
        .on_url = on_target,
        .on_header_field = on_header_text,
        .on_header_field_complete = on_header_text_end,
        .on_header_value = on_header_text,
        .on_header_value_complete = on_header_text_end,
        .on_body = on_body,
        .on_message_complete = on_complete,
    };
    *message = (HttpMessage){.size_left = size_max};
    llhttp_init(&message->parser, type, &callbacks);
    message->parser.data = message;
}

HttpProgress http_message_feed(HttpMessage *message, Span *bytes) {
    size_t size = MIN(bytes->size, message->size_left);
    llhttp_errno_t result = llhttp_execute(&message->parser, (const char *)bytes->data, size);
    message->size_left -= size;
    if (message->whole) {
        size_t used = (size_t)(llhttp_get_error_pos(&message->parser) - (const char *)bytes->data);
        *bytes = (Span){bytes->data + used, bytes->size - used};
        return HTTP_WHOLE;
    }
    if (result != HPE_OK)
        return HTTP_MALFORMED;
    return message->size_left == 0 ? HTTP_OVERSIZED : HTTP_PARTIAL;
}

void http_message_free(HttpMessage *message) {
    LIST_FREE(&message->target);
    LIST_FREE(&message->headers);
    LIST_FREE(&message->body);
}

bool http_path_is(const HttpMessage *message, const char *path) {
    const char *target = (const char *)message->target.items;
    size_t length = strcspn(target, "?");
    return length == strlen(path) && memcmp(target, path, length) == 0;
}

void http_query(const HttpMessage *message, const char *name, char *value, size_t capacity) {
    size_t length = strlen(name);
    const char *pair = strchr((const char *)message->target.items, '?');
    while (pair && !(strncmp(pair + 1, name, length) == 0 && pair[1 + length] == '='))
        pair = strchr(pair + 1, '&');
    char *written = pair ? strndup(pair + 2 + length, strcspn(pair + 2 + length, "&")) : strdup("");
    REQUIRE(written != NULL);
    for (char *plus = written; (plus = strchr(plus, '+'));)
        *plus = ' ';
    char *decoded = curl_easy_unescape(NULL, written, 0, NULL);
    REQUIRE(decoded != NULL);
    text_copy(value, capacity, decoded);
    curl_free(decoded);
    free(written);
}

static const char *next_text(const HttpMessage *message, size_t *place) {
    const Bytes *headers = &message->headers;
    if (*place >= headers->count)
        return NULL;
    const char *text = (const char *)headers->items + *place;
    *place += strnlen(text, headers->count - *place) + 1;
    return *place <= headers->count ? text : NULL;
}

static const char *next_value(const HttpMessage *message, const char *name, size_t *place) {
    for (const char *found; (found = next_text(message, place));) {
        const char *value = next_text(message, place);
        if (strcasecmp(found, name) == 0)
            return value;
    }
    return NULL;
}

const char *http_header(const HttpMessage *message, const char *name) {
    size_t place = 0;
    const char *value = next_value(message, name, &place);
    return value ? value : "";
}

bool http_list_next(HttpList *list, Span *item) {
    static const char separators[] = ", \t";
    for (; list->rest; list->rest = next_value(list->message, list->name, &list->place)) {
        list->rest += strspn(list->rest, separators);
        *item = (Span){(const uint8_t *)list->rest, strcspn(list->rest, separators)};
        list->rest += item->size;
        if (item->size > 0)
            return true;
    }
    return false;
}

bool http_header_lists(const HttpMessage *message, const char *name, const char *token) {
    HttpList list = {message, name, 0, ""};
    for (Span item; http_list_next(&list, &item);)
        if (item.size == strlen(token) &&
            strncasecmp((const char *)item.data, token, item.size) == 0)
            return true;
    return false;
}

#include "common/http/curl_handle.h"

CURL *curl_handle_new(void) {
    CURL *curl = curl_easy_init();
    REQUIRE(curl != NULL);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    return curl;
}

static size_t on_body(const char *data, size_t one, size_t size, void *context) {
    (void)one;
    CappedBody *body = context;
    if (body->bytes.count + size > body->most)
        return 0;
    bytes_append(&body->bytes, data, size);
    return size;
}

void curl_handle_collect(CURL *curl, CappedBody *body) {
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
}

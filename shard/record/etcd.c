/* The record as the key /hirsel/CLUSTER-NAME, through the JSON gateway of etcd 3.4 and later.
 * Its version is the key's mod_revision, which etcd takes to be 0 while there is no key. */
#include "common/net/address.h"
#include "shard/record/record_backend.h"

#include <errno.h>
#include <sodium.h>
#include <unistd.h>

enum { MEMBERS_MAX = 9, CLUSTER_NAME_MAX = 63, BASE64 = sodium_base64_VARIANT_ORIGINAL };

static bool add_member(HedgedServers *servers, const char *url, Error *error) {
    bool secure = text_starts_with(url, "https://");
    if (!secure && !text_starts_with(url, "http://"))
        return FAIL(error, "'%s' must start with http:// or https://", url);
    if (!secure && (servers->ca || servers->cert))
        return FAIL(error, "%s would not use the certificates that were given; write https://",
                    url);
    const char *start = strchr(url, '/') + 2, *end = start + strcspn(start, "/");
    if (strchr(start, '@'))
        return FAIL(error, "a URL cannot have a user or a password; see --etcd-cert");
    if (*end && end[1])
        return FAIL(error, "'%s' must end at its port", url);
    char *authority = strndup(start, (size_t)(end - start));
    REQUIRE(authority != NULL);
    bool parsed = address_parse(authority, &(Address){0}, error);
    free(authority);
    arguments_add(&servers->urls, "%.*s", (int)(end - url), url);
    return parsed;
}

static bool is_readable(const char *setting, const char *path, Error *error) {
    return !path || access(path, R_OK) == 0 ||
           FAIL(error, "--%s: cannot read %s: %s", setting, path, strerror(errno));
}

static bool find(const RecordConfig *config, HedgedServers *servers, Error *error) {
    /* A member drops what it had passed on to a leader that then died, so it is asked again. */
    *servers = (HedgedServers){.ca = config->etcd_ca,
                               .cert = config->etcd_cert,
                               .key = config->etcd_key,
                               .ask_next_after = MILLISECONDS(100)};
    if (!config->cluster_name[0] || strlen(config->cluster_name) > CLUSTER_NAME_MAX)
        return FAIL(error, "--cluster-name must be 1 to %d bytes long", CLUSTER_NAME_MAX);
    if (config->etcd.count > MEMBERS_MAX)
        return FAIL(error, "--etcd: at most %d members may be given", MEMBERS_MAX);
    if (!servers->cert != !servers->key)
        return FAIL(error, "--etcd-cert and --etcd-key go together");
    for (size_t i = 0; i < config->etcd.count; i++)
        if (!add_member(servers, config->etcd.items[i], error))
            return FAIL(error, "--etcd: %s", error->text);
    return is_readable("etcd-ca", servers->ca, error) &&
           is_readable("etcd-cert", servers->cert, error) &&
           is_readable("etcd-key", servers->key, error);
}

typedef struct {
    char text[sodium_base64_ENCODED_LEN(RECORD_TEXT_CAPACITY, BASE64)];
} Base64;

static Base64 base64(const char *text) {
    Base64 out;
    sodium_bin2base64(out.text, sizeof out.text, (const uint8_t *)text, strlen(text), BASE64);
    return out;
}

/* Every request is a transaction that ends by reading the key, whichever way it goes. */
static bool write_request(const RecordConfig *config, const RecordValue *swap,
                          HedgedRequest *request, Error *error) {
    (void)error;
    char name[sizeof "/hirsel/" + CLUSTER_NAME_MAX];
    (void)snprintf(name, sizeof name, "/hirsel/%s", config->cluster_name);
    Base64 key = base64(name);
    json_t *get = json_pack("{s{ss}}", "request_range", "key", key.text);
    *request = (HedgedRequest){"POST", "application/json", .path = strdup("/v3/kv/txn")};
    if (swap) {
        json_t *unchanged =
            json_pack("{ss ss ss ss}", "key", key.text, "target", "MOD", "result", "EQUAL",
                      "mod_revision", *swap->version ? swap->version : "0");
        json_t *put = json_pack("{s{ss ss}}", "request_put", "key", key.text, "value",
                                base64(swap->text).text);
        request->body = json_pack("{s[o] s[oO] s[o]}", "compare", unchanged, "success", put, get,
                                  "failure", get);
    } else {
        request->body = json_pack("{s[o]}", "success", get);
    }
    REQUIRE(request->path && request->body);
    return true;
}

/* etcd leaves out whatever is empty. */
static RecordReply read_reply(long status, const json_t *body, const RecordValue *swap,
                              RecordValue *value) {
    (void)swap;
    const json_t *responses = json_object_get(body, "responses");
    const json_t *range = json_object_get(json_array_get(responses, json_array_size(responses) - 1),
                                          "response_range");
    if (status != 200 || !json_is_object(range))
        return REPLY_STRANGE;
    json_t *found = json_array_get(json_object_get(range, "kvs"), 0);
    const char *version = "", *encoded = "";
    char text[RECORD_TEXT_CAPACITY] = "";
    if (found && json_unpack(found, "{ss s?s}", "mod_revision", &version, "value", &encoded) != 0)
        return REPLY_STRANGE;
    bool decoded = sodium_base642bin((uint8_t *)text, sizeof text - 1, encoded, strlen(encoded),
                                     NULL, NULL, NULL, BASE64) == 0;
    return decoded && record_value_set(value, version, text) ? REPLY_VALUE : REPLY_STRANGE;
}

const RecordBackend etcd_backend = {"etcd", find, write_request, read_reply};

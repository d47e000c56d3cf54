#include "deploy/cli/operator.h"

#include "common/os/http_client.h"
#include "common/os/log.h"
#include "common/os/secret.h"

bool operator_ask(const ServerSettings *settings, const char *method, const char *path,
                  bool privileged, Bytes *answer) {
    Problem problem;
    char secret_path[PATH_MAX], headers[sizeof(AdminPass) + 32] = "";
    Secret secret;
    if (privileged && !secret_read(server_secret_path(settings, secret_path), &secret, &problem)) {
        complain("%s; name the lead's with --secret-file or --data", problem.text);
        return false;
    }
    if (privileged)
        (void)snprintf(headers, sizeof headers, "Authorization: %s\r\n",
                       secret_admin_pass(&secret).text);

    HttpResponse response;
    if (!http_fetch(&settings->admin, method, path, headers, &response, &problem)) {
        complain("cannot reach the lead at %s: %s", address_text(&settings->admin).text,
                 problem.text);
        return false;
    }
    if (response.status == 200) {
        *answer = response.body;
        return true;
    }
    *LIST_PUSH(&response.body) = '\0';
    const char *why = (const char *)response.body.items;
    complain("%s answered %d: %.*s", address_text(&settings->admin).text, response.status,
             (int)MIN(strcspn(why, "\n"), 200), why);
    LIST_FREE(&response.body);
    return false;
}

json_t *operator_fetch(const ServerSettings *settings, const char *path, const char *key) {
    Bytes answer = {0};
    if (!operator_ask(settings, "GET", path, false, &answer))
        return NULL;
    json_t *object = json_loadb((const char *)answer.items, answer.count, 0, NULL);
    LIST_FREE(&answer);
    if (json_is_array(json_object_get(object, key)))
        return object;
    json_decref(object);
    complain("what answers at %s is not a lead's admin port", address_text(&settings->admin).text);
    return NULL;
}

Word word_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    Word word;
    text_escape(word.text, sizeof word.text, text ? text : "?");
    return word;
}

double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

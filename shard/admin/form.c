#include "shard/admin/form.h"

#include "shard/moderation/unicode.h"

#include <stdarg.h>

bool form_refuse(Form *form, int status, const char *format, ...) {
    if (form->refusal)
        return false;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(form->error.text, sizeof form->error.text, format, arguments);
    va_end(arguments);
    form->refusal = status;
    return false;
}

Form form_open(Span body) {
    Form form = {.fields = body.size ? json_loadb((const char *)body.data, body.size,
                                                  JSON_REJECT_DUPLICATES, NULL)
                                     : json_object()};
    form.unread = json_copy(form.fields);
    if (!json_is_object(form.fields))
        form_refuse(&form, 400, "The body must be one JSON object.");
    return form;
}

void form_close(Form *form) {
    json_decref(form->fields);
    json_decref(form->unread);
}

bool form_has(const Form *form, const char *key) {
    return json_object_get(form->fields, key) != NULL;
}

static const json_t *take(Form *form, const char *key) {
    json_object_del(form->unread, key);
    return json_object_get(form->fields, key);
}

uint32_t form_number(Form *form, const char *key, uint32_t least, uint32_t most, uint32_t usual) {
    const json_t *value = take(form, key);
    json_int_t number = json_integer_value(value);
    if (json_is_integer(value) && number >= least && number <= most)
        return (uint32_t)number;
    if (value)
        form_refuse(form, 400, "The %s must be a whole number from %u to %u.", key, least, most);
    return usual;
}

bool form_flag(Form *form, const char *key) {
    const json_t *value = take(form, key);
    if (value && !json_is_boolean(value))
        form_refuse(form, 400, "The %s must be true or false.", key);
    return json_is_true(value);
}

static bool check_text(Form *form, const char *key, const json_t *value, size_t capacity) {
    if (!json_is_string(value))
        return form_refuse(form, 400, "The %s must be given, as text.", key);
    if (json_string_length(value) >= capacity)
        return form_refuse(form, 400, "The %s may have at most %zu bytes of UTF-8, not %zu.", key,
                           capacity - 1, json_string_length(value));
    return text_is_plain(json_string_value(value)) ||
           form_refuse(form, 400, "The %s must be one line, with no control characters.", key);
}

const char *form_text(Form *form, const char *key, size_t capacity) {
    const json_t *value = take(form, key);
    return check_text(form, key, value, capacity) ? json_string_value(value) : "";
}

const char *form_text_or_none(Form *form, const char *key, size_t capacity) {
    const char *text = form_text(form, key, capacity);
    if (text_is_blank(text))
        form_refuse(form, 400, "The %s must have more than spaces and invisible characters in it.",
                    key);
    return text;
}

const char *form_name(Form *form) {
    const char *name = form_text(form, "name", NAME_CAPACITY);
    if (text_is_blank(name) || !name_skeleton(name).text[0])
        form_refuse(form, 400, "The name must have a letter in it.");
    return name;
}

const json_t *form_texts(Form *form, const char *key, size_t capacity) {
    const json_t *list = take(form, key);
    if (json_array_size(list) == 0)
        form_refuse(form, 400, "The %s must be a list of one or more texts.", key);
    JSON_EACH (text, list)
        check_text(form, key, text, capacity);
    return form->refusal ? NULL : list;
}

bool form_done(Form *form) {
    if (json_object_size(form->unread) > 0)
        form_refuse(form, 400, "The field \"%.60s\" does not belong here.",
                    json_object_iter_key(json_object_iter(form->unread)));
    return !form->refusal;
}

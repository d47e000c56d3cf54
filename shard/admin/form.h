/* form.h: the fields of a request's JSON object. Like a Wire it remembers its first failure, so an
 * action reads every field and then asks once. */
#pragma once

#include "common/text/error.h"
#include "common/text/json.h"

typedef struct {
    json_t *fields, *unread;
    int refusal; /* an HTTP status; 0 while all is well */
    Error error;
} Form;

/* No bytes are an object with no fields. */
Form form_open(Span body);
void form_close(Form *form);

bool form_has(const Form *form, const char *key);

/* A field that is left out has the value `usual`, or is false. */
uint32_t form_number(Form *form, const char *key, uint32_t least, uint32_t most, uint32_t usual);
bool form_flag(Form *form, const char *key);

/* These must be there. A text is plain, fits `capacity`, and lasts as long as the form. */
const char *form_text(Form *form, const char *key, size_t capacity);
/* Where an empty text removes something. One that only looks empty is refused. */
const char *form_text_or_none(Form *form, const char *key, size_t capacity);
/* The field "name", for a person. */
const char *form_name(Form *form);
/* A list of texts; null after a failure. */
const json_t *form_texts(Form *form, const char *key, size_t capacity);

/* Notes a failure, unless there has been one. It is false. */
__attribute__((format(printf, 3, 4))) bool form_refuse(Form *form, int status, const char *format,
                                                       ...);

/* Whether every field has been read, and all were fit. */
bool form_done(Form *form);

#include "gateway/hooks.h"

#include <sodium.h>
#include <utf8proc.h>

static Key new_token(void *context) {
    (void)context;
    Key token;
    randombytes_buf(token.bytes, sizeof token.bytes);
    return token;
}

static Key digest(Key secret) {
    Key out;
    crypto_generichash(out.bytes, sizeof out.bytes, secret.bytes, sizeof secret.bytes, NULL, 0);
    return out;
}

typedef enum { GLYPH_UNSEEN, GLYPH_SPACE, GLYPH_MARK, GLYPH_SOLID } Glyph;

static Glyph glyph_of(int32_t character) {
    enum { BRAILLE_BLANK = 0x2800, NULL_NOTEHEAD = 0x1D159 }; /* symbols that draw nothing */
    if (character == BRAILLE_BLANK || character == NULL_NOTEHEAD)
        return GLYPH_SPACE;
    switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return GLYPH_SPACE;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_ME:
        return GLYPH_MARK;
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_CN:
    case UTF8PROC_CATEGORY_CO:
    case UTF8PROC_CATEGORY_CS:
        return GLYPH_UNSEEN;
    default:
        return GLYPH_SOLID;
    }
}

/* In place. Returns the new length. */
static size_t drop_broken_bytes(uint8_t *text, size_t length) {
    size_t kept = 0;
    for (size_t at = 0; at < length;) {
        int32_t character;
        ptrdiff_t size = utf8proc_iterate(text + at, (ptrdiff_t)(length - at), &character);
        if (size > 0) {
            memmove(text + kept, text + at, (size_t)size);
            kept += (size_t)size;
        }
        at += (size_t)MAX(size, 1);
    }
    return kept;
}

/* Spaces are kept only between letters, one at a time, and marks only on a letter. */
static void keep_visible(const uint8_t *text, size_t length, char name[NAME_CAPACITY]) {
    size_t used = 0, characters = 0, marks = 0;
    bool space_due = false;
    for (size_t at = 0, size; at < length; at += size) {
        int32_t character;
        size = (size_t)utf8proc_iterate(text + at, (ptrdiff_t)(length - at), &character);
        Glyph glyph = glyph_of(character);
        space_due |= glyph == GLYPH_SPACE && used > 0;
        if (glyph == GLYPH_SOLID) {
            marks = 0;
            characters += 1 + space_due;
        } else if (glyph != GLYPH_MARK || used == 0 || space_due || ++marks > NAME_MARKS_MAX) {
            continue;
        }
        if (characters > NAME_CHARACTERS_MAX || used + space_due + size >= NAME_CAPACITY)
            break;
        if (space_due)
            name[used++] = ' ';
        space_due = false;
        memcpy(name + used, text + at, size);
        used += size;
    }
    name[used] = '\0';
}

static void clean_name(char name[NAME_CAPACITY]) {
    size_t length = drop_broken_bytes((uint8_t *)name, strnlen(name, NAME_CAPACITY - 1));
    uint8_t *normal = NULL;
    ptrdiff_t size = utf8proc_map((const uint8_t *)name, (ptrdiff_t)length, &normal,
                                  UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE |
                                      UTF8PROC_IGNORE | UTF8PROC_STRIPCC);
    keep_visible(normal, (size_t)MAX(size, 0), name);
    free(normal);
}

GatewayHooks gateway_system_hooks(void) {
    return (GatewayHooks){.new_token = new_token, .digest = digest, .clean_name = clean_name};
}

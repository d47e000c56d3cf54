/* counted.h: a number with its noun, as people are told it: "1 dog", "2 dogs". */
#pragma once

#include <stdio.h>
#include <string.h>

typedef struct {
    char text[64];
} Counted;

/* `things` is a plural that ends in "s", or in "ies" for a "y". */
static inline Counted counted(double count, const char *things) {
    int length = (int)strlen(things);
    int cut = count != 1 ? 0 : length > 3 && strcmp(things + length - 3, "ies") == 0 ? 3 : 1;
    Counted words;
    (void)snprintf(words.text, sizeof words.text, "%.0f %.*s%s", count, length - cut, things,
                   cut == 3 ? "y" : "");
    return words;
}

/* ini_file.h: reads INI files as people really save them.
 * A byte order mark, CRLF, indentation, letter case, quotes round a value and comments after it
 * (from a `;` or `#` that follows a space) make no difference. Anything else is an error that
 * reads "FILE:LINE: cause". */
#pragma once

#include "common/os/problem.h"

enum { INI_FILE_MAX = 1 << 20, INI_LINE_MAX = 4096 };

typedef struct {
    const char *section; /* in lower case; empty before the first */
    const char *key;     /* in lower case */
    const char *value;
    int line;
} IniEntry;

/* Returns false, with the cause alone in `problem`, to stop the reading. */
typedef bool IniHandler(void *context, const IniEntry *entry, Problem *problem);

bool ini_file_read(const char *path, IniHandler *handler, void *context, Problem *problem);

/* `name` stands for the file in errors. */
bool ini_file_parse(const char *name, Span text, IniHandler *handler, void *context,
                    Problem *problem);

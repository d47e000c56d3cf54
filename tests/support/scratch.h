/* scratch.h: a directory for one test's files. */
#pragma once

typedef struct {
    char text[256];
} Path;

Path scratch_create(void);
void scratch_remove(const Path *directory);

Path scratch_path(const Path *directory, const char *name);
Path scratch_write(const Path *directory, const char *name, const char *contents);

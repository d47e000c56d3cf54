#include "tests/support/scratch.h"

#include "proto/base/memory.h"

#include <ftw.h>
#include <stdio.h>

Path scratch_create(void) {
    Path directory = {"/tmp/hirsel-test-XXXXXX"};
    REQUIRE(mkdtemp(directory.text) != NULL);
    return directory;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

/* The children of a program that has just been killed may still make or rename a file. */
void scratch_remove(const Path *directory) {
    enum { PASSES_MAX = 100 };
    for (int pass = 1; nftw(directory->text, remove_one, 8, FTW_DEPTH | FTW_PHYS) != 0; pass++)
        REQUIRE(pass < PASSES_MAX);
}

Path scratch_path(const Path *directory, const char *name) {
    Path path;
    int length = snprintf(path.text, sizeof path.text, "%s/%s", directory->text, name);
    REQUIRE(length < (int)sizeof path.text);
    return path;
}

Path scratch_write(const Path *directory, const char *name, const char *contents) {
    Path path = scratch_path(directory, name);
    FILE *file = fopen(path.text, "wb");
    REQUIRE(file != NULL && fputs(contents, file) >= 0 && fclose(file) == 0);
    return path;
}

/* fuzz.h: what every fuzzer is made of.
 * An input is a script: parts with a separator between them, so that a part can grow or shrink and
 * leave the rest alone. Seeds come from running the real code, so they follow every format. */
#pragma once

#include "proto/base/memory.h"

typedef struct {
    uint8_t action; /* the part's first byte, which each fuzzer reads in its own way */
    Span bytes;     /* they fill their allocation, so ASan sees a read of one too many */
} Part;
typedef LIST(Part) Script;

/* Each fuzzer defines these. The first runs once, and makes the seeds. */
void fuzz_set_up(void);
void fuzz_play(const Script *script);

/* Adds a part to the seed that is being made. */
void seed_add(unsigned action, Span bytes);
/* Saves that seed in the directory that FUZZ_CORPUS names, if any, and starts another. */
void seed_save(void);

/* With `--wrap=name` in fuzz.mk, other files' calls to `name` go to the function declared
 * INSTEAD_OF(name), and it can call the one declared REALLY(name). */
#define INSTEAD_OF(name) __asm__("__wrap_" #name)
#define REALLY(name) __asm__("__real_" #name)

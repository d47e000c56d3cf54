/* simd.h: which build of a game's step to run. All of them give the same bits. */
#pragma once

#include <stdbool.h>

typedef enum {
    SIMD_AUTO,     /* the quickest on this kind of processor */
    SIMD_OFF,      /* one entity at a time: the reference */
    SIMD_PORTABLE, /* four at a time, on any processor */
    SIMD_AVX2,     /* at most eight at a time */
    SIMD_AVX512,   /* at most sixteen */
} Simd;

/* How many at a time that choice comes to here. */
static inline int simd_lanes(Simd simd) {
#ifdef __x86_64__
    /* Sixteen gain a tenth on Zen 5, the first of AMD's with this feature, and lose on Ice Lake. */
    if (simd == SIMD_AUTO)
        simd = __builtin_cpu_is("amd") && __builtin_cpu_supports("avx512vp2intersect") ? SIMD_AVX512
                                                                                       : SIMD_AVX2;
    if (simd == SIMD_AVX512 && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return 16;
    if (simd >= SIMD_AVX2 && __builtin_cpu_supports("avx2"))
        return 8;
#endif
    return simd == SIMD_OFF ? 1 : 4;
}

static inline const char *simd_name(Simd simd) {
    static const char *const names[] = {
        [1] = "scalar", [4] = "portable", [8] = "avx2", [16] = "avx512"};
    return names[simd_lanes(simd)];
}

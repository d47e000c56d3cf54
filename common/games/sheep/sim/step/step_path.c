#include "common/games/sheep/sim/step/step.h"

const StepPath *step_path(Simd simd) {
#ifdef __x86_64__
    if (simd_lanes(simd) == 16)
        return &step_avx512;
    if (simd_lanes(simd) == 8)
        return &step_avx2;
#endif
    return simd == SIMD_OFF ? &step_scalar : &step_portable;
}

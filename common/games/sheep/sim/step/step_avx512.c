/* Sixteen at a time. The Makefile allows AVX-512 in this file alone, going by its name. */
#include "common/games/sheep/sim/step/step.h"

#ifdef __x86_64__
#define LANES 16
#include "common/games/sheep/sim/step/stages.h"

const StepPath step_avx512 = STEP_PATH("avx512");
#endif

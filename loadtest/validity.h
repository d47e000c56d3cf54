/* validity.h: whether a load test measured what it set out to.
 * It did not if the swarm itself fell behind, or if the scenario's load was not there. Slow answers
 * make a run bad, not invalid. */
#pragma once

#include "common/os/problem.h"
#include "loadtest/tally.h"

/* If false, `reason` says why, and what to change. */
bool validity_judge(const Plan *plan, const Tally *tally, Problem *reason);

/* 0 when there is no whole. */
static inline double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

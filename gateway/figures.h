/* figures.h: what a gateway tells Prometheus. */
#pragma once

#include "common/os/metrics.h"
#include "common/os/refusal.h"
#include "gateway/gateway.h"

void figures_put(Metrics *metrics, const GatewayCounts *counts, const Refusals *refusals,
                 size_t connections);

/* traffic.h: keeping a flock apart from other dogs' flocks, since any that touch become one. */
#pragma once

#include "common/games/sheep/ai/herding/drive.h"

/* Starts zeroed. */
typedef struct {
    Tick queue_until; /* or 0, while nothing is in the way */
} TrafficWait;

/* Changes a push to go round a stranger's flock, to veer from one alongside, or to let it go first.
 */
void traffic_mind(TrafficWait *traffic, const Scene *scene, const SeenFlock *flock, Vec opening,
                  Push *push);

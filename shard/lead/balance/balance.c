#include "shard/lead/balance/balance.h"

#include <math.h>

#define SMOOTHING 0.3f
#define BARE_CHUNK_WORK 20.0f  /* so that an empty valley is shared out by area */
#define WORTH_MOVING 1.06f     /* how much slower than the best cut a map may be */
#define SHARE_PER_MOVE 0.08f   /* of all the work, at one census */
#define LEAD_GROUND_LEAST 0.1f /* of its fair share of the work */

void balance_init(Balance *balance, uint16_t side) {
    *balance = (Balance){0};
    LIST_RESIZE(&balance->work, (size_t)side * side);
    LIST_EACH (work, &balance->work)
        *work = BARE_CHUNK_WORK;
}

void balance_free(Balance *balance) {
    LIST_FREE(&balance->work);
    map_free(&balance->goal);
}

void balance_fade(Balance *balance) {
    LIST_EACH (work, &balance->work)
        *work += SMOOTHING * (BARE_CHUNK_WORK - *work);
}

void balance_note(Balance *balance, const Report *report) {
    LIST_EACH (noted, &report->work) {
        if (noted->chunk < balance->work.count)
            balance->work.items[noted->chunk] += SMOOTHING * (float)noted->work;
    }
}

static void ground_loads(const Balance *balance, const Map *map, float loads[SHARDS_MAX]) {
    memset(loads, 0, SHARDS_MAX * sizeof *loads);
    for (size_t chunk = 0; chunk < map->owners.count; chunk++)
        loads[map->owners.items[chunk]] += balance->work.items[chunk];
}

void balance_loads(const Balance *balance, const Map *map, float loads[SHARDS_MAX]) {
    ground_loads(balance, map, loads);
    loads[0] += balance->lead_work;
}

static float sum(const float *values, size_t count) {
    float total = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

/* As much of it as less ground can make up for. If the rest counted, a busy lead would be the
 * slowest shard under every map, and no border would seem worth moving. */
static float lead_handicap(const Balance *balance, const float speeds[SHARDS_MAX], float ground) {
    float most = (1 - LEAD_GROUND_LEAST) * speeds[0] / sum(speeds, SHARDS_MAX);
    return MIN(balance->lead_work, ground * most / (1 - most));
}

/* Deals chunks to a run of parts, each until it has had its quota of work. */
typedef struct {
    size_t part, last;
    float left; /* of that part's quota */
} Dealer;

static size_t deal(Dealer *dealer, const float *quotas, float work) {
    while (dealer->left < work / 2 && dealer->part < dealer->last)
        dealer->left += quotas[++dealer->part];
    dealer->left -= work;
    return dealer->part;
}

void balance_cut(const Balance *balance, const float speeds[SHARDS_MAX], Map *map) {
    const float *work = balance->work.items;
    float ground = sum(work, balance->work.count);
    float handicap = lead_handicap(balance, speeds, ground);
    float per_speed = (ground + handicap) / sum(speeds, SHARDS_MAX);
    Slot slots[SHARDS_MAX] = {0};
    float quotas[SHARDS_MAX] = {0};
    size_t count = 0;
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++) {
        if (speeds[slot] > 0) {
            slots[count] = (Slot)slot;
            quotas[count++] = per_speed * speeds[slot] - (slot == 0 ? handicap : 0);
        }
    }

    /* About as many strips as there are regions in each, which makes those nearly square. */
    size_t strips = (size_t)(sqrtf((float)MAX(count, 1)) + 0.6f), side = map->side;
    float strip_quotas[SHARDS_MAX] = {0};
    Dealer in_strip[SHARDS_MAX];
    for (size_t strip = 0; strip < strips; strip++) {
        size_t first = strip * count / strips, end = (strip + 1) * count / strips;
        strip_quotas[strip] = sum(quotas + first, end - first);
        in_strip[strip] = (Dealer){first, MAX(end, 1) - 1, quotas[first]};
    }
    Dealer across = {0, strips - 1, strip_quotas[0]};
    Slot *owners = map->owners.items;
    for (size_t column = 0; column < side; column++) {
        for (size_t chunk = column; chunk < side * side; chunk += side)
            owners[chunk] = (Slot)deal(&across, strip_quotas, work[chunk]);
    }
    for (size_t chunk = 0; chunk < side * side; chunk++)
        owners[chunk] = slots[deal(&in_strip[owners[chunk]], quotas, work[chunk])];
}

/* The time that the slowest shard would take. Ground with a shard that should have none is as bad
 * as can be. */
static float slowest(const Balance *balance, const float speeds[SHARDS_MAX],
                     const float loads[SHARDS_MAX]) {
    float handicap = lead_handicap(balance, speeds, sum(loads, SHARDS_MAX)), worst = 0;
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++) {
        float time = (loads[slot] + (slot == 0 ? handicap : 0)) / MAX(speeds[slot], 1e-12f);
        worst = MAX(worst, time);
    }
    return worst;
}

static bool goal_stands(const Balance *balance, const float speeds[SHARDS_MAX], const Map *map) {
    if (!balance->moving || memcmp(balance->goal.members, map->members, sizeof map->members) != 0)
        return false;
    LIST_EACH (owner, &balance->goal.owners) {
        if (speeds[*owner] <= 0)
            return false;
    }
    return true;
}

static bool is_worth_moving(const Balance *balance, const float speeds[SHARDS_MAX],
                            const Map *map) {
    float now[SHARDS_MAX], then[SHARDS_MAX];
    ground_loads(balance, map, now);
    ground_loads(balance, &balance->goal, then);
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++) {
        if (now[slot] == 0 && then[slot] > 0)
            return true;
    }
    return slowest(balance, speeds, now) > WORTH_MOVING * slowest(balance, speeds, then);
}

size_t balance_move(Balance *balance, const float speeds[SHARDS_MAX], Map *map) {
    Map *goal = &balance->goal;
    if (!goal_stands(balance, speeds, map)) {
        map_copy(goal, map);
        balance_cut(balance, speeds, goal);
        balance->moving = is_worth_moving(balance, speeds, map);
    }
    if (!balance->moving)
        return 0;

    float allowance = SHARE_PER_MOVE * sum(balance->work.items, balance->work.count);
    size_t moved = 0, chunk = 0;
    for (; chunk < map->owners.count && allowance > 0; chunk++) {
        if (map->owners.items[chunk] != goal->owners.items[chunk]) {
            map->owners.items[chunk] = goal->owners.items[chunk];
            allowance -= balance->work.items[chunk];
            moved++;
        }
    }
    balance->moving = chunk < map->owners.count;
    return moved;
}

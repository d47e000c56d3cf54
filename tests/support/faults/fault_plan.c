#include "tests/support/faults/fault_plan.h"

#include "common/games/sheep/valley/valley.h"
#include "gateway/local/seeded_hooks.h"
#include "shard/lead/admin_commands.h"

const char *const fault_names[FAULT_COUNT] = {
#define FAULT(name, words) words,
    FAULTS(FAULT)
#undef FAULT
};

const char *const moment_names[MOMENT_COUNT] = {
    "in all",         "in a recovery", "in a checkpoint",         "in a save",
    "in a rebalance", "at dawn",       "with a sheep in the air", "in mid-pull"};

void fault_plan_make(FaultPlan *fault_plan, SimClients *sim_clients, uint32_t seed, Tick ticks,
                     FaultCounts *fault_counts) {
    *fault_plan = (FaultPlan){
        .sim_clients = sim_clients, .rng = rng_for(seed, 0, 5), .fault_counts = fault_counts};
    Rng *rng = &fault_plan->rng;
    uint32_t kinds = rng_next(rng) | 1u << FAULT_JOIN;
    bool pulls = sim_plays_piano(sim_clients->oracle->sim);
    for (unsigned kills = 0; pulls && kills < 3; kills++)
        *LIST_PUSH(&fault_plan->planned_faults) = (PlannedFault){
            FAULT_KILL_SHARD, MOMENT_PULL, rng_below(rng, ticks), rng_below(rng, 200)};
    bool tosses = !pulls && valley_of(&sim_clients->oracle->sim->lead.game)->shape == SHAPE_PASTURE;
    uint32_t moments = MOMENT_FLIGHT + tosses;
    Tick from = 0;
    for (size_t count = 10 + rng_below(rng, 30); fault_plan->planned_faults.count < count;) {
        PlannedFault planned = {.fault = rng_below(rng, FAULT_COUNT)};
        planned.moment = rng_below(rng, 3) ? rng_below(rng, moments) : MOMENT_ANY;
        planned.effects = rng_below(rng, planned.moment == MOMENT_ANY ? 200 : 12);
        planned.from = from = rng_below(rng, 3) ? rng_below(rng, ticks) : from;
        if (kinds >> planned.fault & 1)
            *LIST_PUSH(&fault_plan->planned_faults) = planned;
    }
}

/* On either side of each of the cluster's deadlines. */
static Micros some_time(FaultPlan *fault_plan) {
    static const uint32_t longest_ms[] = {20, 300, 300, 1500, 1500, 3000, 8000};
    uint32_t longest = 1000 * longest_ms[rng_below(&fault_plan->rng, COUNT_OF(longest_ms))];
    return longest / 2 + rng_below(&fault_plan->rng, longest / 2);
}

static bool inject_process_fault(FaultPlan *fault_plan, Simulator *sim, Fault fault,
                                 unsigned host) {
    if (!sim->processes[host].mesh)
        return false;
    if (fault <= FAULT_KILL_GATEWAY) {
        sim_kill(sim, host);
        if (fault != FAULT_KILL_SHARD || rng_below(&fault_plan->rng, 4))
            sim->processes[host].start_at = sim_now(sim) + some_time(fault_plan);
    } else if (fault <= FAULT_FREEZE_GATEWAY) {
        sim_freeze(sim, host, some_time(fault_plan));
    } else if (sim_awake(sim, host) && !sim->processes[host].draining) {
        sim_drain(sim, host);
    } else {
        return false;
    }
    return true;
}

static bool inject_link_fault(FaultPlan *fault_plan, Simulator *sim, Fault fault, unsigned host) {
    unsigned other = rng_below(&fault_plan->rng, FIRST_GATEWAY);
    for (unsigned tries = 0; tries < 8 && (other == host || !sim->processes[other].mesh); tries++)
        other = rng_below(&fault_plan->rng, FIRST_PLAYER);
    if (other == host || !sim->processes[host].mesh || !sim->processes[other].mesh ||
        MIN(host, other) >= FIRST_GATEWAY)
        return false;
    sim_log(sim, host, "trouble with host %u", other);
    Micros span = some_time(fault_plan);
    if (fault == FAULT_DROP)
        return sim_cut(sim, host, other, span);
    sim_block(sim, host, other, span);
    if (fault == FAULT_PARTITION)
        sim_block(sim, other, host, span);
    return true;
}

/* Nobody is told: the lead's peers hear only silence. */
static bool cut_power(FaultPlan *fault_plan, Simulator *sim) {
    Oracle *oracle = fault_plan->sim_clients->oracle;
    const FakeDisk *disk = &sim->disk;
    Micros well_at = MAX(disk->slow_until, MAX(disk->stalled_until, disk->syncs_stalled_until));
    bool lagging = well_at && sim_now(sim) < MAX(well_at + SECONDS(4), disk->backlog_until);
    oracle->ticks_at_risk = MAX(oracle->ticks_at_risk, lagging ? UINT32_MAX : TICKS_PER_S);
    Micros span = some_time(fault_plan);
    for (unsigned host = 0; host < FIRST_PLAYER; host++)
        sim_cut(sim, LEAD_HOST, host, span);
    sim_kill(sim, LEAD_HOST);
    fake_disk_lose_power(&sim->disk);
    sim->processes[LEAD_HOST].start_at = sim_now(sim) + span;
    return true;
}

/* A new run does not wait long for its first checkpoint, and has no journal until then. */
static bool stall_disk(FaultPlan *fault_plan, Simulator *sim, Micros *until) {
    *until = MAX(*until, sim_now(sim) + 2 * some_time(fault_plan));
    sim->disk.refusals += !fake_disk_newest(&sim->disk, FILE_JOURNAL, 0);
    return true;
}

/* The newest, and then the lead is killed so that it meets the damage. */
static bool damage_checkpoint(FaultPlan *fault_plan, Simulator *sim) {
    Oracle *oracle = fault_plan->sim_clients->oracle;
    if (oracle->damage_done || !fake_disk_newest(&sim->disk, FILE_CHECKPOINT, 1) ||
        !inject_process_fault(fault_plan, sim, FAULT_KILL_LEAD, LEAD_HOST))
        return false;
    oracle->damage_done = true;
    FakeFile *file = fake_disk_newest(&sim->disk, FILE_CHECKPOINT, 0);
    uint32_t place = rng_below(&fault_plan->rng, (uint32_t)file->bytes.count);
    if (rng_below(&fault_plan->rng, 2))
        file->bytes.items[place] ^= 1 << rng_below(&fault_plan->rng, 8);
    else
        file->bytes.count = file->synced = place;
    return true;
}

static bool turn_day(FaultPlan *fault_plan, Lead *lead) {
    Rng *rng = &fault_plan->rng;
    uint32_t countdown_ticks = rng_below(rng, 2) * TICKS_PER_S;
    DayPlan plan = {.next_ticks = rng_below(rng, 2) * 5 * TICKS_PER_S};
    plan.then_hold = rng_below(rng, 2);
    if (lead->ledger.day.phase != DAY_PLAYING)
        return !admin_start(lead, countdown_ticks, plan);
    if (rng_below(rng, 2))
        return !admin_end(lead, false);
    admin_hold(lead, rng_below(rng, 2));
    return true;
}

static bool edit_player(Lead *lead) {
    LIST_EACH (entry, &lead->ledger.seats) {
        if (entry->score > 0)
            return admin_strike_score(lead, join_player(ledger_join(&lead->ledger, entry)));
    }
    const SeatEntry *first = ledger_seat(&lead->ledger, 1);
    return first && !admin_rename(lead, join_player(ledger_join(&lead->ledger, first)), "Renamed");
}

/* Always the same one, so that the others still have to keep their seats. */
static bool kick(FaultPlan *fault_plan, Lead *lead) {
    Player *player = &fault_plan->sim_clients->players[PLAYERS_MAX - 1];
    bool kicked = admin_kick(lead, seeded_hooks(NULL).digest(player->client.hello.identity), "");
    player->unwanted |= kicked;
    return kicked;
}

static bool act_as_host(FaultPlan *fault_plan, Simulator *sim, Fault fault) {
    Lead *lead = sim_lead(sim);
    if (!sim_awake(sim, LEAD_HOST) || !admin_ready(lead))
        return false;
    if (fault == FAULT_TURN_DAY)
        return turn_day(fault_plan, lead);
    return fault == FAULT_EDIT_PLAYER ? edit_player(lead) : kick(fault_plan, lead);
}

/* The host that has just posted, if it will do, since it may have more to say. */
static unsigned target_of(FaultPlan *fault_plan, const Simulator *sim, Fault fault,
                          unsigned poster) {
    unsigned first = 0, end = FIRST_PLAYER;
    if (fault == FAULT_KILL_LEAD || fault == FAULT_FREEZE_LEAD || fault == FAULT_DRAIN_LEAD ||
        fault >= FAULT_SLOW_DISK)
        return LEAD_HOST;
    if (fault == FAULT_KILL_GATEWAY || fault == FAULT_FREEZE_GATEWAY ||
        fault == FAULT_DRAIN_GATEWAY) {
        first = FIRST_GATEWAY;
    } else if (fault <= FAULT_JOIN) {
        first = LEAD_HOST + 1;
        end = FIRST_GATEWAY;
    }
    unsigned host = poster;
    for (unsigned tries = 0; tries < 8; tries++) {
        bool running = sim->processes[host].mesh != NULL;
        if (host >= first && host < end && running != (fault == FAULT_JOIN))
            break;
        host = first + rng_below(&fault_plan->rng, end - first);
    }
    return host;
}

static bool inject(FaultPlan *fault_plan, Simulator *sim, Fault fault, unsigned host) {
    switch (fault) {
    case FAULT_JOIN:
        if (sim->processes[host].mesh)
            return false;
        sim->processes[host].start_at = 0;
        return true;
    case FAULT_BURDEN:
        sim->processes[host].cost_us = 50 + rng_below(&fault_plan->rng, 500);
        return sim->processes[host].mesh != NULL;
    case FAULT_STALL:
    case FAULT_DROP:
    case FAULT_PARTITION:
        return inject_link_fault(fault_plan, sim, fault, host);
    case FAULT_SLOW_DISK:
        sim->disk.slow_until = sim_now(sim) + 2 * some_time(fault_plan);
        return true;
    case FAULT_STALLED_DISK:
        return stall_disk(fault_plan, sim, &sim->disk.stalled_until);
    case FAULT_STALLED_SYNCS:
        return stall_disk(fault_plan, sim, &sim->disk.syncs_stalled_until);
    case FAULT_FULL_DISK:
        sim->disk.full_until = sim_now(sim) + 2 * some_time(fault_plan);
        return true;
    case FAULT_POWER_CUT:
        return cut_power(fault_plan, sim);
    case FAULT_DAMAGE:
        return damage_checkpoint(fault_plan, sim);
    case FAULT_GOODBYE:
    case FAULT_DROP_OUT:
        return sim_clients_send_away(fault_plan->sim_clients, fault == FAULT_GOODBYE,
                                     3 * some_time(fault_plan));
    case FAULT_TURN_DAY:
    case FAULT_EDIT_PLAYER:
    case FAULT_KICK:
        return act_as_host(fault_plan, sim, fault);
    default:
        return inject_process_fault(fault_plan, sim, fault, host);
    }
}

/* A bit for each Moment that it is. */
static unsigned moments_now(const Oracle *oracle) {
    const Simulator *sim = oracle->sim;
    const Lead *lead = sim_lead(sim);
    if (!lead)
        return 1u << MOMENT_ANY;
    bool recovering = lead->broken || lead->ledger.tick < replay_buffer_head(&lead->replay);
    const ExpectedTick *head = oracle_head(oracle)
                                   ? &oracle->expected_ticks.items[oracle_head(oracle) - 1]
                                   : &(ExpectedTick){0};
    bool saving = false;
    LIST_EACH (job, &sim->disk.jobs)
        saving |= job->operation != DISK_SYNC;
    return 1u << MOMENT_ANY | (unsigned)recovering << MOMENT_RECOVERY |
           (unsigned)(lead->replay.awaited != 0) << MOMENT_CHECKPOINT |
           (unsigned)saving << MOMENT_SAVE |
           (unsigned)lead->current.begin.has_map << MOMENT_REBALANCE |
           (unsigned)lead->frame.dawn << MOMENT_DAWN |
           (unsigned)(head->flying > 0) << MOMENT_FLIGHT | (unsigned)head->pulling << MOMENT_PULL;
}

void fault_plan_after_effect(FaultPlan *fault_plan, unsigned host) {
    Oracle *oracle = fault_plan->sim_clients->oracle;
    Simulator *sim = oracle->sim;
    unsigned moments = moments_now(oracle);
    for (size_t i = 0; i < fault_plan->planned_faults.count; i++) {
        PlannedFault *planned = &fault_plan->planned_faults.items[i];
        if (oracle_head(oracle) < planned->from || !(moments >> planned->moment & 1) ||
            planned->effects-- > 0)
            continue;
        Fault fault = planned->fault;
        LIST_REMOVE(&fault_plan->planned_faults, i);
        unsigned victim = target_of(fault_plan, sim, fault, host);
        if (!inject(fault_plan, sim, fault, victim))
            return;
        sim_log(sim, victim, "FAULT: %s", fault_names[fault]);
        fault_plan->fault_counts->faults[fault]++;
        for (unsigned moment = 0; moment < MOMENT_COUNT; moment++)
            fault_plan->fault_counts->moments[moment] += moments >> moment & 1;
        return;
    }
}

void fault_plan_end(FaultPlan *fault_plan) {
    Simulator *sim = fault_plan->sim_clients->oracle->sim;
    sim_log(sim, LEAD_HOST, "the faults are over");
    LIST_FREE(&fault_plan->planned_faults);
    memset(sim->network.asleep_until, 0, sizeof sim->network.asleep_until);
    memset(sim->network.blocked_until, 0, sizeof sim->network.blocked_until);
    sim->disk.slow_until = sim->disk.full_until = 0;
    sim->disk.stalled_until = sim->disk.syncs_stalled_until = 0;
    sim_clients_call_back(fault_plan->sim_clients);
}

#include "shard/lead/admin_commands.h"

bool admin_ready(const Lead *lead) {
    return !lead->broken && !lead->stopping && lead->live_at &&
           !replicator_stalled(&lead->replicator) &&
           lead->ledger.tick == replay_buffer_head(&lead->replay) &&
           lead->pending.change == CHANGE_NONE && !lead->pending.has_plan;
}

bool admin_awaits_frame(const Lead *lead) {
    return !pending_commands_is_empty(&lead->pending) ||
           lead->settles_at > replay_buffer_head(&lead->replay);
}

bool admin_settled(const Lead *lead) {
    bool storing = lead->scores.count > 0 && lead->storage && !lead->storage->failing;
    return pending_commands_is_empty(&lead->pending) && lead->counted.tick >= lead->settles_at &&
           !storing;
}

static void set_plan(Lead *lead, DayPlan plan) {
    lead->pending.has_plan = true;
    lead->pending.plan = plan;
}

static void set_then_hold(Lead *lead, bool then_hold) {
    set_plan(lead, lead->ledger.plan);
    lead->pending.plan.then_hold = then_hold;
}

void admin_hold(Lead *lead, bool after_day) {
    if (lead->ledger.day.phase == DAY_HELD) /* but perhaps not yet on the disk */
        lead->settles_at = replay_buffer_head(&lead->replay) + 1;
    else if (after_day)
        set_then_hold(lead, true);
    else
        lead->pending.change = CHANGE_HOLD;
}

const char *admin_cancel_hold(Lead *lead) {
    if (lead->ledger.day.phase == DAY_HELD)
        return "The valley is already held. Start a day to play on.";
    set_then_hold(lead, false);
    return NULL;
}

const char *admin_start(Lead *lead, uint32_t countdown_ticks, DayPlan plan) {
    if (lead->ledger.day.phase == DAY_PLAYING)
        return "A day is under way. Hold the valley first, which ends it.";
    lead->pending.change = CHANGE_COUNT_DOWN;
    lead->pending.countdown_ticks = countdown_ticks;
    set_plan(lead, plan);
    return NULL;
}

void admin_schedule(Lead *lead, Schedule schedule) {
    set_plan(lead, lead->ledger.plan);
    lead->pending.plan.schedule = schedule;
}

const char *admin_cancel_start(Lead *lead) {
    if (lead->ledger.day.phase == DAY_COUNTDOWN)
        lead->pending.change = CHANGE_HOLD;
    else if (lead->ledger.plan.schedule.unix_s)
        admin_schedule(lead, (Schedule){0});
    else
        return "No day is scheduled, and none is being counted down to.";
    return NULL;
}

const char *admin_end(Lead *lead, bool hold) {
    if (lead->ledger.day.phase != DAY_PLAYING)
        return "No day is under way.";
    lead->pending.change = hold ? CHANGE_HOLD : CHANGE_END_DAY;
    return NULL;
}

const char *admin_pause(Lead *lead, bool paused) {
    if (!ledger_in_play(&lead->ledger))
        return "No day is under way.";
    lead->moderation->paused_day = paused ? lead->ledger.day.number : 0;
    lead->moderation->edition++;
    lead->settles_at = replay_buffer_head(&lead->replay) + 1;
    return NULL;
}

/* It is saved with the audit log's entry, so that it need not wait for the disk. */
void admin_announce(Lead *lead, const char *text, uint32_t lasting_s) {
    broadcast_announce(&lead->broadcast, text, SECONDS(lasting_s));
    lead->moderation->announcement = lead->broadcast.announcement;
    lead->moderation->announced_until_unix_s = lead->moderation->unix_s + lasting_s;
}

void admin_keep_time(Lead *lead, uint64_t unix_s) {
    Moderation *moderation = lead->moderation;
    if (moderation->unix_s != unix_s)
        moderation_expire(moderation, unix_s);
    bool knows_time = mesh_now(lead->mesh) > 0; /* which it does from its first poll */
    if (!knows_time || lead->broadcast.announcement.number > 0 ||
        moderation->announced_until_unix_s <= unix_s)
        return;
    lead->broadcast.announcement.number = moderation->announcement.number - 1;
    broadcast_announce(&lead->broadcast, moderation->announcement.text,
                       SECONDS(moderation->announced_until_unix_s - unix_s));
}

static bool belongs_to(const Lead *lead, const SeatEntry *entry, Key player) {
    return seat_has_player(entry) &&
           key_equal(join_player(ledger_join(&lead->ledger, entry)), player);
}

static void expel(Lead *lead, const SeatEntry *entry, Farewell why) {
    seat_table_expel(&lead->seat_table, entry->seat, why);
    lead->settles_at = replay_buffer_head(&lead->replay) + 1;
}

const char *admin_ban(Lead *lead, const Ban *ban, unsigned *expelled) {
    if (!moderation_ban(lead->moderation, ban))
        return "The list of bans is full.";
    *expelled = 0;
    LIST_EACH (entry, &lead->ledger.seats) {
        if (seat_has_player(entry) &&
            ban_covers(ban, join_player(ledger_join(&lead->ledger, entry)),
                       seat_state(&lead->seat_table, entry->seat)->address)) {
            expel(lead, entry, ban_farewell(ban, ban->unix_s));
            ++*expelled;
        }
    }
    return NULL;
}

bool admin_kick(Lead *lead, Key player, const char *reason) {
    bool found = false;
    LIST_EACH (entry, &lead->ledger.seats) {
        if (belongs_to(lead, entry, player)) {
            expel(lead, entry, farewell_from_host(FAREWELL_KICKED, reason));
            found = true;
        }
    }
    return found;
}

static void queue_edit(Lead *lead, PlayerEditKind kind, Key player, const char *name) {
    PlayerEdit *edit = LIST_PUSH(&lead->pending.player_edits);
    *edit = (PlayerEdit){.kind = kind, .player = player};
    text_copy(edit->name, sizeof edit->name, name);
}

static bool vet_name(Lead *lead, Score line) {
    Score vetted = line;
    moderation_vet_name(lead->moderation, line.player, vetted.name);
    bool changed = strcmp(vetted.name, line.name) != 0;
    if (changed)
        queue_edit(lead, EDIT_NAME, line.player, vetted.name);
    return changed;
}

unsigned admin_vet_names(Lead *lead) {
    unsigned changed = 0;
    LIST_EACH (entry, &lead->ledger.seats)
        changed += seat_has_player(entry) &&
                   vet_name(lead, score_for(ledger_join(&lead->ledger, entry), 0));
    LIST_EACH (left, &lead->ledger.departed)
        changed += left->kind != KIND_HOUSE && vet_name(lead, *left);
    return changed;
}

const char *admin_name_of(const Lead *lead, Key player) {
    LIST_EACH (entry, &lead->ledger.seats) {
        if (belongs_to(lead, entry, player))
            return ledger_join(&lead->ledger, entry)->name;
    }
    LIST_EACH (left, &lead->ledger.departed) {
        if (key_equal(left->player, player))
            return left->name;
    }
    return NULL;
}

const char *admin_rename(Lead *lead, Key player, const char *name) {
    if (!moderation_give_name(lead->moderation, player, name))
        return "The list of given names is full.";
    queue_edit(lead, EDIT_NAME, player, name);
    return NULL;
}

bool admin_strike_score(Lead *lead, Key player) {
    Scores scores = {0};
    ledger_scores(&lead->ledger, &scores);
    bool found = false;
    LIST_EACH (score, &scores)
        found |= key_equal(score->player, player);
    LIST_FREE(&scores);
    if (found)
        queue_edit(lead, EDIT_STRIKE_SCORE, player, "");
    return found;
}

/* moderation.h: what the host and the moderators have decided: bans, given names, blocked words,
 * the join code, a pause and an announcement; and who the moderators are, and what each has done.
 * None of it is in the ledger. Only its effects reach a frame, so no address does. */
#pragma once

#include "proto/base/subnet.h"
#include "proto/player/player.h"

enum {
    MODERATION_FORMAT = 2,
    BANS_MAX = 10000,
    GIVEN_NAMES_MAX = 10000,
    BLOCKED_WORDS_MAX = 2000,
    MODERATORS_MAX = 100,
    AUDIT_KEPT = 1000,
    REASON_CAPACITY = 81,
    CODE_LEAST = 4,
    GUESSES_AT_ONCE = 30, /* from one address; after those, one a second */
    GUESS_BUCKETS = 4096, /* which addresses share, so that many cannot guess without bound */
};

/* Of a player or of addresses; the other is blank. */
typedef struct {
    Key player;
    Subnet subnet;
    uint64_t unix_s, until_unix_s; /* the second is 0 for a ban with no end */
    char name[NAME_CAPACITY];      /* that the player had */
    char reason[REASON_CAPACITY];
} Ban;

typedef struct {
    Key player;
    char name[NAME_CAPACITY];
} GivenName;

typedef struct {
    char name[NAME_CAPACITY];
    Key pass; /* a digest */
    uint64_t unix_s;
} Moderator;

/* One change that was made through the admin port. */
typedef struct {
    uint64_t unix_s;
    char by[NAME_CAPACITY];
    char action[16];                    /* its route */
    char subject[sizeof(SubnetText)];   /* an identity or an address; or empty */
    char detail[ANNOUNCEMENT_CAPACITY]; /* what was typed with it, such as a reason */
    char text[256];                     /* the lead's answer */
} AuditEntry;

/* A text with everything taken out that could disguise a word. */
typedef struct {
    char text[2 * NAME_CAPACITY];
} Skeleton;

/* A join code in the one form that all its spellings share. */
typedef struct {
    char text[4 * CODE_CAPACITY];
} NormalCode;

typedef struct {
    char text[NAME_CAPACITY];
    Skeleton skeleton;
    uint64_t letters;
} BlockedWord;

/* How the addresses of one bucket have fared with the present code. */
typedef struct {
    Micros forgiven_at; /* when their wrong guesses will all have been */
    Subnet knows_code;  /* the last of them to give it */
} Guesses;

/* Zeroed, it lets everyone in. */
typedef struct {
    Skeleton (*skeleton_of)(const char *text);      /* needed for blocked words */
    NormalCode (*normalize_code)(const char *code); /* without it, a code must be exact */
    uint32_t edition; /* changes with anything that moderation_wire carries */
    char code[CODE_CAPACITY], code_in_settings[CODE_CAPACITY];
    LIST(Ban) bans;
    LIST(GivenName) names;
    LIST(BlockedWord) words;
    LIST(Moderator) moderators;
    LIST(AuditEntry) audit; /* oldest first */
    uint32_t paused_day;    /* it counts only while the day of that number is in play */
    Announcement announcement;
    uint64_t announced_until_unix_s;

    uint64_t unix_s; /* as moderation_expire was last told */
    LIST(Guesses) guesses;
} Moderation;

void moderation_wire(Wire *wire, Moderation *moderation);
/* Only the code and the bans, for a gateway's copy. */
void moderation_entry_wire(Wire *wire, Moderation *moderation);
void moderation_free(Moderation *moderation);
void moderation_audit(Moderation *moderation, const AuditEntry *entry);

/* bans.c. Here and below, a call that adds is false if the list is full, and one that removes is
 * false if there is no such entry. */
bool moderation_ban(Moderation *moderation, const Ban *ban);
bool moderation_unban(Moderation *moderation, Key player, Subnet subnet);
bool ban_covers(const Ban *ban, Key player, Subnet address);
/* Null if there is none. */
const Ban *moderation_find_ban(const Moderation *moderation, Key player, Subnet address);
/* What a player who is under that ban is told. */
Farewell ban_farewell(const Ban *ban, uint64_t unix_s);
/* Lifts the bans whose time is up. */
void moderation_expire(Moderation *moderation, uint64_t unix_s);

/* name_filter.c */
bool moderation_give_name(Moderation *moderation, Key player, const char *name);
const BlockedWord *moderation_find_word(const Moderation *moderation, const char *word);
bool moderation_block(Moderation *moderation, const char *word);
bool moderation_unblock(Moderation *moderation, const char *word);
void moderation_index_word(const Moderation *moderation, BlockedWord *word); /* from its text */
/* Rewrites a name that is empty or holds a blocked word, or whose player has been given another. */
void moderation_vet_name(const Moderation *moderation, Key player, char name[NAME_CAPACITY]);

/* join_code.c. A valid code is empty, or long enough to be hard to guess, and fits a hello. */
bool code_is_fit(const char *code);
void moderation_set_code(Moderation *moderation, const char *code);
/* A code that was set live stands until the one in the settings changes. */
void moderation_start_with_code(Moderation *moderation, const char *code);
/* False, with why, unless the code opens the valley or none is needed. An address that has given
 * the code is not limited, so one guesser cannot hold up a school. */
bool moderation_takes_code(Moderation *moderation, const char *code, Subnet address, Micros now,
                           Farewell *why);

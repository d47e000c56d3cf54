#include "shard/moderation/moderation.h"

#include "proto/base/hash.h"

#include <stdio.h>

static GivenName *name_given_to(const Moderation *moderation, Key player) {
    LIST_EACH (given, &moderation->names) {
        if (key_equal(given->player, player))
            return given;
    }
    return NULL;
}

bool moderation_give_name(Moderation *moderation, Key player, const char *name) {
    GivenName *given = name_given_to(moderation, player);
    if (!given && moderation->names.count == GIVEN_NAMES_MAX)
        return false;
    given = given ? given : LIST_PUSH(&moderation->names);
    given->player = player;
    text_copy(given->name, sizeof given->name, name);
    moderation->edition++;
    return true;
}

/* A bit for each byte that occurs, which rules most words out at a glance. */
static uint64_t letters_of(const char *text) {
    uint64_t letters = 0;
    for (; *text; text++)
        letters |= (uint64_t)1 << (uint8_t)*text % 64;
    return letters;
}

void moderation_index_word(const Moderation *moderation, BlockedWord *word) {
    word->skeleton = moderation->skeleton_of(word->text);
    word->letters = letters_of(word->skeleton.text);
}

const BlockedWord *moderation_find_word(const Moderation *moderation, const char *word) {
    Skeleton skeleton = moderation->skeleton_of(word);
    LIST_EACH (blocked, &moderation->words) {
        if (strcmp(blocked->skeleton.text, skeleton.text) == 0)
            return blocked;
    }
    return NULL;
}

bool moderation_unblock(Moderation *moderation, const char *word) {
    const BlockedWord *blocked = moderation_find_word(moderation, word);
    if (!blocked)
        return false;
    LIST_REMOVE(&moderation->words, (size_t)(blocked - moderation->words.items));
    moderation->edition++;
    return true;
}

bool moderation_block(Moderation *moderation, const char *word) {
    if (!moderation_unblock(moderation, word) && moderation->words.count == BLOCKED_WORDS_MAX)
        return false;
    BlockedWord *blocked = LIST_PUSH(&moderation->words);
    text_copy(blocked->text, sizeof blocked->text, word);
    moderation_index_word(moderation, blocked);
    moderation->edition++;
    return true;
}

/* The name may repeat any letter more often than the word does. */
static bool starts_with_word(const char *name, const char *word) {
    for (char last = '\0'; *word && *name; name++) {
        if (*name == *word)
            last = *word++;
        else if (*name != last)
            return false;
    }
    return !*word;
}

static bool holds_blocked_word(const Moderation *moderation, const char *name) {
    Skeleton skeleton = moderation->skeleton_of(name);
    uint64_t letters = letters_of(skeleton.text);
    LIST_EACH (word, &moderation->words) {
        if (!word->letters || (word->letters & ~letters))
            continue;
        for (const char *from = skeleton.text; *from; from++) {
            if (starts_with_word(from, word->skeleton.text))
                return true;
        }
    }
    return false;
}

void moderation_vet_name(const Moderation *moderation, Key player, char name[NAME_CAPACITY]) {
    const GivenName *given = name_given_to(moderation, player);
    uint64_t number = hash_span((Span){player.bytes, sizeof player.bytes}) % 9000 + 1000;
    if (given)
        text_copy(name, NAME_CAPACITY, given->name);
    else if (!name[0] || (moderation->words.count > 0 && holds_blocked_word(moderation, name)))
        (void)snprintf(name, NAME_CAPACITY, "Dog %u", (unsigned)number);
}

/* public_info.h: what a valley says of itself to anybody who asks. The lead sends it to a gateway
 * as CLUSTER_PUBLIC_INFO, before the world and then whenever it changes. */
#pragma once

#include "proto/player/player.h"

enum {
    GAME_KEY_CAPACITY = 32,
    TITLE_CAPACITY = 81,
    WELCOME_CAPACITY = 1001,
    CONTACT_CAPACITY = 121,
};

/* From the settings. The texts are plain, but for the line breaks of the welcome. */
typedef struct {
    char game[GAME_KEY_CAPACITY]; /* as `status` names it */
    char name[NAME_CAPACITY];     /* in the valley's file */
    char title[TITLE_CAPACITY], welcome[WELCOME_CAPACITY], contact[CONTACT_CAPACITY];
} ValleyTexts;

typedef struct {
    uint32_t players; /* seats taken, held or not, but for house dogs' */
    uint32_t max_players;
    uint32_t waiting; /* in line for a seat */
    bool needs_code;
    bool busy;   /* it is running slow, and takes no new players */
    bool paused; /* by the host */
} Occupancy;

typedef struct {
    ValleyTexts texts;
    Occupancy occupancy;
    DayRules rules;
} PublicInfo;
void public_info_wire(Wire *wire, PublicInfo *info);

static inline bool occupancy_equal(Occupancy a, Occupancy b) {
    return a.players == b.players && a.max_players == b.max_players && a.waiting == b.waiting &&
           a.needs_code == b.needs_code && a.busy == b.busy && a.paused == b.paused;
}

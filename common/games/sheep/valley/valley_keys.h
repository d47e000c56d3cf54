/* valley_keys.h: every number and choice that a valley's file can set, as a table of settings. */
#pragma once

#include "common/config/setting.h"
#include "common/games/sheep/valley/valley.h"

enum { VALLEY_KEYS_MAX = 160, SECTION_REPEATS_MAX = RINGS_MAX - 1 };

/* A section that comes several times, as [hedge 1], [hedge 2] and so on. Its keys name the fields
 * of the first. */
typedef struct {
    const char *name;
    const char *counted_by; /* "[valley] has hedges" */
    int most;
    size_t stride;
    int (*count)(const Valley *valley);
} SectionSeries;

extern const SettingTable VALLEY_KEYS;
extern const Valley VALLEY_DEFAULTS; /* of the optional keys */

/* Null for a section that comes once. */
const SectionSeries *section_series_named(const char *section);

/* Whether the key means something in that valley, and if not, what would bring that about. */
bool valley_key_applies(const Setting *key, const Valley *valley);
const char *valley_key_needs(const Setting *key);

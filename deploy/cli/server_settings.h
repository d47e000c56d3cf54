/* server_settings.h: the one table of settings that the servers and the operator's commands share,
 * so that one file or one environment can serve them all. */
#pragma once

#include "common/math/simd.h"
#include "deploy/cli/command_line.h"
#include "gateway/transport/address_limits.h"
#include "shard/lead/lead.h"
#include "shard/record/record_store.h"
#include "shard/storage/scores/export.h"

#include <limits.h>

#define DEFAULT_CLUSTER "127.0.0.1:7400"
#define DEFAULT_DATA "./hirsel-data"
#define DEFAULT_MAX_PLAYERS 2000
#define SIMD_CHOICES "auto|off|portable|avx2|avx512" /* in the order of Simd */

enum {
    FOR_UP = 1 << 0,
    FOR_LEAD = 1 << 1,
    FOR_JOINER = 1 << 2, /* a shard other than the lead */
    FOR_GATEWAY = 1 << 3,
    FOR_OPERATOR = 1 << 4, /* every command that asks the lead */
    FOR_DRAIN = 1 << 5,
    FOR_SCORES = 1 << 6,
    FOR_BACKUP = 1 << 7,
    FOR_RESTORE = 1 << 8,
    FOR_HOST = 1 << 9, /* every command of docs/admin.md */
    FOR_HOLD = 1 << 10,
    FOR_START = 1 << 11,
    FOR_END = 1 << 12,
    FOR_ANNOUNCE = 1 << 13,
    FOR_CODE = 1 << 14,
    FOR_RENAME = 1 << 15,
    FOR_KICK = 1 << 16,
    FOR_BAN = 1 << 17,
    FOR_UNBAN = 1 << 18,
    FOR_WORDS = 1 << 19,
    FOR_STRIKE = 1 << 20,
    FOR_EXPORT = 1 << 21,
    FOR_GATEWAY_KEY = 1 << 22,
    FOR_PAUSE = 1 << 23,
    FOR_MODERATOR = 1 << 24,
    FOR_LOBBY = 1 << 25,
    FOR_KEEP = 1 << 26,
    FOR_SEASON = 1 << 27,
    FOR_EVENT = 1 << 28,
};

/* The flags of the commands that run an event. */
typedef struct {
    bool hold, after_day, cancel, clear, end;
    Micros countdown, length, lasting;
    const char *at, *reason, *pass;
    uint32_t day, last_day;
    ExportTable table;
} HostSettings;

typedef struct {
    uint32_t shards, gateways;
    bool lan, lead, json, check_config;
    Address listen, cluster, monitor; /* the host is empty if it was not given */
    Addresses join;                   /* none if it was not given */
    Addresses admin;                  /* a lead keeps only its own */
    RecordConfig record;
    AddressLimitsSettings address_limits;
    uint32_t max_watchers;
    const char *advertise, *data, *secret_file, *gateway_key_file, *valley;
    uint32_t seed, size_m, sheep, max_players, house_dogs, data_cap_mb, days;
    Texts operands;
    Micros day, grace, idle;
    HouseRules house;
    Autopilot autopilot;
    bool one_seat, start_held;
    const char *join_code;
    bool guard_watchers;
    const char *title, *welcome, *contact, *path, *lobby;
    BackupPlan backups;
    bool record_days;
    uint32_t recordings_cap_mb;
    Texts valleys;
    const char *only;
    HostSettings host;
    Simd simd;
    LogLevel log_level;
    LogFormat log_format;
} ServerSettings;

Usage server_usage(unsigned scope, const char *about);

Address server_default_cluster(void);

/* --gateway-key-file, or else --secret-file, or else the one in the data directory. */
const char *server_secret_path(const ServerSettings *settings, char room[PATH_MAX]);

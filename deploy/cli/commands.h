/* commands.h: what `hirsel` can be asked to do.
 * Each takes its name and its arguments, and returns the exit status. */
#pragma once

#include "deploy/cli/command_line.h"

int up_command(int argc, char **argv);
int shard_command(int argc, char **argv);
int gateway_command(int argc, char **argv);
int lobby_command(int argc, char **argv);
int gateway_key_command(int argc, char **argv);
int status_command(int argc, char **argv);
int drain_command(int argc, char **argv);
int grant_command(int argc, char **argv);
int admin_command(int argc, char **argv);
int change_command(int argc, char **argv);  /* hold, start, kick and the like */
int listing_command(int argc, char **argv); /* players, bans and the like */
int export_command(int argc, char **argv);
int scores_command(int argc, char **argv);
int backup_command(int argc, char **argv);
int restore_command(int argc, char **argv);
int replay_command(int argc, char **argv);
int record_command(int argc, char **argv);
int watch_command(int argc, char **argv);
int bench_command(int argc, char **argv);
int loadtest_command(int argc, char **argv);
int trial_command(int argc, char **argv);
int report_command(int argc, char **argv);
int valley_command(int argc, char **argv);

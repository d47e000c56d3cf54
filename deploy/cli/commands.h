/* commands.h: what `hirsel` can be asked to do.
 * Each takes the arguments that follow its name, and returns the exit status. */
#pragma once

int up_command(int argc, char **argv);
int shard_command(int argc, char **argv);
int gateway_command(int argc, char **argv);
int status_command(int argc, char **argv);
int drain_command(int argc, char **argv);
int admin_command(int argc, char **argv);
int hold_command(int argc, char **argv);
int start_command(int argc, char **argv);
int end_command(int argc, char **argv);
int announce_command(int argc, char **argv);
int code_command(int argc, char **argv);
int players_command(int argc, char **argv);
int rename_command(int argc, char **argv);
int kick_command(int argc, char **argv);
int ban_command(int argc, char **argv);
int unban_command(int argc, char **argv);
int bans_command(int argc, char **argv);
int block_command(int argc, char **argv);
int unblock_command(int argc, char **argv);
int strike_command(int argc, char **argv);
int incidents_command(int argc, char **argv);
int export_command(int argc, char **argv);
int standings_command(int argc, char **argv);
int scores_command(int argc, char **argv);
int backup_command(int argc, char **argv);
int restore_command(int argc, char **argv);
int replay_command(int argc, char **argv);
int bench_command(int argc, char **argv);
int loadtest_command(int argc, char **argv);
int trial_command(int argc, char **argv);
int report_command(int argc, char **argv);
int valley_command(int argc, char **argv);

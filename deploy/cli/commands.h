/* commands.h: what `hirsel` can be asked to do.
 * Each takes the arguments that follow its name, and returns the exit status. */
#pragma once

int up_command(int argc, char **argv);
int shard_command(int argc, char **argv);
int gateway_command(int argc, char **argv);
int status_command(int argc, char **argv);
int drain_command(int argc, char **argv);
int scores_command(int argc, char **argv);
int backup_command(int argc, char **argv);
int restore_command(int argc, char **argv);
int replay_command(int argc, char **argv);
int bench_command(int argc, char **argv);
int loadtest_command(int argc, char **argv);
int trial_command(int argc, char **argv);
__attribute__((weak)) int report_command(int argc, char **argv);
__attribute__((weak)) int valley_command(int argc, char **argv);

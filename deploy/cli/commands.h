/* commands.h: what `hirsel` can be asked to do.
 * Each takes the arguments that follow its name, and returns the exit status. */
#pragma once

int up_command(int argc, char **argv);
int shard_command(int argc, char **argv);
int gateway_command(int argc, char **argv);
int status_command(int argc, char **argv);
int bench_command(int argc, char **argv);
int loadtest_command(int argc, char **argv);

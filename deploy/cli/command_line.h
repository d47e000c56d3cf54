/* command_line.h: how every command reads its arguments, and how it ends. */
#pragma once

#include "common/config/settings.h"
#include "common/os/log.h"
#include "common/os/process.h"

/* Complains and is `status`, so that a command's failure takes one `return`. */
#define FAIL_WITH(status, ...) (complain(__VA_ARGS__), (status))

/* Fills `values`, or else prints the help or a complaint and exits. argv[0] names the command. */
void command_line_read(Usage *usage, int argc, char **argv, void *values);

/* Exits unless the operands name exactly one file, which is ordinary if it is there. A save would
 * put a file in the place of a device, and a pipe has no size to stop reading at. */
const char *command_line_file(const char *command, const Texts *operands);

/* With a failure in place of success if standard output could not be written. */
_Noreturn void command_exit(int status);

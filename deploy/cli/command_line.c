#include "deploy/cli/command_line.h"

#include <sys/stat.h>

void command_line_read(Usage *usage, int argc, char **argv, void *values) {
    usage->command = argv[0];
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            usage_print_help(usage, stdout);
            command_exit(EXIT_SUCCESS);
        }
    }
    Error error;
    if (!settings_parse(usage, argc - 1, argv + 1, values, &error))
        command_exit(FAIL_WITH(EXIT_USAGE, "%s", error.text));
}

const char *command_line_file(const char *command, const Texts *operands) {
    if (operands->count != 1)
        command_exit(FAIL_WITH(EXIT_USAGE, "%s needs the name of one file", command));
    struct stat about;
    if (stat(operands->items[0], &about) == 0 && !S_ISREG(about.st_mode))
        command_exit(FAIL_WITH(EXIT_FAILURE, "%s is not an ordinary file", operands->items[0]));
    return operands->items[0];
}

void command_exit(int status) {
    if (fflush(stdout) != 0 || ferror(stdout))
        status = FAIL_WITH(status ? status : EXIT_FAILURE, "cannot write to standard output");
    exit(status);
}

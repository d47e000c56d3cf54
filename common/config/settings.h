/* settings.h: reads a command's settings. A server's setting comes from `--name VALUE` or
 * `--name=VALUE`, else HIRSEL_NAME, else the --config file, else its default. */
#pragma once

#include "common/config/usage.h"

/* Fills `values` from the arguments after the command's name. Texts last as long as the process. */
bool settings_parse(Usage *usage, int argc, char **argv, void *values, Error *error);

/* Where `valleys` is set, what stands under [valley NAME] is for that valley alone, and overrides
 * the rest of the file. This gives the name, or null for any other heading. */
const char *settings_section_valley(const char *section);
/* Whether two are the same but for letter case, and for how their words are joined. */
bool settings_names_match(const char *one, const char *other);

/* Logs each HIRSEL_ variable that no command takes. It is no error, since an environment is shared
 * with other programs. Also logs each value that a comment may have cut short. */
void settings_warn(const Usage *usage);

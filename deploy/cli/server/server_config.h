/* server_config.h: reads a server's settings, and makes of them what its cores are started with. */
#pragma once

#include "deploy/cli/server_settings.h"

/* Fills `settings`, or else prints the help or a complaint and exits. */
Usage server_config_read(unsigned scope, const char *about, int argc, char **argv,
                         ServerSettings *settings);
/* Its Usage.validate: the texts, the links, the lists of origins and networks, and --advertise. */
bool server_config_validate(const void *settings, Error *error);

/* The first lines are any warnings about the settings. */
void server_config_start_log(const Usage *usage, const ServerSettings *settings, const char *role);

/* Loads the valley too. A fault names the variable or line that chose it. */
bool server_config_for_lead(const Usage *usage, const ServerSettings *settings, LeadConfig *lead,
                            Error *error);
/* Fills in the title, the welcome and the contact. */
bool server_config_texts(const ServerSettings *given, ValleyTexts *texts, Error *error);

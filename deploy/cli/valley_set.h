/* valley_set.h: how one list, --valleys, gives each valley on a machine its name, ports and folder.
 * The lobby, each `up --only` and the operator's commands work it out alike, so none has to be
 * told. An entry is a built-in valley's name, a file, or the link to a valley that runs elsewhere.
 */
#pragma once

#include "deploy/cli/server_settings.h"
#include "gateway/lobby/site_link.h"

/* The cluster and admin ports are neighbours, so each valley's are two higher than the last's. */
enum { PRIVATE_PORT_STEP = 2, SET_NAME_CAPACITY = 48 };

typedef struct {
    char text[SET_NAME_CAPACITY];
} SetName;

/* In lower case, fit for a path, and with -2 and so on after a repeat. Empty for a link. */
SetName valley_set_name(const Texts *valleys, size_t index);

/* Where the first of that valley's gateways listens. The lobby has the port before them all. */
Address valley_set_listen(const ServerSettings *settings, size_t index);

/* That each has a name of its own or is a link with a URL, and that a file which lists them has a
 * heading for no other. */
bool valley_set_check(const Usage *usage, Texts *valleys, Error *error);

/* With --only, makes the settings those of that valley alone. A title or welcome for all is the
 * lobby's, and is left out. Without --only it changes nothing. */
bool valley_set_narrow(const Usage *usage, ServerSettings *settings, Error *error);

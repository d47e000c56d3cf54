/* static_files.h: serves the game's files, which the build has put in the executable. */
#pragma once

#include "common/http/http_server.h"

/* Answers any request: with a file, with 304 if the browser has it, or with why not.
 * The root is the page of the game with that name, or "lobby". A page may fetch only from where it
 * came from, and from `other_origin` unless that is empty. */
void static_files_serve(HttpRequest *request, const char *game, const char *other_origin);

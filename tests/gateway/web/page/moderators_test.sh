#!/bin/sh
exec "$(dirname "$0")/browse.sh" moderators.mjs "$@"

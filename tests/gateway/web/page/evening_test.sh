#!/bin/sh
exec "$(dirname "$0")/browse.sh" evening.mjs "$@"

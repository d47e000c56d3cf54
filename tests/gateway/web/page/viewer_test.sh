#!/bin/sh
exec "$(dirname "$0")/browse.sh" viewer.mjs "$@"

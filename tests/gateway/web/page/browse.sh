#!/bin/sh
# usage: browse.sh FILE [ARGUMENT...]
# Runs one of this folder's files of tests in headless Chromium. Arguments go to node, such as
# --test-name-pattern=touch.
set -eu
here=$(realpath "$(dirname "$0")")
BUILD=$(dirname "${HIRSEL:?must name the built executable}")
CHROMIUM=$("$here/../find_chromium.sh")
export BUILD CHROMIUM NODE_PATH="$here/../../../../gateway/web/node_modules"
file=$1
shift
exec node "$@" "$here/$file"

#!/bin/sh
# Draws made-up scenes in Chromium and looks at the pixels. It needs no server.
set -eu
here=$(realpath "$(dirname "$0")")
CHROMIUM=$("$here/../find_chromium.sh")
export CHROMIUM NODE_PATH="$here/../../../../gateway/web/node_modules"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

esbuild --bundle --log-level=warning --global-name=harness "$here/harness.mjs" \
    --outfile="$scratch/harness.js"
esbuild --bundle --log-level=warning --platform=node --external:playwright-core \
    "$here/pixels.mjs" --outfile="$scratch/pixels.cjs"
HARNESS="$scratch/harness.js" node "$scratch/pixels.cjs"

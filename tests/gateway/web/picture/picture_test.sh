#!/bin/sh
# Draws made-up scenes in Chromium and looks at the pixels. It needs no server.
set -eu
here=$(realpath "$(dirname "$0")")
export NODE_PATH="$here/../../../../gateway/web/node_modules"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

esbuild --bundle --log-level=warning --global-name=easel "$here/easel.mjs" \
    --outfile="$scratch/easel.js"
esbuild --bundle --log-level=warning --platform=node --external:playwright-core \
    "$here/pixels.mjs" --outfile="$scratch/pixels.cjs"
EASEL="$scratch/easel.js" node "$scratch/pixels.cjs"

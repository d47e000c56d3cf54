#!/bin/sh
# usage: find-node.sh FOLDER
# Prints the folder of a Node that Colyseus runs on: yours, or one from conda-forge put in FOLDER.
set -eu

for node in "$(command -v node || true)" "$1/bin/node"; do
    if "$node" -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null; then
        dirname "$node"
        exit 0
    fi
done
for installer in micromamba mamba conda; do
    if command -v $installer >/dev/null; then
        echo "Installing Node 22 from conda-forge in $1." >&2
        $installer create -q -y -p "$1" --override-channels -c conda-forge nodejs=22 >&2
        echo "$1/bin"
        exit 0
    fi
done
echo "Colyseus needs Node 22 or later. Put that on your PATH, or install micromamba or conda," >&2
echo "and it will be fetched from conda-forge into $1." >&2
exit 1

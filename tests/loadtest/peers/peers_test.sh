#!/bin/sh
# The bench's floor, crowd and arithmetic. It needs none of the peers.
set -eu

hirsel=${HIRSEL:-build/hirsel}
exec node "$(dirname "$0")/peers.mjs" "$(dirname "$hirsel")/peers"

#!/bin/sh
# The npm ws client talks to the gateway's WebSocket layer.
set -eu

hirsel=${HIRSEL:-build/hirsel}
exec node "$(dirname "$0")/ws_echo_client.mjs" "$(dirname "$hirsel")/ws-echo"

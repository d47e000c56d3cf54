#!/bin/sh
# A client that knows only docs/protocol.md plays in a real two-shard valley.
set -eu

hirsel=${HIRSEL:-build/hirsel}
scratch=$(mktemp -d)
: >"$scratch/log"
"$hirsel" up --shards 2 --listen 127.0.0.1:0 --cluster 127.0.0.1:0 --admin 127.0.0.1:0 \
    --data "$scratch/data" --valley crowd --sheep 6000 --house-dogs 300 --seed 7 \
    >"$scratch/log" 2>&1 &
cluster=$!
trap 'kill "$cluster" || true; wait "$cluster" || true; cat "$scratch/log"; rm -rf "$scratch"' EXIT

address=
while [ -z "$address" ]; do
    kill -0 "$cluster"
    sleep 0.1
    address=$(sed -n 's|.*Address: *http://\([^/]*\)/.*|\1|p' "$scratch/log")
done

node "$(dirname "$0")/protocol_client.mjs" "ws://$address/ws"
if grep 'afresh' "$scratch/log"; then
    echo "The gateway had to repair its mirror."
    exit 1
fi

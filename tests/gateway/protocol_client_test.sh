#!/bin/sh
# A client that knows only docs/protocol.md plays in real valleys of each shape.
set -eu

hirsel=${HIRSEL:-build/hirsel}
scratch=$(mktemp -d)
clusters=
finish() {
    for cluster in $clusters; do
        kill "$cluster" || true
        wait "$cluster" || true
    done
    cat "$scratch"/*.log
    rm -rf "$scratch"
}
trap finish EXIT

# Starts the valley $1 with the flags that follow, and sets `url`.
start() {
    name=$(basename "$1" .ini)
    log=$scratch/$name.log
    : >"$log"
    "$hirsel" up --listen 127.0.0.1:0 --cluster 127.0.0.1:0 --admin 127.0.0.1:0 --seed 7 \
        --data "$scratch/$name" --valley "$@" >"$log" 2>&1 &
    clusters="$clusters $!"
    url=
    while [ -z "$url" ]; do
        kill -0 "$!"
        sleep 0.1
        url=$(sed -n 's|.*Address: *http://\([^/]*\)/.*|ws://\1/ws|p' "$log")
    done
}

start collie-obstacles --shards 1 --house-dogs 0
field=$url
# Otherwise a client that stalls would drop its sheep.
printf '[valley]\nformat = 1\nbase = pasture\n[hand]\nidle_s = 60\n' >"$scratch/patient.ini"
start "$scratch/patient.ini" --shards 2 --house-dogs 0
pasture=$url
start crowd --shards 2 --sheep 6000 --house-dogs 300

node "$(dirname "$0")/protocol_client.mjs" "$url" "$field" "$pasture"
if grep 'afresh' "$scratch"/*.log; then
    echo "A gateway had to repair its mirror."
    exit 1
fi

#!/bin/sh
# The swarm plays through a proxy that ends TLS, and believes only a certificate that it should.
set -eu

hirsel=${HIRSEL:-build/hirsel}
scratch=$(mktemp -d)
started=
# shellcheck disable=SC2086 # one word for each process
trap 'kill $started || true; wait; rm -rf "$scratch"' EXIT

# usage: launch PATTERN COMMAND...  Sets port to what the pattern catches in its output.
launch() {
    pattern=$1 port='' log=$(mktemp "$scratch/XXXXXX")
    shift
    "$@" >"$log" 2>&1 &
    started="$started $!"
    while [ -z "$port" ]; do
        kill -0 "$!"
        sleep 0.1
        port=$(sed -n "s|$pattern|\1|p" "$log")
    done
}

# usage: expect STATUS WORDS FLAGS...
expect() {
    wanted=$1 words=$2 status=0
    shift 2
    "$hirsel" loadtest --bots 8 --ramp 300ms --duration 1s --threshold 'disconnects==0' "$@" \
        >"$scratch/said" 2>&1 || status=$?
    [ "$status" = "$wanted" ] && grep -q "$words" "$scratch/said" && return
    echo "With $*, wanted status $wanted and \"$words\", and got $status:"
    cat "$scratch/said"
    exit 1
}

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=valley \
    -addext subjectAltName=IP:127.0.0.1 -keyout "$scratch/key" -out "$scratch/cert" 2>/dev/null
launch '.*Address: *http://127.0.0.1:\([0-9]*\)/.*' "$hirsel" up --data "$scratch/data" \
    --listen 127.0.0.1:0 --cluster 127.0.0.1:0 --admin 127.0.0.1:0 --sheep 300
launch '^\([0-9][0-9]*\)$' node "$(dirname "$0")/tls_proxy.mjs" "$scratch/key" "$scratch/cert" "$port"

expect 0 '8 joined' "wss://127.0.0.1:$port/ws" --ca-file "$scratch/cert"
expect 0 '8 joined' "https://localhost:$port/" --insecure
expect 1 TLS "wss://127.0.0.1:$port/ws"
expect 1 TLS "wss://localhost:$port/ws" --ca-file "$scratch/cert"

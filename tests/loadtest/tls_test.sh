#!/bin/sh
# The swarm plays through a proxy that ends TLS, and believes only a certificate that it should.
# The proxy has two gateways behind its one address, which must cause no mismatch.
set -eu

hirsel=${HIRSEL:-build/hirsel}
scratch=$(mktemp -d)
started=
# shellcheck disable=SC2086 # one word for each process
trap 'kill $started || true; wait; rm -rf "$scratch"' EXIT

# usage: launch PATTERN COMMAND...  Sets port to what the pattern catches in its output, and log
# to that output's file.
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

# usage: play BOTS SECONDS FLAGS...  A stall may make a run invalid, but its faults still count.
# If it ends before everybody has joined and checked a snapshot, the bots are given longer.
play() {
    bots=$1 least_s=$2
    shift 2
    for factor in 1 4 16; do
        "$hirsel" loadtest --bots "$bots" --ramp 300ms --duration "$((factor * least_s))s" --json "$@" \
            >"$scratch/report" || jq -e '(.valid and .verified > 0) | not' "$scratch/report"
        [ -s "$scratch/report" ]
        jq -ce '{joined, verified, disconnects, mismatches, protocol_errors}
            | ., .disconnects + .mismatches + .protocol_errors == 0' "$scratch/report"
        if jq -e '.joined == .bots and .verified > 0' "$scratch/report"; then return; fi
    done
    exit 1
}

# usage: expect_refusal FLAGS...
expect_refusal() {
    status=0
    "$hirsel" loadtest --bots 8 --duration 1s "$@" >"$scratch/said" 2>&1 || status=$?
    [ "$status" = 1 ] && grep -q TLS "$scratch/said" && return
    echo "With $*, wanted status 1 and a word of TLS, and got $status:"
    cat "$scratch/said"
    exit 1
}

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=valley \
    -addext subjectAltName=IP:127.0.0.1 -keyout "$scratch/key" -out "$scratch/cert" 2>/dev/null
launch '.*Bots:.*127.0.0.1:\([0-9]*\)/.*' "$hirsel" up --data "$scratch/data" --gateways 2 \
    --listen 127.0.0.1:0 --cluster 127.0.0.1:0 --admin 127.0.0.1:0 --valley crowd --sheep 3000
gateways=$(sed -n 's|.*Address: *http://127.0.0.1:\([0-9]*\)/.*|\1|p' "$log")
# shellcheck disable=SC2086 # one word for each port
launch '^\([0-9][0-9]*\)$' node "$(dirname "$0")/tls_proxy.mjs" "$scratch/key" "$scratch/cert" $gateways

play 8 1 "wss://127.0.0.1:$port/ws" --ca-file "$scratch/cert"
play 8 1 "https://localhost:$port/" --insecure
play 40 3 "wss://127.0.0.1:$port/ws" --insecure --scenario fold
expect_refusal "wss://127.0.0.1:$port/ws"
expect_refusal "wss://localhost:$port/ws" --ca-file "$scratch/cert"

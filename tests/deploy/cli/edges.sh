#!/bin/bash
# usage: edges.sh quick|slow|FLAGS...
# Runs a valley at the edges of its settings. Each must play, stop cleanly and go on again from its
# folder, with no process lost and no tick replayed. One step past an edge must be refused.
set -euo pipefail

hirsel=$(realpath "${HIRSEL:-build/hirsel}")
scratch=$(mktemp -d)
up=
trap '[ -z "$up" ] || kill "$up" || true; wait; rm -rf "$scratch"' EXIT
anywhere=(--listen 127.0.0.1:0 --cluster 127.0.0.1:0 --admin 127.0.0.1:0 --data "$scratch/data")
troubles=' error |died of|exited with|killing|replaying|not drained'
longest_data=$(printf '%s/%0200d/%0200d/%0100d' "$(realpath "$scratch")/data" 0 0 0 | cut -c -494)
printf '[valley]\nformat = 1\nbase = arena\n[supply]\nflock_least = 1\nflock_most = 1\n' \
    >"$scratch/loners.ini"

quick=(
    '--valley dale --seed 0 --day 1s --grace 0s --data-cap 1 --max-players 1 --house-dogs 1
     --house-raiders 0 --max-per-address 1 --max-connect-rate 1 --max-watchers 0 --sheep 1'
    '--valley dale --seed 4294967295 --day 24h --grace 1h --data-cap 4294967295 --max-players 60000
     --house-dogs 4 --house-raiders 100 --max-per-address 4294967295 --max-connect-rate 1000000
     --max-watchers 60000 --join-code 0123456789abcdef0123456789abcdef'
    "--valley pasture --size 8192 --data $longest_data"
)
slow=(
    '--size 8192'
    '--sheep 1790000'
    '--size 8192 --sheep 2000000'
    '--size 8192 --sheep 2000000 --shards 2'
    '--size 8192 --valley crowd'
    '--size 8192 --valley crowd --shards 4'
    '--size 8192 --valley pasture --sheep 500000'
    "--size 8192 --valley $scratch/loners.ini --sheep 500000 --shards 2"
    '--size 8192 --max-players 60000 --house-dogs 60000'
    '--valley dale --gateways 64'
)
past=(
    '--size 63' '--size 8193' '--size 8192 --sheep 2000001' '--valley dale --sheep 2000000'
    '--shards 0' '--shards 65' '--gateways 0' '--gateways 65' '--max-players 0'
    '--max-players 60001' '--house-dogs 60001' '--house-raiders 101' '--max-watchers 60001'
    '--max-per-address 0' '--max-connect-rate 1000001' '--seed 4294967296' '--data-cap 0'
    '--day 999ms' '--day 24h1ms' '--grace 1h1ms' '--join-code abc'
    '--join-code 0123456789abcdef0123456789abcdefg'
    "--size 8192 --valley $scratch/loners.ini --sheep 500001"
    '--size 8192 --valley pasture --sheep 500001'
    "--data ${longest_data}0" '--config /dev/zero' '--valley /dev/zero' '--secret-file /dev/zero'
)

fail() {
    echo "FAILED: $*"
    tail -n 20 "$scratch/log"
    exit 1
}

status() {
    local admin
    admin=$(sed -n 's/.*status --admin //p' "$scratch/log")
    [ -n "$admin" ] && "$hirsel" status --admin "$admin" --json 2>/dev/null | jq -ec "$1"
}

# usage: await JQ-FILTER  Prints its value, once it has one.
await() {
    local until=$((SECONDS + 300))
    until status "$1"; do
        if ((SECONDS > until)) || ! kill -0 "$up" || grep -qE "$troubles" "$scratch/log"; then
            fail "never saw: $1" >&2
        fi
        sleep 0.1
    done
}

# Through two censuses, with every shard at work.
play() {
    : >"$scratch/log" # or the last one's might be read before the new process has emptied it
    "$hirsel" up "${anywhere[@]}" "$@" >"$scratch/log" 2>&1 &
    up=$!
    first=$(await 'select((.paused | not) and (.shards | all(.state == "working")) and .tick > 0) | .tick')
    ((first >= last)) || fail "it went back from tick $last to $first"
    last=$(await "select(.tick > $first + 12) | .tick")
    figures=$(await '{sheep: .sheep.loose, house_dogs, ticks_per_s}')
    kill "$up"
    wait "$up" || fail "it did not stop cleanly"
    up=
    ! grep -qE "$troubles" "$scratch/log" || fail "it had trouble"
}

run_edge() {
    rm -rf "$scratch/data"
    last=0
    play "$@"
    play "$@"
    echo "[       OK ] $(xargs <<<"$*" | cut -c -70) $figures"
}

# usage: expect_refusal STATUS COMMAND...  With 200 MB of addresses, and 2 s of CPU.
expect_refusal() {
    local status=0
    (ulimit -v 200000 -t 2 && exec "$hirsel" "${@:2}") >"$scratch/log" 2>&1 || status=$?
    [ "$status" = "$1" ] || fail "${*:2} gave status $status"
}

# In one process, since 64 of them swamp a small machine.
hash_on_shards() {
    "$hirsel" bench --dogs 100 --ticks 30 --shards "$1" --json | jq -er .hash
}

# shellcheck disable=SC2086 # each edge is several flags
case $1 in
quick)
    for edge in "${past[@]}"; do expect_refusal 2 up --check-config $edge; done
    expect_refusal 2 bench --scenario fold --sheep 2000000
    truncate --size 20G "$scratch/huge"
    expect_refusal 1 report "$scratch/huge"
    expect_refusal 1 report /dev/zero
    expect_refusal 1 restore "$scratch/huge" --data "$scratch/data"
    for edge in "${quick[@]}"; do run_edge $edge; done
    ;;
slow)
    one=$(hash_on_shards 1)
    [ "$(hash_on_shards 64)" = "$one" ] || fail "64 shards gave another valley"
    for edge in "${slow[@]}"; do run_edge $edge; done
    ;;
*) run_edge "$@" ;;
esac

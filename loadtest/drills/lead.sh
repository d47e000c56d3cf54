#!/bin/bash
# usage: lead.sh checkpoint|players|restart|join
# What a large valley costs its lead. All but `join` run real processes, and need node.
#   checkpoint  what one adds to the gap between snapshots, with 300,000 sheep
#   players     the gaps while eight readers ask for /players without a pause, with 10,000 seats
#   restart     how soon 10,000 players have their seats again after the lead is killed
#   join        the lead's CPU for a join, with 2,000 seats and with 40,000
# shellcheck source=loadtest/drills/common.sh
. "$(dirname "$0")/common.sh"

clients=(node "$(dirname "$0")/../../tests/gateway/web/bench/lead_clients.mjs")
seats=10000

start_lead() {
    start shard --lead --cluster "$cluster" --admin "$admin" --size 2816 --max-players $seats "$@"
    lead_pid=$!
}

# usage: valley SHARDS LEAD-FLAGS...
valley() {
    start_lead "${@:2}"
    await '.tick > 0'
    for ((shard = 2; shard <= $1; shard++)); do
        start shard --join "$cluster"
    done
    start gateway --join "$cluster" --listen "$listen"
    await_shards "$1"
    await '(.gateways | length == 1) and (.slow | not)'
}

take_seats() {
    ulimit -n "$(ulimit -Hn)"
    "${clients[@]}" seats "ws://$listen/ws" $seats &
    await ".players == $seats"
}

# usage: gaps SECONDS JQ-CONDITION
gaps() {
    local seen
    seen=$("${clients[@]}" gaps "ws://$listen/ws" "$1")
    echo "$seen"
    jq -e "$2" <<<"$seen" >/dev/null || fail "missed: $2"
}

read_players() {
    local pass
    pass=$("$hirsel" admin --admin "$admin" --data "$scratch/data" --json | jq -r .pass)
    while curl -fsS -o /dev/null -H "Authorization: Bearer $pass" "http://$admin/players"; do
        echo >>"$scratch/answers"
    done 2>>"$scratch/log"
}

case ${1:-} in
checkpoint)
    valley 2 --sheep 300000
    await '.tick > 300'
    gaps 40 '.snapshots_per_s >= 14.8 and .checkpoint_ms <= 10'
    ;;
players)
    valley 1 --sheep 30000
    take_seats
    gaps 10 '.snapshots_per_s >= 14.8'
    for _ in {1..8}; do
        read_players &
    done
    gaps 10 '.snapshots_per_s >= 14.8 and .p99_ms <= 100'
    echo "$(wc -l <"$scratch/answers") answers"
    (($(wc -l <"$scratch/answers") >= 80)) || fail "the readers were hardly answered"
    ;;
restart)
    valley 2 --sheep 100000
    take_seats
    misses=0
    for _ in 1 2 3; do
        sleep 5
        kill -KILL "$lead_pid"
        wait "$lead_pid" 2>/dev/null || true
        start_lead --sheep 100000
        await ".players == $seats and (.paused | not)"
        echo "every player has a seat again after $waited_ms ms"
        ((waited_ms <= 2000)) || misses=$((misses + 1))
    done
    ((misses == 0)) || fail "$misses of the three took over 2 s"
    ;;
join)
    bench=$(dirname "$hirsel")/tests/shard/lead/join_bench
    few=$("$bench" 2000 1280) many=$("$bench" 40000 5664)
    echo "a join costs $few us with 2,000 seats, and $many us with 40,000"
    jq -ne "$few > 0 and $many <= 2 * $few" >/dev/null || fail "that is over twice as much"
    ;;
*) echo "usage: $0 checkpoint|players|restart|join" >&2 && exit 2 ;;
esac

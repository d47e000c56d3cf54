#!/bin/bash
# usage: recovery.sh DRILL
# 500 bots and 15,000 sheep, while shards come, go, die and freeze.
# shellcheck source=loadtest/drills/common.sh
. "$(dirname "$0")/common.sh"

# usage: play LONGEST-GAP-MS
play() {
    swarm 500 --duration 20m "${unharmed[@]}" --threshold "gap_ms.max<=$1"
}

await_even() {
    await "(.shards | length == $1) and
        ([.shards[].load_ms] | max <= 1.15 * add / length and min >= 0.85 * add / length)"
    echo "shards: $1, even after $waited_ms ms"
    sleep 3
    echo "  3 s later: $(loads)"
    ((waited_ms <= 10000)) || fail "the load took too long to even out"
}

grow() {
    up 1 --sheep 15000
    play 200
    for shards in 2 3 4; do
        start shard --join "$cluster"
        await_even $shards
    done
    for shards in 3 2 1; do
        "$hirsel" drain "$(status '.shards[1].id')" --admin "$admin" --data "$scratch/data"
        await_even $shards
    done
    status '.recoveries == 0' >/dev/null || fail "play was interrupted"
    report_now
}

# The lead shares a core with a busy loop, and yields more and more of it.
starve() {
    within=(taskset -c 1)
    "${within[@]}" sh -c 'while :; do :; done' &
    start shard --lead --cluster "$cluster" --admin "$admin" --sheep 45000
    local lead=$!
    within=(taskset -c 0)
    start gateway --join "$cluster" --listen "$listen"
    await_shards 1
    swarm 500 --duration 20m "${unharmed[@]}"
    for niceness in $(seq 5 19); do
        renice -n "$niceness" -p $lead >/dev/null
        sleep 4
        if status '.ticks_per_s < 26' >/dev/null; then break; fi
    done
    echo "starved at niceness $niceness: $(loads)"
    status '.ticks_per_s < 26' >/dev/null || fail "it could not be starved"
    start shard --join "$cluster"
    await '.ticks_per_s >= 29.8'
    echo "back after $waited_ms ms: $(loads)"
    keeps_pace "then"
    report_now
}

# usage: strike SIGNAL SHARD-INDEX LONGEST-GAP-MS. Five times, at odd moments.
strike() {
    up 4 --sheep 15000
    play "$3"
    for _ in 1 2 3 4 5; do
        local pid
        pid=$(status ".shards[$2].pid")
        kill "-$1" "$pid"
        await "(.paused | not) and ([.shards[].pid] | index($pid) | not)"
        sleep 1
        kill -CONT "$pid" 2>/dev/null || true
        await_shards 4
        sleep "1.$((RANDOM % 10))"
    done
    loads
    report_now
}

lose_gateway() {
    up 4 --sheep 15000
    start gateway --join "$cluster" --listen "127.0.0.1:$((port + 1))"
    local second=$!
    await '.gateways | length == 2'
    swarm 500 "ws://127.0.0.1:$((port + 1))/ws" --duration 15s --threshold 'resume_ms.max<=5000' \
        --threshold 'seats_lost==0' --threshold 'disconnects==250' --threshold 'resumed==250'
    kill -KILL $second
    report
}

footprint() {
    for pid in "$@"; do
        printf ' %6d kB %4d files' "$(ps -o rss= -p "$pid")" "$(find "/proc/$pid/fd" -type l | wc -l)"
    done
    echo
}

hundred_kills() {
    up 4 --sheep 15000 --day 1m
    play 1000
    local survivors
    mapfile -t survivors < <(status '.shards[0, 1].pid, .gateways[0].pid')
    echo "the lead, a shard and the gateway:"
    for kills in $(seq 100); do
        local pid
        pid=$(status ".shards[$((2 + kills % 2))].pid")
        kill -KILL "$pid"
        await "([.shards[].pid] | index($pid) | not) and (.shards | length == 4 and all(.chunks > 0))"
        ((kills % 20)) || printf '%3d kills:%s\n' "$kills" "$(footprint "${survivors[@]}")"
    done
    report_now
    kill -TERM %1
    wait %1
    "$hirsel" replay --data "$scratch/data" --shards 3
}

case ${1:-} in
grow) grow ;;
starve) starve ;;
kill-shard) strike KILL 2 1000 ;;
kill-lead) strike KILL 0 2000 ;;
freeze-shard) strike STOP 2 2000 ;;
freeze-lead) strike STOP 0 5000 ;;
kill-gateway) lose_gateway ;;
hundred-kills) hundred_kills ;;
*)
    echo "drills: grow starve kill-shard kill-lead freeze-shard freeze-lead kill-gateway hundred-kills" >&2
    exit 2
    ;;
esac

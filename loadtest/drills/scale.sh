#!/bin/bash
# usage: scale.sh [small|large]
# Compares runs of `hirsel bench`. `small` sets vector against scalar and calm against busy. `large`
# sets 50,000 dogs against 10,000, and checks their hash on one shard. With neither, it does both.
# The cases take turns for ROUNDS rounds and each figure is its least, since noise only adds.
# shellcheck source=loadtest/drills/common.sh
. "$(dirname "$0")/common.sh"

misses=0

# usage: bench CASE FLAGS...
bench() {
    timeout 3600 "$hirsel" bench --json "${@:2}" 2>>"$scratch/log" |
        jq -c --arg case "$1" '. + .link_mbps + {case: $case}' >>"$scratch/runs" ||
        fail "the case $1 did not finish"
}

# usage: least CASE FIGURE
least() {
    jq -s --arg case "$1" --arg figure "$2" 'map(select(.case == $case)[$figure]) | min' \
        "$scratch/runs"
}

# usage: judge LABEL THIS THAT [LIMIT]  A limit may be a fraction.
judge() {
    awk -v label="$1" -v a="$2" -v b="$3" -v limit="${4:-}" 'BEGIN {
        most = split(limit, parts, "/") == 2 ? parts[1] / parts[2] : limit
        missed = limit != "" && !(a > 0 && a / b <= most)
        printf "%-46s %8.2f %8.2f %7.3f %6s%s\n", label, a, b, a / b, limit, missed ? "  MISSED" : ""
        exit missed
    }' || misses=$((misses + 1))
}

# usage: compare LABEL CASE FIGURE OTHER-CASE OTHER-FIGURE [LIMIT]
compare() {
    judge "$1" "$(least "$2" "$3")" "$(least "$4" "$5")" "${6:-}"
}

heading() {
    printf '%-46s %8s %8s %7s %6s\n' "In ms a tick, MB or Mbps" this that ratio limit
}

# usage: agree CASE OTHER-CASE
agree() {
    jq -se --arg a "$1" --arg b "$2" 'map(select(.case == $a or .case == $b).hash) | unique |
        length == 1' "$scratch/runs" >/dev/null || fail "the hashes of $1 and $2 differ"
}

small() {
    local ticks=(--ticks "${TICKS:-600}")
    for ((round = 0; round < ${ROUNDS:-3}; round++)); do
        bench spread "${ticks[@]}"
        bench spread-scalar "${ticks[@]}" --simd off
        bench fold "${ticks[@]}" --scenario fold
        bench fold-scalar "${ticks[@]}" --scenario fold --simd off
        bench calm "${ticks[@]}" --dogs 0 --sheep 30000
        bench five-dogs "${ticks[@]}" --dogs 5 --sheep 30000
    done
    agree spread spread-scalar
    agree fold fold-scalar
    heading
    compare "spread: vector step, scalar step" spread step_ms spread-scalar step_ms 1/3
    compare "spread: vector tick, scalar step" spread tick_ms spread-scalar step_ms 0.28
    compare "fold: vector step, scalar step" fold step_ms fold-scalar step_ms
    compare "fold: vector tick, scalar step" fold tick_ms fold-scalar step_ms
    compare "tick: no dogs, 1,000 dogs" calm tick_ms spread tick_ms 1/3
    compare "tick: 5 dogs, 1,000 dogs" five-dogs tick_ms spread tick_ms 1/3
}

# 120 ticks hold two checkpoints, one of them saved, and two tables of standings.
large() {
    local ticks=(--ticks "${TICKS:-120}") fifty=(--dogs 50000 --size 6336 --gateways 50) figure
    for ((round = 0; round < ${ROUNDS:-1}; round++)); do
        bench ten "${ticks[@]}" --dogs 10000 --size 2816 --shards 10 --gateways 10
        bench fifty "${ticks[@]}" "${fifty[@]}" --shards 48
    done
    heading
    for figure in critical_ms:1.75 tick_ms:5.5 peak_resident_mb:5.5 shard_in_max:1.5 gateway_in_max:1.5; do
        compare "${figure%:*}: 50,000 dogs, 10,000" fifty "${figure%:*}" ten "${figure%:*}" "${figure#*:}"
    done
    compare "50,000 dogs: lead_ms, critical_ms" fifty lead_ms fifty critical_ms 0.4
    compare "50,000 dogs: worst_critical_ms, critical_ms" fifty worst_critical_ms fifty critical_ms 2
    judge "50,000 dogs: lead_out, 500 Mbps" "$(least fifty lead_out)" 500 1
    bench fifty-whole "${ticks[@]}" "${fifty[@]}" --shards 1
    agree fifty fifty-whole
    echo "48 shards give the hash of one"
}

case ${1:-} in
small) small ;;
large) large ;;
'')
    small
    large
    ;;
*) echo "usage: $0 [small|large]" >&2 && exit 2 ;;
esac
((misses == 0)) || fail "$misses of the ratios missed their limits"

#!/bin/bash
# usage: scale.sh [small]
# Compares runs of `hirsel bench`: vector with scalar, calm with busy, ten thousand dogs with one
# thousand, and eight shards with one. `small` leaves out the ten thousand.
# The cases take turns for ROUNDS rounds and each figure is its least, since noise only adds.
# shellcheck source=loadtest/drills/common.sh
. "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-3} ticks=${TICKS:-600}
big=(--dogs 10000 --sheep 300000 --size 2816)
case ${1:-} in
small) big=() ;;
'') ;;
*) echo "usage: $0 [small]" >&2 && exit 2 ;;
esac

# usage: bench CASE FLAGS...
bench() {
    timeout 300 "$hirsel" bench --json --ticks "$ticks" "${@:2}" 2>>"$scratch/log" |
        jq -c --arg case "$1" '. + {case: $case}' >>"$scratch/runs" ||
        fail "the case $1 did not finish"
}

# usage: least CASE FIGURE
least() {
    jq -s --arg case "$1" --arg figure "$2" 'map(select(.case == $case)[$figure]) | min' \
        "$scratch/runs"
}

# usage: compare LABEL CASE FIGURE OTHER-CASE OTHER-FIGURE [LIMIT]  A limit may be a fraction.
compare() {
    awk -v label="$1" -v a="$(least "$2" "$3")" -v b="$(least "$4" "$5")" -v limit="${6:-}" 'BEGIN {
        most = split(limit, parts, "/") == 2 ? parts[1] / parts[2] : limit
        missed = limit != "" && a / b > most
        printf "%-46s %8.2f %8.2f %7.3f %6s%s\n", label, a, b, a / b, limit, missed ? "  MISSED" : ""
        exit missed
    }' || misses=$((misses + 1))
}

# usage: agree CASE OTHER-CASE
agree() {
    jq -se --arg a "$1" --arg b "$2" 'map(select(.case == $a or .case == $b).hash) | unique |
        length == 1' "$scratch/runs" >/dev/null || fail "the hashes of $1 and $2 differ"
}

for ((round = 1; round <= rounds; round++)); do
    echo "Round $round of $rounds" >&2
    bench spread
    bench spread-scalar --simd off
    bench fold --scenario fold
    bench fold-scalar --scenario fold --simd off
    bench calm --dogs 0 --sheep 30000
    bench five-dogs --dogs 5 --sheep 30000
    if ((${#big[@]})); then
        bench big "${big[@]}"
        bench big-shared "${big[@]}" --shards 8
    fi
done

misses=0
printf '%-46s %8s %8s %7s %6s\n' "In ms a tick, or MB" this that ratio limit
agree spread spread-scalar
agree fold fold-scalar
compare "spread: vector step, scalar step" spread step_ms spread-scalar step_ms 1/3
compare "spread: vector tick, scalar step" spread tick_ms spread-scalar step_ms 0.45
compare "fold: vector step, scalar step" fold step_ms fold-scalar step_ms
compare "fold: vector tick, scalar step" fold tick_ms fold-scalar step_ms
compare "tick: no dogs, 1,000 dogs" calm tick_ms spread tick_ms 1/3
compare "tick: 5 dogs, 1,000 dogs" five-dogs tick_ms spread tick_ms 1/3
if ((${#big[@]})); then
    agree big big-shared
    compare "tick: 10,000 dogs, 1,000 dogs" big tick_ms spread tick_ms 12
    compare "memory: 10,000 dogs, 1,000 dogs" big peak_resident_mb spread peak_resident_mb 12
    compare "10,000 dogs, a core each: 8 shards, 1 shard" big-shared critical_ms big critical_ms 1/5
fi
((misses == 0)) || fail "$misses of the ratios missed their limits"

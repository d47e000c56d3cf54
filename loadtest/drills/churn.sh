#!/bin/bash
# usage: [BOTS=500] [SHARDS=2] [DURATION_S=1200] churn.sh
# Bots keep leaving, joining, dropping and stalling, and no process may creep. flat.awk is the rule.
# shellcheck source=loadtest/drills/common.sh
. "$(dirname "$0")/common.sh"

bots=${BOTS:-500} duration_s=${DURATION_S:-1200} samples=120

# A dawn in every quarter, so that the quarters are alike.
up "${SHARDS:-2}" --sheep $((30 * bots)) --day "$((duration_s / 4))s"
up_pid=$!
await '.gateways | length == 1'
declare -A names=([$up_pid]=up)
while read -r pid name; do
    names[$pid]=$name
done < <(status '(.shards[] | "\(.pid) shard-\(.id)"), (.gateways[] | "\(.pid) gateway")' | tr -d '"')

start_swarm "$bots" --scenario churn --duration 168h "${unharmed[@]}" --threshold 'seats_lost==0'
until grep -q measuring "$scratch/swarm.log"; do
    kill -0 "$swarm_pid" || fail "the swarm did not start: $(cat "$scratch/swarm.log")"
    sleep 0.2
done

pause_ms=$((duration_s * 1000 / samples))
for ((sample = 0; sample < samples; sample++)); do
    sleep "${pause_ms}e-3"
    for pid in "${!names[@]}"; do
        [[ -d /proc/$pid ]] || fail "${names[$pid]} died"
        descriptors=("/proc/$pid/fd"/*)
        echo "${names[$pid]} $(memory_kb "$pid" VmRSS) ${#descriptors[@]}" >>"$scratch/samples"
    done
done

flat=true
awk -f "$(dirname "$0")/flat.awk" "$scratch/samples" || flat=false
report_now
$flat || fail "a process grew"

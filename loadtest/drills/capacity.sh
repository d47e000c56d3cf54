#!/bin/bash
# usage: capacity.sh spread|fold|day|double|pasture
# 1,000 bots on four shards: for a minute that spans a dawn, or for one whole ordinary day.
# `double` is 2,000 bots with 60,000 sheep on two shards, and `pasture` is 1,000 hands.
# shellcheck source=loadtest/drills/common.sh
. "$(dirname "$0")/common.sh"

smooth=("${unharmed[@]}" --threshold 'snapshots_per_s>14.9' --threshold 'gap_ms.p99<100'
    --threshold 'gap_ms.max<=250')
case ${1:-} in
spread)
    up 4 --sheep 30000 --day 50s
    swarm 1000 --duration 60s "${smooth[@]}" --threshold 'dawns>=1' --threshold 'kbps.mean<=66'
    ;;
fold)
    up 4 --sheep 30000 --day 50s --valley crowd
    swarm 1000 --duration 60s --scenario fold "${smooth[@]}" --threshold 'dawns>=1' \
        --threshold 'kbps.mean<=165'
    ;;
day)
    up 4
    swarm 1000 --duration 590s "${unharmed[@]}" --threshold 'scorers>500'
    ;;
double)
    # Two cores are nearly full. The valley gives way, so any wait counts against it, not the swarm.
    within=(nice -n 10)
    up 2 --sheep 60000 --size 1280
    within=()
    swarm 2000 --duration 60s "${unharmed[@]}" --threshold 'snapshots_per_s>14.9' \
        --threshold 'gap_ms.p99<100'
    ;;
pasture)
    up 4 --valley pasture
    swarm 1000 --duration 60s "${smooth[@]}" --threshold 'scorers>500' --threshold 'kbps.mean<=130'
    ;;
*) echo "usage: $0 spread|fold|day|double|pasture" >&2 && exit 2 ;;
esac
sleep 30
status '{load_ms: [.shards[].load_ms]}'
ps -o pcpu,rss,args -p "$(status '[.shards[].pid, .gateways[].pid] | join(",")' | tr -d '"')" |
    sed "s|$hirsel ||" | cut -c1-26
report

#!/bin/bash
# usage: [BOTS=1000] [FLOODERS=50] [SHARDS=2] [DURATION=60s] strangers.sh
# One bot in ten stops reading, and more connections flood. The others must play smoothly, and the
# gateway's memory may grow by no more than docs/security.md allows for each connection.
manual=$(realpath "$(dirname "$0")/../../docs/security.md")
# shellcheck source=loadtest/drills/common.sh
. "$(dirname "$0")/common.sh"

bots=${BOTS:-1000} flooders=${FLOODERS:-50}
bound_kb=$(sed -n 's/^| A WebSocket | \([0-9]*\) KB |.*/\1/p' "$manual")
[[ $bound_kb ]] || fail "$manual gives no bound for a WebSocket"

up "${SHARDS:-2}" --sheep $((30 * bots))
await '.gateways | length == 1'
gateway=$(status '.gateways[0].pid')
idle_kb=$(memory_kb "$gateway" VmRSS)

start_swarm "$bots" --duration "${DURATION:-60s}" --stall-percent 10 --flooders "$flooders" \
    "${unharmed[@]}" --threshold 'gap_ms.p99<100' --threshold "strangers.stalled==$((bots / 10))"
wait "$swarm_pid" || true # report judges that

[[ $(status '.gateways[0].pid') == "$gateway" ]] || fail "the gateway was restarted"
peak_kb=$(memory_kb "$gateway" VmHWM)
each_kb=$(((peak_kb - idle_kb) / (bots + flooders)))
echo "The gateway grew from $idle_kb KB to at most $peak_kb KB: $each_kb KB a connection, of $bound_kb allowed"
report
((peak_kb - idle_kb <= bound_kb * (bots + flooders))) || fail "the gateway grew too much"

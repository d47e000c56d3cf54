#!/bin/bash
# usage: delay.sh loopback|slow|picture [BOTS]
# How long players wait, among 1,000 bots and 30,000 sheep. `loopback` and `slow` time the bots'
# inputs. `picture` times the way from one page's pointer to another's picture, and needs node.
# shellcheck source=loadtest/drills/common.sh
. "$(dirname "$0")/common.sh"

bots=${2:-1000}
case ${1:-} in
loopback)
    flags=(--duration 15s --threshold 'input_latency_ms.p50<=50' --threshold 'input_latency_ms.p99<=90')
    ;;
slow) flags=(--duration 15s --delay 80ms --jitter 20ms --threshold 'input_latency_ms.p50<=150') ;;
picture) flags=(--duration 5m) ;;
*) echo "usage: $0 loopback|slow|picture [BOTS]" >&2 && exit 2 ;;
esac

# Each is started from here, and so keeps any priority that this session has been given.
start shard --lead --cluster "$cluster" --admin "$admin" --sheep 30000 --size 896 --max-players $((bots + 2))
await_shards 1
for _ in 2 3 4; do
    start shard --join "$cluster"
done
start gateway --join "$cluster" --listen "$listen"
await_shards 4
await '.gateways | length == 1'
swarm "$bots" "${unharmed[@]}" "${flags[@]}"
if [ "$1" = picture ]; then
    seen=$(HIRSEL=$hirsel VALLEY=http://$listen/ \
        "$(dirname "$0")/../../tests/gateway/web/client/client_test.sh" pointer_delay | tail -n 1)
    echo "$seen"
    report_now
    jq -e '.first_seen_ms.p50 <= 160' <<<"$seen" >/dev/null || fail "the picture came late"
else
    report
fi

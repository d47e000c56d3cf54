#!/bin/bash
# Three shards in network namespaces of their own, 2 ms apart each way, and 500 bots.
# First two shards are cut off from each other, and then one from everybody.
# It needs root, iproute2, iputils-ping, nftables, vde-switch and vde-wirefilter.
# shellcheck source=loadtest/drills/common.sh
. "$(dirname "$0")/common.sh"

space=hirsel-$$-
hosts=(1 2 3)

tear_down() {
    clean_up
    for name in hub "${hosts[@]}"; do ip netns delete "$space$name"; done
}
trap tear_down EXIT

hub() {
    ip netns exec ${space}hub "$@"
}

# A host's wire reaches the hub's bridge through a filter that delays it 1 ms in each direction.
add_host() {
    ip netns add "$space$1"
    hub ip link add "wire$1" type veth peer name eth0 netns "$space$1"
    hub ip link add "near$1" up type bridge
    hub ip tuntap add "in$1" mode tap
    hub ip tuntap add "out$1" mode tap
    hub ip link set "wire$1" master "near$1" up
    hub ip link set "in$1" master "near$1" up
    hub ip link set "out$1" master everyone up
    ip netns exec ${space}hub vde_switch --hub --tap "in$1" --sock "$scratch/hub$1" \
        <>"$scratch/never" &
    timeout 10 sh -c "until [ -e '$scratch/hub$1/ctl' ]; do sleep 0.1; done"
    ip netns exec ${space}hub wirefilter -v "$scratch/hub$1:tap://out$1" -d 1 <>"$scratch/never" &
    ip -n "$space$1" address add "10.77.0.$1/24" dev eth0
    ip -n "$space$1" link set eth0 up
    ip -n "$space$1" link set lo up
}

mkfifo "$scratch/never"
ip netns add ${space}hub
hub ip link add everyone up type bridge
for host in "${hosts[@]}"; do add_host "$host" >>"$scratch/log" 2>&1; done
sleep 1
ip netns exec ${space}2 ping -q -c 20 -i 0.05 10.77.0.3 | tail -n 1

cluster=10.77.0.1:7400
for host in 2 3; do
    within=(ip netns exec "$space$host")
    start shard --join $cluster
done
within=(ip netns exec "${space}1")
start shard --lead --cluster $cluster --admin "$admin" --sheep 15000
start gateway --join $cluster --listen "$listen"
await_shards 3
swarm 500 --duration 20m "${unharmed[@]}"

# usage: cut_off ADDRESSES LABEL. Host 3 loses them for a while.
cut_off() {
    ip netns exec ${space}3 nft -f - <<RULES
table ip cut {
    chain in { type filter hook input priority 0; ip saddr $1 drop; }
    chain out { type filter hook output priority 0; ip daddr $1 drop; }
}
RULES
    await '(.paused | not) and ([.shards[] | select(.chunks > 0)] | length == 2)'
    sleep 2
    keeps_pace "$2"
    ip netns exec ${space}3 nft delete table ip cut
    await_shards 3
    keeps_pace "healed after $waited_ms ms"
}

keeps_pace "whole"
cut_off 10.77.0.2 "two shards apart"
cut_off 10.77.0.0/24 "one shard alone"
report_now

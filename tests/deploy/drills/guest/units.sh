#!/bin/bash
# Follows docs/hosting.md under real systemd, and checks what it says that systemd does.
# shellcheck source=tests/deploy/drills/guest/common.sh
. "$(dirname "$0")/common.sh"

lead=hirsel-lead shard=hirsel-shard@7410 gateway=hirsel-gateway@8080
units=("$lead" "$shard" "$gateway" hirsel-gateway@8081)

# usage: follow HEADING
follow() {
    quietly bash -ec "$(from_page docs/hosting.md sh "$1" | tr -d '\0')"
}

# usage: has UNIT PROPERTY VALUE
has() {
    [ "$(systemctl show --value --property "$2" "$1")" = "$3" ]
}

# usage: comes_back_after SIGNAL UNIT
comes_back_after() {
    local restarts
    restarts=$(systemctl show --value --property NRestarts "$2")
    systemctl kill --kill-who main --signal "$1" "$2"
    eventually has "$2" NRestarts $((restarts + 1))
    eventually has "$2" SubState running
    plays 2 2 4
}

quietly apt-get install -y ./build/hirsel_*.deb
follow Start
plays 2 2
for unit in "${units[@]}"; do
    pid=$(systemctl show --value --property MainPID "$unit")
    grep -qP '^Seccomp:\t2' "/proc/$pid/status"
    refuses Read-only nsenter --target "$pid" --mount touch /etc/hirsel/planted
done
echo "$(systemctl --version | head -n 1) runs the valley, with every unit in its sandbox"

hirsel loadtest ws://127.0.0.1:808{0,1}/ws --json --bots 4 --ramp 1s --duration 1h \
    >"$scratch/swarm.json" 2>"$scratch/swarm.log" &
swarm=$!
eventually grep -q measuring "$scratch/swarm.log"
plays 2 2 4
for unit in $lead $shard $gateway; do
    comes_back_after KILL "$unit"
done
for unit in $lead $shard; do
    comes_back_after STOP "$unit"
    journalctl --unit "$unit" --grep 'Watchdog timeout' >/dev/null
done
echo "killed units come back, and the watchdog ends frozen ones"

quietly sudo hirsel drain "$(hirsel status --json | jq '.shards[1].id')" --data /var/lib/hirsel
eventually has $shard SubState dead
plays 1 2 4
has $shard SubState dead
systemctl start $shard
plays 2 2 4
echo "a drained shard stays down"
kill -INT $swarm
wait $swarm || true # its timings are invalid here
all_resumed "$scratch/swarm.json" 4

echo 'house-dgos = 1' >>/etc/hirsel/hirsel.ini
refuses failed systemctl restart $gateway
eventually has $gateway SubState failed
journalctl --unit $gateway --grep house-dogs >/dev/null
sed -i '$d' /etc/hirsel/hirsel.ini
systemctl start $gateway
echo "a unit with a wrong setting stays down, and its log names the mistake"

hirsel status --json | jq .tick >/var/tmp/tick
follow 'Back up and restore'
plays 2 2
quietly shows ".tick > $(cat /var/tmp/tick)"
cmp /var/lib/hirsel{,.old}/secret
echo "a backup is restored, and the valley goes on from it"

systemctl stop hirsel.target
for unit in "${units[@]}"; do
    has "$unit" SubState dead
    has "$unit" Result success
done
echo "stopping the target waits for every unit to stop cleanly"

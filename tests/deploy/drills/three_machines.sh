#!/bin/bash
# Follows docs/machines.md word for word, section by section.
# shellcheck source=tests/deploy/drills/machines.sh
. "$(dirname "$0")/machines.sh"
needs caddy openssl

page=docs/machines.md
export HOME=$scratch
number=0
for machine in one two three four; do boot $machine 10.0.0.$((++number)); done
offline_caddy one
echo '10.0.0.1 valley.example.org' | put four /etc/hosts

follow $page Install
follow $page Start
plays one 3 3
quietly shows one '[.shards[].host] | sort == ["one", "three", "two"]'
eventually answers 200 four https://valley.example.org/
for port in 1:17400 2:17410 3:18080; do answers 200 four "http://10.0.0.$port/metrics"; done
answers 000 four http://10.0.0.1:7401/status
follow $page 'Try it'

swarm four one ws://10.0.0.{1,2,3}:8080/ws
follow $page 'Take a machine out'
plays one 3 3
quietly shows one '.recoveries == 0'
follow $page Upgrade
plays one 3 3
seats_kept

for machine in three two one; do on $machine systemctl stop hirsel.target; done
for unit in "$scratch"/*/run/units/hirsel-*.said; do
    grep -q WATCHDOG=1 "$unit" || fail "$unit never fed the watchdog"
    grep -qx 0 "${unit%.said}.status" || fail "$unit did not stop cleanly"
done
echo "every unit notified, fed its watchdog and stopped with status 0"

#!/bin/bash
# Names that have several addresses, and machines that have one family of them. Each case has a
# network and a hosts file of its own.
set -eu

hirsel=$(realpath "${HIRSEL:-build/hirsel}")
apart=(unshare --map-root-user --net --mount --pid --fork --kill-child --mount-proc)

if [ $# = 0 ]; then
    "${apart[@]}" ip link add near type veth peer name far ||
        { echo "Skipped, since this system allows no namespaces with a network."; exit 0; }
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    for case in localhost_on_both second_address silent_address moved_name late_secret only_ipv6 only_ipv4; do
        mkdir "$scratch/$case"
        "${apart[@]}" "$0" "$case" "$scratch/$case" || { cat "$scratch/$case/log"; exit 1; }
        echo "[       OK ] $case"
    done
    exit 0
fi

# usage: machine HOSTS ADDRESS...
machine() {
    printf '%b' "$1" >hosts
    mount --bind hosts /etc/hosts
    ip link set lo up
    ip link add near type veth peer name far
    for end in near far; do
        ip link set "$end" addrgenmode none up
    done
    for address in "${@:2}"; do
        case $address in
        *:*) ip address add "$address" dev near nodad ;;
        *) ip address add "$address" dev near ;;
        esac
    done
}

serve() {
    "$hirsel" "$@" >>log 2>&1 &
}

eventually() {
    for _ in $(seq 300); do
        "$@" && return
        sleep 0.1
    done
    echo "It never came true: $*"
    exit 1
}

await() {
    eventually grep -q "$1" log
}

seats_a_bot() {
    "$hirsel" status --admin "$1" --json | grep -q '"bots": 1,'
}

# usage: reach_by NAME OWN-NAME. Every kind of dialler: a shard, a gateway, a command and a bot.
reach_by() {
    serve shard --join "$1:7400"
    serve gateway --join "$1:7400" --listen "$2:8080"
    await "joined the lead at .*:7400 as shard"
    await "joined the lead at .*:7400 as gateway"
    eventually curl --fail --silent --globoff --noproxy '*' --output info "http://$2:8080/info"
    serve status --admin "$1:7401"
    serve loadtest "ws://$1:8080/ws" --bots 1 --ramp 100ms --duration 5m
    await "house dogs"
    eventually seats_a_bot "$2:7401"
}

localhost_on_both() {
    machine '::1 localhost\n127.0.0.1 localhost\n' 192.0.2.1/24 2001:db8::1/64
    serve shard --lead --valley dale --cluster localhost:7400 --admin localhost:7401
    reach_by localhost localhost
}

# The first is another machine's, and the second refuses.
second_address() {
    machine '198.51.100.1 lead\n127.0.0.2 lead\n::1 lead\n198.51.100.1 own\n::1 own\n' 192.0.2.1/24
    serve shard --lead --valley dale --cluster own:7400 --admin own:7401
    reach_by lead own
}

silent_address() {
    machine '192.0.2.2 lead\n::1 lead\n' 192.0.2.1/24 2001:db8::1/64
    ip neighbour add 192.0.2.2 lladdr 02:00:00:00:00:02 dev near
    serve shard --lead --valley dale --cluster '[::1]:7400' --admin '[::1]:7401'
    reach_by lead '[::1]'
}

# One name is never found. The other gains the lead's address after the gateway has started.
moved_name() {
    machine '127.0.0.2 lead\n' 192.0.2.1/24
    serve shard --lead --valley dale --cluster 127.0.0.3:7400
    serve gateway --join gone:7400,lead:7400
    await "cannot reach .* at 127.0.0.2:7400"
    echo '127.0.0.3 lead' >>hosts
    await "joined the lead at 127.0.0.3:7400 as gateway"
}

# Each address is told the true cause, and is tried again without waiting for a deadline.
late_secret() {
    machine '::1 localhost\n127.0.0.1 localhost\n' 192.0.2.1/24 2001:db8::1/64
    serve gateway --join localhost:7400
    await "at 127.0.0.1:7400: "
    await "at \[::1]:7400: "
    if grep ':7400: ' log | grep -v 'cannot read the secret'; then exit 1; fi
    serve shard --lead --valley dale
    await "joined the lead at .* as gateway"
}

only_ipv6() {
    machine '' 2001:db8::1/64
    serve up --valley dale --shards 2 --lan
    await 'Network:  http://\[2001:db8::1]:8080/'
}

only_ipv4() {
    machine '' 192.0.2.1/24
    serve up --valley dale --shards 2 --cluster '[::1]:7400' --lan
    await 'Network:  http://192.0.2.1:8080/'
}

cd "$2"
touch log
"$1"

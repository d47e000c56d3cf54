# shellcheck shell=bash
# Make-believe machines on one bridge. Each has its own network, name, /run, and a writable layer
# over /etc, /usr and /var, so that packages can be installed in it.
# shellcheck source=tests/deploy/drills/common.sh
. "$(dirname "$0")/common.sh"
needs ip nsenter setpriv socat curl jq

declare -A holders
ip link add name hub up type bridge

# usage: on MACHINE COMMAND...
on() {
    nsenter --target "${holders[$1]}" --net --mount --uts \
        env -C "$PWD" PATH="$drills/bin:$PATH" DEBIAN_FRONTEND=noninteractive "${@:2}"
}

# usage: boot MACHINE ADDRESS [MACHINE WHOSE FILES IT STARTS WITH]
boot() {
    local disk=$scratch/$1 folder
    mkdir -p "$disk"/{run,{files,work}/{etc,usr,var}}
    [ -z "${3:-}" ] || cp -a "$scratch/$3/files" "$disk"
    unshare --net --mount --uts sh -c "touch '$disk/apart' && exec sleep infinity" &
    holders[$1]=$!
    eventually test -e "$disk/apart"
    for folder in etc usr var; do
        on "$1" mount -t overlay overlay "/$folder" \
            -o "lowerdir=/$folder,upperdir=$disk/files/$folder,workdir=$disk/work/$folder"
    done
    on "$1" mount --bind "$disk/run" /run
    ip link add name "wire${holders[$1]}" up master hub type veth peer name eth0 netns "${holders[$1]}"
    on "$1" sh -ec "hostname $1; ip link set lo up; ip link set eth0 up; ip address add $2/24 dev eth0
        mkdir /run/lock; echo 0 >/proc/sys/net/ipv4/ip_unprivileged_port_start"
    # Nothing can be fetched here, and with these apt spends seconds on each call.
    on "$1" sh -c 'rm -rf /var/lib/apt/lists/* /var/lib/man-db/auto-update'
}

# usage: lose MACHINE  Its wire goes first, so that nobody is told. Its files are kept.
lose() {
    ip link set "wire${holders[$1]}" down
    cat "$scratch/$1"/run/units/*.pid | xargs kill -KILL
}

# usage: put MACHINE FILE  Its text is the standard input.
put() {
    on "$1" install -D -m 644 /dev/stdin "$2"
}

# usage: follow PAGE HEADING [MACHINE]  Runs each block there, or where its first line says.
follow() {
    local blocks block machines machine
    mapfile -d '' blocks < <(from_page "$1" sh "$2")
    ((${#blocks[@]})) || fail "$1 has no commands under $2"
    for block in "${blocks[@]}"; do
        machines=${3:-$(sed -n '1s/^# on //p' <<<"$block" | tr -d ,)}
        for machine in ${machines:?a block in $1 names no machine}; do
            quietly on "$machine" bash -euo pipefail -c "$block" || fail "on $machine: $block"
        done
    done
    echo "followed: $2"
}

# usage: shows MACHINE JQ-CONDITION  Of the status, on the lead's machine.
shows() {
    on "$1" hirsel status --json | jq -e "., ($2)"
}

# usage: plays MACHINE SHARDS GATEWAYS
plays() {
    eventually shows "$1" "$(in_play "$2") and (.gateways | length == $3)"
}

# usage: swarm MACHINE LEAD'S-MACHINE URL...  It plays until seats_kept.
swarm() {
    on "$1" sh -c 'echo $$ >/run/swarm.pid && exec "$@"' sh "$hirsel" loadtest "${@:3}" --json \
        --bots 30 --ramp 1s --duration 10m >"$scratch/swarm.json" 2>>"$log" &
    swarm_job=$! swarm_machine=$1 swarm_lead=$2
    eventually shows "$2" '.players == 30'
    sleep 2 # disconnects count only once the ramp is over
}

seats_kept() {
    eventually shows "$swarm_lead" '.players == 30 and (.paused | not)'
    sleep 2
    kill -INT "$(cat "$scratch/$swarm_machine/run/swarm.pid")"
    wait "$swarm_job" || true # a busy machine makes its timings invalid, and none is used here
    all_resumed "$scratch/swarm.json" 30
}

# usage: offline_caddy MACHINE  Has Caddy sign for itself, with no admin port.
offline_caddy() {
    printf '{\nadmin off\nlocal_certs\nskip_install_trust\n}\nimport /etc/caddy/Caddyfile\n' |
        put "$1" /etc/caddy/offline
    echo 'ExecStart=/usr/bin/caddy run --adapter caddyfile --config /etc/caddy/offline' |
        put "$1" /etc/systemd/system/caddy.service.d/offline.conf
}

# usage: local_certificate MACHINE  Puts a self-signed one where certbot would put its own.
local_certificate() {
    local keys=/etc/letsencrypt/live/valley.example.org
    on "$1" mkdir -p $keys
    quietly on "$1" openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \
        -subj /CN=valley.example.org -keyout $keys/privkey.pem -out $keys/fullchain.pem
}

# usage: answer MACHINE CURL-ARGUMENTS...  Prints the status code.
answer() {
    on "$1" curl --silent --insecure --max-time 10 --output /dev/null --write-out '%{http_code}' "${@:2}" || true
}

# usage: answers CODE MACHINE CURL-ARGUMENTS...
answers() {
    local code
    code=$(answer "${@:2}")
    [ "$code" = "$1" ] || { echo "${*: -1} answered $code, not $1" >&2 && false; }
}

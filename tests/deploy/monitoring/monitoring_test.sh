#!/bin/sh
# Every process of a live cluster passes promtool, and what the dashboard, the alerts and the manual
# name is what those processes serve.
set -eu

hirsel=${HIRSEL:-build/hirsel}
here=$(dirname "$0")
root=$here/../../..
PATH=$PATH:$root/build/tools # where `make test` unpacks promtool
shipped=$root/deploy/monitoring
scratch=$(mktemp -d)
: >"$scratch/out"
: >"$scratch/log"
"$hirsel" up --shards 2 --listen 127.0.0.1:0 --cluster 127.0.0.1:0 --admin 127.0.0.1:0 \
    --data "$scratch/data" --log-format json >"$scratch/out" 2>"$scratch/log" &
cluster=$!
trap 'kill "$cluster" 2>/dev/null || true; wait "$cluster" || true; cat "$scratch/log"; rm -rf "$scratch"' EXIT

fail() {
    echo "FAILED: $*"
    exit 1
}

# A process may say for a moment that it is not ready, and curl then asks again.
get() {
    curl --silent --show-error --fail --noproxy '*' --max-time 30 --retry 30 --retry-delay 1 "http://$1"
}

promtool check config "$shipped/prometheus.yml"
promtool test rules "$here/alert_cases.yml"
sed -n 's/.*- alert: //p' "$shipped/alerts.yml" | while read -r alert; do
    grep -q "alertname: $alert\$" "$here/alert_cases.yml" || fail "no case fires $alert"
    grep -q "$alert" "$root/docs/monitoring.md" || fail "the manual lacks $alert"
done

# promtool parses queries only as rules, and JSON is YAML.
jq '{groups: [{name: "dashboard", rules: [.panels[].targets[]
    | {record: "panel", expr: (.expr | gsub("\\$__rate_interval"; "1m"))}]}]}' \
    "$shipped/dashboard.json" >"$scratch/queries.yml"
promtool check rules --lint=none "$scratch/queries.yml"

admin='' supervisor=''
while [ -z "$admin" ] || [ -z "$supervisor" ]; do
    kill -0 "$cluster"
    sleep 0.1
    admin=$(sed -n 's/.*status --admin //p' "$scratch/out")
    supervisor=$(sed -n 's/.*supervising, with metrics on \([^"]*\)".*/\1/p' "$scratch/log")
done
get "$admin/targets" >"$scratch/targets"
roles=$(jq -r 'map(.labels.role) | sort | join(" ")' "$scratch/targets")
[ "$roles" = "gateway lead shard" ] || fail "the targets are: $roles"

for address in "$admin" "$supervisor" $(jq -r '.[].targets[]' "$scratch/targets"); do
    get "$address/healthz"
    get "$address/readyz"
    get "$address/metrics" >"$scratch/page"
    promtool check metrics <"$scratch/page"
    grep -q '^process_resident_memory_bytes [1-9]' "$scratch/page" || fail "$address has no memory"
    cat "$scratch/page" >>"$scratch/pages"
done

names() {
    grep -ohE '\b(hirsel|process)_[a-z_]*[a-z]\b' "$@" | sort -u
}
# A build without jemalloc lacks the one figure.
(names "$scratch/pages" && echo hirsel_allocated_bytes) | sort -u >"$scratch/served"
names "$shipped/dashboard.json" "$shipped/alerts.yml" | comm -23 - "$scratch/served" |
    grep . && fail "those are used, but not served"
names "$root/docs/monitoring.md" | diff - "$scratch/served" ||
    fail "the manual (<) and the servers (>) differ"
grep -ohE 'reason="[a-z_]+"' "$shipped/alerts.yml" | while read -r label; do
    grep -qF "$label" "$scratch/pages" || fail "no figure has $label"
done

kill "$cluster"
wait "$cluster"
jq -es 'all(.time and .level and .event != "other")' "$scratch/log"

#!/bin/bash
# Starts what the Compose file and the rendered chart describe as plain processes, each on a machine
# of its own with the arguments, variables, user and mounts that it would have in a container.
# Their files are this system's, after the last RUN of the Dockerfile.
# shellcheck source=tests/deploy/drills/machines.sh
. "$(dirname "$0")/machines.sh"
needs docker-compose helm yq caddy

# usage: instruction NAME  Its argument in the Dockerfile's last stage.
instruction() {
    sed -z 's/.*\nFROM//; s/\\\n//g' deploy/container/Dockerfile | sed -n "s/^$1 //p"
}

build_package
boot image 10.0.0.2
cp "$package" "$scratch/image"
quietly on image sh -ec "$(instruction RUN | sed "s|/tmp/|$scratch/image/|g; s/apt-get update/true/")"
on image mkdir /etc/hirsel/{cluster,key,valley}
offline_caddy image
put image /etc/hosts <<END
127.0.0.1 localhost
10.0.0.11 lead
10.0.0.14 gateway-1
10.0.0.15 gateway-2
10.0.0.21 hirsel-lead
END
IFS=: read -r user group < <(instruction USER)
declare -A runs jobs

# usage: create MACHINE ADDRESS JSON  With {arguments, variables, mounts: [[FROM, TO, ro|rw]]}.
create() {
    local from to mode folder
    boot "$1" "$2" image
    runs[$1]=$(jq -r --arg variable "$(instruction ENV)" --argjson entry "$(instruction ENTRYPOINT)" \
        '[$variable] + .variables + $entry + .arguments | @sh' <<<"$3")
    while read -r from to mode; do
        on "$1" mount --bind -o "$mode" "$from" "$to"
    done < <(jq -r '.mounts[] | select(.[1] != "/tmp") | join(" ")' <<<"$3")
    for folder in / /etc /usr /var; do on "$1" mount -o remount,bind,ro $folder; done
    run "$1"
}

# usage: run MACHINE
run() {
    on "$1" sh -c "echo \$\$ >/run/pid && exec setpriv --reuid $user --regid $group --clear-groups \
        --no-new-privs --bounding-set -all env -i -C $(instruction WORKDIR) ${runs[$1]}" &>>"$log" &
    jobs[$1]=$!
}

# usage: terminate MACHINE...  All at once. Each must exit 0.
terminate() {
    local machine
    for machine; do kill "$(cat "$scratch/$machine/run/pid")"; done
    for machine; do wait "${jobs[$machine]}"; done
}

# usage: volume NAME  A new volume takes the owner of the image's folder.
volume() {
    on image cp -a /var/lib/hirsel "$scratch/$1"
}

volume alone-data
create alone 10.0.0.3 "$(jq -n --argjson command "$(instruction CMD)" --arg data "$scratch/alone-data" \
    '{arguments: $command, mounts: [[$data, "/var/lib/hirsel", "rw"]]}')"
plays alone 2 1
answers 200 image http://10.0.0.3:8080/
terminate alone
echo "the image's own command serves a valley"

# usage: service NAME JQ-FILTER
service() {
    docker-compose -f deploy/container/compose.yaml config --format json |
        jq -r --arg scratch "$scratch" ".services[\"$1\"] |
            .variables = (.environment | to_entries | map(.key + \"=\" + .value)) | $2"
}

volume data
volume backups
volume gateway-key
number=10
for name in lead shard gateway-key gateway-{1,2}; do
    # shellcheck disable=SC2016 # jq's variable
    create "$name" 10.0.0.$((++number)) "$(service "$name" '{arguments: .command, variables, mounts: [
        .volumes[] | [if .type == "volume" then "\($scratch)/\(.source)" else .source end, .target,
                      if .read_only then "ro" else "rw" end]]}')"
    eventually on lead sh -c "$(service lead '.healthcheck.test[1:] | @sh')"
    [ "$name" != gateway-key ] || wait "${jobs[$name]}"
done
plays lead 2 2
boot proxy 10.0.0.16 image
put proxy /etc/caddy/Caddyfile <"$(service proxy '.volumes[0].source')"
service proxy '"Environment=" + .variables[]' | put proxy /etc/systemd/system/caddy.service.d/compose.conf
on proxy systemctl start caddy
answers 200 image http://10.0.0.16/
swarm image lead ws://10.0.0.16/ws
terminate gateway-1 shard
seats_kept
terminate gateway-2
terminate lead
echo "Compose's services serve a valley through their proxy"

from_page docs/kubernetes.md yaml | tr -d '\0' >"$scratch/valley.yaml"
helm template hirsel deploy/helm/hirsel -f "$scratch/valley.yaml" --set lead.settings.seed=4000000000 \
    --set-file lead.valleyFile=common/games/sheep/valleys/dale.ini | yq -s . >"$scratch/chart.json"
mkdir "$scratch"/pod-{secret,valley}
mkdir -m 777 "$scratch/pod-key"
volume pod-data
jq -j '.[] | select(.kind == "Secret").data.secret | @base64d' "$scratch/chart.json" >"$scratch/pod-secret/secret"
jq -j '.[] | select(.kind == "ConfigMap").data["valley.ini"]' "$scratch/chart.json" >"$scratch/pod-valley/valley.ini"

# usage: pod ROLE ADDRESS JQ-FILTER
pod() {
    jq -r --arg scratch "$scratch" --arg address "$2" \
        ".[].spec.template.spec | select(.containers[0].name == \"$1\") | $3" "$scratch/chart.json"
}

# shellcheck disable=SC2016 # jq's variables
{
    as_process='{
        arguments: .args | map(sub("\\$\\(POD_IP\\)"; $address)),
        variables: (.env // []) | map("\(.name)=\(.value // {"status.podIP": $address}[.valueFrom.fieldRef.fieldPath])"),
        mounts: .volumeMounts | map(["\($scratch)/pod-\(.name)", .mountPath, if .readOnly then "ro" else "rw" end])}'
    probes='.containers[0] | (.ports | map({(.name): .containerPort}) | add) as $ports |
        (.startupProbe, .livenessProbe, .readinessProbe).httpGet | "http://\($address):\($ports[.port])\(.path)"'
}

[ "$(pod lead '' '.securityContext | "\(.runAsUser):\(.runAsGroup)"')" = "$user:$group" ]
create key 10.0.0.20 "$(pod gateway '' ".initContainers[0] | $as_process")"
wait "${jobs[key]}"
pods=(lead-0 shard-{a,b} gateway-{a,b})
number=20
for name in "${pods[@]}"; do
    address=10.0.0.$((++number))
    create "$name" $address "$(pod "${name%-*}" $address ".containers[0] | $as_process")"
    pod "${name%-*}" $address "$probes" >"$scratch/$name/probes"
done

# usage: passes_probes POD...
passes_probes() {
    local name url
    for name; do
        while read -r url; do eventually answers 200 image "$url"; done <"$scratch/$name/probes"
    done
}

passes_probes "${pods[@]}"
plays lead-0 3 2
swarm image lead-0 ws://10.0.0.2{4,5}:8080/ws
terminate lead-0 shard-{a,b}
# While the lead is away, a gateway must be neither killed nor sent newcomers.
eventually answers 503 image "$(tail -n 1 "$scratch/gateway-a/probes")"
answers 200 image "$(sed -n 2p "$scratch/gateway-a/probes")"
for name in shard-{a,b} lead-0; do run "$name"; done
for name in gateway-{a,b}; do
    passes_probes "${pods[@]}"
    terminate "$name"
    run "$name"
done
plays lead-0 3 2
seats_kept
echo "the chart's pods pass their probes, and were all replaced under a swarm"

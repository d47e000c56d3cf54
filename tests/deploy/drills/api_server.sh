#!/bin/bash
# Gives the chart to a real Kubernetes API server, which has no nodes and so runs nothing. Then two
# leads, as plain processes with the chart's service account, agree through a Lease there.
# shellcheck source=tests/deploy/drills/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/deploy/drills/control_plane.sh
. "$drills/control_plane.sh"

api=192.0.2.1
ip address add $api/32 dev lo
start_api_server $api

strictly() {
    kubectl create --dry-run=server --validate=strict --warnings-as-errors -f -
}

from_page docs/kubernetes.md yaml Install | tr -d '\0' >"$scratch/valley.yaml"
helm template hirsel $chart >"$scratch/plain.yaml"
quietly strictly <"$scratch/plain.yaml"
helm template a-release-whose-name-is-as-long-as-helm-lets-it-be-01 $chart -f "$drills/every_value.yaml" |
    quietly strictly
from_page docs/valleys.md yaml Kubernetes | tr -d '\0' >"$scratch/valleys.yaml"
for release in arena piano; do
    helm template $release $chart -f "$scratch/valleys.yaml" | quietly strictly
done
refuses 'must list this release' helm template dale $chart -f "$scratch/valleys.yaml"
sed 's/livenessProbe/livenesProbe/' "$scratch/plain.yaml" | refuses livenesProbe strictly
sed 's/runAsNonRoot: true/runAsNonRoot: false/' "$scratch/plain.yaml" | refuses PodSecurity strictly
echo "a strict dry run passes, and catches a misspelling and a pod that may be root"

secret() {
    kubectl get secret hirsel -o 'jsonpath={.data.secret}'
}
pods() {
    kubectl get deployments,statefulsets -o 'jsonpath={.items[*].spec.template}'
}

ln -s "$PWD/deploy" "$scratch"
quietly helm install hirsel $chart -f "$scratch/valley.yaml" --set-file lead.valleyFile=common/games/sheep/valleys/dale.ini
first_secret=$(secret) first_pods=$(pods)
((${#first_secret} > 32))
quietly bash -ec "cd '$scratch'; $(from_page docs/kubernetes.md sh Scale | tr -d '\0')"
[ "$(kubectl get deployment hirsel-shard -o 'jsonpath={.spec.replicas}')" = 6 ]
[ "$(pods)" = "$first_pods" ] || fail "scaling would restart pods"
quietly bash -ec "cd '$scratch'; $(from_page docs/kubernetes.md sh Upgrade | tr -d '\0')"
[ "$(pods)" = "${first_pods//hirsel:0.2.0/hirsel:0.3.0}" ] || fail "an upgrade changed more than the image"
[ "$(pods)" != "$first_pods" ]
[ "$(kubectl get deployment hirsel-shard -o 'jsonpath={.spec.replicas}')" = 6 ]
[ "$(secret)" = "$first_secret" ] || fail "an upgrade changed the secret"
echo "installed, scaled without changing a pod, and upgraded with the same secret"

upgrade() {
    helm upgrade hirsel $chart --reuse-values --set "$1"
}

quietly upgrade shard.maxReplicas=12
quietly kubectl scale deployment hirsel-shard --replicas 9
quietly upgrade shard.targetCpu=300m
[ "$(kubectl get deployment hirsel-shard -o 'jsonpath={.spec.replicas}')" = 9 ]
[ "$(kubectl get hpa hirsel-shard -o 'jsonpath={.spec.minReplicas} {.spec.maxReplicas}')" = '6 12' ]
echo "an upgrade leaves an autoscaler's count alone"

kubectl get statefulset hirsel-lead -o json | jq '.spec.volumeClaimTemplates[0] | .metadata.name = "data-hirsel-lead-0"' |
    quietly kubectl create -f -
refuses 'must not be the first to lead' upgrade lead.replicas=2
quietly upgrade lead.lease=true

account=/var/run/secrets/kubernetes.io/serviceaccount
mount -t tmpfs account /run
install -D "$keys/api.crt" $account/ca.crt
printf default >$account/namespace
export KUBERNETES_SERVICE_HOST=$api KUBERNETES_SERVICE_PORT=6443

# usage: new_token NAME  It holds for as long as there is a Secret of that name.
new_token() {
    quietly kubectl create secret generic "$1"
    kubectl create token hirsel-lead --bound-object-kind Secret --bound-object-name "$1" >$account/new
    mv $account/new $account/token
}

new_token first
quietly "$(dirname "$hirsel")/tests/shard/record_store_test" hirsel-lead
quietly kubectl delete lease hirsel-lead
refuses '^no' kubectl auth can-i patch lease/another --as system:serviceaccount:default:hirsel-lead
echo "the chart's service account can swap its own Lease, and no other"

# usage: start_lead NUMBER
start_lead() {
    "$hirsel" shard --lead --lease hirsel-lead --data "$scratch/data-$1" --secret-file "$keys/tokens" \
        --cluster "127.0.0.$1:7400" --admin "127.0.0.$1:7401" &>>"$log" &
}

shows() {
    "$hirsel" status --json --admin 127.0.0.1:7401,127.0.0.2:7401 | jq -e "., ($1)"
}

start_lead 1
first_lead=$!
eventually shows '.term == 1'
quietly upgrade lead.replicas=2
start_lead 2
eventually shows '.standbys | any(.in_sync)'
old_token=$(cat $account/token)
new_token second
quietly kubectl delete secret first
is_revoked() {
    ! kubectl --token "$old_token" get lease hirsel-lead
}
eventually is_revoked
kill -KILL $first_lead
eventually shows '.term == 2 and (.paused | not)'
quietly helm uninstall hirsel
echo "a standby took over on a Lease, after its first token had been revoked"

#!/bin/bash
# Gives each deployment file to its validator, then plants a mistake, which must be caught.
# Helm and docker-compose are on conda-forge, and dockerfile-utils on npm.
# shellcheck source=tests/deploy/drills/machines.sh
. "$(dirname "$0")/machines.sh"
needs systemd-analyze lintian man nginx caddy openssl helm docker-compose dockerfile-utils

build_package
boot host 10.0.0.1
quietly on host dpkg --install "$package"
cp -r deploy "$scratch"

# usage: validates FILE RIGHT WRONG COMMAND...  The command's complaint must name what is wrong.
validates() {
    quietly on host "${@:4}"
    on host cp "$1" "$scratch/unspoilt"
    on host sed -i "s/$2/$3/" "$1"
    refuses "$3" on host "${@:4}"
    on host cp "$scratch/unspoilt" "$1"
    echo "${1#"$scratch"/}: valid, and $3 is caught"
}

# usage: silent COMMAND...  For those that warn and still exit 0.
# shellcheck disable=SC2016 # expanded by the inner shell
silent=(sh -c 'said=$("$@" 2>&1 >/dev/null) && [ -z "$said" ] || { echo "$said"; exit 1; }' sh)

units=(hirsel.target hirsel-lead.service hirsel-shard@7410.service hirsel-gateway@8080.service
    hirsel-lobby.service hirsel-valley@arena.service)
verify=("${silent[@]}" systemd-analyze verify --recursive-errors=no "${units[@]}")
validates /lib/systemd/system/hirsel-shard@.service WatchdogSec WatchdgoSec "${verify[@]}"
validates /lib/systemd/system/hirsel-gateway@.service.d/20-sandbox.conf ProtectHome ProtcetHome "${verify[@]}"
for unit in "${units[@]:1}"; do
    on host systemd-analyze security --offline=true --threshold=15 "$unit" | tail -n 1
done

printf '[Service]\nExecStart=/bin/true\n' | put host /etc/systemd/system/hirsel-backup.service
on host env SYSTEMD_LOG_LEVEL=debug systemd-analyze verify hirsel-backup.service &>"$scratch/own_unit"
grep -q 'Unit hirsel-backup.service' "$scratch/own_unit"
! grep 'DropIn Path' "$scratch/own_unit" || fail "a unit of the host's own was given Hirsel's settings"

validates /etc/hirsel/hirsel.ini house-dogs house-dgos hirsel up --config /etc/hirsel/hirsel.ini --check-config
validates /etc/hirsel/valleys.ini 'valley piano' 'valley pinao' hirsel up --config /etc/hirsel/valleys.ini --check-config

deploy/package/man.sh "$hirsel" >"$scratch/hirsel.1"
validates "$scratch/hirsel.1" SH SHH "${silent[@]}" man --warnings=w -l "$scratch/hirsel.1"

lintian=(lintian --allow-root --pedantic --fail-on 'error,warning')
"${lintian[@]}" "$package"
dpkg-deb --raw-extract "$package" "$scratch/unpacked"
sed -i 's/^Section/Sectoin/' "$scratch/unpacked/DEBIAN/control"
quietly dpkg-deb -Znone --build "$scratch/unpacked" "$scratch/spoilt.deb"
refuses Sectoin "${lintian[@]}" "$scratch/spoilt.deb"
echo "the package: valid, and Sectoin is caught"

local_certificate host
for file in /usr/share/hirsel/{,valleys.}nginx.conf; do
    validates "$file" proxy_buffering proxy_bufering "${silent[@]}" nginx -q -t -c "$file"
done

offline_caddy host
for file in deploy/proxy/{,valleys.}Caddyfile; do
    caddy fmt "$file" | diff "$file" -
    put host /etc/caddy/Caddyfile <"$file"
    validates /etc/caddy/Caddyfile reverse_proxy reverse_porxy \
        env XDG_DATA_HOME="$scratch" caddy validate --adapter caddyfile --config /etc/caddy/offline
done

container=$scratch/deploy/container
for file in "$container"/{compose,valleys}.yaml; do
    validates "$file" read_only raed_only "${silent[@]}" docker-compose -f "$file" config
done
validates "$container/Dockerfile" WORKDIR WROKDIR dockerfile-utils lint "$container/Dockerfile"

chart=$scratch/deploy/helm/hirsel
validates "$chart/values.yaml" tlsSecret tlsSecert helm lint --strict "$chart"
# Linting names its release test-release, and the first in the list has the lobby.
validates "$chart/templates/lobby.yaml" hirsel.metadata hirsel.metdaata \
    helm lint --strict "$chart" --set 'valleys={test-release,pasture}'

#!/bin/bash
# Follows docs/valleys.md. From another machine, a crowd and then Chromium come through each proxy,
# at the root and under a path, and one valley is killed under the crowd.
# shellcheck source=tests/deploy/drills/machines.sh
. "$(dirname "$0")/machines.sh"
needs caddy nginx certbot openssl node chromium

page=docs/valleys.md
site=https://valley.example.org
boot server 10.0.0.1
boot guest 10.0.0.2
echo '10.0.0.1 valley.example.org' | put guest /etc/hosts
offline_caddy server

# The hosting drill follows the same steps to install and to get a certificate.
build_package
quietly on server dpkg --install "$package"
local_certificate server
printf '#!/bin/sh\n' | on server install -m 755 /dev/stdin /usr/local/bin/certbot

on server sed -i 's/^#max-players.*/max-players = 120/' /etc/hirsel/valleys.ini
follow $page Start server

# A seat is kept for the last visitor until its place in line lapses.
all_are_up_and_empty() {
    on guest curl --silent --insecure "$1valleys" |
        jq -e '.valleys | map(.up and .players + .waiting == 0) == [true, true, true]'
}

# usage: try_out PROXY PATH
try_out() {
    local url=$site$2
    eventually all_are_up_and_empty "$url"
    answers 200 guest --location "${url%/}"
    answers 200 guest --location "${url}pasture"
    answers 403 guest "${url}metrics"
    answers 403 guest "${url}pasture/metrics"
    echo -n "$1 at $2: "
    on guest env CHROMIUM="$(command -v chromium)" NODE_PATH=gateway/web/node_modules \
        node "$drills/lobby_crowd.mjs" "$url" "$(cat "$scratch/server/run/units/hirsel-valley@pasture.pid")"
    # The killed valley would keep its seats for a while.
    on server rm -r /var/lib/hirsel/pasture
    on server systemctl start hirsel-valley@pasture
    on server systemctl restart hirsel-lobby # which may still expect the last visitor
}

follow $page Caddy server
try_out Caddy /
# shellcheck disable=SC2016 # Caddy's own placeholder
on server sed -i 's|{$PREFIX}|/games|' /etc/caddy/Caddyfile
on server systemctl restart caddy
try_out Caddy /games/
on server systemctl stop caddy

follow $page nginx server
try_out nginx /
on server sed -i '/proxy_pass/s|location /|location /games/|' /etc/nginx/nginx.conf
on server systemctl restart nginx
try_out nginx /games/

#!/bin/bash
# Follows docs/hosting.md word for word. From another machine, Chromium then plays through each
# proxy, at the root and under a path.
# shellcheck source=tests/deploy/drills/machines.sh
. "$(dirname "$0")/machines.sh"
needs caddy nginx openssl node chromium

page=docs/hosting.md
site=https://valley.example.org
boot server 10.0.0.1
for guest in 2 3; do
    boot guest$guest 10.0.0.$guest
    echo '10.0.0.1 valley.example.org' | put guest$guest /etc/hosts
done
offline_caddy server
local_certificate server

follow $page Install server
follow $page Start server

handshake=(--http1.1 -H 'Connection: Upgrade' -H 'Upgrade: websocket' -H 'Sec-WebSocket-Version: 13'
    -H 'Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==' -H 'Sec-WebSocket-Protocol: hirsel.v1')

# usage: gateways_with SETTING
gateways_with() {
    { cat deploy/settings/hirsel.ini && echo "$1"; } | put server /etc/hirsel/hirsel.ini
    on server systemctl restart hirsel-gateway@808{0,1}
    plays server 2 2
}

# The gateways must count a guest's own address: not the proxy's, nor one that the guest claims.
tells_guests_apart() {
    local claim
    gateways_with 'max-per-address = 1'
    eventually answers 200 guest2 "$1"
    : >"$scratch/claims"
    for claim in 1 2 3; do
        answer guest2 "${handshake[@]}" --max-time 60 -H "X-Forwarded-For: 192.0.2.$claim" "$1ws" \
            >>"$scratch/claims" &
    done
    eventually grep -q 429 "$scratch/claims"
    answers 101 guest3 "${handshake[@]}" --max-time 3 "$1ws"
}

# A gateway that has lost its lead must cost newcomers nothing.
passes_over_the_cut_off() {
    local gateway
    gateways_with ''
    on server systemctl stop hirsel-gateway@8080
    on server sh -c 'echo $$ >/run/astray.pid && exec hirsel gateway --join 127.0.0.1:7499 \
        --listen 127.0.0.1:8080 --data /var/lib/hirsel' &>>"$log" &
    gateway=$!
    eventually answers 503 server "${handshake[@]}" --max-time 1 http://127.0.0.1:8080/ws
    eventually answers 200 guest2 "$1"
    quietly on guest2 "$hirsel" loadtest "${1/https/wss}ws" --insecure --bots 6 --ramp 1s --duration 2s \
        --threshold joined==6 --threshold refused==0
    kill "$(cat "$scratch/server/run/astray.pid")"
    wait $gateway
    on server systemctl start hirsel-gateway@8080
}

serves_the_page_without_a_lead() {
    on server systemctl stop hirsel-lead
    eventually answers 503 server "${handshake[@]}" --max-time 1 http://127.0.0.1:8081/ws
    answers 200 guest2 "$1"
    on server systemctl start hirsel-lead
}

# usage: try_out PROXY PATH
try_out() {
    local url=$site$2
    gateways_with ''
    eventually answers 200 guest2 "$url"
    answers 200 guest2 --location "${url%/}"
    answers 200 guest2 --location "${url/https/http}"
    answers 404 guest2 "${url}metrics"
    answers 403 guest2 "${handshake[@]}" -H 'Origin: https://elsewhere.example' "${url}ws"
    on guest2 env CHROMIUM="$(command -v chromium)" NODE_PATH=gateway/web/node_modules \
        node "$drills/keep_dog.mjs" "$url" nsenter --target "${holders[server]}" --net "$hirsel" status --json
    passes_over_the_cut_off "$url"
    serves_the_page_without_a_lead "$url"
    tells_guests_apart "$url"
    echo "$1 at $2: Chromium played, and kept its dog when its gateway was killed"
}

follow $page Caddy server
try_out Caddy /
# shellcheck disable=SC2016 # Caddy's own placeholder
on server sed -i 's|{$PREFIX}|/valley|' /etc/caddy/Caddyfile
on server systemctl restart caddy
try_out Caddy /valley/
on server systemctl stop caddy

follow $page nginx server
try_out nginx /valley/
put server /etc/nginx/nginx.conf <deploy/proxy/nginx.conf
on server systemctl restart nginx
try_out nginx /

# In this folder, `docker compose up --build` serves a valley at http://localhost/.
# To make it public, put SITE=valley.example.org and BIND=0.0.0.0 in a file named .env.
# Docker Desktop gives all players one address; docs/hosting.md says what to do about that.
name: hirsel

x-hirsel: &hirsel
  image: hirsel
  pull_policy: never
  environment:
    HIRSEL_CONFIG: /etc/hirsel/hirsel.ini
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 65536
  restart: unless-stopped
  # A process gives up on its own drain after 30 s.
  stop_grace_period: 35s

x-settings: &settings ../settings/hirsel.ini:/etc/hirsel/hirsel.ini:ro

x-joiner: &joiner
  <<: *hirsel
  # This also stops them before the lead.
  depends_on:
    lead:
      condition: service_healthy

x-gateway: &gateway
  <<: *hirsel
  # Gateways face the internet, so they see neither the secret nor the scores.
  volumes: [*settings, "gateway-key:/var/lib/hirsel:ro"]
  depends_on:
    gateway-key:
      condition: service_completed_successfully
    lead:
      condition: service_healthy
  # Its port is not published, so whatever reaches it from a private address is the proxy.
  command:
    - gateway
    - --join=lead:7400
    - --gateway-key-file=gateway.key
    - --listen=0.0.0.0:8080
    - --monitor=0.0.0.0:7402
    - --trusted-proxy=10.0.0.0/8
    - --trusted-proxy=172.16.0.0/12
    - --trusted-proxy=192.168.0.0/16

services:
  lead:
    <<: *hirsel
    build:
      context: ../..
      dockerfile: deploy/container/Dockerfile
    pull_policy: build
    command: [shard, --lead, "--cluster=0.0.0.0:7400", "--monitor=0.0.0.0:7402"]
    volumes: [*settings, "data:/var/lib/hirsel", "backups:/var/backups/hirsel"]
    healthcheck:
      test: [CMD, hirsel, status]
      interval: 5s
      start_period: 60s

  shard:
    <<: *joiner
    command: [shard, "--join=lead:7400", "--cluster=0.0.0.0:7400", "--monitor=0.0.0.0:7402"]
    # It reads only the secret there, which the lead makes.
    volumes: [*settings, "data:/var/lib/hirsel:ro"]
    deploy:
      replicas: 1

  gateway-key:
    <<: *joiner
    command: [gateway-key, gateway.key, --data=/mnt]
    volumes: [*settings, "data:/mnt:ro", "gateway-key:/var/lib/hirsel"]
    restart: "no"

  gateway-1: *gateway
  gateway-2: *gateway

  proxy:
    image: caddy:2
    environment:
      SITE: ${SITE:-:80}
      PREFIX: ${VALLEY_PATH:-}
      GATEWAYS: gateway-1:8080 gateway-2:8080
    ports:
      - ${BIND:-127.0.0.1}:80:80
      - ${BIND:-127.0.0.1}:443:443
    volumes:
      - ../proxy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    ulimits:
      nofile: 65536
    restart: unless-stopped
    depends_on: [gateway-1, gateway-2]

volumes:
  data:
  backups:
  gateway-key:
  certificates:

# In this folder, `docker compose -f valleys.yaml up --build` serves a lobby at http://localhost/,
# with the valleys of ../settings/valleys.ini. The file .env is read as for compose.yaml.
name: hirsel-valleys

services:
  valleys:
    image: hirsel
    build:
      context: ../..
      dockerfile: deploy/container/Dockerfile
    pull_policy: build
    # Its ports are not published, so whatever reaches them from a private address is the proxy.
    command:
      - up
      - --listen=0.0.0.0:8080
      - --trusted-proxy=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    environment:
      HIRSEL_CONFIG: /etc/hirsel/valleys.ini
    volumes:
      - ../settings/valleys.ini:/etc/hirsel/valleys.ini:ro
      - data:/var/lib/hirsel
      - backups:/var/backups/hirsel
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536
    restart: unless-stopped
    stop_grace_period: 65s

  proxy:
    image: caddy:2
    environment:
      SITE: ${SITE:-:80}
      PREFIX: ${VALLEY_PATH:-}
      UPSTREAM: valleys
    ports:
      - ${BIND:-127.0.0.1}:80:80
      - ${BIND:-127.0.0.1}:443:443
    volumes:
      - ../proxy/valleys.Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    ulimits:
      nofile: 65536
    restart: unless-stopped
    depends_on: [valleys]

volumes:
  data:
  backups:
  certificates:

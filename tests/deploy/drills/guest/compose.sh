#!/bin/bash
# Does what the Compose section of docs/hosting.md says, with images that were built beforehand.
# shellcheck source=tests/deploy/drills/guest/common.sh
. "$(dirname "$0")/common.sh"

hirsel() {
    docker exec hirsel-lead-1 hirsel "$@"
}

up() {
    quietly docker compose up --detach --no-build "$@"
}

for image in hirsel caddy; do
    quietly docker load --input $image.tar
done
quietly docker run --detach --name alone --publish 127.0.0.1:8080:8080 hirsel
eventually curl --fail --silent --output /dev/null http://127.0.0.1:8080/readyz
quietly docker stop alone
[ "$(docker wait alone)" = 0 ]
echo "$(docker --version) runs the image's own command"

cd deploy/container
up
plays 2 2
eventually curl --fail --silent --output /dev/null http://localhost/
docker run --name swarm --network host hirsel loadtest ws://localhost/ws --json --bots 4 --ramp 1s \
    --duration 1h >"$scratch/swarm.json" 2>"$scratch/swarm.log" &
swarm=$!
eventually grep -q measuring "$scratch/swarm.log"
plays 2 2 4
up --scale shard=3
plays 4 2 4
for container in lead-1 shard-1 gateway-1-1 gateway-2-1; do
    pid=$(docker inspect --format '{{.State.Pid}}' hirsel-$container)
    kill -KILL "$pid"
    eventually eval "docker inspect hirsel-$container | jq -e '.[0] | .RestartCount > 0 and .State.Running'"
    plays 4 2 4
done
quietly docker kill --signal INT swarm
wait $swarm || true # its timings are invalid here
all_resumed "$scratch/swarm.json" 4
echo "Compose serves a valley, adds shards, and restarts killed containers"

tick=$(hirsel status --json | jq .tick)
quietly docker compose stop
quietly jq -e 'all(.State.ExitCode == 0)' < <(docker compose ps --all --quiet | xargs docker inspect)
quietly docker compose down
echo VALLEY_PATH=/valley >.env
up
plays 2 2
quietly shows ".tick > $tick"
eventually curl --fail --silent --output /dev/null http://localhost/valley/
echo "every container stops cleanly, and the valley goes on from its volume, under a path"

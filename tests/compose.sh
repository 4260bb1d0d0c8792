#!/usr/bin/env bash
# Brings up deploy/docker-compose.yml, and checks that a job gives the model of `redian mine` although
# one container is killed, one is cut off and the coordinator restarts. Then scales the cluster in the
# middle of a job.
#
#   tests/compose.sh [BINARY]     by default, the binary that `cargo test --workspace` builds
#
# Needs Linux, Docker with Compose, and Python. No image is pulled.
set -euo pipefail

# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

project=redian-test-$$
free_address() {
    python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print("%s:%d" % s.getsockname())'
}
REDIAN_TOKEN=$(python3 -c 'import secrets; print(secrets.token_hex())')
REDIAN_PUBLISH=$(free_address)
REDIAN_PUBLISH_METRICS=$(free_address)
export REDIAN_TOKEN REDIAN_PUBLISH REDIAN_PUBLISH_METRICS
export REDIAN_COORDINATOR=$REDIAN_PUBLISH REDIAN_IMAGE=$project REDIAN_WORKER_THREADS=1 REDIAN_LOG=info
export COMPOSE_HTTP_TIMEOUT=300

compose_command=(docker compose)
docker compose version &>/dev/null || compose_command=(docker-compose)
compose() { "${compose_command[@]}" --project-name "$project" --file "$root/deploy/docker-compose.yml" "$@"; }
tear_down() {
    compose logs --no-color --timestamps &>containers.log
    compose down --volumes --timeout 1 &>/dev/null
    docker image rm "$project" "$project-source" "$project-base" &>/dev/null
}

metrics() {
    exec 3<>"/dev/tcp/${REDIAN_PUBLISH_METRICS/://}" && printf 'GET /metrics HTTP/1.0\r\n\r\n' >&3 && cat <&3
}
metric() { (metrics) | awk -v name="$1" 'index($1, name) == 1 { sum += $2 } END { print sum + 0 }'; }
reached() { (($(metric "$1") >= $2)); }
# A worker's name starts with its host's, which is the start of its container's id.
sampled() { reached "redian_sampled_tokens_total{worker=\"${1:0:12}" 1; }
healthy() { [[ $(docker inspect --format '{{.State.Health.Status}}' "$@" | sort -u) == healthy ]]; }
ended() { ! kill -0 "$1" 2>/dev/null; }
restarted() { (($(docker inspect --format '{{.RestartCount}}' "$1") > 0)); }

step "Building the image, on a base made of this machine's own shell and libraries"
mkdir base context
tools=(/bin/sh /usr/bin/install)
{ printf '%s\n' "${tools[@]}" /etc/ssl/certs/ca-certificates.crt; ldd "${tools[@]}" "$binary" | grep -o '/[^ ]* (' | tr -d ' ('; } |
    sort -u | xargs cp --dereference --parents --target-directory base
tar -C base -c . | docker import --change 'ENV PATH=/usr/local/bin:/usr/bin:/bin' - "$project-base" >/dev/null
strip -o context/redian "$binary"
docker build --file "$root/deploy/Dockerfile" --target prebuilt --tag "$project" \
    --build-arg RUNTIME_IMAGE="$project-base" --build-arg RUST_IMAGE="$project-base" context &>build.log

# Without BuildKit, the default target passes through this stage too, with the source as its context.
docker build --file "$root/deploy/Dockerfile" --target prebuilt --tag "$project-source" \
    --build-arg RUNTIME_IMAGE="$project-base" --build-arg RUST_IMAGE="$project-base" "$root" &>build.log

step "Starting the cluster"
REDIAN_TOKEN='' compose config &>/dev/null && fail "the compose file does not insist on a token"
compose up --detach --no-build &>up.log
coordinator=$(compose ps -q coordinator)
mapfile -t workers < <(compose ps -q worker)
((${#workers[@]} == 4)) || fail "there are ${#workers[@]} workers"
wait_until healthy "$coordinator" "${workers[@]}"
docker exec "$coordinator" sh -c 'while read -r line; do echo $line; done </proc/1/status' >status.txt
grep -q '^Uid: [1-9]' status.txt || fail "the coordinator runs as root"
REDIAN_TOKEN=wrong redian jobs list 2>refused.log && fail "a wrong token was admitted"
grep -q "token is wrong" refused.log

step "Submitting a job"
job=("$root/examples/papers.jsonl" --topics 8 --sweeps 1500 --shard-size 10)
redian mine "${job[@]}" --out local &>mine.log
"$binary" submit "${job[@]}" --out remote &>submit.log &
submit=$!
wait_until reached redian_sweeps_total 100
for worker in "${workers[@]}"; do wait_until sampled "$worker"; done

step "Killing one worker"
docker kill "${workers[0]}" >/dev/null
wait_until reached redian_rollbacks_total 1
wait_until reached redian_sweeps_total $(($(metric redian_sweeps_total) + 10))

step "Cutting another off the network"
rollbacks=$(metric redian_rollbacks_total)
docker network disconnect "${project}_workers" "${workers[1]}"
wait_until reached redian_rollbacks_total $((rollbacks + 1))

step "Ending the coordinator's process, which Docker must start again"
docker exec "$coordinator" sh -c 'kill 1'
wait_until restarted "$coordinator"
wait_until grep -q "Lost the coordinator" submit.log
wait_until ended "$submit"
wait "$submit"
reached redian_sweeps_total 1 || fail "the job ended before the coordinator did"
diff --recursive --exclude run.json local remote || fail "the cluster's result is not that of mine"

step "Scaling up in the middle of a job, and mending the network"
endless=$(redian submit "$root/examples/papers.jsonl" --sweeps 100000 --shard-size 10 --detach 2>endless.log)
wait_until reached redian_sweeps_total $(($(metric redian_sweeps_total) + 10))
docker network connect "${project}_workers" "${workers[1]}"
compose up --detach --no-build --scale worker=5 &>up.log
mapfile -t workers < <(compose ps -q worker)
((${#workers[@]} == 5)) || fail "there are ${#workers[@]} workers"
wait_until reached redian_workers 5
newcomer=$(docker ps --quiet --latest --filter "label=com.docker.compose.project=$project")
wait_until sampled "$newcomer"
[[ $(redian jobs cancel "$endless") == *cancelled ]] || fail "the job ended before the cluster had grown"

step "Passed"

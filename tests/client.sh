#!/usr/bin/env bash
# Checks that examples/client.py, on code generated from the .proto file alone, gets the ranking
# of `redian mine` from a cluster.
#
#   tests/client.sh [BINARY]     by default, the binary that `cargo test --workspace` has built
#
# Needs Python with venv and pip, and installs grpcio and grpcio-tools in a scratch folder.
set -euo pipefail
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"
export REDIAN_TOKEN=token-of-the-test PYTHONUTF8=1

step "Generating the client's code"
python3 -m venv venv
venv/bin/pip install --quiet grpcio grpcio-tools &>pip.log
venv/bin/python -m grpc_tools.protoc -I "$root/proto/redian/v1" jobs.proto \
    --python_out . --grpc_python_out .
cp "$root/examples/client.py" "$root/examples/papers.jsonl" .

step "Starting a coordinator and a worker"
"$binary" coordinator --state state --listen 127.0.0.1:0 &>coordinator.log &
wait_until grep -qs "^listening on" coordinator.log
address=$(sed -n 's|^listening on http://||p' coordinator.log)
"$binary" worker --threads 1 --coordinator "$address" &>worker.log &
client() { venv/bin/python client.py --coordinator "$address" "$@"; }

step "Fetching a ranking"
redian records papers.jsonl >records.jsonl 2>records.log
redian mine papers.jsonl --topics 8 --sweeps 40 --out local &>mine.log
python3 - >expected.txt <<'END'
import csv
for row in csv.DictReader(open("local/hotspots.csv", encoding="utf-8-sig")):
    print(row["rank"], row["topic"], row["words"], sep="\t")
END
client records.jsonl --topics 8 --sweeps 40 >ranking.txt 2>client.log
diff expected.txt ranking.txt || fail "the client's ranking is not that of mine"

step "Making mistakes"
refused() {
    ! client "${@:2}" 2>refused.log && grep -q "^error: .*$1" refused.log || fail "no error said: $1"
}
REDIAN_TOKEN=wrong refused UNAUTHENTICATED papers.jsonl
refused INVALID_ARGUMENT papers.jsonl --topics 0
refused "failed: .*900" papers.jsonl --topics 900
refused missing.jsonl missing.jsonl
printf '{"title": "Whole"}\n{"title": \n' >broken.jsonl
refused broken.jsonl:2 broken.jsonl
printf '{"title": "\xc8\xc8\xb5\xe3"}\n' >gbk.jsonl
refused gbk.jsonl:1 gbk.jsonl

step "Passed"

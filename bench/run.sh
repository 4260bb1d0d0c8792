#!/usr/bin/env bash
# Installs the peers under target/bench, builds redian, and runs the benchmark: see docs/performance.md.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/target/bench

[ -d "$tools/venv" ] || python3 -m venv "$tools/venv"
"$tools/venv/bin/pip" install --quiet --requirement "$root/bench/requirements.txt"
[[ " $* " != *" --spark "* ]] || "$tools/venv/bin/pip" install --quiet pyspark==4.3.0 pandas pyarrow

if [ ! -d "$tools/mallet" ]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "MALLET comes from conda-forge: install micromamba, mamba or conda first." >&2
        exit 1
    }
    "$conda" create --yes --quiet --prefix "$tools/mallet" --channel conda-forge mallet=2.0.8
fi

cargo build --release --locked --manifest-path "$root/Cargo.toml"
PYTHONPATH=$root/bench exec "$tools/venv/bin/python" -m speed \
    --redian "$root/target/release/redian" --mallet "$tools/mallet" --out "$tools/results" "$@"

#!/usr/bin/env bash
# Fuzzes each parser, starting from the tests' fixtures. Needs Linux, stable Rust and a C++ compiler.
#
#   fuzz/run.sh [SECONDS [TARGET...]]     by default, every target for 600 seconds
#
# An input that panics, takes over 10 s or 2 GB is saved in fuzz/target, and the script fails.
set -euo pipefail
cd "$(dirname "$0")"
host=$(rustc --print host-tuple)
cp ../Cargo.lock .
RUSTFLAGS="-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table" \
    cargo build --release --target "$host" --target-dir target

exports=../common/records/tests/fixtures
seed() {
    case $1 in
    tagged)
        cp $exports/*.{txt,ris,nbib,net} "$2"
        printf '%s\n' ____________________________________________________________ '' 'Reefs' '' \
            'Abstract: Corals bleach.' '' 'Title: Reefs' '' 'Publication year: 2020' '' \
            'ProQuest document ID: 1' >"$2/proquest"
        printf '%s\n' 'RECORD 1' TITLE '  Reefs' 'AUTHOR NAMES' '  Doe J.' ABSTRACT '  Corals bleach.' >"$2/embase"
        ;;
    bibtex) cp $exports/*.bib "$2" ;;
    delimited)
        cp $exports/*.csv $exports/wos-tab.txt "$2"
        printf '%s\n' '"TITLE","Reefs"' '"AUTHOR NAMES","Doe J."' '"ABSTRACT","Corals bleach."' >"$2/embase"
        ;;
    markup) cp $exports/*.{xml,es5} $exports/cnki-custom.xls "$2" ;;
    json) cp $exports/*.json* "$2" ;;
    containers) cp $exports/*.{parquet,xlsx} $exports/excel-2003.xls "$2" ;;
    text) cp $exports/*.jsonl "$2" ;;
    weights)
        cp ../tests/fixtures/encoders/electra/pytorch_model.bin "$2"
        printf '%s\n' '2 2' 'coral 1 0' 'solar_cell 0 1' >"$2/vectors"
        ;;
    esac
}

targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(basename -s .rs src/bin/*.rs)
for name in "${targets[@]}"; do
    mkdir -p "target/inputs/$name"
    seed "$name" "target/inputs/$name"
    "target/$host/release/$name" "target/inputs/$name" -max_total_time="${1:-600}" -timeout=10 \
        -rss_limit_mb=2048 -max_len=16384 -artifact_prefix="target/$name-"
done

#!/usr/bin/env bash
# Runs the commands of both tutorials on the example papers. Installs fonts by apt if there is no Chinese one.
#
#   tests/tutorial.sh [BINARY]     by default, the binary that `cargo test --workspace` has built
set -euo pipefail
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

if [[ -z $(fc-list :lang=zh 2>/dev/null) ]]; then
    apt_install fontconfig fonts-liberation fonts-noto-cjk || fail "cannot install the fonts"
fi

for page in tutorial tutorial.zh; do
    step "$page.md"
    mkdir -p "$scratch/$page/downloads"
    cd "$scratch/$page"
    cp "$root/examples/papers.jsonl" downloads
    # shellcheck disable=SC1090,SC2016
    source <(sed -n '/^```sh$/,/^```$/{/^```/!p}' "$root/docs/$page.md") &>"$scratch/$page.log"
    for file in run/report.docx run/figures/{captions.txt,hotspots.png,hotspots.pdf} sample.csv; do
        [[ -s $file ]] || fail "$page.md gives no $file"
    done
    [[ $(redian edit run list | wc -l) == 2 ]] || fail "$page.md leaves other edits than two"
done
step "Passed"

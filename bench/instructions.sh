#!/usr/bin/env bash
# Counts the Arm instructions that a sweep takes for each token, with NEON and with the portable
# kernel. qemu cannot time them. The count is that of a third sweep, on one thread.
set -euo pipefail
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../tests/common.sh" "$BASH"
# shellcheck source=tests/toolchains.sh
source "$root/tests/toolchains.sh"
use_arm
cross_cargo build --quiet --locked --target $ARM --release --package redian-lda --example sweeps

# Prints the tokens and the instructions. qemu logs each block's instructions once, and then each time that it runs.
count() {
    RAYON_NUM_THREADS=1 REDIAN_SIMD=$1 qemu-aarch64 -d in_asm,exec,nochain "$cross/$ARM/release/examples/sweeps" "$2" "$3" 2>&1 >tokens |
        awk '/^IN:/ { start = "" }
             /^0x/ { if (start == "") { start = $1; gsub(/^0x0*|:$/, "", start); size[start] = 0 } size[start]++ }
             /^Trace/ { split($4, fields, "/"); sub(/^0*/, "", fields[2]); total += size[fields[2]] }
             END { printf "%.0f\n", total }' >instructions
    echo "$(<tokens) $(<instructions)"
}

for topics in 20 100 1000; do
    for kernel in scalar neon; do
        read -r tokens before <<<"$(count $kernel $topics 2)"
        read -r more after <<<"$(count $kernel $topics 3)"
        echo "K=$topics $kernel: $(((after - before) / (more - tokens))) instructions a token"
    done
done

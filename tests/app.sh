#!/usr/bin/env bash
# Does the whole job in `redian open`, in Chromium, and compares its files with the commands'.
#
#   tests/app.sh [BINARY]     by default, the binary that `cargo test --workspace` has built
#
# FIREFOX may name a Firefox to use instead.
set -euo pipefail
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"
# Later releases of Playwright send commands that a stock Firefox lacks.
playwright=${FIREFOX:+1.58.0}
# shellcheck source=tests/chromium.sh
source "$root/tests/chromium.sh"

"$python" "$root/tests/app.py" "$binary" "${FIREFOX:-$chromium}"
step "Passed"

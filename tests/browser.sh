#!/usr/bin/env bash
# Opens reports in Chromium with the network off, and uses every control.
#
#   tests/browser.sh [BINARY]     by default, the binary that `cargo test --workspace` has built
set -euo pipefail
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/chromium.sh
source "$root/tests/chromium.sh"

"$python" "$root/tests/browser.py" "$binary" "$chromium"
step "Passed"

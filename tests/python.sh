#!/usr/bin/env bash
# Builds the Python package as a wheel, installs it with scikit-learn, pyLDAvis and Spark, and runs
# tests/python. Spark runs with two executor processes, on loopback.
#
#   tests/python.sh [BINARY [PYTEST ARGUMENT...]]     by default, the binary that `cargo test --workspace` has built
#
# Needs Python 3.11 or later with venv and pip, and installs a Java runtime by apt if there is none.
set -euo pipefail
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"
tools=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}/test-python")

step "Installing Spark and the other packages"
if ! command -v java >/dev/null && [[ -z ${JAVA_HOME:-} ]]; then
    apt_install default-jre-headless || fail "cannot install Java; install version 17 or later, or name it in JAVA_HOME"
fi
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --requirement "$root/tests/python/requirements.txt" &>pip.log

step "Building the wheel"
# In the profile of the other tests, so that most dependencies are compiled already.
(cd "$root" && "$tools/bin/maturin" build --profile dev --strip --compression-level 1 \
    --interpreter "$tools/bin/python" --out "$scratch/wheel") &>maturin.log
"$tools/bin/pip" install --quiet --force-reinstall --no-deps wheel/*.whl &>>pip.log

step "Testing"
"$tools/bin/python" -m mypy.stubtest redian._native --mypy-config-file "$root/mypy.ini"
# Without the first variable, scikit-learn skips one of its checks.
SCIPY_ARRAY_API=1 REDIAN_BINARY=$binary "$tools/bin/pytest" "$root/tests/python" --quiet -p no:cacheprovider \
    --basetemp "$scratch/tests" "${@:2}"

step "Passed"

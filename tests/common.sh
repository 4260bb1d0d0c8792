# Sourced by the test scripts, whose first argument may name the binary to test.
# Sets $root and $binary, and moves to a scratch folder. If the script fails, the ends of the
# folder's *.log files are shown. A script may define `tear_down` to undo what it has set up.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
binary=$(realpath -m "${1:-${CARGO_TARGET_DIR:-$root/target}/debug/redian}")

redian() { "$binary" "$@"; }
step() { echo "[${SECONDS}s] $*"; }
fail() { echo "FAILED: $*" >&2; exit 1; }
tear_down() { :; }

apt_install() {
    local root=()
    ((EUID == 0)) || root=(sudo)
    {
        "${root[@]}" apt-get update &&
            "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"
    } &>"$scratch/apt.log"
}

wait_until() {
    local deadline=$((SECONDS + 180))
    until "$@"; do
        ((SECONDS < deadline)) || fail "waited in vain for: $*"
        sleep 0.05
    done
}

clean_up() {
    local status=$?
    set +e
    jobs -pr | xargs -r kill
    tear_down
    wait
    ((status == 0)) || tail -n 40 "$scratch"/*.log
    rm -rf "$scratch"
    exit "$status"
}

[[ -x $binary ]] || fail "there is no $binary; run \`cargo test --workspace\` or \`cargo build\` first"
scratch=$(mktemp -d)
cd "$scratch" || exit
trap clean_up EXIT

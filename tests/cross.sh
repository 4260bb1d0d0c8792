#!/usr/bin/env bash
# Builds redian for other platforms on x86-64 Linux, and runs what can be run here. It takes about half an hour.
#
#   tests/cross.sh [PART...]     of: workflow archive arm windows mac; by default, all
#
# The results are compared with those of target/release/redian, which the first step builds. With
# REDIAN_DATA, they are compared on its papers/csl_cs.jsonl too. `archive` needs Docker.
# WINDOWS_TESTS may name other end-to-end tests to run in Wine; if it is empty, all run.
set -euo pipefail
parts=${*:-workflow archive arm windows mac}
cd "$(dirname "$0")/.."
[[ -z ${REDIAN_DATA:-} ]] || REDIAN_DATA=$(realpath "$REDIAN_DATA")
[[ -n ${REDIAN_BINARY:-} ]] || cargo build --release --locked
# shellcheck source=tests/common.sh
source tests/common.sh "${REDIAN_BINARY:-${CARGO_TARGET_DIR:-target}/release/redian}"
# shellcheck source=tests/toolchains.sh
source "$root/tests/toolchains.sh"

corpora=(papers.jsonl)
cp "$root/examples/papers.jsonl" .
if [[ -n ${REDIAN_DATA:-} ]]; then
    cp "$REDIAN_DATA/papers/csl_cs.jsonl" .
    corpora+=(csl_cs.jsonl)
else
    echo "skipped: the comparison on real papers needs REDIAN_DATA"
fi

assert_same() { diff --recursive --brief --exclude run.json "$1" "$2" || fail "$2 differs from $1"; }

# mines_alike NAME COMMAND...: mines each corpus into NAME/CORPUS.
mines_alike() {
    for corpus in "${corpora[@]}"; do
        [[ -d here/$corpus ]] || redian mine "$corpus" --out "here/$corpus" &>here.log
        "${@:2}" mine "$corpus" --out "$1/$corpus" &>"$1.log"
        assert_same "here/$corpus" "$1/$corpus"
        step "$1 gives the same bytes on $corpus"
    done
}

workflow() { "$tools/bin/actionlint" "$root"/.github/workflows/*.yml; }

archive() {
    local packed name
    packed=$("$root/deploy/pack.sh")
    name=$(basename "$packed" .tar.gz)
    # The image holds the archive, and nothing else.
    image=$(docker import "$root/$packed")
    mines_alike container docker run --rm --network none --user "$(id -u)" --volume "$PWD:/data" --workdir /data "$image" "/$name/redian"
}

arm() {
    use_arm
    # Whole fits of planted corpora take minutes in the emulator, and test no more of the kernels.
    cross_cargo test --locked --target $ARM --package redian-lda -- --skip planted --skip sampled
    cross_cargo build --locked --target $ARM
    for kernel in neon scalar; do
        mines_alike "arm-$kernel" env REDIAN_SIMD=$kernel qemu-aarch64 "$cross/$ARM/debug/redian"
    done
}

windows() {
    local target=x86_64-pc-windows-gnu packed exe address id
    need x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64
    need wine wine wine64
    export WINEPREFIX=$cross/wine WINEDEBUG=-all LC_ALL=C.UTF-8 CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
    wine wineboot --init &>wine.log
    # Rust's standard library needs this function, which Wine has only from 8.15 on.
    x86_64-w64-mingw32-gcc -shared -x c - -ladvapi32 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" <<'C'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long length) { return SystemFunction036(bytes, length); }
C
    # conda-forge has no standard library for this target, so it is compiled from source.
    RUSTC_BOOTSTRAP=1 cross_cargo test -Zbuild-std --locked --target $target --test end_to_end -- ${WINDOWS_TESTS-platforms run_folder}
    packed=$("$root/deploy/pack.sh" $target "$cross/$target/debug/redian.exe")
    python3 -m zipfile --extract "$root/$packed" .
    exe=$(basename "$packed" .zip)/redian.exe
    mines_alike windows wine "$exe"

    cp -R here/papers.jsonl edited
    redian edit edited merge 1 2 &>here.log
    wine "$exe" edit windows/papers.jsonl merge 1 2 &>windows.log
    assert_same edited windows/papers.jsonl
    step "edit gives the same bytes"

    wine "$exe" open windows/papers.jsonl --no-browser --home home >address 2>open.log &
    wait_until grep --quiet http address
    address=$(head -n 1 address)
    id=$(curl --silent --fail --noproxy '*' "${address}api/state" | sed 's/.*"firstRun":"\([^"]*\)".*/\1/')
    curl --silent --fail --noproxy '*' "${address}api/runs/$id/files/report.html" >served.html
    cmp edited/report.html served.html
    step "open serves the same report"

    wine "$exe" &>help.log || true
    grep --quiet Usage help.log || fail "a call without arguments gives no help"
    # A parent of Explorer's name stands for a double click.
    x86_64-w64-mingw32-gcc -x c - -o explorer.exe <<'C'
#include <process.h>
int main(int count, char **words) { return _spawnl(_P_WAIT, words[1], words[1], 0); }
C
    WINEDLLOVERRIDES=winebrowser.exe=d REDIAN_HOME=home wine ./explorer.exe "$exe" >clicked 2>click.log &
    wait_until grep --quiet http clicked
    step "a double click opens the app"
    wineserver --kill
}

# Linking needs Apple's frameworks. All else is compiled: the C code, and every crate with its tests' types.
mac() {
    local target=aarch64-apple-darwin
    cat >"$cross/mac-cc" <<SCRIPT
#!/usr/bin/env bash
# zig names targets its own way.
kept=()
for word; do [[ \$word == --target=* || \$word == -arch || \$word == arm64 ]] || kept+=("\$word"); done
exec "$tools/bin/zig" cc -target aarch64-macos "\${kept[@]}"
SCRIPT
    printf '#!/bin/sh\nexec "%s" ar "$@"\n' "$tools/bin/zig" >"$cross/mac-ar"
    chmod +x "$cross"/mac-{cc,ar}
    export CC_aarch64_apple_darwin=$cross/mac-cc AR_aarch64_apple_darwin=$cross/mac-ar
    cross_cargo check --locked --target $target --workspace --all-targets
    cross_cargo build --locked --target $target --package redian-lda
}

tear_down() {
    [[ -z ${image:-} ]] || docker image rm "$image" >/dev/null
    [[ ${WINEPREFIX:-} != "$cross/wine" ]] || wineserver --kill
}

for part in $parts; do
    [[ " workflow archive arm windows mac " == *" $part "* ]] || fail "there is no part $part"
    step "== $part"
    "$part"
done
step "Passed"

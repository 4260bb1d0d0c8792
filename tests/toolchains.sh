# Sourced after common.sh by the scripts that build for other platforms, on x86-64 Debian or Ubuntu.
#
# Needs micromamba. Installs one Rust with every target under target/cross, and the rest by apt.
cross=$(cd "$root" && realpath -m "${CARGO_TARGET_DIR:-target}/cross")
tools=$cross/tools
ARM=aarch64-unknown-linux-gnu

[[ -x $tools/bin/actionlint ]] || micromamba create --yes --quiet --prefix "$tools" --channel conda-forge \
    {rust,rust-src,rust-std-$ARM,rust-std-aarch64-apple-darwin}=1.94.0 zig=0.15.2 actionlint=1.7.12

# need PROGRAM PACKAGE...
need() { command -v "$1" >/dev/null || apt_install "${@:2}" || fail "cannot install ${*:2}"; }

cross_cargo() {
    (cd "$root" && CARGO_TARGET_DIR=$cross CARGO_INCREMENTAL=0 CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
        RUSTC=$tools/bin/rustc RUSTDOC=$tools/bin/rustdoc "$tools/bin/cargo" "$@")
}

use_arm() {
    need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    need qemu-aarch64 qemu-user
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_{LINKER=aarch64-linux-gnu-gcc,RUNNER=qemu-aarch64}
    # Pointer authentication, which the default CPU has, is very slow to emulate.
    export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu QEMU_CPU=cortex-a72
}

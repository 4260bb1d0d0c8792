#!/usr/bin/env bash
# Builds redian, and packs it for people without Rust as dist/redian-VERSION-SYSTEM.zip or .tar.gz.
#
#   deploy/pack.sh                    for this machine
#   deploy/pack.sh TARGET BINARY      a binary that is built already, for Rust's target TARGET
#
# Prints the archive's path. On Windows it runs in Git Bash, and needs Python.
set -euo pipefail
cd "$(dirname "$0")/.."
target=${1:-$(rustc --print host-tuple)}
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
case $target in
*-windows-*) system=windows ending=.exe ;;
*-darwin) system=macos ending= ;;
*) system=linux ending= ;;
esac
name=redian-$version-$system-${target%%-*}

binary=${2:-${CARGO_TARGET_DIR:-target}/release/redian$ending}
if (($# < 2)); then
    flags=(-C strip=symbols)
    # A static binary runs on any Linux, whatever its C library.
    [[ $system != linux ]] || flags+=(-C target-feature=+crt-static)
    cargo rustc --release --locked --bin redian -- "${flags[@]}"
fi

folder=dist/$name
rm -rf "$folder" "$folder".{zip,tar.gz}
mkdir -p "$folder/examples"
cp "$binary" "$folder/redian$ending"
cp -R README.md README.zh.md ARCHITECTURE.md LICENSE-* docs "$folder"
cp examples/papers.jsonl "$folder/examples"
{
    echo "redian is built with these libraries. Each line has a licence, and where its text and the source are."
    [[ $system != linux ]] || echo "glibc: LGPL-2.1-or-later https://www.gnu.org/software/libc/"
    cargo tree --locked --target "$target" --edges normal,no-proc-macro --prefix none --format '{p}: {l} {r}' |
        grep -v -e '^redian' -e '(\*)$' | sort -u
} >"$folder/LIBRARIES.txt"

if [[ $system == macos ]]; then
    cat >"$folder/Start redian.command" <<'SCRIPT'
#!/bin/sh
cd "$(dirname "$0")" || exit
# You have allowed this file. macOS would ask once more, for the program beside it.
xattr -d com.apple.quarantine redian 2>/dev/null
exec ./redian open
SCRIPT
    chmod +x "$folder/Start redian.command"
fi

if [[ $system == windows ]]; then
    archive=$folder.zip
    "$(command -v python || command -v python3)" -m zipfile --create "$archive" "$folder"
else
    archive=$folder.tar.gz
    tar -czf "$archive" -C dist "$name"
fi
echo "$archive"

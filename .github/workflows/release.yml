# Builds and tests the archives and wheels on each system. For a tag, it also drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-15, macos-15-intel, ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal && rustup default stable

      - name: Test
        run: cargo test --workspace --locked

      - name: Pack the archive, and mine the example with it
        run: |
          archive=$(deploy/pack.sh)
          folder=${archive%.zip}
          "${folder%.tar.gz}/redian" mine examples/papers.jsonl --out run

      # On Linux this builds in a container, which must not find the host's compiled files.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --strip --out dist --target-dir target/wheel
          manylinux: "2_28"
      - name: Mine the example with the wheel
        run: |
          python -m pip install dist/*.whl
          python -c "import redian; redian.mine(['examples/papers.jsonl'], 'from-python')"
          diff --recursive run/model from-python/model

      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ matrix.os }}
          path: |
            dist/*.zip
            dist/*.tar.gz
            dist/*.whl
      - uses: actions/upload-artifact@v4
        with:
          name: run-${{ matrix.os }}
          path: run

  compare:
    name: Every system gives the same bytes
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: run-*
      - run: for run in run-*; do diff --recursive --brief --exclude run.json run-ubuntu-24.04 "$run"; done

  draft:
    if: github.ref_type == 'tag'
    needs: compare
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: download-*
          merge-multiple: true
      - run: |
          sha256sum redian-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --title "redian $GITHUB_REF_NAME" --notes "" redian-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

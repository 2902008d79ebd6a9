# A tag such as v0.3.0 becomes a release, with a wheel and a plain archive for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      # So that Windows needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: stable
          # On Linux it builds in a container with glibc 2.17.
          manylinux: "2014"
          args: --release --out wheels
      - name: Try the wheel
        run: .ci/try-wheel wheels/*.whl
      - name: Pack its binary, and try that
        run: |
          mkdir dist tried
          cp wheels/*.whl dist
          python -m zipfile --extract wheels/*.whl unpacked
          cd unpacked/*.data/scripts
          chmod +x teenshark*
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "../../../dist/teenshark-$TARGET.zip" teenshark.exe
            python -m zipfile --extract "../../../dist/teenshark-$TARGET.zip" ../../../tried
          else
            tar -czf "../../../dist/teenshark-$TARGET.tar.gz" teenshark
            tar -xzf "../../../dist/teenshark-$TARGET.tar.gz" -C ../../../tried
          fi
          cd ../../..
          tried/teenshark grade data/golden.csv
          [ "$(tried/teenshark --version)" = "teenshark ${GITHUB_REF_NAME#v}" ]
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/*

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

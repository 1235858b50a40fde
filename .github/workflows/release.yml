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
  # The action looks for a release named after its version, so one under another tag would never be used.
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - name: Compare the tag with the version
        run: |
          version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
          if [[ "$GITHUB_REF_NAME" != "v$version" ]]; then
            echo "::error::the tag is $GITHUB_REF_NAME, but the version in Cargo.toml is $version"
            exit 1
          fi

  build:
    needs: version
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, rust: x86_64-unknown-linux-gnu, vscode: linux-x64 }
          - { runner: ubuntu-24.04-arm, rust: aarch64-unknown-linux-gnu, vscode: linux-arm64 }
          - { runner: macos-15-intel, rust: x86_64-apple-darwin, vscode: darwin-x64 }
          - { runner: macos-15, rust: aarch64-apple-darwin, vscode: darwin-arm64 }
          - { runner: windows-2025, rust: x86_64-pc-windows-msvc, vscode: win32-x64, suffix: .exe }
          - { runner: windows-11-arm, rust: aarch64-pc-windows-msvc, vscode: win32-arm64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      RUST_TARGET: ${{ matrix.rust }}
      VSCODE_TARGET: ${{ matrix.vscode }}
      BINARY: target/${{ matrix.rust }}/release/devrites-lsp${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the tools
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$RUST_TARGET"
          pip install maturin==1.17.1
      - name: Build the binary, its archive, its npm package and its wheel
        run: .ci/build-release "$RUST_TARGET" dist
      - name: Check an example with it
        run: ./"$BINARY" --check examples/paused
      - name: Pack the VS Code extension
        working-directory: editors/vscode
        run: |
          npm ci
          npm run package -- --server "../../$BINARY" --target "$VSCODE_TARGET" \
            --out "../../dist/devrites-$VSCODE_TARGET.vsix"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.rust }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Pack npm's launcher
        run: packaging/pack.py dist launcher
      - name: Write the checksums
        working-directory: dist
        run: sha256sum -- devrites* > SHA256SUMS
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*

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
      matrix:
        include:
          - { runner: ubuntu-24.04, rust: x86_64-unknown-linux-gnu, vscode: linux-x64 }
          - { runner: ubuntu-24.04-arm, rust: aarch64-unknown-linux-gnu, vscode: linux-arm64 }
          - { runner: macos-15-intel, rust: x86_64-apple-darwin, vscode: darwin-x64 }
          - { runner: macos-15, rust: aarch64-apple-darwin, vscode: darwin-arm64 }
          - { runner: windows-2025, rust: x86_64-pc-windows-msvc, vscode: win32-x64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      RUST_TARGET: ${{ matrix.rust }}
      VSCODE_TARGET: ${{ matrix.vscode }}
      BINARY: devrites-lsp${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Build the server
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          .ci/build-release "$RUST_TARGET"
          cp "target/$RUST_TARGET/release/$BINARY" .
      - name: Check an example with it
        run: ./"$BINARY" --check examples/paused
      - name: Pack the server
        run: |
          mkdir dist
          tar -czf "dist/devrites-lsp-$RUST_TARGET.tar.gz" "$BINARY" LICENSE
      - name: Pack the VS Code extension
        working-directory: editors/vscode
        run: |
          npm ci
          npm run package -- --server "../../$BINARY" --target "$VSCODE_TARGET" \
            --out "../../dist/devrites-$VSCODE_TARGET.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.rust }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz *.vsix > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*

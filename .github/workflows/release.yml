# A tag such as v0.1.0 drafts a release with the server and the extension for each platform.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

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
          - { os: ubuntu-22.04, platform: linux-x64 }
          - { os: ubuntu-22.04-arm, platform: linux-arm64 }
          - { os: macos-15-intel, platform: darwin-x64 }
          - { os: macos-15, platform: darwin-arm64 }
          - { os: windows-2022, platform: win32-x64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: mlir-analyzer${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Build the server
        run: |
          rustup update stable --no-self-update
          cargo +stable build --release --locked --package mlir-analyzer
      - name: Try the server
        run: |
          echo 'func.func @f() { return }' | "target/release/$PROGRAM" check -
      - name: Package
        run: |
          node editors/vscode/scripts/package.mjs --server "target/release/$PROGRAM" --target "$PLATFORM"
          mkdir dist
          mv editors/vscode/mlir-analyzer.vsix "dist/mlir-analyzer-$PLATFORM.vsix"
          tar -czf "dist/mlir-analyzer-$PLATFORM.tar.gz" LICENSE -C target/release "$PROGRAM"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

name: Release

# A tag makes a draft release. A run by hand only leaves the archives as an artifact.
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
  certify:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          # It compares with the previous tag, and carries a walk forward from an earlier commit.
          fetch-depth: 0
      - uses: ./.github/machine
      - name: Fetch the last nightly walk
        uses: actions/cache/restore@v6
        with:
          path: target/walk
          key: walk-${{ github.sha }}
          restore-keys: walk-
      - run: scripts/lab certify --carry target/walk
      - uses: actions/upload-artifact@v7
        with:
          name: certificate
          path: target/certificate/
          if-no-files-found: error

  build:
    strategy:
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          - { platform: macos-universal, runner: macos-15 }
          - { platform: windows-x86_64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/rust
      - if: runner.os != 'macOS'
        run: scripts/build
      - name: Build for both kinds of Mac
        if: runner.os == 'macOS'
        run: |
          for cpu in aarch64 x86_64; do
            rustup target add "$cpu-apple-darwin"
            scripts/build "$cpu-apple-darwin"
          done
          rm target/dist/shellgate
          lipo -create -output target/dist/shellgate target/*-apple-darwin/ship/shellgate
      - name: Install it in a throw-away home, and run the doctor
        run: |
          gate=$PWD/target/dist/shellgate
          export HOME=$RUNNER_TEMP/home USERPROFILE=$RUNNER_TEMP/home
          mkdir -p "$HOME/project"
          cd "$HOME/project"
          "$gate" install
          "$gate" doctor
          "$gate" uninstall
          if "$gate" doctor; then exit 1; fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: target/dist/
          if-no-files-found: error

  package:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: "*-*"
          path: target/binaries
      - uses: ./.github/machine
      - name: Try the Linux binary and its packages with the real client
        env:
          SHELLGATE_TEST_BINARY: ${{ github.workspace }}/target/binaries/linux-x86_64/shellgate
        run: |
          chmod +x "$SHELLGATE_TEST_BINARY"
          scripts/test --test plugin
      - run: scripts/package target/binaries target/archives
      - uses: actions/upload-artifact@v7
        with:
          name: archives
          path: target/archives/

  publish:
    if: github.ref_type == 'tag'
    needs: [certify, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: archives
      - uses: actions/download-artifact@v8
        with:
          name: certificate
          path: certificate
      - name: Check that the certificate is for this commit
        run: jq --exit-status '.commit == env.GITHUB_SHA' certificate/certificate.json
      - run: zip -qrm certificate.zip certificate
      - name: Check that the tag is the version
        run: ls "shellgate-${GITHUB_REF_NAME#v}-plugin.zip"
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *

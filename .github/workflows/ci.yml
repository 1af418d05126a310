name: CI

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          # scripts/check-install has cargo fetch from this clone, so it needs the whole history.
          fetch-depth: 0
      - uses: ./.github/machine
      - run: .ci/run

  native:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, macos-15, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      # The tests that need the sandbox are compiled only for Linux.
      - if: runner.os == 'Linux'
        uses: ./.github/machine
      - if: runner.os != 'Linux'
        uses: ./.github/rust
      - run: scripts/with-tools cargo test --locked --package shellgate --no-fail-fast

  walk:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          # A walk is carried forward over the changes since its commit.
          fetch-depth: 0
      - uses: ./.github/machine
      - name: Fetch the last nightly walk
        uses: actions/cache/restore@v6
        with:
          path: target/walk
          key: walk-${{ github.sha }}
          restore-keys: walk-
      - run: scripts/lab walk --carry target/walk --spot --out target/push
      - if: ${{ !cancelled() }}
        run: cat target/push/report.md >>"$GITHUB_STEP_SUMMARY"

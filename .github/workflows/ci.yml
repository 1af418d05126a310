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
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # scripts/check-install has cargo fetch from this clone, so it needs the whole history.
          fetch-depth: 0
      - uses: ./.github/machine
      - run: .ci/run

  walk:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          # A walk is carried forward over the changes since its commit.
          fetch-depth: 0
      - uses: ./.github/machine
      - name: Fetch the last nightly walk
        uses: actions/cache/restore@v4
        with:
          path: target/walk
          key: walk-${{ github.sha }}
          restore-keys: walk-
      - run: scripts/lab walk --carry target/walk --spot --out target/push
      - if: ${{ !cancelled() }}
        run: cat target/push/report.md >>"$GITHUB_STEP_SUMMARY"

name: Nightly walk

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  walk:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/machine
      - run: scripts/lab walk --coverage --out target/walk
      - name: Save the walk and its coverage for pushes and releases
        uses: actions/cache/save@v6
        with:
          path: target/walk
          key: walk-${{ github.sha }}-${{ github.run_id }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: walk
          path: target/walk/

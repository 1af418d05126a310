name: Compare

on:
  workflow_dispatch:
    inputs:
      old:
        description: The gate to compare with
        default: rev:origin/main
      generate:
        description: How many inputs to generate
        default: bash=1100000,powershell=4000000
      seed:
        description: The seed of the generators
        default: "1"

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/rust
      - run: cargo build --release --locked --package shellgate-lab
      - uses: actions/upload-artifact@v7
        with:
          name: lab
          path: target/release/shellgate-lab

  shard:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v7
        with:
          # A gate given as rev:REV is built from the history.
          fetch-depth: 0
      - uses: actions/download-artifact@v8
        with:
          name: lab
      - uses: ./.github/machine
      - name: Compare
        env:
          OLD: ${{ inputs.old }}
          GENERATE: ${{ inputs.generate }}
          SEED: ${{ inputs.seed }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # Findings exit 1. They are for the merged report to tell.
        run: |
          chmod +x shellgate-lab
          scripts/with-tools ./shellgate-lab compare --old "$OLD" --generate "$GENERATE" --seed "$SEED" \
            --shard "$SHARD" --out report || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: report/report.json

  merge:
    needs: shard
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v8
      - name: Merge
        run: |
          chmod +x lab/shellgate-lab
          lab/shellgate-lab merge shard-* --out report
      - name: Show the report
        if: ${{ !cancelled() && hashFiles('report/report.md') != '' }}
        run: cat report/report.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report

# Copy this to .github/workflows/gate.yaml. The repository holds eval/gate.yaml, a baseline run in eval/baseline, and
# the candidate's name in eval/model.txt.
#
# Variables: ASSAY_REPOSITORY (owner/name of your copy of assay) and ASSAY_REF (a commit of it).
# Secrets, if need be: ASSAY_TOKEN for a private copy, and HF_TOKEN for a gated model.
name: Model gate

on:
  pull_request:
    paths: [eval/**]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    env:
      XDG_CACHE_HOME: /tmp/cache
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git zstd

      - uses: actions/checkout@v4

      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.ASSAY_REPOSITORY }}
          ref: ${{ vars.ASSAY_REF }}
          token: ${{ secrets.ASSAY_TOKEN || github.token }}
          path: .assay
          persist-credentials: false

      # Compiled objects and datasets.
      - uses: actions/cache@v4
        with:
          path: |
            /tmp/cache/ccache
            /tmp/cache/assay
          key: assay-${{ vars.ASSAY_REF }}

      # It writes the job's summary and its annotations by itself. Any exit code but 0 fails the job.
      - name: Gate
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
        run: >-
          .assay/scripts/assay gate --policy eval/gate.yaml --baseline eval/baseline
          --model "$(cat eval/model.txt)" --out gate

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: gate

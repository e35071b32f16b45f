name: Gate

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: gate-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: npm run lint
      - run: npm run types
      - run: npm test

  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          servers: true
      - run: npx harness gate --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out reports/shard
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: reports/shard
          overwrite: true
          retention-days: 7

  # It also runs after a red shard, to report it.
  verdict:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: reports/shards
      - name: Merge the shards
        run: npx harness merge reports/shards/* --out reports/gate --reporter github --reporter junit=reports/junit.xml
      - name: Check that the receipts are about this commit's build
        run: npx harness gate --check reports/gate
      - name: Archive the evidence, signed if the repository has a key
        if: ${{ !cancelled() && hashFiles('reports/gate/gate.json') != '' }}
        env:
          # A pull request's code must not be able to sign.
          EVIDENCE_KEY: ${{ github.event_name == 'push' && secrets.EVIDENCE_KEY || '' }}
        run: |
          sign=()
          if [ -n "$EVIDENCE_KEY" ]; then
            (umask 077 && printenv EVIDENCE_KEY > "$RUNNER_TEMP/key.pem")
            sign=(--key "$RUNNER_TEMP/key.pem")
          fi
          npx harness archive reports/gate --out reports/evidence.tar.gz --pdf "${sign[@]}"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: evidence
          path: |
            reports/evidence.tar.gz
            reports/gate/report.html
            reports/junit.xml
          overwrite: true

name: Newest Codex

on:
  schedule:
    - cron: '17 5 * * *'
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    # Naming the shell turns on pipefail.
    shell: bash

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          servers: true
      - name: Find the pinned and the newest release
        run: |
          pinned=$(node --print 'require("@openai/codex/package.json").version')
          newest=$(npm view @openai/codex version)
          printf 'PINNED=%s\nNEWEST=%s\n' "$pinned" "$newest" >> "$GITHUB_ENV"
      - name: Compare them through the adapter
        if: ${{ env.PINNED != env.NEWEST }}
        run: npx harness compare "$PINNED" "$NEWEST" --with-adapter --out reports/compare | tee reports/compare.txt
      - name: Write the report
        if: ${{ !cancelled() && hashFiles('reports/compare/comparison.json') != '' }}
        run: |
          npx harness report reports/compare
          # Indented, it is a code block whatever it holds.
          sed 's/^/    /' reports/compare.txt >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && env.PINNED != env.NEWEST }}
        with:
          name: comparison
          path: reports/compare

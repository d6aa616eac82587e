name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash # With pipefail, which the default lacks.

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, npm run check:deploy, npm run check:upgrade]
    steps:
      - uses: actions/checkout@v5
        # The upgrade check builds released commits, so it needs the whole history.
        with: { persist-credentials: false, fetch-depth: 0 }
      - uses: actions/setup-node@v5
        with: { node-version: 24, cache: npm }
      - uses: mamba-org/setup-micromamba@v2
      - name: Install what conda-forge lacks
        if: contains(matrix.command, 'check:deploy')
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends prometheus pgbouncer
      - run: ${{ matrix.command }}

  compose:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    env:
      COMPOSE_PROFILES: monitoring
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - run: docker compose build
      - run: docker compose up --detach --wait --scale agent-runner=4
      - run: infra/checks/smoke-test.sh
      - if: failure()
        run: docker compose logs

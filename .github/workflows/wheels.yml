name: wheels

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  TAILOR_CACHE: /tmp/tailor

jobs:
  # The platforms and their runners come from tensorflow_lite/platforms.bzl.
  plan:
    runs-on: ubuntu-24.04
    outputs:
      all: ${{ steps.list.outputs.all }}
      native: ${{ steps.list.outputs.native }}
    steps:
      - uses: actions/checkout@v5
      - id: list
        run: |
          all=$(tools/matrix --list)
          echo "all=$all" >> "$GITHUB_OUTPUT"
          echo "native=$(jq -c 'map(select(.runner))' <<< "$all")" >> "$GITHUB_OUTPUT"

  test:
    runs-on: ubuntu-24.04
    container:
      image: python:3.11-bookworm
      options: --cap-add SYS_ADMIN # one test builds in a namespace with no network
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: ${{ env.TAILOR_CACHE }}/actions
          key: bazel-test-${{ github.sha }}
          restore-keys: bazel-test-
      - run: git config --global --add safe.directory "$PWD" && .ci/run
      - run: tools/test --slow --only -m slow
      - uses: actions/upload-artifact@v4
        with:
          name: cases
          path: .tailor/cases
          include-hidden-files: true

  # Cross-builds, audits, and runs the op tests under qemu or wine.
  build:
    needs: [plan, test]
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.all) }}
    runs-on: ubuntu-24.04
    container: python:3.11-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: ${{ env.TAILOR_CACHE }}/actions
          key: bazel-${{ matrix.platform }}-${{ github.sha }}
          restore-keys: bazel-${{ matrix.platform }}-
      - uses: actions/download-artifact@v5
        with:
          name: cases
          path: /tmp/cases
      - run: apt-get update && apt-get install -y --no-install-recommends qemu-user wine wine64
      - run: tools/matrix ${{ matrix.platform }} --cases /tmp/cases
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.platform }}
          path: dist

  # The same cases on real processors and systems.
  native:
    needs: [plan, build]
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.native) }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - uses: actions/download-artifact@v5
        with:
          name: dist-${{ matrix.platform }}
          path: dist
      - uses: actions/download-artifact@v5
        with:
          name: cases
          path: cases
      - shell: bash
        run: |
          python -m pip install dist/*-abi3-*.whl
          python examples/shapes/run.py
          python tests/support/replay.py cases

name: CI

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # The suite uses Debian's browsers. It needs orphans reaped, and namespaces for Chromium's sandbox.
    container:
      image: rust:1.100-bookworm
      options: --init --shm-size=2g --cap-add=SYS_ADMIN --security-opt=seccomp=unconfined --security-opt=apparmor=unconfined
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/test

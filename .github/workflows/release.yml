# A tag publishes a release. A run by hand stops after the smoke tests. See docs/install.md.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.100"

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The browser is named where Ubuntu would refuse Chromium its sandbox, or there is no Chrome.
          - { runner: ubuntu-24.04, browser: google-chrome, portable-files: true }
          - { runner: ubuntu-24.04-arm, browser: firefox }
          - { runner: macos-15 }
          - { runner: macos-15-intel }
          # With the C runtime linked in, nobody needs to install Microsoft's.
          - { runner: windows-2025, rustflags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          package-manager-cache: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: pip install --requirement packaging/requirements.txt
      - name: Check that the tag is the version
        if: github.event_name == 'push'
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid toolpage | sed 's/.*[#@]//')"

      # A binary needs the glibc that it was built on, and this image has 2.28.
      - name: Build and package for Linux
        if: runner.os == 'Linux'
        run: |
          docker run --rm --user "$(id -u):$(id -g)" --env HOME --env RUSTUP_TOOLCHAIN --volume "$HOME:$HOME" --workdir "$PWD" \
            "quay.io/pypa/manylinux_2_28_$(uname -m)" "$HOME/.cargo/bin/cargo" build --release --locked
          scripts/package --binary target/release/toolpage
      - name: Build and package for macOS or Windows
        if: runner.os != 'Linux'
        run: scripts/package
        env:
          RUSTFLAGS: ${{ matrix.rustflags }}

      - name: Smoke-test
        run: |
          [ -z "$BROWSER_NAME" ] || export TOOLPAGE_BROWSER=$BROWSER_NAME
          packaging/smoke-test dist
        env:
          BROWSER_NAME: ${{ matrix.browser }}
      - name: Leave the files that every platform builds to one of them
        if: ${{ !matrix.portable-files }}
        run: rm dist/toolpage-[0-9]*.tgz dist/toolpage-polyfill-*.tgz dist/server.json
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  # Each job from here on leaves alone what is already published, so a failed one can be run again.
  github:
    if: github.event_name == 'push'
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: { pattern: dist-*, merge-multiple: true }
      - run: |
          sha256sum toolpage-* >SHA256SUMS
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber toolpage-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  npm:
    needs: github
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with: { pattern: dist-*, merge-multiple: true }
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          registry-url: https://registry.npmjs.org
          package-manager-cache: false
      - name: Publish the launcher last, once its binaries are there
        run: |
          version=${GITHUB_REF_NAME#v}
          for file in toolpage-[a-z]*.tgz "toolpage-$version.tgz"; do
            published=$(npm view "${file%-"$version".tgz}@$version" version 2>/dev/null || true)
            [ -n "$published" ] || npm publish --provenance --access public "./$file"
          done
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}

  pypi:
    needs: github
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with: { pattern: dist-*, merge-multiple: true }
      - run: pipx run uv==0.14.0 publish --trusted-publishing always --check-url https://pypi.org/simple ./*.whl

  crates:
    needs: github
    runs-on: ubuntu-24.04
    environment: release
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: |
          crates=$(node packaging/prepare-crates.mjs)
          missing=()
          for crate in $crates; do
            (cd / && cargo info "$crate" >/dev/null 2>&1) || missing+=(--package "${crate%@*}")
          done
          [ ${#missing[@]} = 0 ] || cargo publish --locked --allow-dirty "${missing[@]}"
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}

  # The registry reads the marks of ownership from npm and PyPI, so it comes after them.
  mcp-registry:
    needs: [npm, pypi]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with: { pattern: dist-*, merge-multiple: true }
      - run: |
          releases=https://github.com/modelcontextprotocol/registry/releases
          curl --fail --location "$releases/latest/download/mcp-publisher_linux_amd64.tar.gz" | tar -xz mcp-publisher
          ./mcp-publisher login github-oidc
          ./mcp-publisher publish

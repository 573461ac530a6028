# Checks and tests a site's WebMCP tools. Copy it to .github/workflows/, and change the build step and the paths.
name: WebMCP tools

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  tools:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    env:
      # Ubuntu's AppArmor lets Chrome start its sandbox, but not the runner's Chromium.
      TOOLPAGE_BROWSER: google-chrome
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - name: Install Toolpage
        run: npm install --global toolpage
      - name: Build the site into dist
        id: build
        run: npm ci && npm run build
      - name: Lint the tools
        run: toolpage check dist --format github
      # Add --yes to let the suite call consequential tools. Commit tools.json, which the first run writes.
      - name: Test the tools
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: toolpage test dist evals.json --snapshot tools.json

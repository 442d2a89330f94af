name: Book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      CHROMIUM: google-chrome
      FIREFOX: firefox
    steps:
      - uses: actions/checkout@v7
      - name: Set up the Pythons of Colab and Binder, for make install-test
        uses: actions/setup-python@v7
        with:
          python-version: |
            3.13
            3.14
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/setup-node@v7
        with:
          node-version-file: package.json
          cache: npm
      - run: sudo apt-get update && sudo apt-get install --yes librsvg2-bin
      - run: make book
      - run: make test
      - run: make install-test
      - run: make browser-test

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/setup-node@v7
        with:
          node-version-file: package.json
          cache: npm
      - name: Install TeX
        run: |
          sudo apt-get update
          make --silent pdf-packages | xargs sudo apt-get install --yes
      - run: make pdf book # in this order, so that the pages offer the PDF
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  deploy:
    if: github.event_name == 'push'
    needs: [test, build]
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

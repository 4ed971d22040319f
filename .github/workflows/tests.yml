# This workflow has not yet run on GitHub. See "Continuous integration" in CONTRIBUTING.md.
name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  lint:
    name: Lint and manual
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: make lint docs PYTHON=python

  test:
    name: Tests on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    # No step needs make. Each is one command, as PowerShell reports only the last one's failure.
    steps:
      - name: Let git use the long paths of the tests' temporary studies
        if: runner.os == 'Windows'
        run: git config --global core.longpaths true
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install
        run: python -m pip install -c constraints.txt -e ".[cluster,dev,models]"
      - name: Run the starter study
        run: terriscan start "${{ runner.temp }}/starter"
      - name: Verify it
        run: terriscan -C "${{ runner.temp }}/starter" verify
      - name: Test, skipping what needs ../shared/data
        run: python -m pytest -n auto --maxprocesses 4 --dist loadfile -m "not long" -ra

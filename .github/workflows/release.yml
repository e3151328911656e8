# On a version's tag: builds the Windows installer, tries it and an upgrade, and attaches it to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  installer:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0 # the upgrade trial installs 0.1.0 from the history
      - uses: mamba-org/setup-micromamba@v2
      - name: Install NSIS and Wine
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends nsis wine wine64 gcc-mingw-w64-x86-64-win32
      - name: Build the installer
        shell: bash -el {0}
        run: packaging/windows/build "dist/Rankbook-${GITHUB_REF_NAME#v}.exe"
      - name: Try it under Wine
        run: .venv/bin/python -m trials.windows dist/*.exe
      - name: Upgrade a book of 0.1.0
        run: .venv/bin/python -m trials.upgrade
      - name: Attach it to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/*.exe --draft --verify-tag --notes-file CHANGELOG.md

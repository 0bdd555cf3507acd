name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, name: linux-x86_64 }
          - { runner: macos-latest, name: macos-arm64 }
          - { runner: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - name: Check that stored work gives the same plans on this platform
        run: cargo test --locked --release -p anahori --test suite corpus
      - run: cargo build --locked --release --workspace
      - run: python3 .ci/package.py ${{ matrix.name }} target/release target/dist
      # Artifacts do not preserve file modes, so upload only the archive, which stores them.
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: target/dist/*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*.tar.gz ./*.zip
        env:
          GH_TOKEN: ${{ github.token }}

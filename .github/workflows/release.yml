name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, name: oddsmith-windows-x86_64.zip, flags: "-C target-feature=+crt-static" }
          - { os: macos-latest, name: oddsmith-macos-arm64.tar.gz }
          - { os: ubuntu-24.04, name: oddsmith-linux-x86_64.tar.gz }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      RUSTFLAGS: ${{ matrix.flags }}
      ARCHIVE: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable
      - run: cargo test --locked
      - run: cargo build --locked --profile dist
      - name: Check every verdict with the binary
        run: target/dist/oddsmith check scenarios
      - name: Pack
        run: |
          mkdir oddsmith
          cp -r README.md LICENSE-* docs oddsmith/
          if [[ $ARCHIVE == *.zip ]]; then
            cp target/dist/oddsmith.exe oddsmith/ && 7z a "$ARCHIVE" oddsmith
          else
            cp target/dist/oddsmith oddsmith/ && tar -czf "$ARCHIVE" oddsmith
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: ${{ matrix.name }}

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" oddsmith-* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

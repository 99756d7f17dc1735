name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch: # on a branch, builds and tries the archives without publishing

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # DuckDB is linked through cgo, so each system builds its own.
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false # embedded files keep their bytes
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache: false
      - if: runner.os == 'Windows'
        id: msys2
        uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: mingw-w64-ucrt-x86_64-gcc
      - if: runner.os == 'Windows'
        env:
          MSYS2: ${{ steps.msys2.outputs.msys2-location }}
        run: printf '%s\\ucrt64\\bin\n' "$MSYS2" >>"$GITHUB_PATH"
      - run: .ci/release "$VERSION"
        env:
          VERSION: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
      - name: Run the archive's demo from another folder
        run: |
          elsewhere=$(mktemp -d)
          tar -xzf dist/*.tar.gz -C "$elsewhere" --strip-components 1
          cd "$elsewhere"
          ./hubtally --version
          ./hubtally demo --no-serve
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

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
      # DuckDB's library does not link with GCC 16, which MSYS2 would install.
      - if: runner.os == 'Windows'
        run: |
          choco install mingw --version 14.2.0 --allow-downgrade --no-progress --yes
          compiler=/c/ProgramData/mingw64/mingw64/bin
          "$compiler/gcc" --version
          cygpath -w "$compiler" >>"$GITHUB_PATH"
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

  # A system whose build failed is left out, and the run still shows as failed.
  publish:
    if: ${{ !cancelled() && github.ref_type == 'tag' }}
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

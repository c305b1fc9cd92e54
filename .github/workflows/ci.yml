name: CI

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  debian:
    strategy:
      fail-fast: false
      matrix:
        stages: ["", more-platforms more-packages libc++]
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      # Without git, the checkout is no repository, and the stages could not list its files.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run ${{ matrix.stages }}

  web:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: tests/web/run
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/web/site

  # To publish the duel, set the source of GitHub Pages to Actions, and run this workflow by hand.
  publish:
    if: github.event_name == 'workflow_dispatch'
    needs: web
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

  presets:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: windows-latest
            triplet: x64-windows-static-md
          - os: macos-latest
            triplet: arm64-osx
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      TRIPLET: ${{ matrix.triplet }}
    steps:
      - uses: actions/checkout@v4
      - run: vcpkg install --triplet "$TRIPLET" catch2 nlohmann-json
      - run: >-
          cmake --preset release --toolchain "$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake"
          "-DVCPKG_TARGET_TRIPLET=$TRIPLET"
      - run: cmake --build --preset release --parallel 3
      - run: ctest --preset release

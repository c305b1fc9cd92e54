#!/usr/bin/env bash
# Usage: samples/web/build.sh [CMAKE_ARGUMENT...]
# Builds the duel's web page, and prints its path. If you have no Emscripten, it takes conda-forge's.

# shellcheck source=samples/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"

install_packages python3
if ! have em++; then
    have micromamba || fail "this needs Emscripten's em++ on the PATH, or micromamba to install it"
    use_conda_emscripten
fi
configure web "-O1 -DNDEBUG" --toolchain "$(emscripten_toolchain)" "-DCMAKE_CXX_FLAGS=-fno-exceptions -fno-rtti" \
    -DCOFRAME_{BUILD_TESTS,FIBER,JOURNAL,TRACE}=OFF '-DCOFRAME_FOLDERS=^samples/(duel|web)$' "${unity[@]}" "$@"
build web web_page
echo "$root/build/web/site/index.html"

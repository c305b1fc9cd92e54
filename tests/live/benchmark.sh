#!/usr/bin/env bash
# Usage: tests/live/benchmark.sh [COMPILER...]
# Times live editing in the RPG, built as samples/run builds it, with g++ 12 and clang 19 unless others are named.

# shellcheck source=samples/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../samples/setup.sh"

if (($# == 0)); then
    install_packages g++-12 clang-19
    set -- g++-12 clang++-19
fi
install_for tests/live
for compiler in "$@"; do
    name=live-${compiler##*/}
    CXX=$compiler configure "$name" "-O2 -DNDEBUG" -DCOFRAME_BUILD_TESTS=OFF "${unity[@]}" \
        "-DCOFRAME_FOLDERS=^($(folders_for samples/rpg | paste -sd '|' -))$" --log-level=WARNING
    build "$name" sample_rpg
    python3 -B "$root/tests/live/benchmark.py" "$compiler" "$root/build/$name/samples/rpg/rpg"
done

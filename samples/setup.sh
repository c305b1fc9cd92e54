# shellcheck shell=bash
# What the run scripts share: installing packages, configuring and building. Source it. All that it
# prints goes to standard error, which leaves standard output to the program that is run.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$CMAKE_BUILD_PARALLEL_LEVEL}

# Compiles each library as one file, which takes a fraction of the time.
# shellcheck disable=SC2034  # for the scripts that source this one
unity=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)

say() { printf 'coframe: %s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null; }

# The words of a folder's packages.txt: Debian packages, and @folder for another folder that it needs.
entries_of() {
    if [[ -f $root/$1/packages.txt ]]; then
        sed 's/#.*//' "$root/$1/packages.txt" | tr -s '[:space:]' '\n' | sed '/^$/d'
    fi
}

# The given folders, and all the folders that they need.
folders_for() {
    local folder needed
    for folder in "$@"; do
        echo "$folder"
        for needed in $(entries_of "$folder" | sed -n 's/^@//p'); do folders_for "$needed"; done
    done
}

packages_for() {
    local folder
    for folder in $(folders_for "$@"); do entries_of "$folder" | sed '/^@/d'; done
}

# The folders of tests/ and samples/ that a whole build has.
built_folders() {
    local list
    for list in "$root"/tests/CMakeLists.txt "$root"/{tests,samples}/*/CMakeLists.txt; do
        dirname "${list#"$root"/}"
    done
}

# Installs those of the given packages, and of the build tools, that are missing.
install_packages() {
    local wanted=("$@") missing=() package
    have cmake || wanted+=(cmake)
    have ninja || have make || wanted+=(ninja-build)
    have "${CXX:-c++}" || wanted+=(g++)
    ((${#wanted[@]})) || return 0

    if ! have dpkg-query || ! have apt-get; then
        say "this is not Debian or Ubuntu, so install your system's equivalents of: $(printf '%s\n' "${wanted[@]}" | sort -u | xargs)"
        return 0
    fi
    for package in $(printf '%s\n' "${wanted[@]}" | sort -u); do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "installing the missing packages: ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
    if (($(id -u) != 0)); then
        have sudo || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    # One stale source fails the whole update, yet the packages may well be in the others.
    "${apt[@]}" update >&2 </dev/null || say "the package lists could not all be updated"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null ||
        fail "could not install: ${missing[*]}"
}

# Installs what the given folders need.
install_for() {
    # shellcheck disable=SC2046  # one word for each package
    install_packages $(packages_for "$@")
}

# from_conda NAME PACKAGE...: puts programs that Debian lacks into build/tools/NAME, once, and sets $tools to that.
# Only the web page and the stages that run on request use it.
from_conda() {
    tools=$root/build/tools/$1
    [[ $(cat "$tools/made-of" 2>/dev/null) != "${*:2}" ]] || return 0
    have micromamba || fail "this needs micromamba, to install from conda-forge: ${*:2}"
    say "installing from conda-forge: ${*:2}"
    rm -rf "$tools"
    micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge "${@:2}" >&2 </dev/null
    echo "${*:2}" >"$tools/made-of"
}

# Puts conda-forge's Emscripten, and its node, on the PATH.
use_conda_emscripten() {
    # The package asks for a Binaryen that is too old for it.
    from_conda binaryen binaryen=121
    export EM_BINARYEN_ROOT=$tools
    from_conda emscripten emscripten=4.0.9 nodejs
    PATH=$tools/bin:$PATH
}

emscripten_toolchain() {
    echo "$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake"
}

# configure_project SOURCE BUILD [CMAKE_ARGUMENT...]
configure_project() {
    local generator=()
    if [[ ! -f $2/CMakeCache.txt && -z ${CMAKE_GENERATOR:-} ]] && have ninja; then generator=(-G Ninja); fi
    cmake -S "$1" -B "$2" ${generator[@]+"${generator[@]}"} "${@:3}" >&2 </dev/null
}

# configure NAME FLAGS [CMAKE_ARGUMENT...]: coframe itself, in build/NAME. A missing dependency is an error.
configure() {
    configure_project "$root" "$root/build/$1" -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=$2" \
        -DCOFRAME_REQUIRE_ALL=ON "${@:3}"
}

# build NAME [TARGET...]
build() {
    cmake --build "$root/build/$1" --config Release --target "${2:-all}" "${@:3}" >&2 </dev/null
}

# run_tests NAME [CTEST_ARGUMENT...]
run_tests() {
    ctest --test-dir "$root/build/$1" -C Release --output-on-failure --no-tests=error "${@:2}"
}

# The RPG's scripts as a plug-in. This is a project of its own, which build.cmake builds while the game runs, so
# nothing that it does can touch the running program. SETTINGS has that program's flags, and MIRROR the sources.
cmake_minimum_required(VERSION 3.21)
project(rpg_scripts LANGUAGES CXX)
include("${SETTINGS}")

# The pattern leaves out editors' files, such as .#story.cpp.
file(GLOB sources CONFIGURE_DEPENDS "${MIRROR}/scripts/[!.]*.cpp")
set(helpers "${MIRROR}/logic/maps.cpp" "${MIRROR}/logic/world.cpp")
# It links no coframe: the process must have one copy, and the program exports its own.
add_library(scripts MODULE entry.cpp ${sources} ${helpers})
target_include_directories(scripts PRIVATE "${MIRROR}" ${includes})
target_compile_definitions(scripts PRIVATE ${definitions})
set_target_properties(scripts PROPERTIES
    CXX_STANDARD ${standard} CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF
    # Otherwise an inline function that the program has too would silently stay the program's.
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# The wait for an edit is nearly all the compiler's, so it optimises nothing and reads the shared headers once.
separate_arguments(flags NATIVE_COMMAND "${flags}")
target_compile_options(scripts PRIVATE ${flags} -O0 -g0 "-fmacro-prefix-map=${MIRROR}/="
    -Werror=return-type -Werror=unused-result -Werror=unused-value)
target_precompile_headers(scripts PRIVATE "${MIRROR}/logic/game.hpp" "${MIRROR}/logic/place_json.hpp")
set_source_files_properties(entry.cpp ${helpers} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold has_mold)
target_link_options(scripts PRIVATE $<$<BOOL:${has_mold}>:-fuse-ld=mold>)

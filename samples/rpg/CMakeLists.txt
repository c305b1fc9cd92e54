coframe_require(TARGET coframe::journal)
find_package(Threads REQUIRED)

# The whole game but for its picture and its keyboard. The tests drive this.
file(GLOB logic_sources CONFIGURE_DEPENDS logic/*.cpp scripts/[!.]*.cpp demo/*.cpp)
add_library(rpg_logic STATIC ${logic_sources})
target_include_directories(rpg_logic PUBLIC .)
target_link_libraries(rpg_logic PUBLIC coframe::journal Threads::Threads)
# A plug-in that lacks one of its scripts must fail to link, and not find the program's old one.
set_target_properties(rpg_logic PROPERTIES CXX_VISIBILITY_PRESET hidden)
# g++ 12 gives this warning falsely for coroutines in a unity file.
target_compile_options(rpg_logic PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_precompile_headers(rpg_logic PRIVATE
    <coframe/coframe.hpp> <coframe/saved_scripts.hpp> <nlohmann/json.hpp> <future>)

coframe_require(TARGET coframe::trace)
coframe_require(TARGET sample_common)
coframe_require(TARGET sample_inspector)
coframe_require(PACKAGE cxxopts)
coframe_require(PACKAGE SDL2)

include(live/live.cmake)

file(GLOB program_sources CONFIGURE_DEPENDS *.cpp view/*.cpp)
coframe_add_sample(rpg SOURCES ${program_sources} live/live_editor.cpp
    LIBRARIES rpg_logic rpg_builder sample_common sample_inspector coframe::trace cxxopts::cxxopts)
rpg_export_coframe(sample_rpg)

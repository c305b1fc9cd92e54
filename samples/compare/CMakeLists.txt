coframe_require(TARGET coframe::fiber)

# The scene in each style, and what plays and compares them: the tests drive these.
file(GLOB scene CONFIGURE_DEPENDS scene/*.cpp)
add_library(compare_scene STATIC ${scene} runners.cpp story.cpp measure/lines.cpp)
target_include_directories(compare_scene PUBLIC .)
target_link_libraries(compare_scene PUBLIC coframe::fiber)

# The program counts the lines of these, so it carries their text.
set(sources "#pragma once\n")
foreach(file with_lists.cpp with_coroutines.cpp with_fibers.cpp list_helpers.hpp)
    cmake_path(GET file STEM name)
    file(READ scene/${file} text)
    string(APPEND sources "inline constexpr char ${name}_source[] = R\"source(${text})source\";\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scene/${file})
endforeach()
# In a folder of its own: on the include path, the program beside it would hide <compare>.
file(CONFIGURE OUTPUT generated/sources.hpp CONTENT "@sources@" @ONLY)

find_file(SMAPS_ROLLUP smaps_rollup PATHS /proc/self NO_DEFAULT_PATH)
coframe_require(FOUND SMAPS_ROLLUP "Linux, to measure memory")
coframe_add_sample(compare SOURCES main.cpp measure/memory.cpp measure/table.cpp LIBRARIES compare_scene)
target_include_directories(sample_compare PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

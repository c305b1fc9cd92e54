coframe_add_program(portability_scene SOURCES main.cpp scene.cpp errands.cpp)
add_test(NAME portability.scene COMMAND portability_scene)

coframe_add_program(portability_lifetimes SOURCES lifetimes.cpp LIBRARIES Threads::Threads)
add_test(NAME portability.lifetimes COMMAND portability_lifetimes)
set_tests_properties(portability.scene portability.lifetimes PROPERTIES TIMEOUT 300)
set(programs portability_scene portability_lifetimes)

# Each component plays the small scene that the package tests use. One that is not built has no header to try.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/include/coframe/*.hpp")
foreach(component fiber journal trace)
    if(NOT TARGET coframe::${component})
        list(REMOVE_ITEM headers coframe/${component}.hpp)
        continue()
    endif()
    coframe_add_program(portability_${component} SOURCES ../package/consumer/use_${component}.cpp
                        LIBRARIES coframe::${component})
    add_test(NAME portability.${component} COMMAND portability_${component})
    set_tests_properties(portability.${component} PROPERTIES TIMEOUT 300)
    list(APPEND programs portability_${component})
endforeach()
add_custom_target(portability_programs)
add_dependencies(portability_programs ${programs})

# portability_headers compiles each public header alone, twice over. It is built only when asked for.
set(sources "")
foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT "alone/${header}.cpp" CONTENT "#include <${header}>\n#include <${header}>\n")
    list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp")
endforeach()

# It also compiles them all under the macros of windows.h, Qt and curses. MinGW's standard library removes
# min and max, so including the real windows.h would not show a clash. Other people's headers come before the
# macros, since they are not under test.
file(GLOB_RECURSE all_headers "${PROJECT_SOURCE_DIR}/include/*.hpp")
set(foreign_includes "")
foreach(header IN LISTS all_headers)
    file(STRINGS "${header}" lines REGEX "^#include <[a-z_]+>")
    list(APPEND foreign_includes ${lines})
endforeach()
if(TARGET coframe::journal OR TARGET coframe::trace)
    list(APPEND foreign_includes "#include <nlohmann/json.hpp>")
endif()
list(REMOVE_DUPLICATES foreign_includes)
list(JOIN foreign_includes "\n" foreign_includes)
list(TRANSFORM headers REPLACE ".+" "#include <\\0>" OUTPUT_VARIABLE own_includes)
list(JOIN own_includes "\n" own_includes)
configure_file(under_macros.cpp.in under_macros.cpp @ONLY)

get_property(components GLOBAL PROPERTY COFRAME_COMPONENTS)
add_library(portability_headers OBJECT EXCLUDE_FROM_ALL ${sources} "${CMAKE_CURRENT_BINARY_DIR}/under_macros.cpp")
target_link_libraries(portability_headers PRIVATE coframe::coframe ${components})

if(MINGW)
    set_property(TARGET ${programs} portability_headers APPEND PROPERTY COMPILE_OPTIONS -include windows.h)
endif()

# Settings and helpers for working on coframe itself. A parent project never sees this file.

option(COFRAME_BUILD_TESTS "Build the tests" ON)
option(COFRAME_BUILD_SAMPLES "Build the samples" ON)
option(COFRAME_REQUIRE_ALL "Fail, rather than skip a part, when a dependency is missing" OFF)
option(COFRAME_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)
set(COFRAME_FOLDERS "." CACHE STRING "Regular expression for the folders of samples/ and tests/ to add")
set(COFRAME_SKIP_FOLDERS "^$" CACHE STRING "Regular expression for the folders to leave out")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()
if(NOT DEFINED CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 20)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(MSVC)
    add_compile_options(/W4 $<$<BOOL:${COFRAME_WARNINGS_AS_ERRORS}>:/WX>)
else()
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow
                        $<$<BOOL:${COFRAME_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

# Adds each folder under the current one that has a CMakeLists.txt.
function(coframe_add_folders)
    file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        if(folder MATCHES "${COFRAME_FOLDERS}" AND NOT folder MATCHES "${COFRAME_SKIP_FOLDERS}")
            add_subdirectory("${PROJECT_SOURCE_DIR}/${folder}")
        endif()
    endforeach()
endfunction()

# Makes a program that links the core. Without sources it is made of the current folder's *.cpp.
function(coframe_add_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    if(NOT arg_SOURCES)
        file(GLOB arg_SOURCES CONFIGURE_DEPENDS "*.cpp")
    endif()
    add_executable(${target} ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE coframe::coframe ${arg_LIBRARIES})
endfunction()

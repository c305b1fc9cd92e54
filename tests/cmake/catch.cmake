# Catch2 2 or 3. Its main function and its header are each compiled once for all the tests.

add_library(catch_settings INTERFACE)
target_include_directories(catch_settings INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(catch_settings INTERFACE coframe::coframe Catch2::Catch2 Threads::Threads)
target_compile_definitions(catch_settings INTERFACE COFRAME_CATCH_VERSION=${Catch2_VERSION_MAJOR})
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # A test whose libraries define other macros then reads the plain header.
    target_compile_options(catch_settings INTERFACE -Wno-error=invalid-pch)
endif()

if(Catch2_VERSION_MAJOR GREATER_EQUAL 3)
    add_library(catch_main INTERFACE)
    target_link_libraries(catch_main INTERFACE Catch2::Catch2WithMain)
else()
    target_compile_definitions(catch_settings INTERFACE CATCH_CONFIG_FAST_COMPILE)
    add_library(catch_main STATIC support/catch_main.cpp)
    target_link_libraries(catch_main PRIVATE catch_settings)
    # Optimising the framework takes far longer than it saves.
    target_compile_options(catch_main PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
endif()

file(CONFIGURE OUTPUT catch_header.cpp CONTENT "")
add_library(catch_header OBJECT "${CMAKE_CURRENT_BINARY_DIR}/catch_header.cpp")
target_link_libraries(catch_header PRIVATE catch_settings)
target_precompile_headers(catch_header PRIVATE support/catch.hpp
    <coframe/coframe.hpp> <array> <list> <map> <memory> <optional> <string> <variant> <vector>)

function(coframe_use_catch target)
    target_link_libraries(${target} PRIVATE catch_settings)
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(${target} REUSE_FROM catch_header)
    endif()
endfunction()

# Registers a run of a Catch program. Running no test at all is a failure, as it always is in Catch2 3.
function(coframe_run_catch name target)
    add_test(NAME ${name} COMMAND ${target} ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "No tests ran")
endfunction()

# coframe_add_test(<name> [SOURCES <file>...] [LIBRARIES <target>...])
# Makes the Catch program <name>_tests, and the CTest test <name> that runs it.
function(coframe_add_test name)
    coframe_add_program(${name}_tests ${ARGN})
    target_link_libraries(${name}_tests PRIVATE catch_main)
    coframe_use_catch(${name}_tests)
    coframe_run_catch(${name} ${name}_tests)
endfunction()

# coframe_add_test_files(<target> [PREFIX <prefix>] SOURCES <file>... [LIBRARIES <target>...])
# Makes one Catch program of many files. Each can also be built alone, as <prefix><its stem>.
function(coframe_add_test_files target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PREFIX" "SOURCES;LIBRARIES")
    add_executable(${target})
    target_link_libraries(${target} PRIVATE catch_main)
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(GET source STEM stem)
        set(alone ${arg_PREFIX}${stem})
        add_library(${alone}_object OBJECT "${source}")
        target_link_libraries(${alone}_object PRIVATE ${arg_LIBRARIES})
        coframe_use_catch(${alone}_object)
        target_link_libraries(${target} PRIVATE ${alone}_object)

        add_executable(${alone} EXCLUDE_FROM_ALL)
        target_link_libraries(${alone} PRIVATE ${alone}_object catch_main)
    endforeach()
endfunction()

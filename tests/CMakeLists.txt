coframe_require(PACKAGE Catch2)
coframe_require(PACKAGE Threads)
include(cmake/catch.cmake)
include(cmake/compile_fail.cmake)

set(patterns support memory time scheduler waits inspect commands)
list(TRANSFORM patterns APPEND "/*_test.cpp")
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
coframe_add_test_files(core_tests SOURCES ${sources})
# Each file runs as a program of its own, so that running one builds no other.
set_target_properties(core_tests PROPERTIES EXCLUDE_FROM_ALL ON)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    string(REGEX REPLACE "_test$" "" topic ${name})
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL OFF)
    coframe_run_catch(core.${topic} ${name})
endforeach()

# Its cases that take millions of steps save more time than optimising it takes.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-O2")
    set_source_files_properties(scheduler/endless_loops_test.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endif()

add_test(NAME layers COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
                             -P "${CMAKE_CURRENT_SOURCE_DIR}/cmake/layers.cmake")

add_test(NAME requirements COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DVERSION=${PROJECT_VERSION}
                                   -P "${CMAKE_CURRENT_SOURCE_DIR}/cmake/requirements.cmake")

coframe_add_compile_fail_tests(compile_fail)
coframe_add_folders()

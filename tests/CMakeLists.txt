coframe_require(PACKAGE Catch2)
coframe_require(PACKAGE Threads)
include(cmake/catch.cmake)
include(cmake/compile_fail.cmake)

# Every *_test.cpp here is part of core_tests. Each can also be built alone, by its name, from the same object.
file(GLOB sources CONFIGURE_DEPENDS "*_test.cpp")
add_executable(core_tests)
target_link_libraries(core_tests PRIVATE catch_main)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_library(${name}_object OBJECT "${source}")
    coframe_use_catch(${name}_object)
    target_link_libraries(core_tests PRIVATE ${name}_object)

    add_executable(${name} EXCLUDE_FROM_ALL)
    target_link_libraries(${name} PRIVATE ${name}_object catch_main)

    string(REGEX REPLACE "_test$" "" topic ${name})
    coframe_run_catch(core.${topic} core_tests --filenames-as-tags "[#${name}]")
endforeach()

coframe_add_compile_fail_tests(compile_fail)
coframe_add_folders()

# coframe_add_compile_fail_tests(<folder> [LIBRARIES <target>...])
# Each *.cpp in the folder is a mistake that must not compile, with warnings as errors. Comments drive it:
#   // expect: <text>     the compiler's output must contain the text; one or more of these
#   // only: <regex>      run only where "<compiler id> <version>" matches, as in "GNU 12"
function(coframe_add_compile_fail_tests folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES")
    if(MSVC)
        return()
    endif()
    set(flags "${CMAKE_CXX_FLAGS} -std=c++20 -Wall -Werror -fsyntax-only")
    foreach(library IN ITEMS coframe::coframe ${arg_LIBRARIES})
        string(APPEND flags " \"-I$<JOIN:$<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>,\" \"-I>\"")
    endforeach()

    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
    foreach(source IN LISTS sources)
        file(STRINGS "${source}" only REGEX "^// only: ")
        string(REPLACE "// only: " "" only "${only}")
        if(only AND NOT "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "${only}")
            continue()
        endif()
        cmake_path(GET source STEM name)
        add_test(NAME compile_fail.${name}
                 COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DFLAGS=${flags}" "-DSOURCE=${source}"
                         -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/expect_compile_error.cmake")
    endforeach()
endfunction()

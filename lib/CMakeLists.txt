include(cmake/install.cmake)

if(COFRAME_OPTIMISE AND MSVC)
    # cl refuses to optimise with its checks at run time. This changes them for this folder only.
    string(REGEX REPLACE "/RTC[1csu]+|/Od|/Ob0" "" CMAKE_CXX_FLAGS_DEBUG "${CMAKE_CXX_FLAGS_DEBUG}")
    set(CMAKE_MSVC_RUNTIME_CHECKS "")
endif()

# Makes coframe::<name> from the sources in the given folders.
function(coframe_add_library target name)
    list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    add_library(${target} ${sources})
    add_library(coframe::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name}
        VERSION ${PROJECT_VERSION}
        # Templates reach into the library, so its binary interface may change with each minor version.
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        WINDOWS_EXPORT_ALL_SYMBOLS ON)
    if(COFRAME_UNITY_BY_LAYER)
        set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
        foreach(source IN LISTS sources)
            cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE within)
            string(REGEX MATCH "^[^/]+" layer "${within}")
            set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${layer})
        endforeach()
    endif()
    # Many engines load the game as a shared library, so a static coframe must be fit to go into one.
    if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
    if(COFRAME_OPTIMISE)
        target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/O2,-O2>)
    endif()
    # Otherwise g++ inlines no public function of position-independent code.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    # A parent's fast math, or a fused multiply-add, would make results depend on the compiler and the processor.
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off)
    else()
        target_compile_options(${target} PRIVATE /fp:precise $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    endif()
endfunction()

# Says why a component cannot be built on the target `link` of the package, or gives nothing.
function(coframe_find_problem result package oldest link)
    set(problem "")
    if(NOT TARGET ${link})
        set(problem "${link} was not found; it needs ${package} ${oldest} or later")
    elseif(${package}_VERSION MATCHES "\\." AND ${package}_VERSION VERSION_LESS oldest)
        set(problem "it needs ${package} ${oldest} or later, and this project has ${${package}_VERSION}")
    else()
        get_target_property(definitions ${link} INTERFACE_COMPILE_DEFINITIONS)
        if(definitions MATCHES "BOOST_USE_(UCONTEXT|WINFIB)")
            set(problem "it needs Boost.Context built with fcontext, and this one has ${CMAKE_MATCH_0}")
        endif()
    endif()
    set(${result} "${problem}" PARENT_SCOPE)
endfunction()

# Makes an optional library, as its COFRAME_<NAME> setting says. A parent project's own target for the
# dependency is used if there is one. FLAG is a compiler flag that the library's users need too. EXACT
# says that the dependency's types are in the library's interface, so that users need the very same version.
function(coframe_add_component name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "EXACT" "LINK;FLAG;PC_REQUIRES;PC_LIBS" "PACKAGE")
    string(TOUPPER "COFRAME_${name}" setting)
    if(NOT ${setting})
        return()
    endif()
    if(NOT TARGET ${arg_LINK})
        find_package(${arg_PACKAGE} QUIET)
    endif()
    list(GET arg_PACKAGE 0 package)
    list(GET arg_PACKAGE 1 oldest)
    coframe_find_problem(problem ${package} ${oldest} ${arg_LINK})
    if(problem)
        if(NOT "${${setting}}" STREQUAL "AUTO")
            message(FATAL_ERROR "coframe: ${setting} is on, but ${problem}")
        endif()
        message(STATUS "coframe: skipping coframe::${name}, since ${problem}")
        return()
    endif()

    coframe_add_library(coframe_${name} ${name} "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
    target_link_libraries(coframe_${name} PUBLIC coframe::coframe ${arg_LINK})
    if(arg_FLAG)
        target_compile_options(coframe_${name} PUBLIC "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:${arg_FLAG}>")
    endif()
    set_property(GLOBAL APPEND PROPERTY COFRAME_COMPONENTS coframe::${name})

    set(exact_version "")
    if(arg_EXACT AND ${package}_VERSION)
        set(exact_version ${${package}_VERSION})
        set(arg_PACKAGE ${package} ${exact_version} EXACT)
        string(APPEND arg_PC_REQUIRES " = ${exact_version}")
    endif()
    coframe_install_component(${name} "${arg_PACKAGE}" "${exact_version}" ${arg_LINK}
                              "${arg_PC_REQUIRES}" "${arg_FLAG}" "${arg_PC_LIBS}")
endfunction()

coframe_add_library(coframe coframe support memory time scheduler waits inspect commands rewind)
target_compile_features(coframe PUBLIC cxx_std_20)
target_include_directories(coframe PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
if(COFRAME_NO_POOL)
    target_compile_definitions(coframe PRIVATE COFRAME_NO_POOL)
endif()

# coframe::rewind_new replaces the global operator new. It is an object file, since a linker passes over an
# archive when a sanitizer has defined the operators already. An object library reaches only the targets that
# link it directly, so the interface library carries the object on through a game's own libraries.
add_library(coframe_rewind_operators OBJECT EXCLUDE_FROM_ALL rewind_new/operators.cpp)
target_link_libraries(coframe_rewind_operators PRIVATE coframe::coframe)
get_target_property(position_independent coframe POSITION_INDEPENDENT_CODE)
set_target_properties(coframe_rewind_operators PROPERTIES EXPORT_NAME rewind_operators
                      POSITION_INDEPENDENT_CODE "${position_independent}")
add_library(coframe_rewind_new INTERFACE)
add_library(coframe::rewind_new ALIAS coframe_rewind_new)
set_target_properties(coframe_rewind_new PROPERTIES EXPORT_NAME rewind_new)
target_link_libraries(coframe_rewind_new INTERFACE
    "$<BUILD_INTERFACE:coframe_rewind_operators;$<TARGET_OBJECTS:coframe_rewind_operators>>"
    "$<INSTALL_INTERFACE:$<TARGET_OBJECTS:coframe::rewind_operators>>" coframe::coframe)

# coframe::rewind_plugin is the same for a shared library whose host knows nothing of worlds. The host's
# operator new would win, in the plug-in's own code and in the standard library, so it gets a copy of both.
add_library(coframe_rewind_plugin INTERFACE)
add_library(coframe::rewind_plugin ALIAS coframe_rewind_plugin)
set_target_properties(coframe_rewind_plugin PROPERTIES EXPORT_NAME rewind_plugin)
target_link_libraries(coframe_rewind_plugin INTERFACE coframe_rewind_new)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_link_options(coframe_rewind_plugin INTERFACE
                        -static-libstdc++ LINKER:-Bsymbolic LINKER:--exclude-libs=libstdc++.a:libc++.a:libc++abi.a)
elseif(MINGW)
    target_link_options(coframe_rewind_plugin INTERFACE -static-libstdc++)
endif()

# The operators of clang's ThreadSanitizer give way to a program's own only if it is a shared library.
string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" flags_of_type)
get_directory_property(inherited_options COMPILE_OPTIONS)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND
   "${CMAKE_CXX_FLAGS} ${${flags_of_type}} ${inherited_options}" MATCHES "-fsanitize=[a-z,]*thread")
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-resource-dir
                    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(GLOB runtime_folders "${resources}/lib/*")
    list(TRANSFORM runtime_folders PREPEND "-Wl,-rpath,")
    target_link_options(coframe_rewind_new INTERFACE -shared-libsan ${runtime_folders})
endif()

coframe_install_core()

# Without probes, a function with very large locals could step over the guard at the end of a fiber's stack.
# clang has them on other processors than x86-64 only from version 18.
set(stack_probes "")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR
   CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" OR CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 18))
    set(stack_probes FLAG -fstack-clash-protection)
endif()

coframe_add_component(fiber PACKAGE Boost 1.70 CONFIG COMPONENTS context LINK Boost::context
                      PC_LIBS -lboost_context ${stack_probes})
set(json PACKAGE nlohmann_json 3.8 LINK nlohmann_json::nlohmann_json PC_REQUIRES nlohmann_json)
coframe_add_component(journal ${json} EXACT)
coframe_add_component(trace ${json})

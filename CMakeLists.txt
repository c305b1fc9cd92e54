cmake_minimum_required(VERSION 3.21...3.31)

file(STRINGS include/coframe/version.hpp coframe_version REGEX "^#define COFRAME_VERSION_")
string(REGEX MATCHALL "[0-9]+" coframe_version "${coframe_version}")
list(JOIN coframe_version "." coframe_version)
project(coframe VERSION ${coframe_version} LANGUAGES CXX
        DESCRIPTION "Gameplay as linear, frame-exact C++20 coroutine scripts")

# Inside another project everything but the core is off, so that nothing is looked for or built unasked.
if(PROJECT_IS_TOP_LEVEL)
    set(component_default AUTO)
else()
    set(component_default OFF)
endif()
set(COFRAME_FIBER ${component_default} CACHE STRING "Build coframe::fiber (Boost.Context): ON, OFF or AUTO")
set(COFRAME_JOURNAL ${component_default} CACHE STRING "Build coframe::journal (nlohmann/json): ON, OFF or AUTO")
set(COFRAME_TRACE ${component_default} CACHE STRING "Build coframe::trace (nlohmann/json): ON, OFF or AUTO")
option(COFRAME_NO_POOL "Take each block straight from the memory resource, for memory checkers" OFF)
option(COFRAME_OPTIMISE "Optimise coframe itself in every type of build, Debug too" OFF)
option(COFRAME_INSTALL "Add coframe's install rules" ${PROJECT_IS_TOP_LEVEL})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/coframe/version.hpp)
include(lib/cmake/requirements.cmake)
include(lib/cmake/dependencies.cmake)
if(PROJECT_IS_TOP_LEVEL)
    include(lib/cmake/development.cmake)
endif()

add_subdirectory(lib)

if(PROJECT_IS_TOP_LEVEL)
    if(COFRAME_BUILD_TESTS)
        add_subdirectory(docs)
        enable_testing()
    endif()
    # Samples come first because tests drive their game logic.
    if(COFRAME_BUILD_SAMPLES)
        add_subdirectory(samples)
    endif()
    if(COFRAME_BUILD_TESTS)
        set(CMAKE_UNITY_BUILD OFF) # the tests reuse their local names
        add_subdirectory(tests)

        # With this list, tests/run builds only what the chosen tests need.
        coframe_list_programs("${PROJECT_SOURCE_DIR}" programs)
        file(GENERATE OUTPUT "programs-$<CONFIG>.txt" CONTENT "${programs}")
    endif()
endif()

# A game that uses coframe in the WAY given: package, subdirectory or fetch. ../run builds it outside the tree.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(WAY STREQUAL "package")
    find_package(coframe ${VERSION} REQUIRED COMPONENTS ${COMPONENTS})
else()
    include(guest_checks.cmake)
    foreach(component IN LISTS COMPONENTS)
        string(TOUPPER ${component} component)
        set(COFRAME_${component} ON)
    endforeach()

    foreach(dependency IN LISTS OWN_TARGETS)
        add_library(${dependency} INTERFACE IMPORTED)
    endforeach()

    describe_settings(before)
    if(WAY STREQUAL "subdirectory")
        add_subdirectory("${LOCATION}" coframe)
    else()
        include(FetchContent)
        FetchContent_Declare(coframe GIT_REPOSITORY "${LOCATION}" GIT_TAG main)
        FetchContent_MakeAvailable(coframe)
    endif()
    check_guest("${before}")
endif()

# Nothing here asks for C++20: the target must bring that with it.
foreach(part IN ITEMS coframe ${COMPONENTS})
    add_executable(use_${part} use_${part}.cpp)
    target_link_libraries(use_${part} PRIVATE coframe::${part})
endforeach()

# Many engines load the game as a shared library, which needs position-independent code in a static coframe too.
if(NOT COMPONENTS)
    add_library(game_module MODULE use_coframe.cpp)
    target_link_libraries(game_module PRIVATE coframe::coframe)
endif()

# A host and two versions of a plug-in. Both must use one copy of coframe: the shared library, or a static
# one that the host exports.
cmake_minimum_required(VERSION 3.21)
project(reloading LANGUAGES CXX)
find_package(coframe REQUIRED)
get_target_property(type coframe::coframe TYPE)

add_executable(host host.cpp)
target_link_libraries(host PRIVATE ${CMAKE_DL_LIBS})
if(type STREQUAL "STATIC_LIBRARY")
    set_target_properties(host PROPERTIES ENABLE_EXPORTS ON)
    target_link_libraries(host PRIVATE -Wl,--whole-archive coframe::coframe -Wl,--no-whole-archive)
else()
    target_link_libraries(host PRIVATE coframe::coframe)
endif()

foreach(version 1 2)
    add_library(plugin_${version} MODULE plugin.cpp)
    target_compile_definitions(plugin_${version} PRIVATE PLUGIN_VERSION=${version})
    # Otherwise an inline function that the host has too would silently stay the host's.
    set_target_properties(plugin_${version} PROPERTIES CXX_VISIBILITY_PRESET hidden)
    # g++ marks some symbols of inline code as unique, and a library that has one is never unloaded.
    target_compile_options(plugin_${version} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    if(type STREQUAL "STATIC_LIBRARY")
        target_compile_features(plugin_${version} PRIVATE cxx_std_20)
        target_include_directories(plugin_${version} PRIVATE
            $<TARGET_PROPERTY:coframe::coframe,INTERFACE_INCLUDE_DIRECTORIES>)
    else()
        target_link_libraries(plugin_${version} PRIVATE coframe::coframe)
    endif()
endforeach()

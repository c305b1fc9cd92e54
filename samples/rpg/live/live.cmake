# What `rpg --live` needs from the program's own build. plugin/ has the plug-in's.

# Lets a program's plug-ins use its coframe, also the parts that the program itself never calls.
function(rpg_export_coframe program)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        set_target_properties(${program} PROPERTIES ENABLE_EXPORTS ON)
        target_link_libraries(${program} PRIVATE coframe::journal)
        target_link_options(${program} PRIVATE
            -Wl,--whole-archive "$<TARGET_FILE:coframe::journal>" "$<TARGET_FILE:coframe::coframe>" -Wl,--no-whole-archive)
    endif()
endfunction()

add_library(rpg_loader STATIC live/load_plugin.cpp)
target_include_directories(rpg_loader PUBLIC .)
target_link_libraries(rpg_loader PRIVATE SDL2::SDL2)
target_compile_definitions(rpg_loader PRIVATE SDL_MAIN_HANDLED)

set(work "${CMAKE_CURRENT_BINARY_DIR}/live-$<CONFIG>")
set(headers "${PROJECT_SOURCE_DIR}/include")

# The plug-in is compiled as the program is, since flags and macros may change the layout of what they share.
set(flags "${CMAKE_CXX_FLAGS}")
foreach(type IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "CMAKE_CXX_FLAGS_${type}" flags_of_type)
    string(APPEND flags " $<$<CONFIG:${type}>:${${flags_of_type}}>")
endforeach()
string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")
file(GENERATE OUTPUT "${work}/settings.cmake" CONTENT "\
set(generator [==[${generator}]==])
set(compiler [==[${CMAKE_CXX_COMPILER}]==])
set(compiler_name ${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION})
set(standard ${CMAKE_CXX_STANDARD})
set(flags [==[${flags}]==])
set(definitions [==[$<TARGET_PROPERTY:coframe::journal,INTERFACE_COMPILE_DEFINITIONS>]==])
set(includes [==[$<TARGET_PROPERTY:coframe::journal,INTERFACE_INCLUDE_DIRECTORIES>]==])
set(coframe_headers [==[${headers}]==])
")

file(GLOB_RECURSE shared_files CONFIGURE_DEPENDS "logic/[!.]*.[ch]pp" "${headers}/[!.]*.hpp")
add_custom_command(OUTPUT "${work}/fingerprint.cpp"
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}" "-DCOFRAME_HEADERS=${headers}"
            "-DLIST=${work}/shared_files.txt" "-DOUTPUT=${work}/fingerprint.cpp"
            -P "${CMAKE_CURRENT_LIST_DIR}/plugin/fingerprint.cmake"
    DEPENDS ${shared_files} VERBATIM)

add_library(rpg_builder STATIC live/builder.cpp live/watcher.cpp "${work}/fingerprint.cpp")
target_link_libraries(rpg_builder PUBLIC rpg_loader)
target_compile_definitions(rpg_builder PRIVATE
    RPG_CMAKE="${CMAKE_COMMAND}" RPG_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}" RPG_WORK="${work}"
    RPG_COFRAME_HEADERS="${headers}")

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
    return()
endif()
coframe_require(TARGET rpg_builder)
coframe_require(PACKAGE Python3 COMPONENTS Interpreter)

coframe_add_test(live LIBRARIES rpg_builder coframe::journal coframe::rewind_new)
rpg_export_coframe(live_tests)
target_compile_definitions(live_tests PRIVATE PLUGINS="${CMAKE_CURRENT_BINARY_DIR}")

# Every plug-in has the one scene, which is slow to compile, and an edit of its own, which is not.
add_library(live_scene OBJECT plugin/scene.cpp)
target_link_libraries(live_scene PRIVATE coframe::journal)
target_compile_options(live_scene PRIVATE -O0)
set_target_properties(live_scene PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# add_plugin(<name> <visibility> <macro>...) makes <name>.so, and seals it as the RPG's build does.
function(add_plugin name visibility)
    add_library(live_${name} MODULE plugin/edit.cpp $<TARGET_OBJECTS:live_scene>)
    target_compile_definitions(live_${name} PRIVATE ${ARGN})
    set_target_properties(live_${name} PROPERTIES CXX_VISIBILITY_PRESET ${visibility})
    add_custom_command(TARGET live_${name} POST_BUILD VERBATIM
        COMMAND "${CMAKE_COMMAND}" "-DLIBRARY=$<TARGET_FILE:live_${name}>" -DFINGERPRINT=these-headers
                "-DPUBLISHED=${CMAKE_CURRENT_BINARY_DIR}/${name}.so"
                -P "${PROJECT_SOURCE_DIR}/samples/rpg/live/plugin/publish.cmake")
    add_dependencies(live_tests live_${name})
endfunction()
add_plugin(old hidden)
add_plugin(new hidden [[WORD="new"]] READING=20)
add_plugin(exposed default [[WORD="new"]])
add_plugin(throwing hidden [[WORD="new"]] SLIP=throws)
add_plugin(diverging hidden [[WORD="new"]] SLIP=pays_more)
add_plugin(unlinked hidden LACKS_A_FUNCTION)
add_plugin(closed hidden LACKS_ITS_ENTRY)

# It builds all the RPG's scripts, and once is enough: live_tests has the loader under the sanitizers.
string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" flags_of_type)
if(NOT "${CMAKE_CXX_FLAGS} ${${flags_of_type}}" MATCHES "-fsanitize")
    add_test(NAME live.editing COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/editing_test.py"
                                       "$<TARGET_FILE:sample_rpg>")
    set_tests_properties(live.editing PROPERTIES TIMEOUT 1200)
endif()

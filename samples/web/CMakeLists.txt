# The duel as one web page. Without Emscripten its C++ is only compiled, so that every build keeps it sound.
coframe_require(TARGET duel_art)
add_library(web_duel OBJECT exports.cpp session.cpp)
target_link_libraries(web_duel PUBLIC duel_art)
if(NOT EMSCRIPTEN)
    return()
endif()

set(exports start advance set_link look_back paint save)
list(TRANSFORM exports PREPEND _duel_)
list(JOIN exports "," exports)
add_executable(web_module)
target_link_libraries(web_module PRIVATE web_duel coframe::rewind_new)
# At -O0 the link needs neither Binaryen nor a new build of libc++. The code itself is optimised all the same.
target_link_options(web_module PRIVATE -O0 -Wl,--strip-all -sSINGLE_FILE -sMODULARIZE -sEXPORT_NAME=loadDuel
    -sENVIRONMENT=web -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sEXPORTED_FUNCTIONS=${exports}
    "--js-library=${CMAKE_CURRENT_SOURCE_DIR}/imports.js")
set_target_properties(web_module PROPERTIES LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/imports.js")

file(GLOB parts CONFIGURE_DEPENDS page/* ../duel/logic/*.cpp)
add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/site/index.html" DEPENDS web_module assemble.cmake ${parts}
    COMMAND "${CMAKE_COMMAND}" "-DMODULE=$<TARGET_FILE:web_module>" "-DPAGE=${PROJECT_BINARY_DIR}/site/index.html"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/assemble.cmake")
add_custom_target(web_page DEPENDS "${PROJECT_BINARY_DIR}/site/index.html")

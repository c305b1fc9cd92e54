# The game, its netcode and its art, with no window and no sockets. The web page is built on these two.
file(GLOB logic CONFIGURE_DEPENDS logic/*.cpp net/*.cpp)
list(FILTER logic EXCLUDE REGEX "/enet_link\\.cpp$")
add_library(duel_logic STATIC ${logic})
target_include_directories(duel_logic PUBLIC .)
target_link_libraries(duel_logic PUBLIC coframe::coframe)
# In a unity build g++ 12 warns falsely of lambdas in coroutines.
target_compile_options(duel_logic PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

file(GLOB art CONFIGURE_DEPENDS art/*.cpp)
add_library(duel_art STATIC ${art})
target_link_libraries(duel_art PUBLIC duel_logic)
if(EMSCRIPTEN)
    return()
endif()

# Sockets and files, still with no window: the tests drive these.
coframe_require(PKG_CONFIG libenet)
file(GLOB replay CONFIGURE_DEPENDS replay/*.cpp)
add_library(duel_io STATIC net/enet_link.cpp ${replay})
target_link_libraries(duel_io PUBLIC duel_logic PkgConfig::libenet)

coframe_require(PACKAGE cxxopts)
# What samples/inspector needs: that folder is added after this one.
coframe_require(TARGET sample_common)
coframe_require(PKG_CONFIG imgui)
file(GLOB program CONFIGURE_DEPENDS *.cpp view/*.cpp)
coframe_add_sample(duel SOURCES ${program}
                   LIBRARIES duel_art duel_io coframe::rewind_new sample_inspector cxxopts::cxxopts)
find_file(COFRAME_DUEL_CODE_FONT DejaVuSansMono.ttf PATHS /usr/share/fonts/truetype/dejavu)
target_compile_definitions(sample_duel PRIVATE
    CODE_FONT="${COFRAME_DUEL_CODE_FONT}" DUEL_LOGIC_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/logic")

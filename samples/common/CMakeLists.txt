# What the windowed samples share: an SDL window or an off-screen stand-in, and screenshots.
coframe_require(PACKAGE SDL2)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
coframe_require(FOUND STB_INCLUDE_DIR "stb_image_write.h")

add_library(sample_common STATIC screen.cpp png.cpp)
target_compile_features(sample_common PUBLIC cxx_std_20)
target_include_directories(sample_common PUBLIC include)
target_include_directories(sample_common SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(sample_common PUBLIC SDL2::SDL2)
target_compile_definitions(sample_common PUBLIC SDL_MAIN_HANDLED)

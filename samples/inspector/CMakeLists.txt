# The Dear ImGui inspector of the windowed samples: the panel, and what puts it on an SDL_Renderer.
coframe_require(TARGET sample_common)
coframe_require(PKG_CONFIG imgui)

# Without these the panel has ImGui's own font, and shows other alphabets as question marks.
set(font_folders /usr/share/fonts/truetype/dejavu /usr/share/fonts/opentype/ipafont-gothic)
find_file(COFRAME_INSPECTOR_FONT DejaVuSans.ttf PATHS ${font_folders})
find_file(COFRAME_INSPECTOR_JAPANESE_FONT ipag.ttf PATHS ${font_folders})

add_library(sample_inspector STATIC imgui_input.cpp imgui_layer.cpp inspector.cpp)
target_include_directories(sample_inspector PUBLIC include)
target_link_libraries(sample_inspector PUBLIC coframe::coframe sample_common PkgConfig::imgui)
target_compile_definitions(sample_inspector PRIVATE
    LATIN_FONT="${COFRAME_INSPECTOR_FONT}" JAPANESE_FONT="${COFRAME_INSPECTOR_JAPANESE_FONT}")

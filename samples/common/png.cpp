#include <sample_common/screen.hpp>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#include <fstream>
#include <vector>

namespace samples {

void screen::save_png(const std::string& path) const {
    constexpr int channels = 3;
    int width = 0;
    int height = 0;
    SDL_GetRendererOutputSize(renderer(), &width, &height);
    const int pitch = width * channels;
    std::vector<unsigned char> pixels(static_cast<std::size_t>(pitch) * static_cast<std::size_t>(height));
    if (SDL_RenderReadPixels(renderer(), nullptr, SDL_PIXELFORMAT_RGB24, pixels.data(), pitch) != 0)
        throw std::runtime_error(std::string("cannot read the picture: ") + SDL_GetError());

    // stb's own file output would not notice a full disk.
    std::ofstream file(path, std::ios::binary);
    const auto write = [](void* stream, void* bytes, int size) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), size);
    };
    const bool encoded =
        stbi_write_png_to_func(write, &file, width, height, channels, pixels.data(), pitch) != 0;
    file.close();
    if (!encoded || !file) throw std::runtime_error("cannot write " + path);
}

} // namespace samples

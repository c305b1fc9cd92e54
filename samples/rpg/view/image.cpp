#include "image.hpp"

#include <algorithm>
#include <cmath>

namespace rpg {

color mix(color from, color to, float share) {
    color mixed = 0;
    for (const unsigned shift : {0U, 8U, 16U}) {
        const auto a = static_cast<float>((from >> shift) & 0xffU);
        const auto b = static_cast<float>((to >> shift) & 0xffU);
        mixed |= static_cast<color>(std::lerp(a, b, std::clamp(share, 0.0F, 1.0F))) << shift;
    }
    return mixed;
}

color shade(const ramp& shades, float light, int x, int y) {
    const float dither = (x + y) % 2 == 0 ? 0.12F : -0.12F;
    return shades.at(static_cast<std::size_t>(std::clamp((light * 4) + dither, 0.0F, 3.0F)));
}

image::image(int width, int height) : width_(width), height_(height), pixels_(index(0, height)) {}

void image::dot(int x, int y, color paint) {
    if (contains(x, y)) pixels_[index(x, y)] = paint | 0xff000000U;
}

void image::box(int x, int y, int width, int height, color paint) {
    for (int row = y; row < y + height; ++row)
        for (int column = x; column < x + width; ++column) dot(column, row, paint);
}

void image::ball(int x, int y, int width, int height, const ramp& shades) {
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            const float u = (real((2 * column) + 1) / real(width)) - 1;
            const float v = (real((2 * row) + 1) / real(height)) - 1;
            if ((u * u) + (v * v) > 1) continue;
            const float light = 0.95F - (0.58F * std::hypot(u + 0.35F, v + 0.5F));
            dot(x + column, y + row, shade(shades, light, x + column, y + row));
        }
    }
}

void image::spike(int tip_x, int tip_y, int half_width, int height, color lit, color dark) {
    const int length = std::abs(height);
    for (int along = 0; along < length; ++along) {
        const int reach = 1 + (along * half_width / length);
        const int y = height > 0 ? tip_y + along : tip_y - along;
        box(tip_x - reach, y, reach, 1, lit);
        box(tip_x, y, reach, 1, dark);
    }
}

void image::stamp(int x, int y, std::span<const std::string_view> rows, std::string_view keys,
                  std::span<const color> paints) {
    for (const std::string_view row : rows) {
        int column = x;
        for (const char key : row) {
            if (const std::size_t found = keys.find(key); found < paints.size())
                dot(column, y, paints[found]);
            ++column;
        }
        ++y;
    }
}

void image::mirror_left_half() {
    for (int y = 0; y < height_; ++y)
        for (int x = 0; x < width_ / 2; ++x) pixels_[index(width_ - 1 - x, y)] = pixels_[index(x, y)];
}

void image::outline(color paint) {
    const image bare = *this;
    for (int y = 0; y < height_; ++y) {
        for (int x = 0; x < width_; ++x) {
            const bool touches = bare.is_painted(x - 1, y) || bare.is_painted(x + 1, y) ||
                                 bare.is_painted(x, y - 1) || bare.is_painted(x, y + 1);
            if (touches && !bare.is_painted(x, y)) dot(x, y, paint);
        }
    }
}

image image::silhouette() const {
    image shape = *this;
    for (std::uint32_t& pixel : shape.pixels_)
        if (pixel != 0) pixel |= white;
    return shape;
}

} // namespace rpg

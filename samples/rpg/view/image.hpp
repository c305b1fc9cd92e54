#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace rpg {

/// 0xRRGGBB.
using color = std::uint32_t;

/// Four shades of one material, from shadow to highlight.
using ramp = std::array<color, 4>;

inline constexpr color ink = 0x1b1428;
inline constexpr color white = 0xffffff;
inline constexpr color paper = 0xfff4dc;
inline constexpr color amber = 0xffc857;

[[nodiscard]] color mix(color from, color to, float share);

/// The shade for a brightness from 0 to 1, dithered where two shades meet.
[[nodiscard]] color shade(const ramp& shades, float light, int x, int y);

/// Pixels to draw the game's art on. It starts out clear, and drawing outside it does nothing.
class image {
public:
    image(int width, int height);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] const std::uint32_t* argb() const { return pixels_.data(); }

    void dot(int x, int y, color paint);
    void box(int x, int y, int width, int height, color paint);
    void oval(int x, int y, int width, int height, color paint) {
        ball(x, y, width, height, {paint, paint, paint, paint});
    }

    /// An oval lit from the upper left.
    void ball(int x, int y, int width, int height, const ramp& shades);

    /// A triangle from its tip down to its base, or up if `height` is negative; the left half is lit.
    void spike(int tip_x, int tip_y, int half_width, int height, color lit, color dark);

    /// Rows of characters, where the nth character of `keys` stands for the nth paint.
    void stamp(int x, int y, std::span<const std::string_view> rows, std::string_view keys,
               std::span<const color> paints);

    void mirror_left_half();
    void outline(color paint = ink);

    /// The same shape in white.
    [[nodiscard]] image silhouette() const;

private:
    [[nodiscard]] bool contains(int x, int y) const { return x >= 0 && x < width_ && y >= 0 && y < height_; }
    [[nodiscard]] std::size_t index(int x, int y) const {
        return (static_cast<std::size_t>(y) * static_cast<std::size_t>(width_)) + static_cast<std::size_t>(x);
    }
    [[nodiscard]] bool is_painted(int x, int y) const { return contains(x, y) && pixels_[index(x, y)] != 0; }

    int width_;
    int height_;
    std::vector<std::uint32_t> pixels_;
};

[[nodiscard]] constexpr float real(int whole) {
    return static_cast<float>(whole);
}

} // namespace rpg

#pragma once

#include "logic/fighter.hpp"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>

namespace duel {

struct colour {
    constexpr explicit colour(std::uint32_t red_green_blue, float share = 1)
        : rgb(red_green_blue), opacity(std::clamp(share, 0.0F, 1.0F)) {}

    std::uint32_t rgb;
    float opacity;
};

constexpr std::uint32_t side_colour(std::size_t side) {
    return side == 0 ? 0xff7a3d : 0x58c8ff;
}

/// A place on the stage, in the game's own lengths.
struct point {
    template <class X, class Y>
    constexpr point(X across, Y up) : x(static_cast<float>(across)), y(static_cast<float>(up)) {}

    friend constexpr point operator+(point a, point b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr point operator-(point a, point b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr point operator*(float times, point a) { return {times * a.x, times * a.y}; }

    float x, y;
};

/// Shapes on the stage. The window and the web page each have a canvas of their own.
class canvas {
public:
    static constexpr float bottom = -120;
    static constexpr float top = 600;

    canvas() = default;
    canvas(const canvas&) = delete;
    canvas& operator=(const canvas&) = delete;
    virtual ~canvas() = default;

    /// Moves the shapes that follow this far to the right.
    virtual void set_shift(int distance) = 0;

    virtual void disc(point centre, float radius, colour ink) const = 0;
    /// With round ends.
    virtual void line(point from, point to, float thickness, colour ink) const = 0;
    virtual void box(point one, point other, colour ink, float rounding) const = 0;
    void box(point one, point other, colour ink) const { box(one, other, ink, 0); }
    /// Convex, and clockwise.
    virtual void polygon(std::initializer_list<point> corners, colour ink) const = 0;
    /// Across the stage, blending from one colour to the other.
    virtual void band(float high, float low, colour high_ink, colour low_ink) const = 0;
    /// `align` is 0 to begin at `at`, 0.5 to centre on it and 1 to end there.
    virtual void text(point at, float align, float size, const std::string& words, colour ink) const = 0;
};

} // namespace duel

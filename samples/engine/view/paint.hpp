#pragma once

#include "game/game.hpp"

#include <imgui.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>

namespace siege {

/// Draws the game behind ImGui's windows, part of the way from the last frame to this one.
void paint(const game& g);

constexpr ImU32 colour(std::uint32_t rgb, float opacity = 1) {
    return IM_COL32(rgb >> 16, rgb >> 8 & 255, rgb & 255,
                    static_cast<unsigned>(255 * std::clamp(opacity, 0.0F, 1.0F)));
}

/// Shapes in metres, fitted to the window.
class canvas {
public:
    canvas();
    canvas(const canvas&) = delete;
    ~canvas() { list_.PopClipRect(); }

    void disc(b2Vec2 centre, float radius, ImU32 ink) const;
    void line(b2Vec2 from, b2Vec2 to, float thickness, ImU32 ink) const;
    void box(pose centre, b2Vec2 half_size, ImU32 ink) const;
    /// Convex, and clockwise.
    void polygon(std::initializer_list<b2Vec2> corners, ImU32 ink) const;
    /// Across the stage, blending from one colour to the other.
    void band(float top, float bottom, ImU32 top_ink, ImU32 bottom_ink) const;
    /// `align` is 0 to begin at `at`, 0.5 to centre on it and 1 to end there.
    void text(b2Vec2 at, float align, const std::string& words, ImU32 ink, bool large = false) const;

private:
    [[nodiscard]] ImVec2 pixel(b2Vec2 point) const;

    ImDrawList& list_;
    float scale_;
    ImVec2 origin_;
};

/// The same number from 0 to 1 whenever the arguments are the same, for stars and sparks.
[[nodiscard]] float scatter(std::uint32_t a, std::uint32_t b);

void paint_sky(const canvas& c, float seconds);
void paint_sea(const canvas& c, float seconds);
void paint_entity(const canvas& c, const entity& thing, float alpha);

} // namespace siege

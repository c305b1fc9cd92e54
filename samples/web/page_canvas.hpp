#pragma once

#include "art/canvas.hpp"
#include "page.hpp"

#include <cmath>
#include <vector>

namespace duel {

/// Draws on the page's canvas element.
class page_canvas final : public canvas {
public:
    void set_shift(int distance) override { page_shift(distance); }

    void disc(point centre, float radius, colour ink) const override {
        dip(ink);
        page_disc(centre.x, down(centre.y), radius);
    }

    void line(point from, point to, float thickness, colour ink) const override {
        dip(ink);
        page_line(from.x, down(from.y), to.x, down(to.y), thickness);
    }

    void box(point one, point other, colour ink, float rounding) const override {
        dip(ink);
        page_box(std::min(one.x, other.x), down(std::max(one.y, other.y)), std::abs(one.x - other.x),
                 std::abs(one.y - other.y), rounding);
    }

    void polygon(std::initializer_list<point> corners, colour ink) const override {
        std::vector<float> numbers;
        for (const point corner : corners) numbers.insert(numbers.end(), {corner.x, down(corner.y)});
        dip(ink);
        page_polygon(numbers.data(), numbers.size());
    }

    void band(float high, float low, colour high_ink, colour low_ink) const override {
        dip(high_ink);
        page_band(down(high), down(low), low_ink.rgb, low_ink.opacity);
    }

    void text(point at, float align, float size, const std::string& words, colour ink) const override {
        dip(ink);
        page_text(at.x, down(at.y), align, size, words.c_str());
    }

private:
    static void dip(colour ink) { page_ink(ink.rgb, ink.opacity); }
    /// The page's y runs down from the top.
    static float down(float y) { return top - y; }
};

} // namespace duel

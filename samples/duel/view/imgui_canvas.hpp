#pragma once

#include "art/canvas.hpp"

#include <sample_inspector/imgui_layer.hpp>

#include <cfloat>

namespace duel {

constexpr ImU32 packed(colour ink) {
    return IM_COL32(ink.rgb >> 16, ink.rgb >> 8 & 255, ink.rgb & 255,
                    static_cast<unsigned>(255 * ink.opacity));
}

/// Draws behind ImGui's own windows. Make it during an ImGui frame.
class imgui_canvas final : public canvas {
public:
    /// Fitted to the window.
    imgui_canvas() {
        const ImVec2 size = ImGui::GetIO().DisplaySize;
        scale_ = std::min(size.x / stage_width, size.y / (top - bottom));
        origin_ = {(size.x - scale_ * stage_width) / 2, (size.y + scale_ * (top + bottom)) / 2};
        list_.PushClipRect(pixel({0, top}), pixel({stage_width, bottom}));
    }
    /// In a part of the window, with the middle of the floor at `centre`.
    imgui_canvas(ImVec2 corner, ImVec2 far_corner, ImVec2 centre, float scale)
        : scale_(scale), origin_{centre.x - scale * stage_width / 2, centre.y} {
        list_.PushClipRect(corner, far_corner);
    }
    ~imgui_canvas() override { list_.PopClipRect(); }

    void set_shift(int distance) override { shift_ = static_cast<float>(distance); }

    void disc(point centre, float radius, colour ink) const override {
        list_.AddCircleFilled(pixel(centre), scale_ * radius, packed(ink));
    }

    void line(point from, point to, float thickness, colour ink) const override {
        list_.AddLine(pixel(from), pixel(to), packed(ink), scale_ * thickness);
        disc(from, thickness / 2, ink);
        disc(to, thickness / 2, ink);
    }

    void box(point one, point other, colour ink, float rounding) const override {
        list_.AddRectFilled(pixel({std::min(one.x, other.x), std::max(one.y, other.y)}),
                            pixel({std::max(one.x, other.x), std::min(one.y, other.y)}), packed(ink),
                            scale_ * rounding);
    }

    void polygon(std::initializer_list<point> corners, colour ink) const override {
        for (const point corner : corners) list_.PathLineTo(pixel(corner));
        list_.PathFillConvex(packed(ink));
    }

    void band(float high, float low, colour high_ink, colour low_ink) const override {
        list_.AddRectFilledMultiColor(pixel({-20, high}), pixel({stage_width + 20, low}), packed(high_ink),
                                      packed(high_ink), packed(low_ink), packed(low_ink));
    }

    void text(point at, float align, float size, const std::string& words, colour ink) const override {
        ImFont* const font = size > 18 ? samples::imgui_layer::large_font() : ImGui::GetFont();
        const ImVec2 extent = font->CalcTextSizeA(scale_ * size, FLT_MAX, 0, words.c_str());
        const ImVec2 corner{pixel(at).x - align * extent.x, pixel(at).y - extent.y / 2};
        list_.AddText(font, scale_ * size, {corner.x + 1, corner.y + 2}, packed(colour(0, 0.6F)),
                      words.c_str());
        list_.AddText(font, scale_ * size, corner, packed(ink), words.c_str());
    }

private:
    [[nodiscard]] ImVec2 pixel(point at) const {
        return {origin_.x + scale_ * (at.x + shift_), origin_.y - scale_ * at.y};
    }

    ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
    float scale_;
    ImVec2 origin_;
    float shift_ = 0;
};

} // namespace duel

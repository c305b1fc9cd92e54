#pragma once

#include "../logic/stage.hpp"
#include "painter.hpp"

#include <cmath>
#include <numbers>

namespace rpg {

inline constexpr int window_width = 960;
inline constexpr int window_height = 540;

/// Draws the game. It only reads it, so the story cannot depend on how often that happens.
class view {
public:
    explicit view(SDL_Renderer* renderer) : paint_(renderer) {}

    /// Shows things `alpha` of the way from where they were a frame ago to where they are now.
    void draw(const world& before, const world& now, const stage& props, float alpha);

    /// Over the game's picture.
    void draw(const live_status& status);

private:
    painter paint_;
    tile_map ground_map_;
    image ground_{1, 1};
};

void draw_field(painter& paint, const image& ground, const world& seen, const stage& props);
void draw_battle(painter& paint, const world& seen, const stage& props);
void draw_interface(painter& paint, const world& seen, const stage& props);
void draw_live_status(painter& paint, const live_status& status);

void draw_panel(painter& paint, vec2 corner, vec2 size);
void draw_health(painter& paint, const fighter& whose, vec2 corner, float width);

/// Swings between -1 and 1, `times` times while `turn` goes from 0 to 1.
[[nodiscard]] inline float swing(float turn, int times, int phase = 0) {
    constexpr float full_circle = 2 * std::numbers::pi_v<float>;
    return std::sin((turn * real(times) * full_circle) + real(phase));
}

} // namespace rpg

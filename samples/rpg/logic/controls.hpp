#pragma once

#include "world.hpp"

#include <utility>

namespace rpg {

/// A set of the constants in `button`.
using buttons = unsigned;

namespace button {
inline constexpr buttons up = 1, down = 2, left = 4, right = 8, confirm = 16, back = 32, pause = 64;
} // namespace button

inline constexpr std::array<std::pair<buttons, tile>, 4> directions{
    {{button::up, north}, {button::down, south}, {button::left, west}, {button::right, east}}};

/// What the player does in one frame.
struct controls {
    buttons held = 0;
    buttons pressed = 0; // went down since the last frame
};

} // namespace rpg
